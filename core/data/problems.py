"""The built-in problems."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from importlib.resources import files
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from core.support.fields import Checked, setting

VALIDATION, NOISE, LOW_NOISE = 0.25, 0.1, 0.03
SUNSPOT_LAGS = 12
LAST_TRAINING_YEAR = 1920  # the customary split of this series

Parts = dict[str, Any]  # arguments of `Dataset.from_arrays`


@dataclass(frozen=True)
class Problem:
    title: str
    credit: str
    build: Callable[[int, np.random.Generator], Parts]
    advice: str  # what to try on it
    synthetic: bool = True  # has controls for rows and noise
    noise: float = NOISE
    settings: Mapping[str, Any] = field(default_factory=dict)  # suggested to start with


def _sunspots(rows: int, rng: np.random.Generator) -> Parts:
    with (files("core.data") / "sunspots.csv").open() as file:
        years, counts = np.loadtxt(file, delimiter=",", skiprows=1, unpack=True)
    windows, years = sliding_window_view(counts, SUNSPOT_LAGS + 1), years[SUNSPOT_LAGS:]
    return {
        "X": windows[:, -2::-1],
        "y": windows[:, -1],
        "names": [f"lag{lag}" for lag in range(1, SUNSPOT_LAGS + 1)],
        "target": "sunspots",
        "time": years,
        "chronological": True,
        "validation": float(np.mean(years > LAST_TRAINING_YEAR)),
    }


def _diabetes(rows: int, rng: np.random.Generator) -> Parts:
    from sklearn.datasets import load_diabetes

    table = load_diabetes(scaled=False)
    names = table.feature_names
    return {"X": table.data, "y": table.target, "names": names, "target": "progression"}


def _mackey_glass(rows: int, rng: np.random.Generator) -> Parts:
    """dx/dt = 0.2·x(t − 17)/(1 + x(t − 17)¹⁰) − 0.1·x(t), in Euler steps of a tenth."""
    from scipy.signal import lfilter

    fine, delay, settling, lags = 10, 17, 100, (6, 12, 18, 24)
    pieces = [np.full(delay * fine, 1.2)]
    for _ in range((settling + lags[-1] + rows) // delay + 1):
        past, decay = pieces[-1], 1 - 0.1 / fine
        drive = 0.2 * past / (1 + past**10) / fine
        pieces.append(lfilter([1], [1, -decay], drive, zi=[decay * past[-1]])[0])
    series, now = np.concatenate(pieces)[::fine], settling + lags[-1] + np.arange(rows)
    return {
        "X": np.column_stack([series[now - lag] for lag in lags]),
        "y": series[now],
        "names": [f"lag{lag}" for lag in lags],
        "time": np.arange(rows),
        "chronological": True,
    }


def _friedman(rows: int, rng: np.random.Generator) -> Parts:
    X = rng.random((rows, 10))
    x = X.T
    y = 10 * np.sin(np.pi * x[0] * x[1]) + 20 * (x[2] - 0.5) ** 2 + 10 * x[3] + 5 * x[4]
    return {"X": X, "y": y}


def _curve(rows: int, rng: np.random.Generator) -> Parts:
    x = rng.uniform(-3, 3, rows)
    return {"X": x, "y": np.sin(2 * x) + 0.3 * x, "names": ["x"]}


def _surface(rows: int, rng: np.random.Generator) -> Parts:
    X = rng.uniform(-2, 2, (rows, 2))
    return {"X": X, "y": np.sin(1.5 * X[:, 0]) * np.cos(X[:, 1]) + 0.3 * X[:, 1]}


def _waves(rows: int, rng: np.random.Generator) -> Parts:
    X = rng.uniform(-1, 1, (rows, 2))
    a, b = X.T
    return {"X": X, "y": np.sin(3 * a) * np.cos(2 * b) + 0.6 * b, "names": ["a", "b"]}


def _pairs(rows: int, rng: np.random.Generator) -> Parts:
    X = rng.uniform(-1, 1, (rows, 8))
    return {"X": X, "y": np.sum(X[:, ::2] * X[:, 1::2], axis=1)}


def _needle(rows: int, rng: np.random.Generator) -> Parts:
    X = rng.uniform(-1, 1, (rows, 20))
    # The weak inputs die out while the strong ones are found.
    return {"X": X, "y": X[:, 0] + X[:, 1] ** 2 + X[:, 2:6] @ [0.4, 0.3, 0.2, 0.1]}


def _figure_2_1(rows: int, rng: np.random.Generator) -> Parts:
    """p8(p7(x2,x3),p4(p2(x7,x5),x1)). The figure gives no weights; these are ours."""
    X = rng.uniform(-1, 1, (rows, 10))
    x1, x2, x3, _, x5, _, x7 = X.T[:7]
    p7 = 1 + 0.8 * x2 + 0.3 * x2**2 - 0.7 * x3**2
    p2 = 0.6 * x7 - 0.5 * x5
    p4 = 1.2 + 0.7 * p2 + 0.5 * p2 * x1 + 0.2 * p2**2
    return {"X": X, "y": 0.5 + 0.9 * p7**2 + 1.1 * p4**2}


PROBLEMS = {
    "waves": Problem(
        "Waves",
        "Synthetic: sin 3a · cos 2b + 0.6b.",
        _waves,
        "Press Play. Then drag μ to 0, and after that κ down to 1.",
        noise=LOW_NOISE,
        settings={"mu": 0.002, "kappa": 5.0},
    ),
    "pairs": Problem(
        "Pairs",
        "Synthetic: x₁x₂ + x₃x₄ + x₅x₆ + x₇x₈.",
        _pairs,
        "Raise κ from 0 to 2.5: crossover joins the four products.",
        noise=LOW_NOISE / 10,
        settings={"mu": 0.002, "kappa": 0.0},
    ),
    "needle": Problem(
        "Needle",
        "Synthetic: x₁ + x₂² + 0.4x₃ + 0.3x₄ + 0.2x₅ + 0.1x₆, among 20 inputs.",
        _needle,
        "Raise μ from 0 to 0.02: only mutation finds inputs that were lost.",
        noise=LOW_NOISE,
        settings={"mu": 0.0, "kappa": 5.0},
    ),
    "sunspots": Problem(
        "Yearly sunspots",
        "Yearly sunspot numbers, 1700–2008: US National Geophysical Data Center, public domain, "
        "from statsmodels' copy. Years after 1920 validate.",
        _sunspots,
        "Real data that is nearly linear, so μ and κ hardly matter.",
        synthetic=False,
    ),
    "diabetes": Problem(
        "Diabetes",
        "Efron, Hastie, Johnstone and Tibshirani (2004), from scikit-learn's copy.",
        _diabetes,
        "Real data that is mostly noise, so μ and κ hardly matter.",
        synthetic=False,
    ),
    "mackey_glass": Problem(
        "Mackey–Glass",
        "Mackey and Glass (1977), delay 17, predicted six steps ahead.",
        _mackey_glass,
        "A chaotic series. Lower the noise, and the networks grow.",
    ),
    "friedman": Problem(
        "Friedman-1",
        "Friedman (1991). Five of its ten inputs play no part.",
        _friedman,
        "Only x1 to x5 matter. Does the best network leave out the rest?",
    ),
    "curve": Problem(
        "Noisy curve",
        "Synthetic: sin 2x + 0.3x.",
        _curve,
        "Watch parabolas stack up into a wave.",
    ),
    "surface": Problem(
        "Surface",
        "Synthetic: sin 1.5x₁ · cos x₂ + 0.3x₂.",
        _surface,
        "Cut the rows to 40, and watch training and validation part.",
    ),
    "figure_2_1": Problem(
        "Figure 2.1's network",
        "p8(p7(x2,x3),p4(p2(x7,x5),x1)) from Nikolaev and Iba (2006), with weights of our own.",
        _figure_2_1,
        "A network of nine vertices made this data. Which one does the search find?",
    ),
}


@dataclass(frozen=True)
class ProblemChoice(Checked):
    """A built-in problem. Its rows do not depend on a run's seed."""

    problem: str = setting(
        "sunspots",
        "Problem",
        "The data that the networks are fitted to.",
        choices={name: problem.title for name, problem in PROBLEMS.items()},
    )
    rows: int = setting(
        400,
        "Rows",
        "Rows of a synthetic problem. A quarter of them validate.",
        low=12,
        high=20_000,
        log_from=12,
    )
    noise: float = setting(
        NOISE,
        "Noise",
        "Standard deviation of the noise added to the target, as a share of its own.",
        low=0,
        high=2,
    )

    @classmethod
    def named(cls, problem: str) -> "ProblemChoice":
        """With that problem's own noise."""
        return cls(problem, noise=PROBLEMS[cls(problem).problem].noise)


def arrays(choice: ProblemChoice) -> Parts:
    problem, rng = PROBLEMS[choice.problem], np.random.default_rng(0)
    parts = {"validation": VALIDATION} | problem.build(choice.rows, rng)
    if problem.synthetic:
        y = np.asarray(parts["y"])
        parts["y"] = y + choice.noise * y.std() * rng.standard_normal(len(y))
    return parts | {"title": problem.title, "credit": problem.credit}
