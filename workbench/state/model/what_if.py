"""Inputs that the visitor types or slides, and the model's answer to them."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from core.data.dataset import LARGEST_VALUE, MAX_INPUTS
from core.support.fields import Spec
from workbench.state.model.assessment import Assessment
from workbench.state.workspace import SavedPart

LEVELS = Spec(
    "0.9",
    "Interval",
    "The share of new rows that should lie within a prediction's interval, judged from rows that "
    "the model was not fitted to. It holds for rows like yours, not beyond their range.",
    choices={level: f"{float(level):.0%}" for level in ("0.5", "0.8", "0.9", "0.95", "0.99")},
)
AMOUNT = Spec(0.0, "", "", low=-LARGEST_VALUE, high=LARGEST_VALUE)
POINTS = 81


@dataclass(frozen=True)
class Control:
    """A number for one input, or a category's `levels` with the input that each sets, if any."""

    name: str
    start: float | str
    column: int = 0
    low: float = 0.0
    high: float = 0.0
    levels: dict[str, int | None] | None = None


@dataclass(frozen=True, eq=False)
class Curve:
    """Predictions along the control `across`, and last at the inputs as they are set."""

    across: Control | None
    x: np.ndarray
    predicted: np.ndarray  # NaN where the model gives no number
    interval: tuple[np.ndarray, np.ndarray] | None
    beyond: list[str]  # the inputs that are set outside their training ranges
    far: bool


class WhatIf(SavedPart):
    """Values are kept by name, so that they stay when another model is picked."""

    saved_as = "what if"

    def __init__(self) -> None:
        self.values: dict[str, float | str] = {}
        self.across, self.level = "", LEVELS.default
        self._table: tuple[str, str] | None = None  # the title and target that they are for

    def values_for(self, found: Assessment | None) -> dict[str, float | str]:
        return self.values if found and _table_of(found) == self._table else {}

    def set(self, found: Assessment, name: str, value: float | str) -> None:
        self.values, self._table = self.values_for(found) | {name: value}, _table_of(found)
        if not isinstance(value, str):
            self.across = name

    def level_for(self, found: Assessment | None) -> float | None:
        """None if too few rows were held out for the chosen level."""
        calibration, level = found.model.calibration if found else None, float(self.level)
        return level if calibration and calibration.supports(level) else None

    def saved(self) -> Any:
        if not self.values and self.level == LEVELS.default:
            return None
        table = list(self._table or ("", ""))
        return {"values": self.values, "across": self.across, "level": self.level, "table": table}

    def load(self, saved: Any) -> None:
        level, (title, target) = LEVELS.check("level", saved["level"]), saved["table"]
        self.values = {
            str(name): value if isinstance(value, str) else AMOUNT.check("an input", value)
            for name, value in [*saved["values"].items()][:MAX_INPUTS]
        }
        self.level, self.across = level, str(saved["across"])
        self._table = str(title), str(target)


def _table_of(found: Assessment) -> tuple[str, str]:
    return found.choice.fit.data.title, found.model.target


def controls_of(found: Assessment) -> list[Control]:
    """For the inputs in use, the most important first. Each starts at a usual value."""
    model, recipe, controls = found.model, found.recipe, {}
    data = found.choice.fit.data  # The model's own ranges are wider if it follows a trend.
    means, ranges = data.x_transform.mean, data.ranges.tolist()
    used = [*(item.column for item in found.importances), *model.input_ranges()]
    for column in dict.fromkeys(used):
        item = recipe.inputs[column] if recipe else None
        if recipe and item and item.level is not None:
            own = {i.level: at for at, i in enumerate(recipe.inputs) if i.column == item.column}
            levels = {level or "(blank)": own.get(level) for level in recipe.levels[item.column]}
            shares = {name: 0.5 if at is None else means[at] for name, at in levels.items()}
            usual = max(shares, key=shares.__getitem__)
            controls[item.column] = Control(item.column, usual, levels=levels)
        else:
            name, (low, high) = model.names[column], ranges[column]
            digits = 2 - math.floor(math.log10(high - low or abs(high) or 1))
            middle = min(max(round(found.medians[column], digits), low), high)
            controls[name] = Control(name, middle, column, low, high)
    return list(controls.values())


def settings_of(controls: list[Control], values: dict[str, float | str]) -> dict[str, Any]:
    """A value for each control: the visitor's, if it suits."""

    def suits(control: Control, value: object) -> bool:
        return value in control.levels if control.levels else isinstance(value, float)

    return {c.name: values[c.name] if suits(c, values.get(c.name)) else c.start for c in controls}


def curve_of(
    found: Assessment,
    controls: list[Control],
    values: dict[str, Any],
    across: str,
    level: float | None,
) -> Curve:
    model, amounts = found.model, [control for control in controls if not control.levels]
    moved = next((c for c in amounts if c.name == across), amounts[0] if amounts else None)
    X = model.mean_rows(POINTS + 1 if moved else 1)
    for control in controls:
        for name, at in (control.levels or {}).items():
            if at is not None:
                X[:, at] = name == values[control.name]
        if not control.levels:
            X[:, control.column] = values[control.name]
    if moved:
        now = values[moved.name]
        X[:-1, moved.column] = np.linspace(min(moved.low, now), max(moved.high, now), POINTS)
    far, predicted = np.asarray(model.far_outside(X).any(axis=1)), model.predict_with_flags(X)[0]
    predicted = np.where(far | ~np.isfinite(predicted), np.nan, predicted)
    interval = model.interval(predicted, level) if level else None
    beyond = [c.name for c in amounts if not c.low <= values[c.name] <= c.high]
    x = X[:, moved.column] if moved else np.zeros(1)
    return Curve(moved, x, predicted, interval, beyond, bool(far[-1]))
