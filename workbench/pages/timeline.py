"""The run in time: one generation phase by phase, its changes, and the other runs."""

from workbench.cards.convergence import Convergence
from workbench.cards.rates import Rates
from workbench.cards.run_controls import RunControls
from workbench.cards.sizes import Sizes
from workbench.cards.timeline.changes import Changes
from workbench.cards.timeline.phases import ClickedTree, Phases
from workbench.cards.timeline.repeats import RepeatsCard
from workbench.cards.timeline.runs import Runs
from workbench.pages.page import Page, Place
from workbench.state.timeline import Timeline

PAGE = Page(
    [
        Place(Phases, 9),
        Place(ClickedTree, 3),
        Place(Runs, 7),
        Place(Convergence, 5),
        Place(RepeatsCard, 7),
        Place(Sizes, 5),
        Place(Changes, 12, 0),
    ],
    sidebar=[RunControls, Rates],
    state=Timeline,
)
