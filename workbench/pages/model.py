"""From the present data to a formula, its evidence and its exports."""

from core.fitting import warm_up
from workbench.cards.model.controls import Guard, Level, SearchControls
from workbench.cards.model.downloads import Downloads
from workbench.cards.model.evidence import Residuals, Scores
from workbench.cards.model.forecast import ForecastCard
from workbench.cards.model.formula import FormulaCard
from workbench.cards.model.front import Front
from workbench.cards.model.inputs import Importance, PartialDependence
from workbench.cards.model.network import Network
from workbench.cards.model.new_rows import PredictNewRows
from workbench.cards.model.verdict import Verdict
from workbench.cards.model.what_if import TryInputs
from workbench.pages.page import Page, Place
from workbench.state.model.search import Search

UPPER, LOWER = 1.07, 0.8  # With the verdict above them, two rows of cards fill the screen.

PAGE = Page(
    [
        Place(ForecastCard, height=1.4),
        Place(Verdict),
        Place(Front, 6, UPPER),
        Place(FormulaCard, 6, UPPER),
        Place(Scores, 6, LOWER),
        Place(Residuals, 6, LOWER),
        Place(TryInputs),
        *(Place(card, 4) for card in (Importance, PartialDependence, Network)),
        Place(PredictNewRows),
    ],
    sidebar=[SearchControls, Level, Guard, Downloads],
    player=None,
    origin=lambda workspace: workspace.get(Search).origin(),
    warm_up=warm_up,
)
