"""From a Dataset to a model that holds on new rows."""

from core.fitting.front import Entry, Fit, Progress, outlier_note
from core.fitting.pipeline import fit, front_of, warm_up
from core.fitting.scores import LABELS, Report, Score, report

__all__ = [
    "LABELS",
    "Entry",
    "Fit",
    "Progress",
    "Report",
    "Score",
    "fit",
    "front_of",
    "outlier_note",
    "report",
    "warm_up",
]
