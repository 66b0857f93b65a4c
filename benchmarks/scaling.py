"""Time and memory against rows, population and generations: python benchmarks/scaling.py

Every case runs in a fresh process, on Friedman-1 with the default settings. Times are CPU times on
one core, and memory is that of the whole process, table included. A run grows other trees on other
rows, so the time is also given for one node fit.
"""

import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import Any

import numpy as np
import psutil
from sklearn.datasets import make_friedman1

from core import Dataset, Run, Settings, tree_distance
from core.evolve import operators
from core.evolve.settings import CREATIONS
from core.support.cancelling import CancelToken
from core.support.fields import specs

GENERATIONS = 40
HISTORY = 10_000
LEAST_SECONDS = 1.5  # Short runs are repeated with other seeds.


def friedman(rows: int, inputs: int) -> Dataset:
    return Dataset.from_arrays(*make_friedman1(rows, inputs, noise=1, random_state=0))


def load_kernels() -> float:
    start = time.process_time()
    run = Run(friedman(100, 5))
    run.step()
    run.best.predict(run.data.X)
    run.current.evaluator.outputs(run.current.genes, run.settings)
    tree_distance(run.best.tree, run.best.tree)
    return time.process_time() - start


def first_step_seconds() -> float:
    """From the start of a process that finds the kernels compiled."""
    code = (
        "import time; from core import Dataset, Run; Run(Dataset.builtin('waves')).step(); "
        "print(time.process_time())"
    )
    return min(float(subprocess.check_output([sys.executable, "-c", code])) for _ in range(3))


def peak_megabytes() -> float:
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6


def evolve(rows: int, inputs: int, population: int) -> dict[str, float]:
    load_kernels()
    data, asked = friedman(rows, inputs), []
    seconds, runs, evaluations, fits, wait = 0.0, 0, 0, 0, 0.0

    class Watched(CancelToken):
        @property
        def cancelled(self) -> bool:
            asked.append(time.process_time())
            return False

    while seconds < LEAST_SECONDS:
        start = time.process_time()
        run = Run(data, Settings(population=population), seed=runs)
        with Watched():
            run.step(GENERATIONS)
        seconds += time.process_time() - start
        runs, evaluations = runs + 1, evaluations + run.evaluations
        fits += run.current.evaluator.node_fits
        wait = max(wait, np.diff(asked).max())
        asked.clear()
    return {
        "run": seconds / runs,
        "evaluation": seconds / evaluations,
        "fits": fits / evaluations,
        "fit": seconds / fits,
        "wait": wait,
        "peak": peak_megabytes(),
    }


def history() -> str:
    load_kernels()
    run, memory = Run(friedman(1000, 10)), psutil.Process().memory_info
    before, made = memory().rss, [hash(run.current.genes.tobytes())]
    for _ in range(HISTORY):
        run.step()
        made.append(hash(run.current.genes.tobytes()))
    added, slowest, reached = memory().rss - before, 0.0, 0
    for number in range(HISTORY + 1):
        reached += hash(run.at(number).genes.tobytes()) == made[number]
    for number in np.random.default_rng(0).integers(HISTORY, size=200):
        start = time.process_time()
        run.at(number)
        slowest = max(slowest, time.process_time() - start)
    return (
        f"{HISTORY:,} generations at population 200 add {added / 1e6:.0f} MB (target: under 200) "
        f"and save as {len(run.to_bytes()) / 1e6:.1f} MB. {reached:,} of {len(made):,} come "
        f"back as they were made; the slowest of 200 jumps takes {slowest * 1e3:.0f} ms."
    )


def slowest_generator(count: int = 2000) -> str:
    load_kernels()
    largest = {name: specs(Settings)[name].high for name in ("max_size", "initial_size")}
    cases = []
    for creation in CREATIONS:
        for depth in (8, 12, 64):
            settings = Settings(creation=creation, max_depth=depth, initial_depth=8, **largest)
            start = time.process_time()
            operators.create(count, settings, n_inputs=10, seed=0)
            cases.append((time.process_time() - start, creation))
    seconds, creation = max(cases)
    return f"At the largest sizes, {creation} is slowest: {seconds / count * 1e6:.0f} µs a tree."


def afresh(function: Callable[..., Any], *arguments: int) -> Any:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def table(label: str, cases: dict[int, tuple[int, int, int]]) -> None:
    print(
        f"| {label} | A run, s | Times the row above | Against linear | An evaluation, µs "
        "| Its node fits | A fit, times the row above | Longest wait to stop, ms | Peak MB |"
    )
    print("|---" * 9 + "|")
    linear, above = 0.0, dict[str, float]()
    for size, case in cases.items():
        result = afresh(evolve, *case)
        linear = linear or result["run"] / size
        run, fit = (f"{result[key] / above[key]:.1f}" if above else "" for key in ("run", "fit"))
        above = result
        print(
            f"| {size:,} | {result['run']:.3f} | {run} | {result['run'] / size / linear:.2f} "
            f"| {result['evaluation'] * 1e6:,.1f} | {result['fits']:.2f} | {fit} "
            f"| {result['wait'] * 1e3:.0f} | {result['peak']:,.0f} |",
            flush=True,
        )


def main() -> None:
    with tempfile.TemporaryDirectory() as empty:
        os.environ |= {"NUMBA_CACHE_DIR": empty, "OMP_NUM_THREADS": "1"}
        print(f"The engine compiles in {afresh(load_kernels):.0f} s.")
        print(
            f"After that, a new process has made its first step in {first_step_seconds():.2f} s.\n"
        )
        print(
            f"{GENERATIONS} generations, 20 inputs, population 200. The targets are 11 times the "
            "time for ten times the rows, 1,000 MB at 100,000 rows and 4,000 MB at 1,000,000.\n"
        )
        table("Rows", {rows: (rows, 20, 200) for rows in (10**3, 10**4, 10**5, 10**6)})
        print(f"\n{GENERATIONS} generations, 1,000 rows, 10 inputs.\n")
        table("Population", {size: (1000, 10, size) for size in (200, 2000, 20_000)})
        print(f"\n{afresh(history)}\n\n{afresh(slowest_generator)}")


if __name__ == "__main__":
    main()
