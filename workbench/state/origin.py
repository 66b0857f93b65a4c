"""What a card's numbers come from, for its figure and the names of its files."""

from workbench.state.controller import Controller
from workbench.state.links import Query, spell

LONGEST_TITLE = 30
UNNAMED = ("problem", "model")  # Their values speak for themselves.


def data_origin(controller: Controller) -> Query:
    if controller.choice:
        return spell(controller.choice, always=("problem",))
    data = controller.data
    return [("problem", (data.title or data.target)[:LONGEST_TITLE])]


def run_origin(controller: Controller) -> Query:
    """The settings are those in the sidebar; `changes` counts the times the run was steered."""
    changes = sum(0 < each.generation <= controller.position + 1 for each in controller.run.changes)
    return [
        *data_origin(controller),
        ("seed", str(controller.seed)),
        ("generation", str(controller.position)),
        *spell(controller.settings, always=("mu", "kappa")),
        *[("changes", str(changes))] * (changes > 0),
    ]
