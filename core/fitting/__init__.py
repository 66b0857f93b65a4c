"""From a Dataset to a model that holds on new rows."""

from core.fitting.fitting import fit, front_of, warm_up
from core.fitting.front import Entry, Fit, Progress
from core.fitting.scores import LABELS, Report, Score, report

__all__ = [
    "LABELS", "Entry", "Fit", "Progress", "Report", "Score", "fit", "front_of", "report", "warm_up",
]  # fmt: skip
