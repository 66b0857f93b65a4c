"""Stepping through Table 2.3, and the tree that was clicked on the way."""

import numpy as np

from core.analysis.births.phases import PHASES, snapshot
from core.kernels.records import OPERATORS
from workbench.cards.card import Card, Columns
from workbench.cards.timeline.population_bars import BESIDE, KEYS, PopulationBars
from workbench.cards.timeline.story import tell
from workbench.state.actions import Actions
from workbench.state.controller import Controller
from workbench.state.tasks import Inputs
from workbench.state.timeline import Breeding, Member, Timeline
from workbench.widgets import Buttons, Row, Text, TreeView

NEXT, PREVIOUS, BIRTH = "Next phase", "Previous phase", "See its birth"
HELP = (
    "The loop of Table 2.3, told from the engine's own birth records. Each bar is a tree: its "
    "height is its size, its colour its fitness. Those that the phase concerns are drawn strongly. "
    "Click a bar to see its tree."
)


class Phases(Card):
    title, help, period = "Phases", HELP, 4

    def __init__(self, timeline: Timeline) -> None:
        self._task = timeline.breeding
        self._bars, self._story = PopulationBars(timeline.click), Text()
        moves = {PREVIOUS: lambda: timeline.move(-1), NEXT: lambda: timeline.move(1)}
        self._buttons = Buttons(moves, NEXT)
        super().__init__(self._bars.chart, Row(self._buttons, self._story, look="bar"))

    def read(self) -> Inputs:
        return (self._task.get(),)

    def draw(self, breeding: Breeding | None) -> None:
        if breeding is None:
            self._bars.clear()
            self._story.show("")
            self.relabel(self.title, KEYS)
            return
        before, after, phase = breeding.before, breeding.after, breeding.phase
        self._buttons.enable(PREVIOUS, before is not None)
        self._bars.show(snapshot(before, after, phase), phase, before is None)
        steps = " › ".join(name.upper() if name == phase else name for name in PHASES)
        self.relabel(f"{self.title}: {steps}" if before else self.title, KEYS)
        self._story.show(tell(before, after, phase))

    def table(self) -> Columns:
        if not (breeding := self._task.value):
            return {}
        found = snapshot(breeding.before, breeding.after, breeding.phase)
        groups = ["population", BESIDE[breeding.phase]]
        return {
            "group": np.repeat(groups, [len(found.population.place), len(found.beside.place)]),
            "place": found.column("place") + 1,
            "size": found.column("size"),
            "fitness": found.column("fitness"),
            "made by": [OPERATORS[code] if code >= 0 else "" for code in found.column("operator")],
        }


class ClickedTree(Card):
    title, period = "Best tree", 4

    def __init__(self, controller: Controller, actions: Actions, timeline: Timeline) -> None:
        self._controller, self._actions, self._timeline = controller, actions, timeline
        self._tree, self._about = TreeView(), Text(kind="caption")
        self._birth = Buttons({BIRTH: self._open_birth})
        super().__init__(self._tree, self._about, self._birth)

    def read(self) -> Inputs:
        return self._timeline.member(), self._controller.data.names

    def draw(self, member: Member | None, names: tuple[str, ...]) -> None:
        self.relabel("Clicked tree" if member and member.clicked else self.title)
        self._tree.show(member.individual.tree if member else None, names)
        self._about.show(_describe(member) if member else "")
        self._birth.enable(BIRTH, member is not None and member.individual.born > 0)

    def _open_birth(self) -> None:
        if member := self._timeline.member():
            self._controller.picked = member.individual
            self._actions.open("operators")


def _describe(member: Member) -> str:
    shown = member.individual
    origin = f"born in generation {shown.born}" if shown.born else "drawn at random"
    copied = " as an unchanged copy of its parent" * member.unchanged
    return f"Size {shown.tree.size}, fitness {shown.fitness:.4g}, {origin}{copied}."
