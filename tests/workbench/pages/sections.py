"""Read the cards of a page that has sections."""

from core import Settings
from core.data.problems import ProblemChoice
from core.export.csv import to_csv
from tests.workbench.settling import settle
from workbench.state.workspace import Workspace


def on_friedman(generations=6):
    workspace = Workspace()
    settings = Settings(population=40, mu=0.01, kappa=1.5)
    workspace.controller.choose(ProblemChoice(problem="friedman"), settings, 0)
    for _ in range(generations):
        workspace.controller.step()
    return workspace


def cards_of(workspace, page, section):
    """Open a section, and give its cards by class once all their work is done."""
    page.state.section = section
    settle(workspace, page.draw)
    cards = {type(card): card for card in page.on_show}
    for card in cards.values():
        to_csv(card.table())
    return cards


def is_blank(card):
    drawn = [series.columns for chart in card.box.charts for series in chart.series]
    columns = [values for each in (card.table(), *drawn) for values in each.values()]
    return not any(map(len, columns))
