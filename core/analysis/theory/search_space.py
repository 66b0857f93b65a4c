"""How many trees there are, and how deep they need to be (section 2.1.2)."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from core.evolve import operators
from core.evolve.evaluator import Evaluator, unscored
from core.evolve.settings import Settings
from core.model.polynomials import POWERS, TERMS
from core.model.tree import Tree, unpack
from core.support.refusal import Refusal

MOST_DIGITS = 4000
DEEPEST_PROBE = 7
MOST_PROBES, FEWEST_PROBES = 200, 10  # trees at each depth
PROBED_ROWS = 4_000_000  # trees × rows at each depth, so that a long table takes seconds


def count_trees(depth: int, n_polynomials: int, n_inputs: int) -> int:
    """Eq. 2.2: the trees of at most this depth, bare leaves included."""
    if log10_trees(depth, n_polynomials, n_inputs) > MOST_DIGITS:
        raise Refusal(f"the count at depth {depth} has more than {MOST_DIGITS} digits")
    count = n_inputs
    for _ in range(depth):
        count = n_polynomials * count**2 + n_inputs
    return count


def log10_trees(depth: int, n_polynomials: int, n_inputs: int) -> float:
    """The logarithm of eq. 2.2, whose digits double with each level."""
    log = math.log(n_inputs)
    for _ in range(depth):
        log = float(np.logaddexp(math.log(n_polynomials) + 2 * log, math.log(n_inputs)))
    return log / math.log(10)


def log10_networks(depth: int, max_size: int, n_polynomials: int, n_inputs: int) -> float:
    """The logarithm of the trees that a run may hold: within both caps, and no bare leaf."""
    shapes = operators.shape_counts(depth, (max_size - 1) // 2)[depth]
    nodes = np.flatnonzero(shapes)[1:]
    logs = np.log(shapes[nodes]) + nodes * np.log(n_polynomials) + (nodes + 1) * np.log(n_inputs)
    return float(np.logaddexp.reduce(logs) / math.log(10))


def polynomial_order(tree: Tree) -> int:
    """The degree of the expanded polynomial, if no weight is 0."""
    orders = [1] * tree.size
    for locus in reversed(tree.nodes):
        left, right = (orders[child] for child in tree.children(locus))
        terms = zip(POWERS, TERMS[tree.genes[locus]], strict=True)
        orders[locus] = max(a * left + b * right for (a, b), present in terms if present)
    return orders[0]


@dataclass(frozen=True)
class OrderEstimate:
    """Random full trees, a row for each depth from 1 on, with σ² = Σe²/(N − W − 1).

    σ² is in units of the target's variance, and infinite where the weights outnumber the rows.
    """

    variances: np.ndarray
    orders: np.ndarray

    @property
    def depths(self) -> np.ndarray:
        return np.arange(1, len(self.variances) + 1)

    @property
    def attained(self) -> np.ndarray:
        """The σ² that the best tenth reach. The median tree is useless at every depth."""
        return np.quantile(self.variances, 0.1, axis=1, method="lower")

    @property
    def depth(self) -> int | None:
        """Where the attained σ² is least; None if the rows are too few for any tree."""
        return int(np.argmin(self.attained)) + 1 if np.isfinite(self.attained).any() else None

    @property
    def max_order(self) -> int | None:
        """From S − 1 = log₂(MaxOrder), where S counts the levels: one more than our depth."""
        return None if self.depth is None else 2**self.depth


def estimate_order(
    evaluator: Evaluator,
    settings: Settings,
    seed: int = 0,
    report: Callable[[float], object] = lambda share: None,
) -> OrderEstimate:
    """Raise the order of random networks, and measure their error on the training rows."""
    trees = max(FEWEST_PROBES, min(MOST_PROBES, PROBED_ROWS // len(evaluator.data.train)))
    variances, orders = [], []
    for depth in range(1, DEEPEST_PROBE + 1):
        full = replace(
            settings,
            creation="full",
            fitness="unbiased",
            initial_depth=depth,
            max_depth=depth,
            max_size=2 ** (depth + 1) - 1,
        )
        genes = operators.create(trees, full, evaluator.data.n_inputs, seed)
        members = unscored(genes)
        for row in range(trees):  # One at a time, since a playing run shares the evaluator's lock.
            evaluator.evaluate(genes[row : row + 1], members[row : row + 1], full)
            report(2 ** (depth - 1 - DEEPEST_PROBE) * (1 + (row + 1) / trees))
        variances.append(members["fitness"])
        orders.append([polynomial_order(unpack(row)) for row in genes])
    return OrderEstimate(np.array(variances), np.array(orders))
