"""What a chart shows at one moment, as plain arrays: the source of figures and HoloViews plots."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from workbench.plots.chart import Axis, Chart
from workbench.plots.series import Series

# Bokeh's, for the looks that a series leaves unsaid.
DEFAULTS: dict[str, Any] = {
    "line_color": "black",
    "line_alpha": 1,
    "line_width": 1,
    "line_dash": "solid",
    "fill_color": "gray",
    "fill_alpha": 1,
    "marker": "circle",
    "angle": 0,
}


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
    layers = [
        _layer(series, chart.state["fitted"] in (None, number))
        for number, series in enumerate(chart.series)
        if all(len(values) for values in series.columns.values())
    ]
    x, y = chart.axes["x"], chart.axes["y"]
    named = y._replace(label=chart.y_name) if y.label == "" else y
    return Picture(x, named, layers, chart.state["equal"], bool(chart.state["grid"]))


def _layer(series: Series, fitted: bool) -> Layer:
    kind, columns = series.glyph, series.columns
    values = DEFAULTS | {name: columns[name] for name in series.names}
    for name, look in series.looks.items():
        values[name] = columns[look] if look in series.names else look
    if series.palette:
        shades = np.array([*series.palette, "#00000000"])
        mapped = values["image" if kind == "Image" else "fill_color"] * len(series.palette)
        places = np.nan_to_num(np.clip(mapped, 0, len(shades) - 2), nan=-1).astype(int)
        if kind == "Image":
            table = np.array([list(bytes.fromhex(f"{shade}ff"[1:9])) for shade in shades], np.uint8)
            values["image"] = table[places]
        else:
            values["fill_color"] = shades[places]
    if kind == "Rect":
        x, y, across, up = values["x"], values["y"], values["width"] / 2, values["height"] / 2
        kind = "Quad"
        values |= {"left": x - across, "right": x + across, "bottom": y - up, "top": y + up}
    elif kind == "ImageRGBA":
        kind, pixels = "Image", np.ascontiguousarray(values["image"])
        values["image"] = pixels.view(np.uint8).reshape(*pixels.shape, 4)
    return Layer(kind, values, series.label, fitted)
