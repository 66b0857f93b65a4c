"""Time a whole sweep, with its confirmation and verdict: python benchmarks/tuning.py

The clock includes starting the workers, but not the one-off compile.
"""

import argparse
import time
from contextlib import closing

from core import Dataset
from core.data.problems import ProblemChoice
from core.evolve.settings import Settings
from core.tuning.findings import Findings
from core.tuning.pool import LocalPool
from core.tuning.study import carry_out
from core.tuning.sweep import Sweep
from core.tuning.trial import warm_up

TARGET_SECONDS = 20  # with two workers on two cores


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, nargs="+", default=[2, 1])
    workers = parser.parse_args().jobs
    data = Dataset.builtin(ProblemChoice("friedman", rows=1333))  # 1,000 of them train
    sweep = Sweep(Settings(), seeds=10, evaluations=5000)
    warm_up()

    print(
        f"A {len(sweep.mus)}×{len(sweep.kappas)} map with {sweep.seeds} seeds and "
        f"{sweep.evaluations:,} evaluations a run, on Friedman-1 {len(data.train)}×{data.n_inputs}."
        f" Target: {TARGET_SECONDS} s on two cores.\n"
    )
    print("| Workers | Runs | Seconds | Evaluations a second | Same numbers as the first row |")
    print("|---" * 5 + "|")
    first = None
    for jobs in workers:
        start = time.perf_counter()
        with closing(LocalPool(jobs)) as pool:
            results = dict(carry_out(sweep, data, pool, {}))
        sentences = Findings.of(sweep, results).sentences
        seconds = time.perf_counter() - start
        rate = sum(outcome.evaluations for outcome in results.values()) / seconds
        same = "" if first is None else "yes" if results == first else "NO"
        print(f"| {jobs} | {len(results)} | {seconds:.1f} | {rate:,.0f} | {same} |")
        first = first or results
    print("", *sentences, sep="\n")


if __name__ == "__main__":
    main()
