"""Stepping through Table 2.3, and the tree that was clicked on the way."""

from typing import TYPE_CHECKING, Any

from core.analysis.phases import PHASES, snapshot
from core.generation import Generation, Individual
from core.run import Run
from workbench.cards.timeline.line_up import LineUp
from workbench.cards.timeline.words import tell
from workbench.session.latest import Latest
from workbench.widgets import Buttons, Card, Row, Text, TreeView

if TYPE_CHECKING:
    from workbench.server.visit import Visit

NEXT, PREVIOUS, BIRTH = "Next phase", "Previous phase", "See its birth"
LAST = PHASES[-1]
HELP = (
    "The loop of Table 2.3, told from the engine's own birth records. Each bar is a tree: its "
    "height is its size, its colour its fitness. Those that the phase concerns are drawn strongly. "
    "Click a bar to see its tree."
)


class Phases:
    def __init__(self, visit: "Visit") -> None:
        self._visit, self._controller = visit, visit.controller
        self._stop: tuple[Generation, str] | None = None
        self._pair: tuple[Generation | None, Generation] | None = None
        self._clicked: Individual | None = None
        self._line_up, self._story = LineUp(self._pick), Text()
        self._buttons = Buttons(
            {PREVIOUS: lambda: self._move(-1), NEXT: lambda: self._move(1)}, NEXT
        )
        bar = Row(self._buttons, self._story, look="bar")
        self.card = Card("Phases", self._line_up.chart, bar, span=9, help=HELP)
        self._tree, self._about = TreeView(), Text(kind="caption")
        self._birth = Buttons({BIRTH: self._open_birth})
        self.tree_card = Card("Best tree", self._tree, self._about, self._birth, span=3)
        self._latest = Latest(visit, _pair, self._show)

    @property
    def phase(self) -> str:
        """It belongs to one generation: any other move of the cursor leaves that one ranked."""
        generation = self._controller.generation
        stopped = self._stop and self._stop[0] is generation and generation.number > 0
        return self._stop[1] if self._stop and stopped else LAST

    @phase.setter
    def phase(self, phase: str) -> None:
        self._stop = self._controller.generation, phase

    def draw(self) -> None:
        controller = self._controller
        self._buttons.enable(PREVIOUS, controller.position > 0)
        self._latest.update(
            controller.run, controller.previous, controller.generation, self.phase,
            slow=controller.must_replay_previous,
        )  # fmt: skip

    def _move(self, by: int) -> None:
        controller = self._controller

        def move() -> None:
            turns, index = divmod(PHASES.index(self.phase) + by, len(PHASES))
            wanted = controller.position + turns
            if controller.position == 0 and by < 0:
                return
            if turns:
                (controller.timed_step if by > 0 else controller.back)()
            if controller.position == wanted:
                self.phase = PHASES[index]

        controller.pause()
        self._visit.do(move, slow=by < 0 and controller.is_far(controller.position - 1))

    def _show(self, result: tuple[Generation | None, Generation, str]) -> None:
        before, after, phase = result
        if self._pair is None or self._pair[1] is not after:
            self._show_tree(after.best, "Best tree")
        self._pair = before, after
        self._line_up.show(snapshot(before, after, phase), phase, before is None)
        steps = " › ".join(name.upper() if name == phase else name for name in PHASES)
        self.card.relabel(f"Phases: {steps}" if before else "Phases", self._line_up.keys)
        self._story.show(tell(before, after, phase))

    def _pick(self, young: bool, rank: int) -> None:
        if self._pair and (generation := self._pair[young]):
            self._show_tree(generation.individual(rank), "Clicked tree")

    def _show_tree(self, shown: Individual, title: str) -> None:
        self._clicked = shown
        self.tree_card.relabel(title)
        self._tree.show(shown.tree, self._controller.data.names)
        origin = f"born in generation {shown.born}" if shown.born else "drawn at random"
        self._about.show(f"Size {shown.tree.size}, fitness {shown.fitness:.4g}, {origin}.")
        self._birth.enable(BIRTH, shown.born > 0)

    def _open_birth(self) -> None:
        self._controller.picked = self._clicked
        self._visit.open("operators")


def _pair(run: Run, before: Generation | None, after: Generation, phase: str) -> tuple[Any, ...]:
    return (before or run.at(after.number - 1) if after.number else None), after, phase
