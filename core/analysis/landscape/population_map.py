"""Trees on a plane, and the terrain of their fitness.

A tree's place depends on that tree alone, so the map holds still while the population moves.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from core.analysis.progress import as_error
from core.evolve.generation import Generation
from core.model.distance import pair_distances

MOST_TREES = 300  # of a larger population, evenly spaced ranks are placed
TEST_PAIRS, OUTPUT_ROWS = 40, 200
STEPS = 4093  # a prime: pairs of genes are hashed to so many random steps
SIZE_STEP, RANDOM_STEP = 0.6, 1.6
SMOOTHING = 1 / 32  # of the map's width
PEAK_BIAS = 1.5  # The mean favours high cells by e to this power for each decade of error.
LEAST_ERROR = 1e-12


@dataclass(frozen=True, eq=False)
class Placement:
    """Some members of a generation, best first. A height is −log₁₀ of the error."""

    ranks: np.ndarray
    points: np.ndarray
    heights: np.ndarray


def placement(generation: Generation, by_outputs: bool = False) -> Placement:
    ranks = np.arange(0, len(generation.genes), -(-len(generation.genes) // MOST_TREES))
    ranks = ranks[np.isfinite(generation.members["fitness"][ranks])]
    rows, settings = len(generation.evaluator.data.train), generation.settings
    errors = as_error(generation.members["fitness"][ranks], settings.fitness, rows)
    points = places(generation.genes[ranks], generation, by_outputs)
    return Placement(ranks, points, -np.log10(np.clip(errors, LEAST_ERROR, 1)))


def places(genes: np.ndarray, like: Generation, by_outputs: bool) -> np.ndarray:
    """A point for each packed tree.

    By structure, each pair of neighbouring genes adds a fixed random step and one to the right. So
    an edit moves a tree a little, and growth moves it right. By outputs, the target is at the
    origin, the radius is the square root of the RMS error, and a random projection gives the angle.
    """
    if by_outputs:
        residuals = _residuals(genes, like)
        angles = np.arctan2(*(residuals @ _random_steps()[: residuals.shape[1]]).T)
        radii = np.minimum(np.mean(residuals**2, axis=1), 1) ** 0.25
        return radii[:, None] * np.column_stack((np.cos(angles), np.sin(angles)))
    trees, loci = np.nonzero(genes)
    before = np.where(loci > 0, genes[trees, loci - 1], 0)
    pairs = (257 * genes[trees, loci].astype(np.int64) + before) % STEPS
    return np.column_stack([np.bincount(trees, step[pairs], len(genes)) for step in _gene_steps()])


def fidelity(generation: Generation, placed: Placement, by_outputs: bool) -> float:
    """The correlation of distances on the map with true ones, over random pairs."""
    if (count := len(placed.ranks)) < 3:
        return np.nan
    rng = np.random.default_rng(0)
    firsts = rng.integers(count, size=TEST_PAIRS)
    seconds = (firsts + rng.integers(1, count, size=TEST_PAIRS)) % count
    genes = generation.genes[placed.ranks]
    if by_outputs:
        residuals = _residuals(genes, generation)
        true = np.linalg.norm(residuals[firsts] - residuals[seconds], axis=1)
    else:
        true = pair_distances(genes, firsts, seconds)
    drawn = np.hypot(*(placed.points[firsts] - placed.points[seconds]).T)
    return float(np.corrcoef(true, drawn)[0, 1]) if np.ptp(true) and np.ptp(drawn) else np.nan


def terrain(
    placements: Sequence[Placement], window: np.ndarray, cells: int
) -> tuple[np.ndarray, np.ndarray]:
    """[y, x] within `window` (lower left, upper right): the height nearby, and the cover.

    The cover is 1 on a tree, and falls off as a Gaussian where no tree has been.
    """
    points = np.concatenate([each.points for each in placements])
    heights = np.concatenate([each.heights for each in placements])
    x, y = (
        np.clip((points - window[0]) / np.ptp(window, axis=0) * cells, 0, cells - 1).astype(int).T
    )
    # The best of each visited cell counts once, so many poor trees cannot hide a peak.
    best = np.full((cells, cells), -1.0)
    np.maximum.at(best, (y, x), heights)
    visited, blur = (best >= 0).astype(float), _blur(cells)
    cover = blur @ visited @ blur
    weights = visited * np.exp(PEAK_BIAS * best)
    mean = blur @ (weights * best) @ blur / np.maximum(blur @ weights @ blur, 1e-300)
    return mean, np.minimum(cover, 1)


@lru_cache(1)
def _random_steps() -> np.ndarray:
    return np.random.default_rng(0).standard_normal((STEPS, 2))


@lru_cache(1)
def _gene_steps() -> np.ndarray:
    """[across or up, pair of genes]"""
    return (RANDOM_STEP * _random_steps() * [0.5, 1] + [SIZE_STEP, 0]).T.copy()


@lru_cache(2)
def _blur(cells: int) -> np.ndarray:
    offsets = np.subtract.outer(np.arange(cells), np.arange(cells)) / (SMOOTHING * cells)
    return np.exp(-0.5 * np.minimum(offsets**2, 400))


def _residuals(genes: np.ndarray, like: Generation) -> np.ndarray:
    outputs = like.evaluator.outputs(genes, like.settings, OUTPUT_ROWS)
    target = like.evaluator.data.standardised("train", OUTPUT_ROWS)[1]
    return np.nan_to_num(outputs - target, nan=1, posinf=1, neginf=-1)
