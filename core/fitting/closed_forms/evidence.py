"""Whether the best formula replaces the network, and whether it may be followed beyond its data."""

from math import exp, log

import numpy as np

from core.data.dataset import Dataset
from core.fitting.closed_forms.constants import Fitted
from core.fitting.closed_forms.sample import FLOOR, RELATIVE_COST, TERM_COST, Sample, exponent_cost
from core.fitting.closed_forms.search import FormulaSearch
from core.fitting.extrapolation import CHANCE, OUTER, WORSE, is_law
from core.fitting.rows import Rows
from core.fitting.search import CHARGE, Search
from core.model.expression import Sum
from core.model.formula.closed import rounded
from core.model.model import Model

MOST_CONSTANTS, MOST_TERMS = 6, 5  # of a law that is not exact; more can imitate anything
MOST_ERROR = 0.15  # of the variance: in more noise, too many forms fit alike
_COST_A_NAT = 9.0  # of structure, for each factor e by which the error is below the variance
_COST_A_CONSTANT = 10.0
_MARGIN = 6.0  # of description length over a polynomial or the mean, as the best of many forms
_FEW_ROWS, _FEW_ROWS_ERROR = 15, 0.02
_FEWEST_HELD = 6  # rows; on fewer, the best of many networks wins by luck
_DIGITS = 5
_TOLERANCE, _MOST_EXCESS = 0.02, 0.25  # of the held-out MSE: always allowed, and never


def judged(
    formulas: FormulaSearch, search: Search, data: Dataset, guard: bool
) -> tuple[Model | None, list[Sum]]:
    """The model to prefer to the search's network, if any, and other formulas for the front."""
    best = formulas.best
    others = [f.expression for f in formulas.smaller if _reads_well(f.expression, formulas.sample)]
    if best is None or not best.expression.columns:
        return None, others
    sample, expression = formulas.sample, best.expression
    values = expression.values(data.X)
    if not np.isfinite(values[data.train]).all():
        return None, others
    law = (
        bool(np.isfinite(values).all())
        and _has_enough_levels(expression, sample)
        and (formulas.is_exact or _is_law(best, sample))
    )
    model = Model.from_expression(expression, data, guard, law)
    if formulas.is_exact or _replaces(model, best, sample, search, data):
        return model, others
    return None, others + [expression] * (law or _reads_well(expression, sample))


def formula_to_grow(formulas: FormulaSearch, data: Dataset) -> Sum | None:
    """The most accurate, on which the front's networks may add what it lacks."""
    sample, best = formulas.sample, formulas.best
    if best is None:
        return None
    found = (f for f in formulas.smaller if _reads_well(f.expression, sample))
    best = min(
        [*found, best], key=lambda found: sample.error(found.expression.values(sample.X), False)
    )
    expression = rounded(best.expression, _DIGITS)  # It is printed as it is computed.
    is_sound = expression.columns and np.isfinite(expression.values(data.part("train")[0])).all()
    return expression if is_sound else None


def _reads_well(expression: Sum, sample: Sample) -> bool:
    """A tangle of factors around two constants is not the small model that its size promises."""
    return sample.cost(expression) <= _COST_A_CONSTANT * expression.n_weights


def _replaces(model: Model, best: Fitted, sample: Sample, search: Search, data: Dataset) -> bool:
    network, rows = search.chosen, len(sample)
    if rows < _FEW_ROWS and best.error > _FEW_ROWS_ERROR:
        return False
    columns = np.ascontiguousarray(data.x_transform.apply(sample.X).T)
    columns = search.rows.derived.extended(columns) if search.rows.derived else columns
    values = data.y_transform.invert(network.values(columns)[0])
    errors = {noise: sample.error(values, noise) for noise in sample.noises}
    if search.law or network.n_weights == 1:
        terms = search.law.terms if search.law else frozenset()
        powers = [term.count(column) for term in terms for column in {*term}]
        length = TERM_COST * len(terms) + sum(sample.factor_cost + exponent_cost(n) for n in powers)
        length += min(
            sample.length(error, len(terms) + 1) + RELATIVE_COST * noise
            for noise, error in errors.items()
        )
        if not terms:
            return best.length < length - _MARGIN
        if not is_law(network, search.rows, search.law):
            return best.length < length
        is_polynomial = all(
            not isinstance(power.base, Sum) and power.exponent in (1, 2, 3)
            for power in best.expression.powers
        )
        return best.length < length - _MARGIN * (not is_polynomial) - 2 * _MARGIN * (not model.law)
    constants = len(best.expression.constants)
    size = search.rows.size_of(network)
    if best.error > errors[best.relative] * exp(CHARGE * (size - constants) / rows):
        return False
    if search.held_out is None or len(search.held_out[0]) < _FEWEST_HELD:
        return True
    # The formula has seen these rows. A long one must also pay for its structure.
    is_short = _is_short(best, sample)
    seen = 2 * constants + (0 if is_short else sample.cost(best.expression))
    return _holds_up(model, best, *search.held_out, exp(seen / rows), is_short)


def _holds_up(
    model: Model, best: Fitted, held: Rows, predicted: np.ndarray, optimism: float, is_short: bool
) -> bool:
    """Whether held-out rows cannot tell it from the networks, under its own kind of noise."""
    X = np.clip(model.x_transform.invert(held.plain.columns.T), *model.ranges.T)
    values = model.predict(X)
    errors = held.weighted(np.array([model.y_transform.apply(values), predicted]) - held.y)

    def excess(errors: np.ndarray) -> tuple[float, float]:
        """Its share over the networks' MSE, and the standard error of that."""
        own, other = errors**2
        shares = (optimism * own - other) / other.mean()
        return shares.mean(), shares.std() / len(shares) ** 0.5

    share, doubt = excess(errors)
    if best.relative and model.law:
        if share > _TOLERANCE + 2 * doubt:
            return False
        share, doubt = excess(errors * np.median(np.abs(values)) / values)
    return bool(share <= min(_TOLERANCE + doubt, _MOST_EXCESS) * is_short)


def _has_enough_levels(expression: Sum, sample: Sample) -> bool:
    """A curve with a constant for each level of an input passes through any values."""
    for column in expression.columns:
        own = [p for inner in expression.sums() for p in inner.powers if p.base == column]
        shapes = len({power.exponent for power in own}) + sum(power.free for power in own)
        if 2 < sample.levels[column] <= shapes + 1:
            return False
    return True


def _is_short(best: Fitted, sample: Sample) -> bool:
    """The more noise, the simpler: among intricate forms, one always happens to fit a table."""
    expression = best.expression
    terms = 1 + sum(len(inner.terms) - 1 for inner in expression.sums())
    return (
        terms <= MOST_TERMS
        and len(expression.constants) <= MOST_CONSTANTS
        and sample.cost(expression) <= -_COST_A_NAT * log(best.error + FLOOR)
    )


def _is_law(best: Fitted, sample: Sample) -> bool:
    """It is short, leaves no pattern in its residuals, and holds at each end of each input."""
    expression = best.expression
    if not _is_short(best, sample) or best.error > MOST_ERROR:
        return False
    values = expression.values(sample.X)
    precision = sample.precision(best.relative, values)
    if sample.has_pattern(expression):
        return False
    return all(
        _holds_at_end(expression, sample, precision, column, sign)
        for column in expression.columns
        for sign in (-1, 1)
        if sample.levels[column] > 2
    )


def _holds_at_end(
    expression: Sum, sample: Sample, precision: np.ndarray, column: int, sign: int
) -> bool:
    """As for a polynomial in `extrapolation`, with one Gauss–Newton step as the refit."""
    x = sign * sample.X[:, column]
    edge = min(np.quantile(x, 1 - OUTER, method="lower"), x[x < x.max()].max())
    outer, stopped = x > edge, sample.X.copy()
    stopped[outer, column] = sign * edge

    def linearised(X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        values, jacobian = expression.linearised(X, expression.constants)
        return (sample.y - values) * precision, jacobian * precision[:, None]

    (residuals, jacobian), (at_edge, edge_jacobian) = linearised(sample.X), linearised(stopped)
    if not np.isfinite(jacobian).all():
        return False
    sizes, count = np.abs(jacobian).max(axis=0, initial=1e-300), jacobian.shape[1]
    step = np.linalg.lstsq(jacobian[~outer] / sizes, residuals[~outer])[0] / sizes
    followed, clipped = (
        (residuals - jacobian @ step)[outer],
        (at_edge - edge_jacobian @ step)[outer],
    )
    squares = residuals**2
    noise = max(squares.mean(), squares[outer].mean()) * len(x) / max(len(x) - count, 1)
    if followed @ followed > WORSE * (clipped @ clipped) + CHANCE * noise:
        return False
    return bool(np.sum((jacobian[~outer] @ step) ** 2) <= noise * (count + CHANCE))
