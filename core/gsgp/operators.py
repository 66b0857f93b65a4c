"""Mutation and crossover: they act on coefficients, and are judged by their effect on outputs."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from core.data.dataset import as_numbers
from core.gsgp.bases import SEQUENCES, low_discrepancy
from core.gsgp.kernels.evolve import blend
from core.gsgp.problem import Problem, decompose, length, singular_factors
from core.support.fields import Spec
from core.support.refusal import Refusal

MUTATIONS = {"semantic": "Semantic", "coefficient": "Coefficient", "surrogate": "Surrogate"}

_MUTATION = Spec("semantic", "Mutation", "", choices=MUTATIONS)
_SEQUENCE = Spec("sobol", "Sequence", "", choices=SEQUENCES)
_SHARE = Spec(0.5, "Share", "", low=0, high=1)


@dataclass(frozen=True, eq=False)
class Mutation:
    """C′ = C + σ·Σᵢ zᵢ·directions[i], with each zᵢ standard normal."""

    directions: np.ndarray
    spread: float  # the root mean square length of an output step at σ = 1
    distortion: float  # longest over shortest axis of the output steps; 1 is a ball

    def steps(self, sigma: float, count: int, rng: np.random.Generator) -> np.ndarray:
        """`count` draws of C′ − C, a row each."""
        return sigma * rng.standard_normal((count, len(self.directions))) @ self.directions


def design_mutation(
    problem: Problem, kind: str, covariance: ArrayLike | None = None, sequence: str = "sobol"
) -> Mutation:
    """The steps N(0, G⁺ΣG⁺ᵀ), N(0, I) or N(0, G̃⁺G̃⁺ᵀ).

    G⁺z = VS⁻¹(Uᵀz), and Uᵀz is standard normal in r dimensions: so r draws do the work of k.
    """
    _MUTATION.check("mutation", kind)
    _SEQUENCE.check("sequence", sequence)
    if covariance is not None and kind != "semantic":
        raise Refusal(f"covariance applies only to the semantic mutation, not to {kind!r}")
    left, values, right = singular_factors(problem)
    if kind == "coefficient":
        directions = np.eye(problem.m)
    elif kind == "surrogate":
        _, guessed_values, guessed_right, _ = decompose(_surrogate_matrix(problem, sequence))
        directions = guessed_right / guessed_values[:, None]
    else:
        directions = right / values[:, None]
        if covariance is not None:
            directions = _root(covariance, left) @ directions
    output_steps = directions @ right.T * values
    axes = np.linalg.svd(output_steps, compute_uv=False)
    if not axes.any():
        raise Refusal("this mutation cannot move the outputs in any direction the basis reaches")
    flat = len(axes) < problem.rank or not axes[-1]
    distortion = np.inf if flat else float(axes[0]) / float(axes[-1])
    return Mutation(np.ascontiguousarray(directions), length(axes), distortion)


def _surrogate_matrix(problem: Problem, sequence: str) -> np.ndarray:
    """G̃: the basis on k low-discrepancy points. It knows the domain, but not the samples."""
    low, high = problem._basis.low, problem._basis.high
    return problem._matrix_at(low + low_discrepancy(sequence, *problem.x.shape) * (high - low))


def _root(covariance: ArrayLike, left: np.ndarray) -> np.ndarray:
    """R with RᵀR = UᵀΣU: the part of Σ that lies in the column space of G."""
    sigma, k = as_numbers(covariance, "covariance"), len(left)
    if sigma.shape not in ((k,), (k, k)):
        raise Refusal(f"covariance must be {k} variances or {k} × {k}, not {sigma.shape}")
    slack = 1e-10 * np.abs(sigma).max()
    variances = sigma if sigma.ndim == 1 else np.linalg.eigvalsh(sigma)
    if np.abs(sigma - sigma.T).max() > slack or variances.min() < -slack:
        raise Refusal("covariance must be symmetric and positive semi-definite")
    values, vectors = np.linalg.eigh((left.T * sigma if sigma.ndim == 1 else left.T @ sigma) @ left)
    return (vectors * np.sqrt(values.clip(min=0))).T


def crossover(first: ArrayLike, second: ArrayLike, share: float = 0.5) -> np.ndarray:
    """The child (1 − share)·first + share·second. Its outputs lie between its parents'."""
    parents = np.array(as_numbers(first, "first")), np.array(as_numbers(second, "second"))
    if parents[0].ndim != 1 or parents[0].shape != parents[1].shape:
        raise Refusal(
            "the parents must be coefficient vectors of one length, but their shapes are "
            f"{parents[0].shape} and {parents[1].shape}"
        )
    child = np.empty_like(parents[0])
    blend(*parents, _SHARE.check("share", share), child)
    return child
