"""The Data page: from the user's file to the rows that every other page works on."""

from workbench.cards.data.view import View

__all__ = ["View"]
