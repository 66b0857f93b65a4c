"""Every birth explained, a sandbox and a choice of operators, and the generators compared."""

from workbench.pages.operators.view import View

__all__ = ["View"]
