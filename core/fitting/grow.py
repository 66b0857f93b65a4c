"""Grow: a (1+1) search whose every child is refined and pruned before it is compared.

Its mutation is an insert guided by the residuals. A move sets a subtree a beside a second child b
under a new node, or gives an old node one more term. Its gain is worked out on the linearised
network, with all the old weights free to adjust.
"""

from collections.abc import Callable

import numpy as np

from core.fitting.kernels import passes
from core.fitting.network import NODE, B, Network, tidied
from core.fitting.prune import pruned
from core.fitting.refine import EXACT, Refined, refine, term_decay
from core.fitting.rows import Rows

MOST_WEIGHTS = 150
STEPS = 3  # of Levenberg–Marquardt for each child
SLACK = 3.0  # A child may score this much worse than its parent, to cross plateaus.
SHORTLIST = 24  # new nodes whose gain is worked out in full
OLD_NODES = 8  # that may get another term
MOST_INPUTS = 32  # that one step considers
PRODUCTS = COPIES = 3  # second children that are not bare inputs
_SHORTLIST_NOISE, _CHOICE_NOISE = 0.7, 0.3  # σ of the log-normal factors that vary the search
_SIZE_WEIGHT = 2.5  # That product of two sizes varies so much less by chance.
_FIRST_STEP = 0.3  # of the way to the linearised optimum; refinement goes on from there
# Which of b, ab, a², b² a move may bring. Only an old node may get ab or b² alone.
_CHOICES = np.array(
    [
        [1, 0, 0, 0],
        [1, 1, 0, 0],
        [1, 0, 0, 1],
        [1, 1, 0, 1],
        [1, 1, 1, 0],
        [1, 1, 1, 1],
        [0, 0, 1, 0],
        [0, 1, 0, 0],
        [0, 0, 0, 1],
    ],
    bool,
)
_FOR_NEW_NODES = np.arange(len(_CHOICES)) < 7


class LocalSearch:
    """It lowers N·ln(MSE + `noise`) + `charge`·W, for N rows and W ≤ `most` weights.

    `noise` is the variance to assume if the targets are smoothed, as in distillation. Once
    `late()`, a step skips what it can.
    """

    def __init__(
        self,
        start: Network,
        rows: Rows,
        random: np.random.Generator,
        late: Callable[[], bool],
        *,
        charge: float,
        most: int = MOST_WEIGHTS,
        noise: float = 0.0,
    ) -> None:
        self._rows, self._random, self._late = rows, random, late
        self._charge, self._most, self._noise = charge, most, noise
        first = refine(tidied(start), rows, 0)
        self.current = self.best = self._refined_and_pruned(first.network, first.mse)

    def step(self) -> None:
        parent = self.current
        child = grown(parent, parent.mse + self._noise, self._random) or parent.network
        trial = self._refined_and_pruned(child, parent.mse)
        if self._score(trial) < self._score(parent) + SLACK:
            self.current = trial
            self.best = min(self.best, trial, key=self._score)

    def score(self, mse: float, network: Network) -> float:
        if (size := self._rows.size_of(network)) > self._most:
            return np.inf
        return len(self._rows) * float(np.log(mse + self._noise + EXACT)) + self._charge * size

    def _score(self, refined: Refined) -> float:
        return self.score(refined.mse, refined.network)

    def _refined_and_pruned(self, network: Network, mse: float) -> Refined:
        """With the ridge that suits an error of `mse`."""
        noise = mse + self._noise
        refined = refine(network, self._rows, STEPS, noise)
        # The ridge shrinks with the error, so an exact fit is reached in a few rounds.
        while EXACT**2 < refined.mse + self._noise < noise / 10 and not self._late():
            noise = refined.mse + self._noise
            refined = refine(refined.network, self._rows, STEPS, noise)
        while not self._late():
            worth = self._charge * (refined.mse + self._noise + EXACT)
            too_large = self._rows.size_of(refined.network) > self._most
            if (smaller := pruned(refined, noise, np.inf if too_large else worth)) is None:
                break
            refined = smaller
        return refined


def grown(refined: Refined, noise: float, random: np.random.Generator) -> Network | None:
    """The network after the move that gains most for each new weight; None if none gains."""
    network = refined.network
    donors, outputs = _donors(refined, random)
    loci, partners = _shortlist(refined, outputs, random)
    nodes = random.permutation(network.nodes)[:OLD_NODES]
    moves = np.concatenate(
        (
            np.column_stack((loci, loci, len(network.inputs) + partners)),
            np.column_stack((nodes, nodes + 1, network.rights[nodes])),
        )
    )
    gains, new_weights, projections = _gains(refined, noise, moves, outputs)

    counts = _CHOICES.sum(axis=1)
    sizes = np.array([donors[partner].n_weights for partner in partners])
    added = np.vstack(
        (counts + 2 + np.outer(sizes, _CHOICES[:, 0]), np.tile(counts, (len(nodes), 1)))
    )
    known = refined.rows.constants_of(network.inputs)
    for move, partner in enumerate(partners.tolist() if refined.rows.derived else ()):
        inputs = np.append(network.inputs, donors[partner].inputs)
        added[move] += refined.rows.constants_of(inputs) - known
    lacking = (counts == 1) & ~((network.weights[nodes, B:] != 0) @ _CHOICES.T)
    allowed = np.vstack((np.tile(_FOR_NEW_NODES, (len(loci), 1)), lacking))
    worth = allowed * gains / (added + 2) * random.lognormal(0, _CHOICE_NOISE, (len(moves), 1))
    move, choice = np.unravel_index(worth.argmax(), worth.shape)
    if not worth[move, choice] > 0:
        return None

    new, locus = _FIRST_STEP * new_weights[move, choice], moves[move, 0]
    weights = network.weights.copy()
    weights.ravel()[refined.places] -= new @ projections[move] @ refined.whitener
    if move >= len(loci):
        weights[locus, B:] += new
        return network.with_weights(weights)
    base = network.with_weights(weights)
    node = Network.node([0, 1, *new], base.subtree(locus), donors[partners[move]])
    return base.replace(locus, node)


def _gains(
    refined: Refined, noise: float, moves: np.ndarray, outputs: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """By move and choice, the fall in Σe² and the new weights; by move, the terms' projections.

    A projection is the part of a new term that the old weights could also give, whitened.
    """
    terms, grams = np.empty((len(moves), 4, len(refined.rows))), np.empty((len(moves), 4, 4))
    passes.new_terms(terms, grams, refined.slopes, np.concatenate((refined.values, outputs)), moves)
    flat = terms.reshape(-1, len(refined.rows))
    projections = (flat @ refined.jacobian.T @ refined.whitener.T).reshape(len(moves), 4, -1)
    ridge = term_decay(refined.slopes, noise)[moves[:, 0], None, None] + 1e-9 * (grams + 1e-6)
    systems = grams - projections @ projections.transpose(0, 2, 1) + ridge * np.eye(4)
    # Without what the old weights could fit, or a copy of a term would gain by sharing its ridge.
    explained = refined.whitener @ (refined.jacobian @ refined.residuals)
    moments = (flat @ refined.residuals).reshape(-1, 4) - projections @ explained
    both = _CHOICES[:, :, None] & _CHOICES[:, None, :]
    weights = np.linalg.solve(
        np.where(both, systems[:, None], np.eye(4)), (moments[:, None] * _CHOICES)[..., None]
    )[..., 0]
    return np.einsum("mct,mt->mc", weights, moments), weights, projections


def _donors(refined: Refined, random: np.random.Generator) -> tuple[list[Network], np.ndarray]:
    """Second children, and their values: inputs, products of two, and copies of small subtrees."""
    columns, errors, network = refined.rows.columns, refined.residuals, refined.network
    inputs = np.arange(len(columns))
    if len(inputs) > MOST_INPUTS:
        scores = np.hypot(columns @ errors, np.abs(columns) @ errors)  # linear, or curved
        # An input that acts only in a product shows in the errors' size.
        sizes = np.abs(errors)
        scores = np.hypot(
            scores, _SIZE_WEIGHT * np.maximum(np.abs(columns) @ (sizes - sizes.mean()), 0)
        )
        read = network.inputs[network.inputs != NODE]
        scores[read] += np.median(scores) * 2  # Already fitted, but they may interact.
        scores *= random.lognormal(0, _SHORTLIST_NOISE, len(inputs))
        inputs = np.argsort(-scores)[:MOST_INPUTS]
    x, leaves = columns[inputs], [Network.leaf(column) for column in inputs.tolist()]

    locus = random.integers(len(network.inputs)) * random.integers(2)  # half the time, the root
    scores = np.triu(np.abs((x * (errors * refined.slopes[locus])) @ x.T), 1)
    others = []
    for pair in np.argsort(-scores, axis=None)[: min(PRODUCTS, np.count_nonzero(scores))]:
        a, b = divmod(pair, len(inputs))
        others.append(Network.node([0, 1e-6, 1e-6, 1, 0, 0], leaves[a], leaves[b]))
    small = [locus for locus in network.nodes[1:].tolist() if network.ends[locus] - locus <= 7]
    others += [network.subtree(locus) for locus in random.permutation(small)[:COPIES]]
    return leaves + others, np.vstack([x, *(other.values(columns)[0] for other in others)])


def _shortlist(
    refined: Refined, outputs: np.ndarray, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Loci and donors whose terms b, ab and b² correlate most with the residuals."""

    def alignment(factors: np.ndarray, donors: np.ndarray) -> np.ndarray:
        moments = factors @ (donors * refined.residuals).T
        return moments**2 / (factors**2 @ (donors**2).T + 1e-30)

    slopes = refined.slopes
    scores = alignment(slopes, outputs) + alignment(slopes * refined.values, outputs)
    scores += alignment(slopes, outputs**2)
    scores *= random.lognormal(0, _SHORTLIST_NOISE, scores.shape)
    return np.divmod(np.argsort(-scores, axis=None)[:SHORTLIST], len(outputs))
