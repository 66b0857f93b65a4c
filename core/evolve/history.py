"""What a run remembers: a summary of every generation, and a thinning set of whole ones."""

import copy
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.evolve.generation import Generation
from core.evolve.loop import ORDER, Batch
from core.kernels import records
from core.model.tree import Tree, unpack

KEYFRAME_BYTES = 24 * 2**20


@dataclass(eq=False)
class BestSoFar:
    """The best tree from `generation` on. Its validation error is measured when first wanted."""

    generation: int
    genes: np.ndarray
    validation_mse: float | None = None

    @cached_property
    def tree(self) -> Tree:
        return unpack(self.genes)


class History:
    """Whole generations are kept at a stride that doubles whenever they outgrow their budget.

    The others are replayed from the last one kept, with the ranking recorded here.
    """

    def __init__(self, summaries: np.ndarray, size_counts: np.ndarray, orders: np.ndarray) -> None:
        self._summaries, self._size_counts, self._orders = summaries, size_counts, orders
        self._length = len(summaries)
        self._stride = 1
        self.best_trees: list[BestSoFar] = []
        self.keyframes: dict[int, Generation] = {}

    @classmethod
    def empty(cls, population: int) -> "History":
        counts, orders = np.zeros((0, 0), np.uint16), np.zeros((0, population), ORDER)
        return cls(np.zeros(0, records.SUMMARY), counts, orders)

    @property
    def summaries(self) -> np.ndarray:
        """A `records.SUMMARY` for each generation."""
        return self._summaries[: self._length]

    @property
    def size_counts(self) -> np.ndarray:
        """[generation, k]: how many trees had size 2k + 1."""
        return self._size_counts[: self._length]

    @property
    def orders(self) -> np.ndarray:
        return self._orders[: self._length]

    def record(self, batch: Batch, rescored: bool) -> None:
        """Append `batch`. If `rescored`, its first best tree has new weights."""
        first, width = batch.generations[0].number, batch.size_counts.shape[1]
        end = first + len(batch.generations)
        self._reserve(end, width)
        self._summaries[first:end] = batch.summaries
        self._orders[first:end] = batch.orders
        self._size_counts[first:end, :width] = batch.size_counts
        for new, place in zip(batch.generations, batch.orders[:, 0].tolist(), strict=True):
            if place != 0 or (rescored and new.number == first):
                self.best_trees.append(BestSoFar(new.number, new.genes[0].copy()))
        self._length = end
        self.keep(*batch.generations)

    def keep(self, *generations: Generation) -> None:
        """Offer whole generations of one size as keyframes."""
        most = max(4, KEYFRAME_BYTES // generations[0].nbytes)
        for new in generations:
            if new.number % self._stride == 0:
                # Until the first thinning whole batches are kept, so nothing needs to be copied.
                self.keyframes[new.number] = new if self._stride == 1 else new.detached()
            while len(self.keyframes) > most:
                self._thin()

    def _thin(self) -> None:
        self.keyframes = {
            number: kept.detached()
            for number, kept in self.keyframes.items()
            if number % (2 * self._stride) == 0
        }
        self._stride *= 2

    def until(self, number: int) -> "History":
        """An independent history that ends at generation `number`."""
        logs = self.summaries, self.size_counts, self.orders
        other = History(*(log[: number + 1].copy() for log in logs))
        other._stride = self._stride
        other.best_trees = [copy.copy(c) for c in self.best_trees if c.generation <= number]
        other.keyframes = {n: kept for n, kept in self.keyframes.copy().items() if n <= number}
        return other

    def _reserve(self, rows: int, columns: int) -> None:
        if rows > len(self._summaries):
            extra = rows - len(self._summaries) + max(64, rows // 2)
            self._summaries, self._size_counts, self._orders = (
                _lengthened(log, extra)
                for log in (self._summaries, self._size_counts, self._orders)
            )
        if (missing := columns - self._size_counts.shape[1]) > 0:
            self._size_counts = np.pad(self._size_counts, ((0, 0), (0, missing)))


def _lengthened(log: np.ndarray, extra: int) -> np.ndarray:
    longer = np.zeros((len(log) + extra, *log.shape[1:]), log.dtype)
    longer[: len(log)] = log
    return longer
