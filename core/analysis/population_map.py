"""A population on a plane, so that nearby points are similar trees."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.distance import pair_distances
from core.generation import Generation
from core.tree import Tree, pack

MOST_TREES = 300  # of a larger population, evenly spaced ranks are shown
LANDMARKS = 8
TEST_PAIRS = 80
OUTPUT_ROWS = 200
FIRST_SWEEPS, LATER_SWEEPS = 20, 3


@dataclass(frozen=True, eq=False)
class Placement:
    """`fidelity` correlates distances on the map with true ones, over random pairs."""

    generation: Generation
    ranks: np.ndarray  # of the distinct trees, best first
    points: np.ndarray
    trail: np.ndarray
    fidelity: float


class PopulationMap:
    """Landmark MDS (de Silva and Tenenbaum, 2004), then stress majorisation.

    A tree that was on the last map starts from where it stood, which keeps the map steady.
    """

    def __init__(self, by_outputs: bool = False) -> None:
        self.by_outputs = by_outputs
        self._places: dict[bytes, np.ndarray] = {}
        self._landmarks: dict[bytes, dict[bytes, float]] = {}  # with their known distances

    def place(self, generation: Generation, trail: Sequence[Tree] = ()) -> Placement:
        count = len(generation.genes)
        distinct: dict[bytes, int] = {}
        for rank in np.linspace(0, count - 1, min(count, MOST_TREES)).astype(int).tolist():
            distinct.setdefault(_key(generation.genes[rank]), rank)
        trail_keys = [_key(row) for row in pack(trail)]
        # The last landmarks stay on for one map, as anchors if no other tree has survived.
        keys = list(dict.fromkeys([*distinct, *trail_keys, *self._landmarks]))
        ruler = _Ruler(keys, generation if self.by_outputs else None)
        marks, distances = self._choose_landmarks(keys, len(distinct), ruler)

        points, sweeps = _triangulate(distances, marks), FIRST_SWEEPS
        known = [row for row, key in enumerate(keys) if key in self._places]
        if known:
            before = np.array([self._places[keys[row]] for row in known])
            points, sweeps = _aligned(points, known, before), LATER_SWEEPS
            points[known] = before
        for _ in range(sweeps):
            points = _sweep(points, marks, distances)
        self._places = dict(zip(keys, points, strict=True))

        shown = points[: len(distinct)]
        path = np.array([self._places[key] for key in trail_keys]).reshape(-1, 2)
        ranks = np.array(list(distinct.values()))
        return Placement(generation, ranks, shown, path, _fidelity(shown, ruler))

    def _choose_landmarks(
        self, keys: list[bytes], alive: int, ruler: "_Ruler"
    ) -> tuple[list[int], np.ndarray]:
        """Those that are still alive, then each time the tree farthest from all chosen."""
        survivors = [row for row in range(alive) if keys[row] in self._landmarks]
        marks: list[int] = []
        rows: list[np.ndarray] = []
        for number in range(min(LANDMARKS, alive)):
            if number < len(survivors):
                mark = survivors[number]
            else:
                nearest = np.min(rows, axis=0)[:alive] if rows else -np.arange(alive, dtype=float)
                nearest[marks] = -np.inf
                mark = int(nearest.argmax())
            cached = {} if self.by_outputs else self._landmarks.get(keys[mark], {})
            row = np.array([cached.get(key, np.nan) for key in keys])
            missing = np.flatnonzero(np.isnan(row))
            row[missing] = ruler.between(np.array(mark), missing)
            marks.append(mark)
            rows.append(row)
        self._landmarks = {
            keys[mark]: dict(zip(keys, row.tolist(), strict=True))
            for mark, row in zip(marks, rows, strict=True)
        }
        return marks, np.array(rows).T


class _Ruler:
    """Tree edit distance or, given a generation to fit with, the RMS gap between outputs."""

    def __init__(self, keys: list[bytes], fitted_like: Generation | None) -> None:
        width = max(map(len, keys))
        padded = bytearray().join(key.ljust(width, b"\0") for key in keys)
        self._genes = np.frombuffer(padded, np.int16).reshape(len(keys), -1)
        self._outputs = None
        if fitted_like:
            self._outputs = fitted_like.fitter.outputs(
                self._genes, fitted_like.settings, OUTPUT_ROWS
            )

    def between(self, firsts: np.ndarray, seconds: np.ndarray) -> np.ndarray:
        if self._outputs is None:
            return pair_distances(self._genes, firsts, seconds)
        return np.sqrt(np.mean((self._outputs[firsts] - self._outputs[seconds]) ** 2, axis=-1))


def _key(row: np.ndarray) -> bytes:
    return row[row != 0].tobytes()


def _triangulate(distances: np.ndarray, marks: list[int]) -> np.ndarray:
    squares = distances**2
    among = squares[marks]
    centred = among - among.mean(0) - among.mean(1, keepdims=True) + among.mean()
    values, vectors = np.linalg.eigh(-centred / 2)
    points = np.zeros((len(distances), 2))
    for axis, (value, vector) in enumerate(zip(values[::-1][:2], vectors.T[::-1], strict=False)):
        if value > 1e-9 * values[-1] > 0:
            points[:, axis] = (among.mean(0) - squares) @ vector / (2 * np.sqrt(value))
    return points


def _aligned(points: np.ndarray, known: list[int], before: np.ndarray) -> np.ndarray:
    """Turned and shifted so that the `known` rows lie closest to where they were."""
    centred = points - points[known].mean(0)
    left, _, right = np.linalg.svd(centred[known].T @ (before - before.mean(0)))
    return centred @ left @ right + before.mean(0)


def _sweep(points: np.ndarray, marks: list[int], distances: np.ndarray) -> np.ndarray:
    """Move each point halfway to where the landmarks would have it, near ones counting more."""
    away = points[:, None] - points[marks]
    lengths = np.maximum(np.linalg.norm(away, axis=2), 1e-12)
    wanted = points[marks] + away * (distances / lengths)[:, :, None]
    weights = 1 / (distances + 0.2 * distances.mean() + 1e-12)
    return (points + np.einsum("nl,nlk->nk", weights, wanted) / weights.sum(1)[:, None]) / 2


def _fidelity(points: np.ndarray, ruler: _Ruler) -> float:
    if len(points) < 3:
        return np.nan
    rng = np.random.default_rng(0)
    firsts = rng.integers(len(points), size=TEST_PAIRS)
    seconds = (firsts + rng.integers(1, len(points), size=TEST_PAIRS)) % len(points)
    true, drawn = ruler.between(firsts, seconds), np.hypot(*(points[firsts] - points[seconds]).T)
    return float(np.corrcoef(true, drawn)[0, 1]) if np.ptp(true) and np.ptp(drawn) else np.nan


def smoothed(
    points: np.ndarray, values: np.ndarray, x: np.ndarray, y: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """[y, x]: a Gaussian-weighted mean of `values`, and how near points are, from 0 to 1."""
    width = (x[-1] - x[0] + y[-1] - y[0]) / 36
    across = np.exp(-0.5 * ((x[:, None] - points[:, 0]) / width) ** 2)
    up = np.exp(-0.5 * ((y[:, None] - points[:, 1]) / width) ** 2)
    density = np.einsum("yn,xn->yx", up, across)
    mean = np.einsum("yn,xn->yx", up * values, across) / np.maximum(density, 1e-300)
    return mean, np.minimum(density, 1)
