"""The Model page: from the chosen data to a formula, its evidence and its exports."""

from core import fitting
from workbench.cards.model.view import View

__all__ = ["View", "warm_up"]


def warm_up() -> None:
    """So that a first search spends its time limit on searching."""
    fitting.warm_up()
