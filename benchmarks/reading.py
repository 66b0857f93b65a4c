"""What `fit` costs beyond its search, beside pandas.read_csv: python benchmarks/reading.py

The table has 300,000 rows of 20 numbers. Every run is a fresh process, and the times are CPU
seconds, the median of five. The search is the call of `core.fitting.fit` with the engine loaded.
The target is read in two ways: whole process against whole process, and without the start of
either, which is the interpreter, the imports and the loading of the compiled engine.
"""

import json
import os
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

ROWS, COLUMNS, REPEATS = 300_000, 20, 5
TARGET = 4
# Each prints its CPU seconds by stage.
PANDAS = """
import json, sys, time
import pandas
started = time.process_time()
pandas.read_csv(sys.argv[1])
print(json.dumps({"start": started, "read": time.process_time() - started}))
"""
FIT = """
import json, sys, time
import pandas
from core import fitting
from workbench.cli import fit, fit_results, main, table_options
fitting.warm_up()
spent = {"start": time.process_time()}

def timed(owner, name, stage):
    call = getattr(owner, name)
    def wrapper(*args, **keywords):
        started = time.process_time()
        result = call(*args, **keywords)
        spent[stage] = time.process_time() - started
        return result
    setattr(owner, name, wrapper)

timed(table_options, "read_table", "read")
timed(table_options, "prepare", "prepare")
timed(fitting, "fit", "search")
status = main(["fit", sys.argv[1]])
spent["report"] = time.process_time() - sum(spent.values())
print(json.dumps(spent))
sys.exit(status)
"""


def write_table(path: Path) -> None:
    rng = np.random.default_rng(0)
    X = rng.uniform(0, 10, (ROWS, COLUMNS - 1))
    y = X[:, 0] * X[:, 1] + 5 * np.sin(X[:, 2]) + rng.normal(size=ROWS)
    header = ",".join([*(f"x{at}" for at in range(1, COLUMNS)), "y"])
    np.savetxt(path, np.column_stack([X, y]), "%.6f", ",", header=header, comments="")


def stages(script: str, path: Path) -> dict[str, float]:
    command = [sys.executable, "-c", script, str(path)]
    env = os.environ | {"OPENBLAS_NUM_THREADS": "1"}  # as the command sets it; pandas gains too
    outputs = (
        subprocess.run(command, capture_output=True, check=True, env=env) for _ in range(REPEATS)
    )
    runs = [json.loads(output.stdout.splitlines()[-1]) for output in outputs]
    return {stage: statistics.median(run[stage] for run in runs) for stage in runs[0]}


def responsiveness(path: Path) -> tuple[float, float, int]:
    """Seconds to the first sign of progress, from a Ctrl-C then to the exit, and the status."""
    # A background job would hand on its ignored Ctrl-C.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    started = time.perf_counter()
    command = [sys.executable, "-m", "workbench", "fit", str(path)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        os.read(process.stderr.fileno(), 1)
        shown = time.perf_counter()
        process.send_signal(signal.SIGINT)
        process.communicate()
    return shown - started, time.perf_counter() - shown, process.returncode


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        write_table(path := Path(folder, "table.csv"))
        print(f"{ROWS:,} × {COLUMNS}, {path.stat().st_size / 1e6:.0f} MB")
        peer, ours = stages(PANDAS, path), stages(FIT, path)
        silent, stopping, status = responsiveness(path)
    for name, spent in (("pandas", peer), ("fit", ours)):
        print(f"{name:8}", ", ".join(f"{stage} {seconds:.2f}" for stage, seconds in spent.items()))
    beyond = sum(ours.values()) - ours["search"]
    whole, bare = beyond / sum(peer.values()), (beyond - ours["start"]) / peer["read"]
    print(f"Beyond the search, against pandas (target: {TARGET} times)")
    print(f"  whole process:      {whole:.1f} times")
    print(
        f"  without the starts: {bare:.1f} times; reading alone {ours['read'] / peer['read']:.1f}"
    )
    print(f"Progress after {silent:.1f} s; Ctrl-C answered in {stopping:.2f} s, status {status}")


if __name__ == "__main__":
    main()
