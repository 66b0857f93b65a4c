"""A card's chart as a HoloViews overlay, for a notebook."""

import builtins
from collections.abc import Mapping
from typing import Any

import holoviews as hv
import holoviews.plotting.bokeh  # Registers the back end.
import numpy as np

from workbench.plots.chart import Axis
from workbench.plots.picture import Layer, Picture
from workbench.plots.sheet import Sheet

LINE = ("line_color", "line_alpha", "line_width")
FILL = ("fill_color", "fill_alpha")


def overlay(sheet: Sheet) -> hv.Overlay:
    """Of the sheet's first chart. Its elements are labelled as the legend has them."""
    picture: Picture = next(part.content for part in sheet.body if part.kind == "chart")
    x, y = (axis.label or name for axis, name in ((picture.x, "x"), (picture.y, "y")))
    unused = {key.colour: key.label for key in sheet.keys}
    # Options of an overlay would be lost when the user multiplies it, so the elements have them.
    frame: dict[str, Any] = {"title": sheet.title, "width": 720, "height": 360}
    frame |= _axis("x", picture.x) | _axis("y", picture.y)
    elements = []
    for layer in picture.layers:
        values = layer.values
        if layer.glyph == "Line" and np.isnan(values["y"].astype(float)).all():
            continue
        colour = values.get("line_color" if layer.glyph == "Line" else "fill_color")
        label = unused.pop(colour, "") if isinstance(colour, str) else ""
        element, looks = _element(layer, x, y)
        looks |= frame | (
            {"legend_position": "right"} if layer.glyph in ("Scatter", "Quad") else {}
        )
        elements.append(element.relabel(layer.label or label).opts(backend="bokeh", **looks))
    return hv.Overlay(elements).opts(backend="bokeh", shared_axes=False)


def load_extension() -> None:
    """In a notebook, HoloViews shows only text until then."""
    if hasattr(builtins, "get_ipython") and not hv.extension._loaded:
        hv.extension("bokeh", inline=True, logo=False)


def _axis(name: str, axis: Axis) -> dict[str, Any]:
    """A plain axis is left to fit whatever the user adds."""
    looks: dict[str, Any] = {"log{}": axis.log, "{}label": axis.label or ""}
    if axis.ticks:
        looks |= {"{}ticks": list(axis.ticks.items()), "{}lim": axis.limits}
    elif axis.label is None:
        looks |= {"{}axis": None, "{}lim": axis.limits}
    elif axis.log:  # Bokeh's own ticks leave a range of one or two decades nearly bare.
        low, high = axis.limits
        steps = (1, 2, 5) if low and high and high < 1e4 * low else (1,)
        ticks = [step * 10.0**power for power in range(-16, 7) for step in steps]
        looks["{}ticks"] = [(at, f"{at:g}") for at in ticks]
    return {option.format(name): value for option, value in looks.items()}


def _element(layer: Layer, x: str, y: str) -> tuple[Any, dict[str, Any]]:
    values = layer.values

    def columns(*names: str) -> tuple[np.ndarray, ...]:
        return tuple(np.broadcast_arrays(*(values[name] for name in names)))

    match layer.glyph:
        case "Line":
            return hv.Curve(columns("x", "y"), x, y), _looks(values, *LINE, "line_dash")
        case "Scatter":
            looks = _looks(values, *LINE, *FILL, "size", "marker")
            if np.ndim(values["fill_color"]):
                dots = hv.Scatter(columns("x", "y", "fill_color"), x, [y, "colour"])
                return dots, looks | {"fill_color": "colour", "show_legend": False}
            return hv.Scatter(columns("x", "y"), x, y), looks
        case "Quad":
            edges = columns("left", "bottom", "right", "top")
            bars = hv.Rectangles(edges, [x, y, f"{x} to", f"{y} to"])
            return bars, _looks(values, *LINE, *FILL) | {"show_legend": True}
        case "VArea":
            band = hv.Area(columns("x", "y1", "y2"), x, [y, f"{y} to"])
            return band, _looks(values, *FILL) | {"line_color": None}
        case "VSpan":
            return hv.VLines(values["x"], x), _looks(values, *LINE, "line_dash")
        case "Image":
            left, bottom, width, height = (values[name][0] for name in ("x", "y", "dw", "dh"))
            bounds = left, bottom, left + width, bottom + height
            return hv.RGB(values["image"][::-1], [x, y], bounds=bounds), {}
    raise NotImplementedError(layer.glyph)


def _looks(values: Mapping[str, Any], *names: str) -> dict[str, Any]:
    return {name: values[name] for name in names}
