"""Built-in functions to learn, and where they are sampled."""

from collections.abc import Callable

import numpy as np

TARGETS = {"wave": "Wave", "runge": "Runge's bell", "quartic": "Quartic", "step": "Step"}
SAMPLINGS = {"even": "Even", "random": "Random"}

_CURVES: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "wave": lambda x: np.sin(1.5 * np.pi * x) + x / 2,
    "runge": lambda x: 1 / (1 + 25 * x**2),
    "quartic": lambda x: x**4 + x**3 + x**2 + x,
    "step": lambda x: np.where(x < 0.2, -0.5, 1.0),
}


def target_values(name: str, x: np.ndarray) -> np.ndarray:
    """In several inputs the curve runs along the diagonal of the box."""
    return _CURVES[name](x.sum(axis=1) / np.sqrt(x.shape[1]))


def unit_samples(sampling: str, k: int, inputs: int, rng: np.random.Generator) -> np.ndarray:
    """k points of the unit cube, by rising first input. Even ones form a Latin hypercube."""
    if sampling == "random":
        points = rng.random((k, inputs))
    else:
        points = rng.permuted(np.tile(np.linspace(0, 1, k)[:, None], inputs), axis=0)
    return points[np.argsort(points[:, 0])]
