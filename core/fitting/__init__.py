"""From a Dataset to a model that holds on new rows.

`pipeline` drops `outliers`, standardises samples of the `rows` once, and runs the plan in `search`:
`start` → `grow` (with `refine` and `prune`) → `law` → `average` → `front`. The stages work on those
rows, the inputs `derived` from them and a `network`; `closed_forms` looks for a formula to rival
them. `front` makes the Models, and `scores` sets one beside the `baselines`.
"""

from core.fitting.front import Entry
from core.fitting.front_table import FrontRow
from core.fitting.pipeline import Fit, Progress, fit, front_of, outlier_note, warm_up
from core.fitting.scores import LABELS, Report, Score, report

__all__ = [
    "LABELS",
    "Entry",
    "Fit",
    "FrontRow",
    "Progress",
    "Report",
    "Score",
    "fit",
    "front_of",
    "outlier_note",
    "report",
    "warm_up",
]
