"""Basis function regression: k samples, m basis functions, and the outputs O = GC."""

from math import comb

import numpy as np
from numpy.typing import ArrayLike

from core.data.dataset import LARGEST_VALUE, Dataset, as_numbers
from core.gsgp.bases import BASES, Basis
from core.gsgp.targets import SAMPLINGS, TARGETS, target_values, unit_samples
from core.support.fields import SEED, Spec
from core.support.refusal import Refusal

MAX_SIZE = 1000  # of m, and of the number of inputs
MAX_CELLS = 10_000_000  # of G
ROUNDING = float(np.finfo(np.float64).eps)

_BASIS = Spec("monomial", "Basis", "", choices=BASES)
_TARGET = Spec("wave", "Target", "", choices=TARGETS)
_SAMPLING = Spec("even", "Sampling", "", choices=SAMPLINGS)
_SIZE = Spec(1, "Size", "", low=1, high=MAX_SIZE)
_SAMPLES = Spec(1, "Samples", "", low=1, high=MAX_CELLS)
_DEGREE = Spec(1, "Degree", "", low=0, high=MAX_SIZE - 1)
_NOISE = Spec(0.0, "Noise", "", low=0, high=1e6)

Domain = tuple[ArrayLike, ArrayLike]


def length(vector: np.ndarray) -> float:
    """The Euclidean norm, safe from overflow and underflow."""
    return float(np.hypot.reduce(vector.ravel(), initial=0.0))


def decompose(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray, float]:
    """U, s and Vᵀ, cut to the numerical rank as NumPy judges it, and the condition number."""
    left, values, right = np.linalg.svd(matrix, full_matrices=False)
    rank = int((values > values[0] * max(matrix.shape) * ROUNDING).sum())
    condition = float(values[0]) / float(values[-1]) if values[-1] else np.inf
    return left[:, :rank], values[:rank], right[:rank], condition


class Problem:
    """Samples and a basis. Build one with a class method."""

    def __init__(self, x: np.ndarray, y: np.ndarray, basis: Basis) -> None:
        self.x, self.y, self._basis = x, y, basis
        self.matrix = self._matrix_at(x)
        self.k, self.m = self.matrix.shape
        self._columns = np.array(self.matrix.T, order="C")
        self._left, self._values, self._right, self.condition = decompose(self.matrix)
        self.rank = len(self._values)
        # GG⁺y: the least-squares fit, which is as near to the samples as the basis can come.
        self.optimum = y.copy() if self.rank == self.k else self._left @ (self._left.T @ y)
        if length(self.optimum) <= self.k * ROUNDING * length(y):  # nothing but rounding
            self.optimum = np.zeros_like(y)
        self.floor = length(y - self.optimum)

    @classmethod
    def from_arrays(
        cls, x: ArrayLike, y: ArrayLike, *, basis: str, m: int, domain: Domain | None = None
    ) -> "Problem":
        """`x` is k values or k × inputs. `domain` is (low, high), by default the samples' range."""
        points, values = _as_points(x), as_numbers(y, "y").copy()
        if values.shape != (len(points),):
            raise Refusal(
                f"y must hold one value for each of the {len(points)} samples, "
                f"but its shape is {values.shape}"
            )
        kind, size = _BASIS.check("basis", basis), _SIZE.check("m", m)
        _check_cells(len(points), size)
        return cls(points.copy(), values, Basis(kind, size, *_box(points, domain)))

    @classmethod
    def polynomial(cls, x: ArrayLike, y: ArrayLike, degree: int) -> "Problem":
        """The basis 1, x, x², … In several inputs, every monomial up to that total degree."""
        points = _as_points(x)
        m = comb(points.shape[1] + _DEGREE.check("degree", degree), degree)
        if m > MAX_SIZE:
            raise Refusal(
                f"degree {degree} in {points.shape[1]} inputs needs over {MAX_SIZE:,} monomials"
            )
        return cls.from_arrays(points, y, basis="monomial", m=m)

    @classmethod
    def builtin(
        cls,
        target: str = "wave",
        *,
        k: int = 10,
        m: int = 10,
        basis: str = "monomial",
        inputs: int = 1,
        noise: float = 0.0,
        sampling: str = "even",
        domain: Domain = (-1.0, 1.0),
        seed: int = 0,
    ) -> "Problem":
        """k samples of a built-in target. `noise` is the standard deviation added to each."""
        _check_cells(_SAMPLES.check("k", k), _SIZE.check("inputs", inputs))
        rng = np.random.default_rng(SEED.check("seed", seed))
        unit = unit_samples(_SAMPLING.check("sampling", sampling), k, inputs, rng)
        low, high = _box(unit, domain)
        x = low + unit * (high - low)
        y = target_values(_TARGET.check("target", target), x)
        y = y + _NOISE.check("noise", noise) * rng.standard_normal(k)
        return cls.from_arrays(x, y, basis=basis, m=m, domain=domain)

    @classmethod
    def from_dataset(
        cls,
        data: Dataset,
        *,
        k: int,
        m: int,
        basis: str = "monomial",
        domain: Domain = (-1.0, 1.0),
        seed: int = 0,
    ) -> "Problem":
        """k training rows drawn with `seed` (all, if there are fewer), scaled to fill `domain`."""
        _SIZE.check("the number of inputs", data.n_inputs)
        rng = np.random.default_rng(SEED.check("seed", seed))
        count = min(_SAMPLES.check("k", k), len(data.train))
        rows = np.sort(rng.choice(data.train, count, replace=False))
        x = data.X[rows]
        span = np.ptp(x, axis=0)
        unit = (x - x.min(axis=0)) / np.where(span > 0, span, 1.0)
        low, high = _box(unit, domain)
        scaled = low + unit * (high - low)
        return cls.from_arrays(scaled, data.y[rows], basis=basis, m=m, domain=domain)

    @classmethod
    def sphere(cls, dimension: int) -> "Problem":
        """The control: G = I, on which the "coefficient" search is a plain (1+1)-ES."""
        axes = np.eye(_SIZE.check("dimension", dimension))
        return cls(axes, axes[0].copy(), Basis("linear", dimension, *_box(axes, None)))

    def predict(self, coefficients: ArrayLike, x: ArrayLike) -> np.ndarray:
        """The function c₁g₁ + … + c_m·g_m at any points."""
        points, weights = _as_points(x), np.asarray(coefficients, dtype=np.float64)
        if points.shape[1] != self.x.shape[1]:
            raise Refusal(f"x must have {self.x.shape[1]} inputs, not {points.shape[1]}")
        if weights.shape != (self.m,):
            raise Refusal(f"coefficients must be {self.m} numbers, not of shape {weights.shape}")
        return self._matrix_at(points) @ weights

    def _matrix_at(self, x: np.ndarray) -> np.ndarray:
        with np.errstate(over="ignore", invalid="ignore"):
            matrix = self._basis(x)
        if not (np.abs(matrix) <= LARGEST_VALUE).all():
            raise Refusal("the basis functions overflow at these points; scale x to [−1, 1]")
        if not matrix.any() and x is self.x:
            raise Refusal("every basis function is zero at every sample; check the domain")
        return matrix

    def __repr__(self) -> str:
        return f"Problem({self._basis.kind}, k={self.k}, m={self.m}, rank={self.rank})"


def singular_factors(problem: Problem) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """U, s and Vᵀ of G, cut to its rank."""
    return problem._left, problem._values, problem._right


def output_rounding(problem: Problem, coefficients: np.ndarray) -> float:
    """About how far rounding moves the computed outputs: a quarter ulp of each term of GC."""
    return ROUNDING / 4 * length(np.abs(problem.matrix) @ np.abs(coefficients))


def _as_points(x: ArrayLike) -> np.ndarray:
    points = as_numbers(x, "x")
    if points.ndim not in (1, 2) or not points.size:
        raise Refusal(f"x must be k values or k × inputs, but its shape is {points.shape}")
    points = points.reshape(len(points), -1)
    _SIZE.check("the number of inputs", points.shape[1])
    return points


def _check_cells(k: int, columns: int) -> None:
    if k * columns > MAX_CELLS:
        raise Refusal(f"{k:,} samples × {columns:,} columns exceed {MAX_CELLS:,} cells")


def _box(points: np.ndarray, domain: Domain | None) -> tuple[np.ndarray, np.ndarray]:
    if domain is None:
        return points.min(axis=0), points.max(axis=0)
    try:
        low, high = (np.broadcast_to(as_numbers(end, "domain"), points.shape[1]) for end in domain)
        if (low < high).all():
            return low, high
    except (TypeError, ValueError):
        pass
    raise Refusal("domain must be (low, high) with low < high, each a number or one per input")
