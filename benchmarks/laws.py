"""How often a fit finds the law: python benchmarks/laws.py FOLDER

FOLDER holds `laws.txt` (CSV: name, formula, and ranges as input:low:high), `nist/*.csv` (x and y),
and the tables of `accuracy.py`. Every fit is `PNNRegressor(max_time=2)`, on CPU time.

A law is found if nine tenths of 2,000 fresh rows, whose inputs reach half their range above the
training data, are predicted within a tolerance: 1e-6 from 1,000 clean rows, and 1% from 200 rows
with 1% noise. A measured curve is matched with at most twice the certified model's constants and
1.5 times its error. The search was developed on the first, third, … law only, so both halves are
reported. The textbook laws are fitted to the lower four fifths of their first input, with noise.
"""

import argparse
import csv
import time
import warnings
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import sympy
from accuracy import SEEDS, files
from scipy.optimize import curve_fit

from core import PNNRegressor
from core.fitting import budget, warm_up
from core.model.formula import TYPED, readable

PARTS = ("clean", "noisy", "nist", "textbook", "tables")
# NIST's certified number of constants and sum of squares
CERTIFIED = {
    "Misra1a": (2, 0.12455),
    "Chwirut2": (3, 513.05),
    "Kirby2": (5, 3.9051),
    "Eckerle4": (3, 0.0014636),
    "Rat42": (3, 8.0565),
}
# A form in its constants p0, p1, …; their values; the inputs' ranges; rows; relative noise
TEXTBOOK = {
    "allometry": ("p0*m**p1", (3.4, 0.75), "m:0.02:600", 60, 0.05),
    "vapour pressure": ("exp(p0-p1/(T+p2))", (23.2, 3816, -46.1), "T:280:440", 40, 0.003),
    "tree volume": ("p0*g**p1*h**p2", (0.0021, 2, 1), "g:8:21 h:63:87", 31, 0.05),
    "photon energy": ("p0/l", (1.986e-25,), "l:2e-7:9e-7", 30, 0.01),
    "Arrhenius": ("exp(p0-p1/T)", (25, 9000), "T:290:400", 30, 0.02),
    "enzyme": ("p0*s/(p1+s)", (2e-6, 3e-4), "s:2e-5:2e-3", 30, 0.02),
    "cooling": ("p0+p1*exp(-p2*t)", (21, 70, 0.002), "t:0:1800", 50, 0.005),
    "gravity": ("p0*a*b/r**2", (6.674e-11,), "r:1e8:9e8 a:1e22:9e22 b:1e24:7e24", 100, 0.01),
    "pipe friction": ("p0*v**p1*d**p2", (0.0241, 1.75, -1.25), "v:0.5:4 d:0.02:0.3", 80, 0.02),
    "drag": ("p0*v+p1*v**2", (4.0, 0.38), "v:1:45", 40, 0.02),
    "relativity": ("m/sqrt(1-(v/p0)**2)", (3e8,), "v:1e7:2.6e8 m:1e-30:9e-30", 100, 0.002),
}
Result = tuple[float, str]


def function(formula: str, names: list[str]) -> Callable[..., np.ndarray]:
    symbols = {name: sympy.Symbol(name) for name in names}
    known = {"arcsin": sympy.asin, "arccos": sympy.acos}
    return sympy.lambdify(list(symbols.values()), sympy.sympify(formula, known | symbols))


def parsed(ranges: str) -> tuple[list[str], np.ndarray, np.ndarray]:
    names, lows, highs = zip(*(part.split(":") for part in ranges.split()), strict=True)
    return list(names), np.array(lows, float), np.array(highs, float)


def fit(X: np.ndarray, y: np.ndarray, seed: int = 0) -> tuple[PNNRegressor, str]:
    start = time.process_time()
    model = PNNRegressor(max_time=2, random_state=seed).fit(X, y)
    spent, text = time.process_time() - start, readable(model.model_).written(TYPED)
    return model, f"{spent:.1f} s, {model.model_.kind}: {text.splitlines()[0][:110]}"


def found(law: dict[str, str], rows: int, noise: float, tolerance: float, seed: int) -> Result:
    (names, low, high), random = parsed(law["ranges"]), np.random.default_rng(seed)
    truth, X = function(law["formula"], names), random.uniform(low, high, (rows, len(names)))
    model, text = fit(X, truth(*X.T) * (1 + noise * random.normal(size=rows)))
    X = random.uniform(low, high + (high - low) / 2, (2_000, len(names)))
    X = X[np.isfinite(truth(*X.T))]  # The law's own domain may end there.
    return np.mean(np.abs(model.predict(X) / truth(*X.T) - 1) < tolerance) >= 0.9, text


def matched(path: Path) -> Result:
    (x, y), (constants, squares) = (
        np.loadtxt(path, delimiter=",", skiprows=1).T,
        CERTIFIED[path.stem],
    )
    model, text = fit(x[:, None], y)
    ratio = (np.sum((model.predict(x[:, None]) - y) ** 2) / squares) ** 0.5
    size = readable(model.model_).n_weights
    return size <= 2 * constants and ratio <= 1.5, f"{size} constants, {ratio:.2f} × error, {text}"


def extrapolated(name: str, seed: int) -> Result:
    """Whether the error on the top fifth is at most twice that of the textbook's form."""
    formula, constants, ranges, rows, noise = TEXTBOOK[name]
    (names, low, high), random = parsed(ranges), np.random.default_rng(seed)
    form = function(formula, names + [f"p{at}" for at in range(len(constants))])
    X = random.uniform(low, high, (rows * 5 // 4, len(names)))
    X = X[np.argsort(X[:, 0])]
    y = form(*X.T, *constants) * (1 + noise * random.normal(size=len(X)))
    model, text = fit(X[:rows], y[:rows])

    def scaled(X: np.ndarray, *shares: float) -> np.ndarray:
        return form(*X.T, *np.multiply(shares, constants))

    shares = curve_fit(scaled, X[:rows], y[:rows], np.ones(len(constants)), y[:rows])[0]
    own, textbook = (
        np.sqrt(np.mean((predicted / y[rows:] - 1) ** 2))
        for predicted in (model.predict(X[rows:]), scaled(X[rows:], *shares))
    )
    return own <= 2 * textbook, f"{own / textbook:.2f} × error, {text}"


def r_squared(folder: Path, name: str) -> Result:
    scores = []
    for seed in SEEDS:
        X, test_X, y, test_y = dict(files(folder))[name](seed)
        model, text = fit(X, y, seed)
        scores.append(model.score(test_X, test_y))
    return float(np.median(scores)), text


def prepare() -> None:
    budget.clock = time.process_time
    warnings.simplefilter("ignore")
    warm_up()


def cases(part: str, folder: Path, seed: int) -> dict[str, Callable[[], Result]]:
    if part == "nist":
        return {path.stem: partial(matched, path) for path in sorted(folder.glob("nist/*.csv"))}
    if part == "textbook":
        return {name: partial(extrapolated, name, seed) for name in TEXTBOOK}
    if part == "tables":
        return {name: partial(r_squared, folder, name) for name, _ in files(folder)}
    setting = (1_000, 0, 1e-6) if part == "clean" else (200, 0.01, 0.01)
    with open(folder / "laws.txt") as file:
        return {law["name"]: partial(found, law, *setting, seed) for law in csv.DictReader(file)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--development", action="store_true", help="only that half of the laws")
    parser.add_argument("--seed", type=int, default=0, help="for the generated rows")
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--verbose", action="store_true", help="print each case and its formula")
    arguments = parser.parse_args()
    lines = ["| Part | Result |", "|---|---|"]
    with ProcessPoolExecutor(arguments.workers, initializer=prepare) as pool:
        for part in arguments.parts:
            has_halves = part in ("clean", "noisy")
            every = list(cases(part, arguments.folder, arguments.seed).items())
            chosen = every[:: 1 + (has_halves and arguments.development)]
            scores = []
            for name, future in [(name, pool.submit(case)) for name, case in chosen]:
                score, text = future.result()
                scores.append(float(score))
                if arguments.verbose:
                    print(f"{part} {name}: {score:.3g}, {text}", flush=True)
            result = f"{sum(scores):.0f} of {len(scores)}"
            if part == "tables":
                result = f"mean test R² {np.mean(scores):.4f}"
            elif has_halves and not arguments.development:
                result += f": {sum(scores[::2]):.0f} in the development half, "
                result += f"{sum(scores[1::2]):.0f} in the other"
            lines.append(f"| {part} | {result} |")
    print("\n".join(lines))


if __name__ == "__main__":
    main()
