"""Fits trees to one dataset, and owns the cache of fitted subtrees."""

import threading
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from core.data.dataset import Dataset, evenly_spaced
from core.evolve.registry import FITNESSES
from core.evolve.settings import MAX_DEPTH, Settings
from core.kernels import evaluation, records
from core.kernels.forward import sample_outputs
from core.model.model import Model
from core.model.tree import MAX_TREE_SIZE, Tree, checked_tree, pack
from core.support.cancelling import check_cancelled
from core.support.fields import Spec
from core.support.refusal import Refusal

MB = 2**20
# Measured: with more, the misses in the processor's cache cost more than the saved fits.
NODES_PER_TREE, COLUMNS_PER_TREE = 16, 1
SPARE_NODES = 8000  # on top of those
FEWEST_TREES, MOST_TREES = 100, 50_000  # that a cache is sized for: see `evaluation.NODE_BITS`
FEWEST_COLUMNS = 8
PASSING_COLUMNS = MAX_DEPTH + 2
SAMPLED_TREES = 64  # whose weights are held at a time
# Longer columns outgrow the processor's cache, and go through the kernels in blocks. That changes
# the order of the sums, so the limit must stay above the built-in problems, whose links replay.
UNBLOCKED_ROWS, BLOCK_ROWS = 2**17, 128
SLICE_WORK = 3 * 10**7  # rows × passes over them between two checks for cancelling: some 15 ms
PASS_OVERHEAD = 300  # in rows
_CACHE_MB = Spec(0.0, "Cache", "", low=0, high=10**6)
NO_WEIGHTS = np.zeros((0, 0, 0))


def unscored(genes: np.ndarray) -> np.ndarray:
    """Member records that ask for the evaluation of each row of `genes`."""
    members = np.zeros(len(genes), records.MEMBER)
    members["fitness"] = np.nan
    members["size"] = np.count_nonzero(genes, axis=1)
    members["slot"] = np.arange(len(genes))
    return members


class Evaluator:
    """Safe to share between runs and threads: the cache never changes a result.

    Kept outputs cost 8 bytes a row each, and get at most `cache_mb` megabytes: by default 400, or
    up to 1,600 where that is needed to hold 200 of them.
    """

    def __init__(self, data: Dataset, population: int = 200, cache_mb: float | None = None) -> None:
        self.data, self._sizes = data, (population, cache_mb)
        rows, first_free = len(data.train), data.n_inputs + 1
        # Short columns are padded apart. The vectorised loops fall back to scalar ones, which sum
        # in another order, when their input and output lie close together.
        stride = max(128, -(-rows // 8) * 8)
        if cache_mb is None:
            cache_mb = min(1600, max(400, 200 * 8 * stride / MB))
        affordable = int(_CACHE_MB.check("cache_mb", cache_mb) * MB) // (8 * stride)
        trees = min(max(population, FEWEST_TREES), MOST_TREES)
        kept = first_free + max(FEWEST_COLUMNS, min(COLUMNS_PER_TREE * trees, affordable))
        slots = first_free + NODES_PER_TREE * trees + SPARE_NODES
        self._columns = _aligned(kept + PASSING_COLUMNS, stride)
        self._nodes = np.zeros(slots, records.NODE)
        self._state = np.zeros(1, records.CACHE)
        self._state["rows"], self._state["first_free"] = rows, first_free
        self._state["block"] = rows if rows <= UNBLOCKED_ROWS else BLOCK_ROWS
        self._state["node_hand"] = self._state["column_hand"] = first_free - 1
        self._cache = (
            self._columns,
            np.zeros(kept, np.uint32),
            self._nodes,
            np.zeros((1 << slots.bit_length() - 1, evaluation.WAYS), np.uint32),
            self._state,
            np.empty((7, MAX_TREE_SIZE + 1), np.int64),
            np.empty(MAX_TREE_SIZE // 2, records.WRITE),
        )
        self._lock = threading.Lock()
        self._load_columns()

    def __reduce__(self) -> tuple[type, tuple]:
        """A copy starts with an empty cache, so runs can be copied and sent between processes."""
        return Evaluator, (self.data, *self._sizes)

    @property
    def node_fits(self) -> int:
        """How many nodes have been fitted so far."""
        return int(self._state["fits"][0])

    @property
    def node_outputs(self) -> int:
        """How many times a node's output has been computed on the rows."""
        return int(self._state["outputs"][0])

    @property
    def slice_passes(self) -> int:
        """The passes over the rows that a kernel may make between two checks for cancelling."""
        return max(1, SLICE_WORK // (len(self.data.train) + PASS_OVERHEAD))

    def run_slice(self, kernel: Callable[..., Any], *arguments: object) -> Any:
        """Call a kernel whose last two parameters are `slice_passes` and the cache."""
        check_cancelled()
        with self._lock:
            return kernel(*arguments, self.slice_passes, self._cache)

    def evaluate(
        self,
        genes: np.ndarray,
        members: np.ndarray,
        settings: Settings,
        weights: np.ndarray = NO_WEIGHTS,
    ) -> int:
        """Score, in place and unchecked, the members with a NaN fitness; return their number."""
        code = FITNESSES.entries[settings.fitness].code
        scored = evaluated = 0
        while scored < len(members):
            scored, count, _ = self.run_slice(
                evaluation.evaluate, genes, members, weights, scored, code, settings.ridge
            )
            evaluated += count
        return evaluated

    def score(self, trees: Sequence[Tree], settings: Settings) -> np.ndarray:
        """A record for each tree, with its `fitness`, `mse`, `size` and `n_weights`."""
        genes = pack(map(self.checked, trees))
        members = unscored(genes)
        self.evaluate(genes, members, settings)
        return members

    def outputs(self, genes: np.ndarray, settings: Settings, most: int = 2000) -> np.ndarray:
        """Each packed tree's standardised output on up to `most` evenly spaced training rows."""
        rows = evenly_spaced(len(self.data.train), most).astype(np.uint64)
        outputs, stack = np.empty((len(genes), len(rows))), np.empty((MAX_DEPTH + 1, len(rows)))
        for first in range(0, len(genes), SAMPLED_TREES):
            part = slice(first, first + SAMPLED_TREES)
            weights = self._weights(genes[part], settings)
            sample_outputs(outputs[part], genes[part], weights, self._columns, rows, stack)
        return outputs

    def model(self, tree: Tree, settings: Settings) -> Model:
        """Fit every node to the target, bottom up."""
        weights = self._weights(pack([self.checked(tree)]), settings)[0]
        return Model.from_weights(tree, weights, self.data)

    def checked(self, tree: Tree) -> Tree:
        """Refuse a tree that cannot be fitted to this data."""
        if checked_tree(tree).size < 3:
            raise Refusal("a bare input is not a network: the smallest is like p1(x1,x1)")
        if -min(tree.genes) > self.data.n_inputs:
            raise Refusal(
                f"the tree reads x{-min(tree.genes)}, but the data's last input is "
                f"x{self.data.n_inputs}"
            )
        if tree.size // 2 > MAX_DEPTH and tree.depth > MAX_DEPTH:
            raise Refusal(f"the tree has depth {tree.depth}; at most {MAX_DEPTH} can be fitted")
        return tree

    def _weights(self, genes: np.ndarray, settings: Settings) -> np.ndarray:
        weights = np.zeros((*genes.shape, 6))
        self.evaluate(genes, unscored(genes), settings, weights)
        return weights

    def _load_columns(self) -> None:
        data, (X, y) = self.data, self.data.part("train")
        inputs, transform = self._columns[1 : data.n_inputs + 1, : len(y)], data.x_transform
        self._columns[0, : len(y)] = data.y_transform.apply(y)
        np.subtract(X.T, transform.mean[:, None], out=inputs)  # in place: it may be a large table
        inputs /= transform.scale[:, None]
        evaluation.sum_inputs(self._columns, self._nodes, self._state)


def _aligned(count: int, stride: int) -> np.ndarray:
    """Rows that start on cache lines. Their memory is claimed only as they are written."""
    block = np.empty(count * stride + 8)
    skip = -block.ctypes.data % 64 // 8
    return block[skip : skip + count * stride].reshape(count, stride)
