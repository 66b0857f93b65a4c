"""Geometric semantic GP, racing against the sphere bound."""

from core.gsgp.warm import warm_up
from workbench.cards.semantic.view import View

__all__ = ["View", "warm_up"]
