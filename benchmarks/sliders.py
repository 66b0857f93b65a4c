"""How surely μ and κ matter on the three problems made to show it: python benchmarks/sliders.py"""

import argparse

import numpy as np

from core import Dataset, Settings
from core.tuning.contrast import EVALUATIONS
from core.tuning.trial import Trial, run_trial

# The worse and the better (μ, κ).
CASES = {
    "waves": ((0, 5), (0.002, 5)),
    "pairs": ((0.002, 0), (0.002, 2.5)),
    "needle": ((0, 5), (0.02, 5)),
}
FOLD, SET_SIZE, SETS = 5, 8, 100_000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=200)
    seeds = range(parser.parse_args().seeds)
    print(f"| Problem | μ, κ | Errors | Ratio | Sets of {SET_SIZE} seeds with {FOLD} or more |")
    print("|---" * 5 + "|")
    for name, sides in CASES.items():
        data = Dataset.builtin(name)
        trials = ([Trial(Settings(mu=m, kappa=k), s, EVALUATIONS) for s in seeds] for m, k in sides)
        worse, better = np.log([[run_trial(data, each).error for each in side] for side in trials])
        sets = np.random.default_rng(0).choice(worse - better, (SETS, SET_SIZE)).mean(axis=1)
        print(
            f"| `{name}` | {sides[0]} against {sides[1]} | {np.exp(worse.mean()):.2g}, "
            f"{np.exp(better.mean()):.2g} | {np.exp(np.mean(worse - better)):.0f} | "
            f"{np.mean(sets >= np.log(FOLD)):.1%} |"
        )


if __name__ == "__main__":
    main()
