"""Linear and degree-2 ridge regression, which a network must beat."""

from dataclasses import dataclass, replace

import numpy as np

from core.data.dataset import Dataset
from core.fitting.blas import one_thread
from core.fitting.rows import Rows, categories_of, spaced, stratified
from core.model.expression import Power, Product, Sum
from core.model.model import Model
from core.support.refusal import Refusal

DEGREES = {"linear": 1, "quadratic": 2}
BASELINES = ("mean", *DEGREES)
MOST_TERMS = 200  # of a baseline that is offered as the model; more would not fit an Excel cell
_FAR = 10  # standard deviations from 0, beyond which an input is written as (x − origin)
MOST_UNKNOWNS = 1_500  # With more terms than this, the ridge is solved over as many rows instead.
_MOST_PRODUCTS = 3e10  # rows × terms², which limits the rows used
_MOST_ROWS = 20_000
_CHEAP_UNKNOWNS, _CHEAP_INPUTS = 400, 300
_BLOCK = 4_096
_RIDGES = np.logspace(-9, 3, 49)  # for each row


@dataclass(frozen=True, eq=False)
class Quadratic:
    """constant + linear·x + xᵀ·square·x on standardised values, fitted to `rows` rows."""

    constant: float
    linear: np.ndarray
    square: np.ndarray | None
    rows: int

    def __call__(self, x: np.ndarray) -> np.ndarray:
        """`x` is rows × inputs."""
        curved = 0 if self.square is None else np.einsum("ij,ij->i", x @ self.square, x)
        return self.constant + x @ self.linear + curved

    def predict(self, data: Dataset, X: np.ndarray) -> np.ndarray:
        blocks = np.array_split(X, 1 + len(X) // _BLOCK)
        outputs = [self(data.x_transform.apply(block)) for block in blocks]
        return data.y_transform.invert(np.concatenate(outputs))


def baseline(data: Dataset, degree: int) -> Quadratic:
    """The ridge on the training rows, or on a sample of them if all would be slow."""
    terms = _terms(data.n_inputs, degree)
    affordable = min(int(_MOST_PRODUCTS / terms**2), _MOST_ROWS)
    most = MOST_UNKNOWNS if terms > MOST_UNKNOWNS else affordable
    return ridge(Rows.of(data, stratified(data.X, data.train, most)), degree)


@one_thread()
def predictions_of(data: Dataset, X: np.ndarray) -> np.ndarray:
    """BASELINES × rows."""
    ridges = [baseline(data, degree).predict(data, X) for degree in DEGREES.values()]
    return np.array([np.full(len(X), data.y_transform.mean), *ridges])


def offered(data: Dataset) -> dict[str, int]:
    """The baselines that are short enough to serve as the model, with their numbers of terms."""
    terms = {who: 1 + _terms(data.n_inputs, degree) for who, degree in DEGREES.items()}
    return {who: count for who, count in terms.items() if count <= MOST_TERMS}


@one_thread()
def baseline_model(data: Dataset, who: str) -> Model:
    """The same function as a formula in the user's units. A plane is not clipped."""
    if who not in offered(data):
        raise Refusal(f"With {data.n_inputs:,} inputs, that baseline is too long to be the model.")
    found, x, y = baseline(data, DEGREES[who]), data.x_transform, data.y_transform
    square = np.zeros((data.n_inputs,) * 2) if found.square is None else found.square
    # A standardised input is (factor + shift)/scale. Powers of a year would cancel each other.
    far = (np.abs(x.mean) > _FAR * x.scale) & (found.square is not None)
    digits = -np.floor(np.log10(x.scale)).astype(int)
    origins = np.where(far, [*map(round, x.mean.tolist(), digits.tolist())], 0.0)
    shift = (origins - x.mean) / x.scale
    constant = y.invert(found(shift[None]))[0]
    linear = y.scale * (found.linear + (square + square.T) @ shift) / x.scale
    square = y.scale * square / x.scale / x.scale[:, None]
    for columns in (categories := categories_of(data)):  # A level's square is the level itself.
        for at in (at for at in columns if not origins[at]):
            linear[at] += square[at, at]
            square[at, [other for other in columns if not origins[other]]] = 0

    def factor(at: int, exponent: float = 1.0) -> Power:
        shifted = Product(1.0, (Power(at),), False), Product(float(-origins[at]), (), False)
        return Power(Sum(shifted) if origins[at] else at, exponent)

    terms = [Product(float(constant))]
    terms += [Product(float(linear[at]), (factor(at),)) for at in np.flatnonzero(linear).tolist()]
    for a, b in np.argwhere(square).tolist():
        powers = (factor(a, 2.0),) if a == b else (factor(a), factor(b))
        terms.append(Product(float(square[a, b]), powers))
    model = Model.from_expression(Sum(tuple(terms)), data, law=found.square is None)
    return replace(model, categories=categories)


def ridge(rows: Rows, degree: int) -> Quadratic:
    """The constant is not penalised, and generalised cross-validation chooses λ."""
    solve = _over_terms if _terms(len(rows.columns), degree) < len(rows) else _over_rows
    linear, square = solve(rows, degree)
    offset = np.average(rows.y - Quadratic(0, linear, square, 0)(rows.columns.T), 0, rows.weights)
    return Quadratic(float(offset), linear, square, len(rows))


def cheap_ridge(rows: Rows, degree: int) -> Quadratic:
    """Within some tens of milliseconds: many terms get few rows, and many inputs degree 1."""
    if len(rows.columns) > _CHEAP_INPUTS:
        degree = 1
    if _terms(len(rows.columns), degree) > _CHEAP_UNKNOWNS:
        rows = rows[spaced(np.arange(len(rows)), _CHEAP_UNKNOWNS)]
    return ridge(rows, degree)


def _terms(inputs: int, degree: int) -> int:
    return inputs if degree == 1 else inputs * (inputs + 3) // 2


def _over_terms(rows: Rows, degree: int) -> tuple[np.ndarray, np.ndarray | None]:
    x, y, roots = (
        rows.columns.T,
        rows.weighted(rows.y - rows.mean),
        rows.weighted(np.ones(len(rows))),
    )
    inputs, terms = x.shape[1], _terms(x.shape[1], degree)
    first, second = np.triu_indices(inputs if degree == 2 else 0)
    gram, moments, sums = np.zeros((terms, terms)), np.zeros(terms), np.zeros(terms)
    for start in range(0, len(y), _BLOCK):
        block, root = x[start : start + _BLOCK], roots[start : start + _BLOCK]
        block = np.hstack((block, block[:, first] * block[:, second]))
        if rows.weights is not None:
            block *= root[:, None]
        gram += block.T @ block
        moments += y[start : start + _BLOCK] @ block
        sums += root @ block
    spectrum, vectors = np.linalg.eigh(gram - np.outer(sums, sums) / len(y))
    spectrum, along = np.maximum(spectrum, 1e-12), moments @ vectors
    weights = vectors @ (along / (spectrum + _best_ridge(spectrum, along**2 / spectrum, y)))
    if degree == 1:
        return weights, None
    square = np.zeros((inputs, inputs))
    square[first, second] = weights[inputs:]
    return weights[:inputs], square


def _over_rows(rows: Rows, degree: int) -> tuple[np.ndarray, np.ndarray | None]:
    """The same ridge in its dual form, which never builds the terms."""
    x, y, weights = rows.columns.T, rows.weighted(rows.y - rows.mean), rows.weights
    kernel = x @ x.T
    if degree == 2:
        kernel += (kernel**2 + x**2 @ (x**2).T) / 2
    kernel -= np.average(kernel, 0, weights)
    kernel -= np.average(kernel, 1, weights)[:, None]
    spectrum, vectors = np.linalg.eigh(rows.weighted(rows.weighted(kernel).T).T)
    spectrum, along = np.maximum(spectrum, 0), y @ vectors
    dual = rows.weighted(vectors @ (along / (spectrum + _best_ridge(spectrum, along**2, y))))
    dual -= dual.mean() * (1 if weights is None else weights)
    return dual @ x, np.triu((x.T * dual) @ x) if degree == 2 else None


def _best_ridge(spectrum: np.ndarray, explained: np.ndarray, y: np.ndarray) -> float:
    """GCV, from the part of Σy² that lies along each eigenvector."""
    ridges = _RIDGES * len(y)
    kept = spectrum / (spectrum + ridges[:, None])
    errors = max(y @ y - explained.sum(), 0) + (1 - kept) ** 2 @ explained
    spare = len(y) - 1 - kept.sum(axis=1)
    # With under one degree of freedom to spare, the criterion is a ratio of rounding errors.
    scores = np.where(spare >= min(1, spare[-1]), errors / np.maximum(spare, 1e-9) ** 2, np.inf)
    return float(ridges[scores.argmin()])
