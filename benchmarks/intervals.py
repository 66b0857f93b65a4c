"""How often 90% intervals hold the truth: python benchmarks/intervals.py FOLDER

FOLDER has CSV tables with a header and the target last. Each model is fitted to a random sample of
a table, and its intervals are checked on all the other rows, which took no part in it. "fit" is
the way of the command and the Model page, and "estimator" that of `predict_interval`.
"""

import argparse
import warnings
from pathlib import Path

import numpy as np

from core import Dataset, PNNRegressor, fitting
from core.fitting.choice import choose
from core.fitting.cross_validation import cross_validate, is_small

LEVEL, TARGET = 0.9, (0.85, 0.95)
SIZES = (30, 60, 120, None)  # None: three quarters of the table


def by_fit(X, y, new, limit, seed):
    data = Dataset.from_arrays(X, y, validation=0.2, test=0.2, seed=seed)
    fit = fitting.fit(data, seed=seed, **limit)
    folds = cross_validate(fit, seed=seed, **limit) if is_small(data) else None
    model = choose(fit, fit.pick, folds).model
    return model.interval(model.predict(new), LEVEL)


def by_estimator(X, y, new, limit, seed):
    return PNNRegressor(random_state=seed, **limit).fit(X, y).predict_interval(new, LEVEL)


def coverage(way, table, size, limit, seed):
    rows = np.random.default_rng(seed).permutation(len(table))
    known, new = (table[part] for part in np.split(rows, [size or len(rows) * 3 // 4]))
    low, high = way(known[:, :-1], known[:, -1], new[:, :-1], limit, seed)
    return np.mean((low <= new[:, -1]) & (new[:, -1] <= high))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--generations", type=int, help="in place of the default 2 seconds")
    parser.add_argument("--seeds", type=int, default=3)
    arguments = parser.parse_args()
    limit = {"generations": arguments.generations}
    warnings.simplefilter("ignore")
    paths = sorted(arguments.folder.glob("*.csv"))
    tables = {path.stem: np.loadtxt(path, delimiter=",", skiprows=1) for path in paths}
    for name, way in (("fit", by_fit), ("estimator", by_estimator)):
        print(f"{name:22}", *(f"{f'{size} rows' if size else 'whole':>9}" for size in SIZES))
        shares = np.zeros((len(tables), len(SIZES), arguments.seeds))
        for at, (title, table) in enumerate(tables.items()):
            for column, seed in np.ndindex(shares.shape[1:]):
                own = 100 * at + 10 * column + seed
                shares[at, column, seed] = coverage(way, table, SIZES[column], limit, own)
            print(f"  {title:20}", *(f"{s:9.1%}" for s in shares[at].mean(axis=1)), flush=True)
        within = (TARGET[0] <= shares) & (shares <= TARGET[1])
        for title, values in (("mean", shares), ("single fits in 85–95%", within)):
            print(f"{title:22}", *(f"{share:9.1%}" for share in values.mean(axis=(0, 2))))


if __name__ == "__main__":
    main()
