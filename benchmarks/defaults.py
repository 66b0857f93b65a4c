"""The evidence for the default μ and κ: python benchmarks/defaults.py

A μ × κ map on each built-in problem, but for those that were made to show a slider's effect. The
numbers depend on the seeds, not on the machine's speed.
"""

import argparse
from collections import deque
from contextlib import closing

import numpy as np

from core import Dataset
from core.data.problems import PROBLEMS, ProblemChoice
from core.evolve.settings import Settings
from core.tuning.findings import Findings
from core.tuning.pool import LocalPool
from core.tuning.study import carry_out
from core.tuning.sweep import Sweep
from workbench.cli.flags import add_flags, from_flags

MUS = (0, 0.0003, 0.001, 0.002, 0.005, 0.01, 0.1)
KAPPAS = (0, 0.5, 1, 1.5, 2.5, 4)
UNSATURATED = 0.8  # Below this mutation rate, moving μ up still shows.


def print_map(title: str, sweep: Sweep, values: np.ndarray, spelling: str) -> None:
    print(f"\n{title}\n\n| μ \\ κ | {' | '.join(f'{kappa:g}' for kappa in sweep.kappas)} |")
    print("|---" * (len(sweep.kappas) + 1) + "|")
    for mu, row in zip(sweep.mus, values.reshape(len(sweep.mus), -1), strict=True):
        print(f"| {mu:g} | {' | '.join(format(value, spelling) for value in row)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--evaluations", type=int, default=5000)
    add_flags(parser, Settings)
    arguments = parser.parse_args()
    settings = from_flags(arguments, Settings)
    mus, kappas = (*MUS, settings.mu), (*KAPPAS, settings.kappa)
    sweep = Sweep(settings, mus, kappas, arguments.seeds, arguments.evaluations)
    default = [runs[0].settings for runs in sweep.grid].index(settings)

    print(f"{sweep.seeds} seeds of {sweep.evaluations:,} evaluations a cell. ", end="")
    print(f"The default is μ = {settings.mu:g}, κ = {settings.kappa:g}.\n")
    print("| Problem | Best μ, κ | Its error | Default's | Tied | Size | Mutation rate |")
    print("|---" * 7 + "|")
    maps = []
    with closing(LocalPool()) as pool:
        for name, problem in PROBLEMS.items():
            if problem.settings:
                continue
            results: dict = {}
            deque(carry_out(sweep, Dataset.builtin(ProblemChoice(name)), pool, results), maxlen=0)
            maps.append(found := Findings.of(sweep, results))
            best, ours = found.best, found.cells[default]
            print(
                f"| {problem.title} | {best.mu:g}, {best.kappa:g} | {best.error:.3g} "
                f"| {ours.error:.3g} | {'yes' if found.ranking.tied[default] else 'no'} "
                f"| {ours.size:g} | {ours.mutation_rate:.2f} |"
            )

    ratios = [[cell.error / found.best.error for cell in found.cells] for found in maps]
    regret = np.exp(np.log(ratios).mean(0))
    rates = np.median([[cell.mutation_rate for cell in found.cells] for found in maps], axis=0)
    sizes = np.median([[cell.size for cell in found.cells] for found in maps], axis=0)
    tied = np.sum([found.ranking.tied for found in maps], axis=0)
    print_map("Error over each problem's best cell, geometric mean:", sweep, regret, ".2f")
    print_map(f"Problems, of {len(maps)}, on which a cell is tied with the best:", sweep, tied, "d")
    print_map("Realised mutation rate, median of the problems:", sweep, rates, ".2f")
    print_map("Size of the best tree, median of the problems:", sweep, sizes, "g")

    inner = np.array([cell.mu > 0 and cell.kappa > 0 for cell in maps[0].cells])
    pick = int(np.where(inner & (rates < UNSATURATED), regret, np.inf).argmin())
    print(
        f"\nWith room to move both sliders either way, μ = {maps[0].cells[pick].mu:g}, "
        f"κ = {maps[0].cells[pick].kappa:g} does best: ×{regret[pick]:.2f} against the default's "
        f"×{regret[default]:.2f}."
    )


if __name__ == "__main__":
    main()
