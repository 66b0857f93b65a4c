"""Type or slide the inputs, and read the prediction with its interval."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from core.data.reading.cells import listed, quoted
from core.support.fields import Spec
from workbench.cards.card import Columns
from workbench.cards.model.assessed import AssessmentCard
from workbench.plots import palette
from workbench.plots.chart import Chart
from workbench.plots.labels import short_labels
from workbench.state.model.assessment import Assessment, ShownModel
from workbench.state.model.what_if import (
    AMOUNT,
    Control,
    Curve,
    WhatIf,
    controls_of,
    curve_of,
    settings_of,
)
from workbench.state.tasks import Inputs
from workbench.widgets import Form, Row, Stack, Text


class TryInputs(AssessmentCard):
    title = "Try inputs"
    help = (
        "Type or slide the inputs. The curve follows the one that you moved last, with the others "
        "as they are set. A typed value may lie beyond its slider, which spans the training rows."
    )

    def __init__(self, shown: ShownModel, what_if: WhatIf) -> None:
        self._what_if, self._form = what_if, Form({}, self._set, look="scrolls")
        self._answer, self._warning = Text(kind="equations"), Text(kind="warning")
        self._answer.styles = {"font-size": "1.25em", "flex": "none"}
        self._chart = chart = Chart("Input", "Prediction")
        self._band, self._line = chart.band(palette.BEST), chart.line(palette.BEST)
        self._dot = chart.dots(palette.BEST, size=11, alpha=1)
        self._curve: Curve | None = None
        super().__init__(shown, Row(self._form, Stack(self._answer, self._warning, chart)))

    def read(self) -> Inputs:
        found, what_if = self._shown.assessment, self._what_if
        return found, what_if.values_for(found), what_if.across, what_if.level_for(found)

    def draw(
        self, found: Assessment | None, typed: dict[str, Any], across: str, level: float | None
    ) -> None:
        controls = controls_of(found) if found else []
        values = settings_of(controls, typed)
        self._form.set_fields({control.name: _field(control) for control in controls})
        self._form.show(values)
        self._curve = curve = curve_of(found, controls, values, across, level) if found else None
        self._answer.show(_answer(found.model.target, curve, level) if found and curve else "")
        self._warning.show(_warning(curve) if curve else "")
        self._chart.clear()
        self._band.label = f"{level:.0%} interval" if level else ""
        self.relabel()
        if not (found and curve and curve.across):
            self._chart.label("Input", "Prediction")
            return
        x, predicted, name, target = curve.x, curve.predicted, curve.across.name, found.model.target
        self._line.show(x=x[:-1], y=predicted[:-1])
        self._dot.show(x=x[-1:], y=predicted[-1:])
        if curve.interval:
            known = np.flatnonzero(~np.isnan(predicted[:-1]))
            self._band.show(x=x[known], low=curve.interval[0][known], high=curve.interval[1][known])
        self._chart.label(short_labels([name], 36)[name], short_labels([target], 24)[target])

    def table(self) -> Columns:
        found, curve = self._shown.assessment, self._curve
        if not (found and curve and curve.across):
            return {}
        target = found.model.target
        columns = {curve.across.name: curve.x, f"{target} (predicted)": curve.predicted}
        for end, values in zip(("low", "high"), curve.interval or (), strict=False):
            columns[f"{target} ({float(self._what_if.level):.0%} {end})"] = values
        return {name: values[:-1] for name, values in columns.items()}

    def _set(self, name: str, value: Any) -> None:
        if found := self._shown.assessment:
            self._what_if.set(found, name, value)


def _field(control: Control) -> Spec:
    if control.levels:
        return Spec(control.start, control.name, "", choices={n: n for n in control.levels})
    # The slider's stops count from its lower end, so that must be a round number in range.
    digits = 2 - math.floor(math.log10(control.high - control.low or 1))
    low, high = round(control.low, digits), round(control.high, digits)
    low = round(low + 10.0**-digits * (low < control.low), digits)
    high = round(high - 10.0**-digits * (high > control.high), digits)
    track = (low, high) if low < high else None
    return replace(AMOUNT, default=control.start, label=control.name, track=track)


def _answer(target: str, curve: Curve, level: float | None) -> str:
    if math.isnan(value := curve.predicted[-1]):
        return f"{target}: no prediction"
    if not curve.interval:
        return f"{target} = {_spelt(value, 5)}\nToo few rows are held out for this interval."
    low, high = (end[-1] for end in curve.interval)
    size, half = max(abs(low), abs(high)), (high - low) / 2
    digits = 6
    if 1e-7 * size < half < math.inf:  # two digits of the interval's reach
        digits = max(2 + math.floor(math.log10(size)) - math.floor(math.log10(half)), 3)
    ends = f"{_spelt(low, digits)} to {_spelt(high, digits)}"
    return f"{target} = {_spelt(value, digits)}\n{level:.0%} interval: {ends}"


def _spelt(value: float, digits: int) -> str:
    return f"{float(f'{value:.{digits}g}'):.10g}".replace("-", "−")


def _warning(curve: Curve) -> str:
    names = listed([quoted(name) for name in curve.beyond]) if curve.beyond else ""
    if curve.far:
        return f"Far outside the training range: {names}. Switch off the guard to extrapolate."
    if math.isnan(curve.predicted[-1]):
        return "The formula is not defined at these inputs."
    return names and f"Outside the training range: {names}. The interval may be too narrow."
