"""What a chart shows at one moment, as plain arrays: the source of figures and HoloViews plots."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from bokeh import models
from bokeh.core.property.vectorization import Field, Value

from workbench.plots.chart import Chart
from workbench.plots.series import Series


@dataclass(frozen=True)
class Axis:
    label: str | None  # None hides the axis
    log: bool = False
    limits: tuple[float | None, float | None] = (None, None)  # None fits the layers
    ticks: Mapping[float, str] | None = None
    whole: bool = False  # ticks stand at whole numbers only
    angle: float = 0  # of the ticks' labels, in degrees
    padding: float = 0.04


class Layer(NamedTuple):
    """`glyph` and the keys of `values` are Bokeh's names; a value is one for all, or an array.

    A Rect comes as a Quad, and any image as an Image of RGBA bytes.
    """

    glyph: str
    values: Mapping[str, Any]
    label: str = ""
    fitted: bool = True  # whether axes without limits make room for it


@dataclass(frozen=True)
class Picture:
    x: Axis
    y: Axis
    layers: Sequence[Layer] = field(default_factory=list)
    equal: bool = False
    grid: bool = False


class Part(NamedTuple):
    """Of a figure. The `content` of a "stack" or "row" is its parts, of a "chart" a `Picture`.

    That of a "text", "table", "tree" or "network" is the state of the widget of that kind.
    """

    kind: str
    content: Any


def picture_of(chart: Chart) -> Picture:
    plot = chart.figure
    fitted = getattr(plot.x_range, "renderers", None)
    layers = [
        _layer(series, not fitted or series.renderer in fitted)
        for series in chart.series
        if series.renderer.visible and all(len(values) for values in series.columns.values())
    ]
    return Picture(
        _axis(chart, "x"), _axis(chart, "y"), layers, plot.match_aspect, bool(plot.center)
    )


def _axis(chart: Chart, name: str) -> Axis:
    span, axis = getattr(chart.figure, f"{name}_range"), chart.axes[name]
    low, high = (end if end == end else None for end in chart.ends(span))
    log = isinstance(getattr(chart.figure, f"{name}_scale"), models.LogScale)
    if axis is None:
        return Axis(None, log, (low, high))
    turn = axis.major_label_orientation
    return Axis(
        getattr(axis.axis_label, "text", axis.axis_label) or chart.y_name * (name == "y"),
        log,
        (low, high),
        dict(axis.tags) if isinstance(axis.ticker, models.FixedTicker) else None,
        getattr(axis.ticker, "min_interval", 0) >= 1,
        90 * (turn == "vertical") if isinstance(turn, str) else np.degrees(turn),
        getattr(span, "range_padding", 0),
    )


def _layer(series: Series, fitted: bool) -> Layer:
    glyph, values = series.renderer.glyph, {}
    for name, value in glyph.properties_with_values().items():
        if not isinstance(value, Field):
            values[name] = value.value if isinstance(value, Value) else value
        elif value.field in series.columns:
            column = series.columns[value.field]
            mapped = isinstance(value.transform, models.LinearColorMapper)
            values[name] = _colours(column, value.transform) if mapped else column
    kind = type(glyph).__name__
    if kind == "Rect":
        x, y, across, up = values["x"], values["y"], values["width"] / 2, values["height"] / 2
        kind = "Quad"
        values |= {"left": x - across, "right": x + across, "bottom": y - up, "top": y + up}
    elif kind == "Image":
        mapper = values["color_mapper"]
        shades = [*mapper.palette, mapper.nan_color]
        table = np.array([list(bytes.fromhex(f"{shade}ff"[1:9])) for shade in shades], np.uint8)
        values["image"] = table[_places(values["image"], mapper)]
    elif kind == "ImageRGBA":
        kind, pixels = "Image", np.ascontiguousarray(values["image"])
        values["image"] = pixels.view(np.uint8).reshape(*pixels.shape, 4)
    return Layer(kind, values, series.label, fitted)


def _colours(values: np.ndarray, mapper: Any) -> np.ndarray:
    return np.array([*mapper.palette, mapper.nan_color])[_places(values, mapper)]


def _places(values: np.ndarray, mapper: Any) -> np.ndarray:
    """In the mapper's palette; NaN comes after its end."""
    count = len(mapper.palette)
    places = np.clip((values - mapper.low) / (mapper.high - mapper.low) * count, 0, count - 1)
    return np.nan_to_num(places, nan=count).astype(int)
