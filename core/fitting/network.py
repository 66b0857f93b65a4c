"""A network while it is being refined: inputs and weights, with no polynomial chosen yet."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from core.data.transform import Transform
from core.fitting.kernels import passes
from core.model.model import Model
from core.model.polynomials import POLYNOMIALS, TERMS
from core.model.tree import Tree

NODE = -1
ONE, A, B, AB, AA, BB = range(6)
SIDE_TERMS = ([A, AB, AA], [B, AB, BB])  # those that read the left child, and the right
UNBOUNDED = np.zeros((0, 2))
_MIRROR = [ONE, B, A, AB, BB, AA]
_SHORTEST_FIRST = sorted(POLYNOMIALS, key=lambda polynomial: TERMS[polynomial].sum())


@dataclass(frozen=True, eq=False)
class Network:
    """In prefix order: `inputs` holds a leaf's column or NODE, `weights` six for each locus."""

    inputs: np.ndarray
    weights: np.ndarray

    @classmethod
    def leaf(cls, column: int) -> "Network":
        return cls(np.array([column], np.int64), np.zeros((1, 6)))

    @classmethod
    def node(cls, weights: np.ndarray | list[float], a: "Network", b: "Network") -> "Network":
        return cls(
            np.concatenate(([NODE], a.inputs, b.inputs)),
            np.vstack((weights, a.weights, b.weights)),
        )

    @classmethod
    def constant(cls, value: float) -> "Network":
        return cls.node([value, 0, 0, 0, 0, 0], cls.leaf(0), cls.leaf(0))

    @classmethod
    def of(cls, model: Model) -> "Network":
        genes = np.array(model.tree.genes, np.int64)
        return cls(np.where(genes > 0, NODE, -1 - genes), np.array(model.network.weights))

    @cached_property
    def ends(self) -> list[int]:
        """For each locus, the first locus after its subtree."""
        ends = list(range(1, len(self.inputs) + 1))
        for locus in self.nodes[::-1].tolist():
            ends[locus] = ends[ends[locus + 1]]
        return ends

    @cached_property
    def nodes(self) -> np.ndarray:
        return np.flatnonzero(self.inputs == NODE)

    @cached_property
    def rights(self) -> np.ndarray:
        return np.array([*self.ends[1:], 0], np.int64)

    @cached_property
    def n_weights(self) -> int:
        return len(self.nodes) + int(np.count_nonzero(self.weights[:, 1:]))

    def with_weights(self, weights: np.ndarray) -> "Network":
        other = Network(self.inputs, weights)
        vars(other).update(nodes=self.nodes, ends=self.ends, rights=self.rights)
        return other

    def subtree(self, locus: int) -> "Network":
        span = slice(locus, self.ends[locus])
        return Network(self.inputs[span], self.weights[span])

    def replace(self, locus: int, subtree: "Network") -> "Network":
        end = self.ends[locus]
        return Network(
            np.concatenate((self.inputs[:locus], subtree.inputs, self.inputs[end:])),
            np.concatenate((self.weights[:locus], subtree.weights, self.weights[end:])),
        )

    def of_inputs(self, shifts: np.ndarray, scales: np.ndarray) -> "Network":
        """The same function, with each input written as shift + scale·(new input)."""
        weights = self.weights.copy()
        for locus in self.nodes.tolist():
            for side, child in enumerate((locus + 1, self.rights[locus])):
                if (at := self.inputs[child]) != NODE:
                    weights[locus] = substituted(weights[locus], side, shifts[at], scales[at])
        return self.with_weights(weights)

    def unscaled(self, x: Transform[np.ndarray], y: Transform[float]) -> "Network":
        """The same function of inputs and target as they were before their transforms."""
        network = self.of_inputs(-x.mean / x.scale, 1 / x.scale)
        network.weights[0] *= y.scale
        network.weights[0, ONE] += y.mean
        return network

    def values(self, columns: np.ndarray, bounds: np.ndarray = UNBOUNDED) -> np.ndarray:
        """Loci × rows, from standardised `columns` (inputs × rows)."""
        values = np.empty((len(self.inputs), columns.shape[1]))
        passes.forward(values, columns, self.inputs, self.rights, self.weights, bounds)
        return values

    def slopes(self, values: np.ndarray) -> np.ndarray:
        """Loci × rows: the derivative of the root by each of `values`."""
        slopes = np.empty_like(values)
        passes.backward(slopes, values, self.inputs, self.rights, self.weights)
        return slopes

    def jacobian(self, values: np.ndarray, slopes: np.ndarray, places: np.ndarray) -> np.ndarray:
        """Places × rows: the derivative of the root by `weights.flat[places]`."""
        jacobian = np.empty((len(places), values.shape[1]))
        passes.derivatives(jacobian, slopes, values, self.rights, places)
        return jacobian

    def free_places(self) -> np.ndarray:
        """The weights in use, less two for each inner node: its parent can shift and scale it."""
        free = np.zeros(self.weights.shape, np.bool_)
        passes.mark_free(free, self.inputs, self.rights, self.weights)
        return np.flatnonzero(free)

    def in_table_form(self) -> tuple[Tree, np.ndarray]:
        """Each node becomes the shortest polynomial of Table 2.1 that has all its terms."""
        genes, weights, pending = [], [], [0]
        while pending:
            locus = pending.pop()
            gene, own = -1 - self.inputs[locus], self.weights[locus]
            if self.inputs[locus] == NODE:
                gene, mirrored = _polynomial_with(tuple((own != 0).tolist()))
                own = own[_MIRROR] if mirrored else own
                pending += [self.rights[locus], locus + 1][:: -1 if mirrored else 1]
            genes.append(gene)
            weights.append(own)
        return Tree(tuple(genes)), np.array(weights)


@cache
def _polynomial_with(terms: tuple[bool, ...]) -> tuple[int, bool]:
    """Its number, and whether the children must change places."""
    used = np.array(terms)
    return next(
        (polynomial, mirrored)
        for polynomial in _SHORTEST_FIRST
        for mirrored in (False, True)
        if not (used[_MIRROR] if mirrored else used)[~TERMS[polynomial]].any()
    )


def substituted(weights: np.ndarray, side: int, shift: float, scale: float) -> np.ndarray:
    """A node's weights after its child on `side` is written as shift + scale·child."""
    w, linear, other, square = weights.copy(), A + side, B - side, AA + side
    w[ONE] += shift * (w[linear] + shift * w[square])
    w[linear] = scale * (w[linear] + 2 * shift * w[square])
    w[other] += shift * w[AB]
    w[AB] *= scale
    w[square] *= scale * scale
    return w


def tidied(network: Network) -> Network:
    """The same function without unread subtrees and nodes that only shift and scale a child."""
    while (simpler := _tidied_once(network)) is not None:
        network = simpler
    return network


def _tidied_once(network: Network) -> Network | None:
    inputs, weights = network.inputs, network.weights
    reads = np.column_stack([weights[:, terms].any(axis=1) for terms in SIDE_TERMS])
    for locus in network.nodes[~reads[network.nodes].all(axis=1)].tolist():
        own, children = weights[locus], (locus + 1, network.rights[locus])
        side = int(reads[locus, 1])
        kept, unread = network.subtree(children[side]), children[1 - side]
        # An unread child becomes an input that is read anyway, so that it cannot touch the guard.
        stand_in = int(kept.inputs[-1])
        if inputs[unread] != stand_in:
            return network.replace(unread, Network.leaf(stand_in))
        if own[AA + side]:
            continue
        if locus:
            parent, place = _parent(network, locus)
            changed = weights.copy()
            changed[parent] = substituted(weights[parent], place, own[ONE], own[A + side])
            return network.with_weights(changed).replace(locus, kept)
        if kept.inputs[0] == NODE:
            changed = kept.weights.copy()
            changed[0] *= own[A + side]
            changed[0, ONE] += own[ONE]
            return kept.with_weights(changed)
    return None


def _parent(network: Network, locus: int) -> tuple[int, int]:
    """The node above `locus`, and on which side of it `locus` hangs."""
    if network.inputs[locus - 1] == NODE:
        return locus - 1, 0
    return int(network.nodes[network.rights[network.nodes] == locus][0]), 1
