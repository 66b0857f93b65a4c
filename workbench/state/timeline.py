"""The phase of Table 2.3 that the Timeline page stands at, and the tree clicked there."""

from dataclasses import dataclass, replace

from core.analysis.births.ancestry import own_birth
from core.analysis.births.phases import PHASES
from core.evolve.generation import Generation, Individual
from core.evolve.run import Run
from core.support.fields import Spec
from workbench.state.actions import Actions
from workbench.state.controller import Controller
from workbench.state.links import Link, Query
from workbench.state.page_state import PageState
from workbench.state.tasks import Background, Task

PHASE = Spec(PHASES[-1], "Phase", "", choices={name: name for name in PHASES})


@dataclass(frozen=True)
class Breeding:
    """`after` being bred from `before`, up to `phase`. Generation 0 has none before it."""

    before: Generation | None
    after: Generation
    phase: str


@dataclass(frozen=True)
class Member:
    """`individual` names its own birth, also if that made it an `unchanged` copy."""

    individual: Individual
    unchanged: bool = False
    clicked: bool = False


class Timeline(PageState):
    def __init__(self, controller: Controller, actions: Actions, background: Background) -> None:
        self._controller, self._actions = controller, actions
        self._phase: tuple[Generation | None, str] = None, PHASE.default
        self._clicked: tuple[Generation, Member] | None = None
        self.breeding = Task(
            background,
            _breeding,
            lambda: (controller.run, controller.previous, controller.generation, self.phase),
            subject=1,
            inline=lambda: not controller.must_replay_previous,
        )

    @property
    def phase(self) -> str:
        """It is set for one generation. Any other, and generation 0, is shown ranked."""
        generation, phase = self._phase
        is_set = generation is self._controller.generation and self._controller.position > 0
        return phase if is_set else PHASE.default

    def move(self, by: int) -> None:
        """To the next phase (1) or the previous one (−1), which may be another generation's."""
        controller = self._controller

        def move() -> None:
            turns, index = divmod(PHASES.index(self.phase) + by, len(PHASES))
            wanted = controller.position + turns
            if controller.position == 0 and by < 0:
                return
            if turns:
                (controller.timed_step if by > 0 else controller.back)()
            if controller.position == wanted:
                self._phase = controller.generation, PHASES[index]

        self._actions.pause()
        slow = by < 0 and controller.is_far(controller.position - 1)
        self._actions.do(move, slow=slow, repeats=True)

    def member(self) -> Member | None:
        """The tree that was clicked in the generation on show, or else its best."""
        if not (breeding := self.breeding.get()):
            return None
        if self._clicked and self._clicked[0] is breeding.after:
            return self._clicked[1]
        return Member(breeding.after.best)

    def click(self, young: bool, rank: int) -> None:
        """The member `rank` of the new generation if `young`, else of the old one."""
        breeding = self.breeding.value
        if breeding and (generation := breeding.after if young else breeding.before):
            individual = generation.individual(rank)
            born, slot = own_birth(self._controller.run, generation, rank)
            member = Member(replace(individual, born=born, slot=slot), born > individual.born, True)
            self._clicked = breeding.after, member

    def link(self) -> Query:
        return [] if self.phase == PHASE.default else [("timeline.phase", self.phase)]

    def restore(self, link: Link) -> None:
        self._phase = self._controller.generation, link.value("timeline.phase", PHASE)


def _breeding(run: Run, before: Generation | None, after: Generation, phase: str) -> Breeding:
    return Breeding((before or run.at(after.number - 1)) if after.number else None, after, phase)
