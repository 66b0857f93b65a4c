"""What the Landscape page measures around the cursor. None of it changes the run."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from weakref import WeakKeyDictionary

from core.analysis.landscape.diversity import Diversity, diversity, milestones
from core.analysis.landscape.moves import FitnessDistance, fitness_distance
from core.analysis.landscape.neighbourhood import Neighbourhood, neighbourhood
from core.analysis.landscape.survey import Survey, probing_evaluator, survey
from core.evolve.generation import Generation
from core.evolve.registry import MUTATIONS
from core.evolve.run import Run
from core.evolve.settings import Settings
from core.model.tree import Tree
from core.support.refusal import Refusal
from workbench.state.controller import Controller
from workbench.state.jobs import LONG, report
from workbench.state.tasks import Background, Inputs, Task

CROSSOVER = "(crossover)"  # No mutation can have this name.
BEST, PICKED, WALKED = "The best", "Picked on the map", "Reached by mutation"


@dataclass(frozen=True, eq=False)
class Measurements:
    generation: Generation
    settings: Settings
    rows: int  # of the training rows, those that new trees were fitted to
    surveys: dict[str, Survey]  # by operator
    distances: FitnessDistance
    history: list[Diversity]


class Landscape:
    def __init__(self, controller: Controller, background: Background) -> None:
        self.operators = MUTATIONS | {CROSSOVER: "Crossover"}  # labels by name
        self._evaluator = lru_cache(1)(probing_evaluator)
        self._diversities: WeakKeyDictionary[Generation, Diversity] = WeakKeyDictionary()
        self.task = Task(
            background,
            self._measure,
            lambda: (controller.run, controller.generation, controller.settings),
            subject=1,
            pool=LONG,
            share=0.2,
        )

    def _measure(self, run: Run, generation: Generation, settings: Settings) -> Measurements:
        evaluator, stages = self._evaluator(run.data), len(self.operators) + 1
        surveys: dict[str, Survey] = {}
        sampled = replace(generation, evaluator=evaluator)
        for name in self.operators:
            report(len(surveys) / stages, "Measuring the operators")
            surveys[name] = survey(sampled, settings, None if name == CROSSOVER else name)
        history = []
        for earlier in milestones(run, generation):
            report(len(surveys) / stages, "Measuring diversity")
            if earlier not in self._diversities:
                self._diversities[earlier] = diversity(earlier, evaluator)
            history.append(self._diversities[earlier])
        rows = len(evaluator.data.train)
        return Measurements(
            generation, settings, rows, surveys, fitness_distance(generation), history
        )


@dataclass(frozen=True, eq=False)
class Chosen:
    """`found` is None if there are too many neighbours, and then `refusal` says so."""

    tree: Tree
    origin: str  # BEST, PICKED or WALKED
    names: Sequence[str]
    settings: Settings
    found: Neighbourhood | None
    refusal: str = ""


class NeighbourWalk:
    """The neighbourhood of the best or the picked tree, or of one that was reached from it."""

    def __init__(self, controller: Controller, background: Background) -> None:
        self._controller = controller
        self._evaluator = lru_cache(1)(probing_evaluator)
        self._walked: tuple[Inputs, Tree] | None = None  # from where, and to which tree
        self._marked: tuple[Chosen | None, int | None] = None, None
        self.task = Task(background, self._fit, self._inputs, subject=1, pool=LONG, share=0.1)

    @property
    def locus(self) -> int | None:
        """The one that was clicked in the tree on show."""
        chosen, locus = self._marked
        return locus if chosen is self.task.value else None

    def mark(self, locus: int) -> None:
        self._marked = self.task.value, locus

    def move(self, neighbour: int) -> None:
        if (chosen := self.task.value) and chosen.found:
            self._walked = self._start(), chosen.found.child(neighbour)

    def climb(self) -> None:
        if (chosen := self.task.value) and chosen.found:
            self.move(int(chosen.found.neighbours["fitness"].argmin()))

    def back_to_best(self) -> None:
        self._walked = self._controller.picked = None

    def _start(self) -> Inputs:
        return self._controller.run, self._controller.picked

    def _inputs(self) -> Inputs:
        controller = self._controller
        if self._walked and self._walked[0] != self._start():
            self._walked = None
        tree, origin = controller.shown.tree, PICKED if controller.picked else BEST
        if self._walked:
            tree, origin = self._walked[1], WALKED
        # μ and κ do not affect the neighbours, so moving a slider must not fit them again.
        return controller.run, tree, origin, replace(controller.settings, mu=0.0, kappa=0.0)

    def _fit(self, run: Run, tree: Tree, origin: str, settings: Settings) -> Chosen:
        report(text="Fitting the neighbours")
        try:
            found = neighbourhood(tree, self._evaluator(run.data), settings)
        except Refusal as refusal:
            return Chosen(tree, origin, run.data.names, settings, None, str(refusal))
        return Chosen(tree, origin, run.data.names, settings, found)
