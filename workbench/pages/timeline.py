"""The run in time: one generation phase by phase, its changes, and the futures of a fork."""

from workbench.cards.convergence import Convergence
from workbench.cards.rates import Rates
from workbench.cards.run_controls import RunControls
from workbench.cards.sizes import Sizes
from workbench.cards.timeline.changes import Changes
from workbench.cards.timeline.futures import Futures
from workbench.cards.timeline.phases import ClickedTree, Phases
from workbench.pages.page import Page, Place
from workbench.state.timeline import Timeline

PAGE = Page(
    [
        Place(Phases, 9),
        Place(ClickedTree, 3),
        Place(Convergence, 5),
        Place(Futures, 7),
        Place(Sizes, 5),
        Place(Changes, 7),
    ],
    sidebar=[RunControls, Rates],
    state=Timeline,
)
