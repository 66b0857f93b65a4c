"""The network on show, and the node of it that was clicked."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from core.analysis.births.variation import changed_loci
from core.data.dataset import Dataset
from core.evolve.generation import Individual
from core.evolve.run import Run
from workbench.state.controller import Controller
from workbench.state.tasks import Background, Task


@dataclass(frozen=True, eq=False)
class Shown:
    """An individual whose model has been fitted."""

    individual: Individual
    data: Dataset
    changed: list[int]  # the loci that its birth changed


class Inspection:
    def __init__(self, controller: Controller, background: Background) -> None:
        self._controller = controller
        self._clicked: tuple[Individual, int] | None = None
        self._task = Task(
            background,
            _fitted,
            lambda: (controller.data, controller.run, controller.shown),
            subject=1,
            inline=self._birth_is_at_hand,
        )

    def _birth_is_at_hand(self) -> bool:
        born = self._controller.shown.born
        return not (self._controller.is_far(born) or self._controller.is_far(max(0, born - 1)))

    def shown(self) -> Shown | None:
        return self._task.get()

    def locus(self) -> int | None:
        shown, clicked = self._task.value, self._clicked
        if (
            shown
            and clicked
            and clicked[0] is self._controller.picked
            and clicked[0] == shown.individual
        ):
            return clicked[1]
        return None

    def click(self, locus: int) -> None:
        """The tree then stays on show, though the run may find a better one."""
        if (shown := self._task.value) and locus < shown.individual.tree.size:
            self._controller.picked, self._clicked = shown.individual, (shown.individual, locus)

    def follow_best(self) -> None:
        self._controller.picked = self._clicked = None


def _fitted(data: Dataset, run: Run, individual: Individual) -> Shown:
    _ = individual.model
    return Shown(individual, data, changed_loci(run, individual))


def is_surface(data: Dataset) -> bool:
    return data.n_inputs == 2 and bool(np.ptp(data.ranges, axis=1).all())


def grid(data: Dataset, cells: int) -> np.ndarray:
    """Cell centres over the training range of one or two inputs; the first runs fastest."""
    return _grid(tuple(map(tuple, data.ranges.tolist())), cells)


@lru_cache(8)
def _grid(ranges: tuple[tuple[float, float], ...], cells: int) -> np.ndarray:
    centres = [low + (high - low) * (np.arange(cells) + 0.5) / cells for low, high in ranges]
    return np.stack(np.meshgrid(*centres), axis=-1).reshape(-1, len(ranges))


def shares(values: np.ndarray, data: Dataset) -> np.ndarray:
    """Outputs on the one scale of all pictures: 0 to 1 over the target's usual range."""
    low, high = _usual_range(data)
    return np.clip((values - low) / (high - low or 1), 0, 1)


def _usual_range(data: Dataset) -> tuple[float, float]:
    y = data.part("train")[1]
    y = np.sort(y[:: len(y) // 500 + 1])
    return y[len(y) // 200], y[-1 - len(y) // 200]
