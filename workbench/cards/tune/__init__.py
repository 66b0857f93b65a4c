"""The Tune page: a μ × κ map, or two sets of settings compared, from repeated runs."""

from workbench.cards.tune.view import View

__all__ = ["View"]
