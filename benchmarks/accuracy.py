"""Test R² beside two peers, on one thread: python benchmarks/accuracy.py FOLDER

FOLDER holds CSV files with a header and the target last. Each table is split three times, by
`train_test_split(test_size=0.25, random_state=0, 1, 2)`. Generated tables follow: small noisy,
wide collinear and log-normal ones. Every fit is `PNNRegressor(max_time=2)`.
"""

import argparse
import time
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.datasets import load_diabetes, make_friedman1, make_friedman3, make_regression
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.linear_model import RidgeCV
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from threadpoolctl import threadpool_limits

from core import PNNRegressor
from core.fitting import budget, warm_up

SEEDS = (0, 1, 2)
TEST_ROWS = 2_000  # of a generated table
Table = tuple[np.ndarray, np.ndarray]
Splits = Callable[[int], list[np.ndarray]]


def noisy(f: np.ndarray, share: float, random: np.random.Generator) -> np.ndarray:
    return f + share * f.std() * random.normal(size=len(f))


def dense_quadratic(rows: int, seed: int) -> Table:
    """The degree-2 ridge's own ground: every term has a small weight."""
    random = np.random.default_rng(seed)
    X = random.normal(size=(rows, 5))
    curved = ((X @ random.normal(size=(5, 5))) * X).sum(axis=1)
    return X, noisy(X @ random.normal(size=5) + 0.4 * curved, 0.7, random)


def few_factors(rows: int, seed: int) -> Table:
    random = np.random.default_rng(seed)
    factors = random.normal(size=(rows, 4))
    X = factors @ random.normal(size=(4, 100)) + 0.3 * random.normal(size=(rows, 100))
    return X, noisy(factors[:, 0] - factors[:, 1] + factors[:, 2] * factors[:, 3], 0.3, random)


def low_rank(rows: int, seed: int) -> Table:
    X, f = make_regression(rows, 50, n_informative=25, effective_rank=5, random_state=seed)
    return X, noisy(f, 0.4, np.random.default_rng(seed))


def log_normal(shape: Callable[..., np.ndarray], rows: int, seed: int) -> Table:
    random = np.random.default_rng(seed)
    X = random.lognormal(size=(rows, 6))
    return X, noisy(shape(*X.T[:3]), 0.2, random)


GENERATED: dict[str, tuple[int, Callable[[int, int], Table]]] = {
    "Friedman-1, noisy": (100, lambda n, seed: make_friedman1(n, noise=3, random_state=seed)),
    "Friedman-3, noisy": (200, lambda n, seed: make_friedman3(n, noise=0.2, random_state=seed)),
    "dense quadratic": (150, dense_quadratic),
    "four factors": (300, few_factors),
    "low rank": (200, low_rank),
    "log-normal, ab + c": (300, partial(log_normal, lambda a, b, c: a * b + c)),
    "log-normal, ln a + √(bc)": (
        1500,
        partial(log_normal, lambda a, b, c: np.log(a) + (b * c) ** 0.5),
    ),
}


def quarter_held(X: np.ndarray, y: np.ndarray) -> Splits:
    return lambda seed: train_test_split(X, y, test_size=0.25, random_state=seed)


def generated(rows: int, make: Callable[[int, int], Table]) -> Splits:
    return lambda seed: train_test_split(
        *make(rows + TEST_ROWS, seed), train_size=rows, shuffle=False
    )


def files(folder: Path) -> Iterator[tuple[str, Splits]]:
    for path in sorted(folder.glob("*.csv")):
        table = np.loadtxt(path, delimiter=",", skiprows=1)
        yield path.stem, quarter_held(table[:, :-1], table[:, -1])


def measured(splits: Splits, seed: int, seconds: float) -> list[float]:
    """R² of the network, the ridge and the trees; the network's weights and seconds."""
    X, test_X, y, test_y = splits(seed)
    start = budget.clock()
    network = PNNRegressor(max_time=seconds, random_state=seed).fit(X, y)
    spent = budget.clock() - start
    ridge = make_pipeline(StandardScaler(), PolynomialFeatures(2), RidgeCV(np.logspace(-4, 5, 28)))
    peers = ridge.fit(X, y), HistGradientBoostingRegressor(random_state=0).fit(X, y)
    return [
        *(model.score(test_X, test_y) for model in (network, *peers)),
        network.n_weights_,
        spent,
    ]


def compare(tables: dict[str, Splits], seconds: float) -> None:
    print("| Table | Training rows × inputs | Network | Its worst | Degree-2 ridge ", end="")
    print("| Boosted trees | Most weights | Longest fit, s |\n|---" + "|--:" * 7 + "|")
    medians = []
    for name, splits in tables.items():
        runs = np.array([measured(splits, seed, seconds) for seed in SEEDS])
        medians.append(np.median(runs[:, :3], axis=0))
        (network, ridge, trees), (weights, spent) = medians[-1], runs[:, 3:].max(axis=0)
        print(
            f"| {name} | {' × '.join(map(str, splits(0)[0].shape))} | {network:.3f} "
            f"| {runs[:, 0].min():.3f} | {ridge:.3f} | {trees:.3f} | {weights:.0f} | {spent:.2f} |",
            flush=True,
        )
    network, ridge, trees = np.mean(medians, axis=0)
    print(f"| mean | | {network:.4f} | | {ridge:.4f} | {trees:.4f} | | |\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", help="without it, only generated tables")
    parser.add_argument("--seconds", type=float, default=2.0, help="for each fit")
    parser.add_argument("--cpu-time", action="store_true", help="count CPU time, on a busy machine")
    arguments = parser.parse_args()
    if arguments.cpu_time:
        budget.clock = time.process_time
    warnings.filterwarnings("ignore", ".* rows lie far beyond")  # as the log-normal tails do
    warm_up()
    with threadpool_limits(1):
        if arguments.folder:
            if not (tables := dict(files(arguments.folder))):
                parser.error(f"{arguments.folder} holds no CSV files")
            compare(tables, arguments.seconds)
        others = {name: generated(*recipe) for name, recipe in GENERATED.items()}
        others["diabetes"] = quarter_held(*load_diabetes(return_X_y=True))
        compare(others, arguments.seconds)


if __name__ == "__main__":
    main()
