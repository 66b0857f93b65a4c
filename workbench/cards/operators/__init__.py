"""Every birth explained, a sandbox and a choice of operators, and the generators compared."""

import numpy as np

from core.analysis.generators import uniformity
from workbench.cards.operators.view import View

__all__ = ["View", "warm_up"]


def warm_up() -> None:
    """Load SciPy here rather than in a frame."""
    uniformity(np.array([5, 5]))
