"""The chapter's theory beside the engine: the search space, schemata and the Markov model."""

from workbench.cards.theory.view import View

__all__ = ["View"]
