"""Fits trees to one dataset, and owns the cache of fitted subtrees."""

import threading
from collections.abc import Sequence

import numpy as np

from core.dataset import Dataset
from core.fields import Spec
from core.kernels import evaluation, records
from core.model import Model
from core.settings import FITNESSES, MAX_DEPTH, Settings
from core.stopping import stop_if_asked
from core.tree import MAX_TREE_SIZE, Tree, checked_tree, pack

MB = 2**20
SLOTS_PER_TREE = 8
FEWEST_SLOTS = MAX_DEPTH + 8  # A fit holds one subtree for each level.
SLICE_WORK = 5 * 10**7  # rows × loci in one call of the kernel: some 50 ms if nothing is cached
_CACHE_MB = Spec(0.0, "Cache", "", low=0, high=10**6)
_NOTHING = np.zeros((0, 0))
_FITNESS_CODES = {name: code for code, name in enumerate(FITNESSES)}


def unscored(genes: np.ndarray) -> np.ndarray:
    """Member records that ask for the evaluation of each row of `genes`."""
    members = np.zeros(len(genes), records.MEMBER)
    members["fitness"] = np.nan
    members["size"] = np.count_nonzero(genes, axis=1)
    members["slot"] = np.arange(len(genes))
    return members


class Fitter:
    """Safe to share between runs and threads: the cache never changes a result.

    Cached outputs cost 8 bytes a row each. They get `cache_mb` megabytes: by default 400, or up to
    2,000 where that is needed to hold 256 of them.
    """

    def __init__(self, data: Dataset, population: int = 200, cache_mb: float | None = None) -> None:
        self.data = data
        rows, first_free = len(data.train), data.n_inputs + 1
        # Short columns are padded apart. The vectorised loops fall back to scalar ones, which sum
        # in another order, when their input and output lie close together.
        stride = max(128, -(-rows // 8) * 8)
        if cache_mb is None:
            cache_mb = min(2000, max(400, 256 * 8 * stride / MB))
        affordable = int(_CACHE_MB.check("cache_mb", cache_mb) * MB) // (8 * stride)
        slots = first_free + max(FEWEST_SLOTS, min(SLOTS_PER_TREE * population, affordable))
        self._columns = _aligned(slots, stride)
        self._nodes = np.zeros(slots, records.NODE)
        self._load_columns()
        self._counters = np.array([rows, first_free, first_free - 1, 0], np.int64)
        self._cache = (
            self._columns, self._nodes, np.zeros(2 << slots.bit_length(), np.int32), self._counters,
            np.zeros((4, MAX_TREE_SIZE + 1), np.int64), np.zeros((6, 7)),
        )  # fmt: skip
        self._lock = threading.Lock()

    @property
    def node_fits(self) -> int:
        """How many nodes have been fitted so far."""
        return int(self._counters[evaluation.FITS])

    def evaluate(
        self,
        genes: np.ndarray,
        members: np.ndarray,
        settings: Settings,
        weights: np.ndarray = _NOTHING,
        outputs: np.ndarray = _NOTHING,
    ) -> int:
        """Score, in place and unchecked, the members with a NaN fitness; return their number."""
        code = _FITNESS_CODES[settings.fitness]
        trees = max(1, SLICE_WORK // (len(self.data.train) * genes.shape[1]))
        evaluated = 0
        for first in range(0, len(members), trees):
            stop_if_asked()
            part = slice(first, first + trees)
            with self._lock:
                evaluated += evaluation.evaluate(
                    genes[part], members[part], code, settings.ridge, weights[part], outputs[part],
                    *self._cache,
                )  # fmt: skip
        return evaluated

    def score(self, trees: Sequence[Tree], settings: Settings) -> np.ndarray:
        """A record for each tree, with its `fitness`, `mse`, `size` and `n_weights`."""
        genes = pack(map(self.checked, trees))
        members = unscored(genes)
        self.evaluate(genes, members, settings)
        return members

    def outputs(self, genes: np.ndarray, settings: Settings, most: int = 2000) -> np.ndarray:
        """Each packed tree's standardised output on up to `most` evenly spaced training rows."""
        outputs = np.empty((len(genes), min(most, len(self.data.train))))
        self.evaluate(genes, unscored(genes), settings, outputs=outputs)
        return outputs

    def model(self, tree: Tree, settings: Settings) -> Model:
        """Fit every node to the target, bottom up."""
        loci = self.checked(tree).nodes[::-1]
        genes = np.zeros((len(loci), tree.size), records.GENE)
        for row, locus in zip(genes, loci, strict=True):
            row[: tree.ends[locus] - locus] = tree.genes[locus : tree.ends[locus]]
        fitted, weights = np.empty((len(loci), 6)), np.zeros((tree.size, 6))
        self.evaluate(genes, unscored(genes), settings, weights=fitted)
        weights[list(loci)] = fitted
        return Model.from_weights(tree, weights, self.data)

    def checked(self, tree: Tree) -> Tree:
        """Refuse a tree that cannot be fitted to this data."""
        if checked_tree(tree).size < 3:
            raise ValueError("a bare input is not a network: the smallest is like p1(x1,x1)")
        if -min(tree.genes) > self.data.n_inputs:
            raise ValueError(
                f"the tree reads x{-min(tree.genes)}, but the data's last input is "
                f"x{self.data.n_inputs}"
            )
        if tree.size // 2 > MAX_DEPTH and tree.depth > MAX_DEPTH:
            raise ValueError(f"the tree has depth {tree.depth}; at most {MAX_DEPTH} can be fitted")
        return tree

    def _load_columns(self) -> None:
        (X, y), scaling = self.data.part("train"), self.data.scaling
        target = self._columns[0, : len(y)]
        means, scales = [scaling.y_mean, *scaling.x_mean], [scaling.y_scale, *scaling.x_scale]
        for slot, raw in enumerate([y, *X.T]):
            z = self._columns[slot, : len(y)]
            np.divide(raw - means[slot], scales[slot], out=z)
            square = z * z
            # Not dot products, whose order of summing depends on the number of BLAS threads.
            factors = (
                (z, 1),
                (square, 1),
                (square, z),
                (square, square),
                (z, target),
                (square, target),
            )
            self._nodes["sums"][slot] = [np.sum(a * b) for a, b in factors]


def _aligned(count: int, stride: int) -> np.ndarray:
    """Rows that start on cache lines. Their memory is claimed only as they are written."""
    block = np.empty(count * stride + 8)
    skip = -block.ctypes.data % 64 // 8
    return block[skip : skip + count * stride].reshape(count, stride)
