"""Joint refinement of all weights by Levenberg–Marquardt."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg import lapack

from core.fitting.kernels import passes
from core.fitting.network import Network
from core.fitting.rows import Rows

EXACT = 1e-14  # A mean squared error below this is rounding; such fits tie, and the smaller wins.
PRIOR = 0.5  # the effect expected of one term, in standard deviations of the target
CONVERGED = 1e-3  # Refinement stops when a step gains less than this share of the error.
_JITTER = 1e-11


@dataclass(frozen=True, eq=False)
class Refined:
    """A network on `rows`, with its linearisation.

    `places` index its free weights, flattened, and `decay` is the ridge on each.
    """

    network: Network
    rows: Rows
    values: np.ndarray
    places: np.ndarray
    decay: np.ndarray

    @cached_property
    def residuals(self) -> np.ndarray:
        return self.rows.weighted(self.rows.y - self.values[0])

    @cached_property
    def mse(self) -> float:
        return float(self.residuals @ self.residuals) / len(self.rows)

    @cached_property
    def slopes(self) -> np.ndarray:
        return self.rows.weighted(self.network.slopes(self.values))

    @cached_property
    def jacobian(self) -> np.ndarray:
        return self.network.jacobian(self.values, self.slopes, self.places)

    @property
    def free_weights(self) -> np.ndarray:
        return self.network.weights.ravel()[self.places]

    @cached_property
    def loss(self) -> float:
        """Σe² + Σλw²."""
        return self.mse * len(self.rows) + float(self.decay @ self.free_weights**2)

    @cached_property
    def descent(self) -> np.ndarray:
        """Jᵀe − λw."""
        return self.jacobian @ self.residuals - self.decay * self.free_weights

    @cached_property
    def curvature(self) -> np.ndarray:
        """H = JᵀJ + λI."""
        curvature = self.jacobian @ self.jacobian.T
        diagonal = curvature.ravel()[:: len(curvature) + 1]
        diagonal += self.decay + _JITTER * (diagonal + 1e-9)
        return curvature

    @cached_property
    def whitener(self) -> np.ndarray:
        """L⁻¹, where H = LLᵀ."""
        return lapack.dtrtri(lapack.dpotrf(self.curvature, lower=1)[0], lower=1)[0]

    def moved(self, step: np.ndarray) -> "Refined":
        weights = self.network.weights.copy()
        weights.ravel()[self.places] += step
        network = self.network.with_weights(weights)
        values = network.values(self.rows.columns)
        return Refined(network, self.rows, values, self.places, self.decay)


def linearised(network: Network, rows: Rows, noise: float | None = None) -> Refined:
    """The same function with standardised nodes. The ridge is `noise`/PRIOR² on a term's effect."""
    network = network.with_weights(network.weights.copy())
    values = network.values(rows.columns)
    passes.standardise(values, network.inputs, network.rights, network.weights)
    slopes, places = rows.weighted(network.slopes(values)), network.free_places()
    if noise is None:
        noise = rows.mse(values[0])
    decay = term_decay(slopes, noise)[places // 6] * (places > 0)
    refined = Refined(network, rows, values, places, decay)
    vars(refined)["slopes"] = slopes
    return refined


def term_decay(slopes: np.ndarray, noise: float) -> np.ndarray:
    """The ridge on a weight at each locus."""
    return min(noise, 1.0) / PRIOR**2 * np.einsum("ij,ij->i", slopes, slopes) / slopes.shape[1]


def refine(network: Network, rows: Rows, steps: int, noise: float | None = None) -> Refined:
    """Up to `steps` steps of (H + d·diag H)Δw = Jᵀe − λw, with the damping d adapted."""
    current, damping = linearised(network, rows, noise), 1e-4
    for _ in range(steps):
        while True:
            system = current.curvature.copy()
            system.ravel()[:: len(system) + 1] *= 1 + damping
            trial = current.moved(lapack.dposv(system, current.descent, lower=1)[1])
            if trial.loss < current.loss:
                break
            damping = max(damping * 8, 1e-6)
            if damping > 100:
                return current
        converged = trial.loss > current.loss * (1 - CONVERGED)
        current, damping = trial, damping / 5
        if converged:
            break
    return current
