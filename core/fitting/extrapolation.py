"""Whether a short polynomial may be extrapolated beyond its data, judged on the outermost rows."""

import numpy as np

from core.fitting.law import Law
from core.fitting.network import NODE, Network
from core.fitting.refine import EXACT, linearised
from core.fitting.rows import Rows
from core.model.polynomials import POWERS

MOST_WEIGHTS = 16  # of a quadratic that is not exact and was not found as a short law
# Of a short law: more terms, or a few of high degree, can imitate any smooth function.
MOST_TERMS, MOST_TERMS_AND_DEGREE = 4, 7
OUTER = 0.25  # the share of the rows that is held out at each end of an input
_MOST_ENDS = 24  # that are tried: those of the longest tails
_LONG_TAIL = 2.5  # standard deviations; a line is doubted only at an end that lies further out
WORSE, CHANCE = 1.5, 9.0  # as a factor on the squared errors, and in units of the noise
_RIDGE = 1e-10
_ROUNDING = 1e-22  # as an MSE; a large network can imitate a sine down to EXACT, but not to this


def is_law(network: Network, rows: Rows, law: Law | None = None) -> bool:
    """Whether it is a line, a quadratic, exact or a short `law`, and holds at the ends.

    Each end of each input is held out in turn, and predicted from the other rows. Following the
    formula must not be clearly worse there than stopping at the edge, as it is on a heavy tail.
    And a curve must keep its weights, which one that only imitates another function does not.
    """
    columns = np.unique(network.inputs[network.inputs != NODE])
    rows = rows.plain
    if columns[-1] >= len(rows.columns):  # Laws of ln x and the like are closed formulas.
        return False
    degree, *degrees = _degrees(network, columns)
    mse = rows.mse(network.values(rows.columns)[0])
    small = degree == 1 or (degree == 2 and network.n_weights <= MOST_WEIGHTS)
    short = law is not None and len(law.terms) <= min(MOST_TERMS, MOST_TERMS_AND_DEGREE - degree)
    # With a weight for nearly every row, anything can be fitted exactly.
    identical = mse < _ROUNDING and len(rows) > 2 * network.n_weights
    if not degree or not (short or small or identical):
        return False
    levels = np.array([len(np.unique(rows.columns[column])) for column in columns])
    # A parabola passes through any three levels, so they cannot show that it is one.
    if np.any((levels > 2) & (levels <= np.array(degrees) + 1)):
        return False
    if mse < EXACT:
        return True
    ends = [(column, sign) for column in columns[levels > 2] for sign in (-1, 1)]
    tails = {end: (end[1] * rows.columns[end[0]]).max() for end in ends}
    tried = [end for end in ends if degree > 1 or tails[end] > _LONG_TAIL]
    test = _Ends(network, rows, law if short else None, curved=degree > 1)
    return all(test.hold(*end) for end in sorted(tried, key=tails.__getitem__)[-_MOST_ENDS:])


class _Ends:
    """A refit moves the weights of a law's terms, or of a network by one Gauss–Newton step."""

    def __init__(self, network: Network, rows: Rows, law: Law | None, curved: bool) -> None:
        self._fit, self._law, self._curved = linearised(network, rows, 0.0), law, curved
        self._basis = rows.weighted(self._basis_at(rows.columns))
        self._whole = _least_squares(self._basis, self._fit.residuals)

    def hold(self, column: int, sign: int) -> bool:
        fit, basis, x = self._fit, self._basis, sign * self._fit.rows.columns[column]
        edge = min(np.quantile(x, 1 - OUTER, method="lower"), x[x < x.max()].max())
        outer = x > edge
        step = _least_squares(basis[:, ~outer], fit.residuals[~outer])
        extrapolated = (fit.residuals - step @ basis)[outer]

        held = fit.rows[outer]
        held.columns[column] = sign * edge
        clipped = held.y - fit.network.values(held.columns)[0] - step @ self._basis_at(held.columns)
        clipped *= fit.rows.weighted(np.ones(len(x)))[outer]

        # The noise may grow towards the end, as it does when it is a share of the target.
        errors = (fit.residuals - self._whole @ basis) ** 2
        noise = max(errors.mean(), errors[outer].mean()) * len(x) / max(len(x) - len(basis), 1)
        if extrapolated @ extrapolated > WORSE * (clipped @ clipped) + CHANCE * noise:
            return False
        # Chow's test: by chance, the inner rows gain at most noise·χ² from weights of their own.
        gain = np.sum(((step - self._whole) @ basis[:, ~outer]) ** 2)
        return not self._curved or bool(gain <= noise * (len(basis) + CHANCE))

    def _basis_at(self, columns: np.ndarray) -> np.ndarray:
        if self._law:
            return self._law.basis(columns)
        network = self._fit.network
        values = network.values(columns)
        return network.jacobian(values, network.slopes(values), self._fit.places)


def _least_squares(jacobian: np.ndarray, residuals: np.ndarray) -> np.ndarray:
    gram = jacobian @ jacobian.T
    return np.linalg.solve(gram + np.diag(_RIDGE * (np.diag(gram) + 1)), jacobian @ residuals)


def _degrees(network: Network, columns: np.ndarray) -> list[int]:
    """The polynomial's degree, and then its degree in each of `columns`."""
    degrees = np.ones((len(network.inputs), 1 + len(columns)))
    degrees[:, 1:] = network.inputs[:, None] == columns
    for locus in network.nodes[::-1].tolist():
        powers = np.array(POWERS)[network.weights[locus] != 0]
        children = degrees[[locus + 1, network.rights[locus]]]
        degrees[locus] = (powers @ children).max(axis=0, initial=0)
    return [int(degree) for degree in degrees[0]]
