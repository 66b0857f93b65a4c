"""The Tune page: a μ × κ map, or two sets of settings compared, from repeated runs."""

from workbench.pages.tune.view import View

__all__ = ["View"]
