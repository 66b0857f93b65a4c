"""Insert mutation aimed by the gradient: where would a new node or term lower the loss most?"""

import numpy as np

from core.fitting.network import AA, AB, BB, NODE, A, B, Network
from core.fitting.refine import Refined, term_decay
from core.fitting.kernels import passes

SHORTLIST = 32  # insertions whose gain is worked out in full
MOST_INPUTS = 32  # that one step considers
PAIRS = 3
COPIES = 3
BLUR = 0.7
LUCK = 0.3
_FIRST_STEP = 0.3  # of the way to the linear view's optimum; refinement goes on from there
# Which of b, ab, a², b² a move may bring.
_CHOICES = np.array([[int(flag) for flag in row] for row in (
    "1000", "1100", "1001", "1101", "1110", "1111", "0010", "0100", "0001",
)], bool)
_INSERTED = np.arange(len(_CHOICES)) < 7


def grown(refined: Refined, noise: float, random: np.random.Generator) -> Network | None:
    """Up to `count` larger networks, those that gain most for each new weight first."""
    network, values, slopes = refined.network, refined.values, refined.slopes
    donors, outputs = _donors(refined, random)
    loci, chosen = _shortlist(refined, outputs, random)
    nodes = random.permutation(network.nodes)[: SHORTLIST // 3]
    moves = np.array([
        np.concatenate((loci, nodes)),
        np.concatenate((loci, nodes + 1)),
        np.concatenate((len(values) + chosen, network.rights[nodes])),
    ]).T.copy()
    terms = np.empty((len(moves), 4, values.shape[1]))
    grams = np.empty((len(moves), 4, 4))
    passes.new_terms(terms, grams, slopes, np.concatenate((values, outputs)), moves)
    flat = terms.reshape(-1, values.shape[1])
    shadows = (flat @ refined.jacobian.T @ refined.whitener.T).reshape(len(moves), 4, -1)
    ridge = term_decay(slopes, noise)[moves[:, 0], None, None] + 1e-9 * (grams + 1e-6)
    systems = grams - shadows @ shadows.transpose(0, 2, 1) + ridge * np.eye(4)
    # Without what the old weights could fit, or a copy of a term would gain by sharing its ridge.
    reached = refined.whitener @ (refined.jacobian @ refined.residuals)
    pulls = (flat @ refined.residuals).reshape(-1, 4) - shadows @ reached

    both = _CHOICES[:, :, None] & _CHOICES[:, None, :]
    solved = np.linalg.solve(
        np.where(both, systems[:, None], np.eye(4)), (pulls[:, None] * _CHOICES)[..., None]
    )[..., 0]
    gains = np.einsum("mct,mt->mc", solved, pulls)
    sizes = np.array([donor.n_weights for donor in donors])[chosen]
    added = np.tile(_CHOICES.sum(axis=1), (len(moves), 1))
    added[: len(loci)] += 2 + sizes[:, None] * _CHOICES[:, 0]
    gains[: len(loci), ~_INSERTED] = 0
    gains[len(loci) :, _CHOICES.sum(axis=1) > 1] = 0
    gains[len(loci) :][(network.weights[nodes, B:] != 0) @ _CHOICES.T] = 0
    worth = gains / (added + 2) * random.lognormal(0, LUCK, (len(moves), 1))

    move = int(worth.max(axis=1).argmax())
    if not worth[move].max() > 0:
        return None
    new = _FIRST_STEP * solved[move, worth[move].argmax()]
    weights, locus = network.weights.copy(), moves[move, 0]
    weights.ravel()[refined.places] -= new @ shadows[move] @ refined.whitener
    base = network.with_weights(weights)
    if move < len(loci):
        node = Network.node([0, 1, *new], base.subtree(locus), donors[chosen[move]])
        return base.replace(locus, node)
    weights[locus, B:] += new
    return Network(network.inputs, weights)


def _donors(refined: Refined, random: np.random.Generator) -> tuple[list[Network], np.ndarray]:
    """What a new node may take as its second child, and their values."""
    columns, errors, network = refined.rows.columns, refined.residuals, refined.network
    inputs = np.arange(len(columns))
    if len(inputs) > MOST_INPUTS:
        promise = np.abs(columns @ errors) * random.lognormal(0, 1, len(inputs))
        inputs = np.argsort(-promise)[:MOST_INPUTS]
    x = columns[inputs]
    donors = [Network.leaf(column) for column in inputs]

    slope = refined.slopes[random.integers(len(network.inputs)) * random.integers(2)]
    promise = np.triu(np.abs((x * (errors * slope)) @ x.T), 1)
    others = []
    for pair in np.argsort(-promise, axis=None)[: min(PAIRS, np.count_nonzero(promise))]:
        a, b = divmod(pair, len(inputs))
        others.append(Network.node([0, 1e-6, 1e-6, 1, 0, 0], donors[a], donors[b]))
    small = [locus for locus in network.nodes[1:].tolist() if network.ends[locus] - locus <= 7]
    others += [network.subtree(locus) for locus in random.permutation(small)[:COPIES]]
    return donors + others, np.vstack([x, *(other.values(columns)[0] for other in others)])


def _shortlist(
    refined: Refined, outputs: np.ndarray, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Loci and donors whose new terms lie along the residuals. The luck in it varies the search."""
    slopes, squares = refined.slopes, outputs**2
    both = np.concatenate((slopes, slopes * refined.values))
    pulls, sizes = both * refined.residuals, both**2
    promise = ((pulls @ outputs.T) ** 2 / (sizes @ squares.T + 1e-30)).reshape(2, len(slopes), -1).sum(axis=0)
    promise += (pulls[: len(slopes)] @ squares.T) ** 2 / (sizes[: len(slopes)] @ (squares**2).T + 1e-30)
    promise *= random.lognormal(0, BLUR, promise.shape)
    return np.divmod(np.argsort(-promise, axis=None)[:SHORTLIST], len(outputs))
