"""The phenotype: a tree with its weights, ready for new rows."""

from dataclasses import dataclass, replace
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from core.data.dataset import Dataset, Scaling, as_numbers
from core.data.named_columns import places_of
from core.kernels.forward import BLOCK, forward
from core.kernels.records import GENE
from core.model.polynomials import POWERS
from core.model.tree import Tree
from core.support.refusal import Refusal

GUARD_MARGIN = 0.1
FAR = 0.5  # of an input's range: further beyond its data, a clipped network's value means nothing


@dataclass(frozen=True, eq=False)
class Model:
    """A network on standardised inputs whose root gives the standardised target.

    `weights[locus]` multiply 1, a, b, ab, a², b² of the left and right child; leaves and absent or
    pruned terms hold 0. With `guard`, the standardised value at each locus, leaf or node, is
    clipped to `bounds[locus]`: its training range widened by a tenth on either side.
    A `law` has been seen to hold beyond its data, and is never clipped. `ranges[column]` is an
    input's training range in its own units.
    """

    tree: Tree
    weights: np.ndarray
    bounds: np.ndarray
    scaling: Scaling
    names: tuple[str, ...]
    target: str
    guard: bool = True
    ranges: np.ndarray | None = None  # if None, they are read from the leaves' bounds
    law: bool = False

    @classmethod
    def from_weights(
        cls, tree: Tree, weights: np.ndarray, data: Dataset, guard: bool = True
    ) -> "Model":
        """Measure the guard's bounds on the training rows of `data`."""
        bounds = np.tile([np.inf, -np.inf], (tree.size, 1))
        weights = np.array(weights, np.float64, order="C")
        model = cls(tree, weights, bounds, data.scaling, data.names, data.target, guard)
        model._forward(data.part("train")[0], bounds, widen=True)
        return replace(model, bounds=widened(bounds), ranges=data.ranges)

    @property
    def n_weights(self) -> int:
        """A constant for each node, and every other weight that is not 0."""
        return len(self.tree.nodes) + int(np.count_nonzero(self.weights[:, 1:]))

    @property
    def clips(self) -> bool:
        return self.guard and not self.law

    @property
    def used_loci(self) -> list[int]:
        """Those that the root's value depends on: pruning can cut a child off."""
        used = [0]
        for locus in used:
            if self.tree.genes[locus] > 0:
                read = np.array(POWERS)[self.weights[locus] != 0].any(axis=0)
                used += compress(self.tree.children(locus), read)
        return sorted(used)

    def input_ranges(self) -> dict[int, tuple[float, float]]:
        """For each column that the formula uses, its lowest and highest training value."""
        leaves = {-1 - self.tree.genes[at]: at for at in self.used_loci if self.tree.genes[at] < 0}
        return {column: self._range(column, leaves[column]) for column in sorted(leaves)}

    def far_outside(self, X: ArrayLike) -> np.ndarray:
        """Rows × inputs: where a used input is over half its range beyond the training data.

        For a law, or without the guard, nowhere.
        """
        inputs = self.inputs_of(X)
        far = np.zeros(inputs.shape, np.bool_)
        if self.clips:
            for column, (low, high) in self.input_ranges().items():
                x, margin = inputs[:, column], FAR * (high - low)
                far[:, column] = (x < low - margin) | (x > high + margin)
        return far

    def predict(self, X: ArrayLike) -> np.ndarray:
        return self.predict_with_flags(X)[0]

    def predict_with_flags(self, X: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
        """The predictions, and for each row whether the guard clipped anything."""
        inputs = self.inputs_of(X)
        unbounded = np.tile([-np.inf, np.inf], (self.tree.size, 1))
        bounds = np.array(self.bounds, order="C") if self.clips else unbounded
        outputs, touched = self._forward(inputs, bounds, widen=False)
        touched &= self.weights[:, 1:].any()  # A constant reads none of its leaves.
        return self.scaling.y_mean + self.scaling.y_scale * outputs, touched

    def submodel(self, locus: int) -> "Model":
        """The network below `locus`, whose output is also read as the target."""
        span = slice(locus, self.tree.ends[locus])
        return replace(
            self,
            tree=self.tree.subtree(locus),
            weights=self.weights[span],
            bounds=self.bounds[span],
        )

    def inputs_of(self, X: ArrayLike) -> np.ndarray:
        """Rows × inputs. A data frame is matched by name, and needs only the inputs in use."""
        if hasattr(X, "columns"):
            frame: Any = X
            used = list(self.input_ranges())
            if (places := places_of(list(frame.columns), self.names, used)) is not None:
                columns = frame.iloc if hasattr(frame, "iloc") else frame  # pandas, or Polars
                X = np.tile(self.scaling.x_mean, (len(frame), 1))
                X[:, used] = as_numbers(columns[:, places], "X")
        inputs = as_numbers(X, "X")
        if inputs.ndim == 1 and len(self.names) == 1:
            inputs = inputs[:, None]
        if inputs.ndim != 2 or inputs.shape[1] != len(self.names):
            raise Refusal(f"X must be rows × {len(self.names)} inputs, not {inputs.shape}")
        return inputs

    def _range(self, column: int, locus: int) -> tuple[float, float]:
        if self.ranges is not None:
            low, high = self.ranges[column].tolist()
            return low, high
        bounds = self.scaling.x_mean[column] + self.scaling.x_scale[column] * self.bounds[locus]
        ends = bounds + GUARD_MARGIN / (1 + 2 * GUARD_MARGIN) * np.diff(bounds) * [1, -1]
        digits = 13 - int(np.log10(np.abs(ends).max() or 1))  # the rest is rounding error
        low, high = (round(end, digits) + 0.0 for end in ends.tolist())
        return low, high

    def _forward(
        self, X: np.ndarray, bounds: np.ndarray, widen: bool
    ) -> tuple[np.ndarray, np.ndarray]:
        outputs, touched = np.empty(len(X)), np.zeros(len(X), np.bool_)
        forward(
            outputs,
            touched,
            _fixed(X),
            _fixed(self.scaling.x_mean),
            _fixed(self.scaling.x_scale),
            np.array(self.tree.genes, GENE),
            _fixed(self.weights),
            bounds,
            widen,
            np.empty((self.tree.depth + 2, BLOCK)),
        )
        return outputs, touched


def widened(ranges: np.ndarray) -> np.ndarray:
    """The guard's bounds for each (lowest, highest) training value."""
    return ranges + GUARD_MARGIN * np.diff(ranges) * [-1, 1]


def _fixed(array: np.ndarray) -> np.ndarray:
    """A contiguous read-only view: any other kind of array would compile the kernel again."""
    view = np.require(array, np.float64, ["C", "A"]).view()
    view.flags.writeable = False
    return view
