"""Every birth explained, a sandbox for the operators, and the tree generators compared."""

from workbench.pages.operators.view import View

__all__ = ["View"]
