"""The run in time: one generation phase by phase, its changes, and the futures of a fork."""

from typing import TYPE_CHECKING

from core.analysis.phases import PHASES
from core.fields import Spec
from workbench.cards.convergence import Convergence
from workbench.cards.sizes import SizeHistory
from workbench.cards.timeline.changes import Changes
from workbench.cards.timeline.futures import Futures
from workbench.cards.timeline.phases import Phases
from workbench.pages.page import Page
from workbench.session.in_turn import InTurn
from workbench.state.links import Link, Query
from workbench.widgets import Grid

if TYPE_CHECKING:
    from workbench.server.visit import Visit

PHASE = Spec(PHASES[-1], "Phase", "", choices={name: name for name in PHASES})


class View(Page):
    def __init__(self, visit: "Visit") -> None:
        super().__init__(visit)
        self._phases, self._convergence = Phases(visit), Convergence(visit, span=5)
        futures, changes = Futures(visit), Changes(visit)
        sizes = SizeHistory(self.controller, span=5)
        self.main = Grid(
            self._phases.card, self._phases.tree_card, self._convergence.card, futures.card,
            sizes.card, changes.card,
        )  # fmt: skip
        self._others = InTurn(visit, [self._phases.draw, sizes.draw, futures.draw, changes.draw])

    def draw(self) -> None:
        self._convergence.draw()
        self._others.draw()

    def link(self) -> Query:
        phase = self._phases.phase
        return [] if phase == PHASE.default else [("timeline.phase", phase)]

    def restore(self, link: Link) -> None:
        self._phases.phase = link.value("timeline.phase", PHASE)
