"""A chosen model's tables and sentences, as `fit`, the Model page and the report all show them."""

from typing import Any

import numpy as np

from core.data.reading.cells import counted
from core.fitting.choice import Choice, Pick
from core.fitting.front_table import FrontRow
from core.fitting.pipeline import Fit
from core.fitting.rows import spaced
from core.fitting.scores import LABELS, PARTS, Report
from core.model.calibration import LEVEL

SHORT = 8  # rows of the front's table


def front_rows(fit: Fit, pick: Pick, most: int | None = SHORT) -> list[FrontRow]:
    """If a baseline is picked, no row is chosen."""
    return fit.table(most, -1 if isinstance(pick, str) else pick)


def spell_r2(r2: float) -> str:
    """Four decimals, unless a model has blown up."""
    return f"{r2:z.4f}" if r2 > -1000 else f"{r2:.2g}"


def score_columns(report: Report) -> dict[str, list[Any]]:
    """R² on each part, as text, with a row for each key of LABELS."""
    columns: dict[str, list[Any]] = {
        PARTS[part]: [spell_r2(report.scores[who][part].r2) for who in LABELS]
        for part in report.scores["model"]
    }
    if crossed := report.cross_validation:
        columns["cross-validated"] = [
            f"{spell_r2(crossed[who].r2)} ± {crossed[who].r2_sd:.2g}" for who in LABELS
        ]
    return columns


def half_width(choice: Choice, level: float = LEVEL) -> tuple[float, float] | None:
    """The least and the most that an interval reaches on the training rows; None without one."""
    calibration = choice.model.calibration
    if not (calibration and calibration.supports(level)):
        return None
    data = choice.fit.data
    halves = calibration.half_widths(choice.model.predict(data.X[spaced(data.train, 2_000)]), level)
    return float(np.nanmin(halves)), float(np.nanmax(halves))


def interval_note(choice: Choice, level: float = LEVEL) -> str:
    share = f"{100 * level:g}%"
    if not (halves := half_width(choice, level)):
        return f"Too few rows are held out for a {share} interval."
    data, held = choice.fit.data, choice.held_out
    rows = (
        counted(len(held.rows), "cross-validated row")
        if held
        else counted(len(data.validation) + len(data.test), "held-out row")
    )
    reach = " to ".join(dict.fromkeys(f"±{float(f'{half:.3g}'):g}" for half in halves))
    return f"The {share} interval of a prediction is {reach}, from {rows}."
