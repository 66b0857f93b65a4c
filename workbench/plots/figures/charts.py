"""A `Picture` on Matplotlib axes, with a function for each kind of Bokeh glyph."""

from collections.abc import Callable, Mapping
from itertools import pairwise
from typing import Any

import numpy as np
from matplotlib import ticker
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import to_rgba_array
from matplotlib.markers import MarkerStyle
from matplotlib.transforms import Affine2D, offset_copy

from workbench.plots.chart import Axis
from workbench.plots.figures.canvas import FAINT, INK, RULE, SMALL, TYPE, Box, Canvas, printable
from workbench.plots.picture import Picture

Values = Mapping[str, Any]

PIXEL = 1.1  # points for a pixel of the screen
MOST_SHAPES = 3000  # A layer with more is embedded as an image, to keep an SVG file small.
MARKERS = {
    "square": "s",
    "triangle": "^",
    "inverted_triangle": "v",
    "diamond": "d",
    "star": "*",
    "dash": "_",
    "cross": "+",
    "plus": "P",
    "x": "x",
}
CENTRED: dict[str, Any] = {
    "x_offset": 0,
    "y_offset": 0,
    "angle": 0,
    "text_align": "center",
    "text_baseline": "middle",
}
STROKED = {"_", "+", "x"}


def draw_chart(canvas: Canvas, box: Box, picture: Picture) -> None:
    axes = canvas.axes(box)
    axes.set(
        xscale="log" if picture.x.log else "linear", yscale="log" if picture.y.log else "linear"
    )
    axes.use_sticky_edges = False
    axes.margins(picture.x.padding / 2 + 0.01, picture.y.padding / 2 + 0.01)
    for order, layer in enumerate(picture.layers):
        extent, before = axes.dataLim.frozen(), set(axes.get_children())
        GLYPHS[layer.glyph](axes, layer.values)
        for artist in set(axes.get_children()) - before:
            artist.set_zorder(1 + order / len(picture.layers))
        if not layer.fitted:
            axes.dataLim = extent
    axes.autoscale()
    axes.set(xlim=picture.x.limits, ylim=picture.y.limits, aspect="auto")
    if picture.equal and picture.x.limits == picture.y.limits == (None, None):
        axes.autoscale()
        axes.set_aspect("equal", "datalim")
    axes.spines[["top", "right"]].set_visible(False)
    _style(axes.xaxis, axes.spines["bottom"], picture.x, box.width / 90)
    _style(axes.yaxis, axes.spines["left"], picture.y, box.height / 50)
    axes.set_axisbelow(True)
    if picture.grid:
        axes.grid(axis="y", color=RULE)
    for drawn, axis in ((axes.xaxis, picture.x), (axes.yaxis, picture.y)):
        if not picture.layers and None in axis.limits:  # There is no scale yet.
            drawn.set_ticks([])
    _make_room_for_labels(canvas, axes, box)
    if _crowded(axes):
        axes.tick_params("x", labelrotation=90)
        axes.set_position(canvas.shares(box))
        _make_room_for_labels(canvas, axes, box)
    if picture.equal and axes.get_aspect() == "auto":
        axes.set_aspect("equal", "box")


def _style(drawn: Any, spine: Any, axis: Axis, room: float) -> None:
    spine.set(visible=axis.label is not None, color=FAINT)
    if axis.label is None:
        drawn.set_visible(False)
        return
    drawn.set_label_text(printable(axis.label), size=TYPE, color=INK)
    drawn.set_tick_params(labelsize=SMALL, color=FAINT, labelcolor=FAINT)
    drawn.set_minor_locator(ticker.NullLocator())
    low, high = sorted(drawn.get_view_interval())
    count = max(3, min(6, int(room)))
    if axis.ticks is not None:
        ticks = {at: printable(text) for at, text in axis.ticks.items() if low <= at <= high}
        looks: dict[str, Any] = {"rotation": axis.angle}
        if axis.angle and drawn.axis_name == "x":
            looks |= {"ha": "right", "va": "center", "rotation_mode": "anchor"}
        drawn.set_ticks(list(ticks), list(ticks.values()), **looks)
        return
    if axis.log and high > 4 * low:
        steps = (1, 2, 5) if high < 40 * low else (1, 3) if high < 400 * low else (1,)
        drawn.set_major_locator(ticker.LogLocator(subs=steps, numticks=count + 2))
    else:
        drawn.set_major_locator(ticker.MaxNLocator(count, steps=[1, 2, 5], integer=axis.whole))
    drawn.set_major_formatter(lambda value, _: _number(value, 0 if axis.log else high - low))


def _number(value: float, span: float) -> str:
    text = f"{0 if abs(value) < 1e-9 * span else value:.12g}"
    if abs(value) >= 1e7:
        text = np.format_float_scientific(value, 11, trim="-")
    return (
        text.replace(".e", "e")
        .replace("e+0", "e")
        .replace("e+", "e")
        .replace("e-0", "e-")
        .replace("-", "−")
    )


def _make_room_for_labels(canvas: Canvas, axes: Axes, box: Box) -> None:
    axes.apply_aspect()
    inner, outer = (
        axes.bbox.frozen(),
        axes.get_tightbbox(bbox_extra_artists=[], for_layout_only=True),
    )
    assert outer is not None
    left, right = min(inner.x0 - outer.x0, 0.6 * box.width), max(outer.x1 - inner.x1, 10)
    top, bottom = max(outer.y1 - inner.y1, 6), min(inner.y0 - outer.y0, 0.6 * box.height)
    width, height = max(box.width - left - right, 10), max(box.height - top - bottom, 10)
    axes.set_position(canvas.shares(Box(box.left + left, box.top + top, width, height)))


def _crowded(axes: Axes) -> bool:
    labels = [label for label in axes.get_xticklabels() if not label.get_rotation()]
    boxes = [label.get_window_extent().padded(1) for label in labels if label.get_text()]
    return axes.xaxis.get_visible() and any(a.overlaps(b) for a, b in pairwise(boxes))


def _paint(values: Values, part: str) -> np.ndarray:
    """RGBA rows for "line", "fill", "text" or "hatch"."""
    if (colours := values.get(f"{part}_color")) is None:
        return np.zeros((1, 4))
    rows = to_rgba_array(np.atleast_1d(colours).tolist())
    alphas = rows[:, 3] * np.clip(np.nan_to_num(values.get(f"{part}_alpha", 1)), 0, 1)
    return np.column_stack([np.broadcast_to(rows[:, :3], (len(alphas), 3)), alphas])


def _stroke(values: Values) -> dict[str, Any]:
    width = PIXEL * np.asarray(values.get("line_width", 1))
    return {"linewidth": width, "linestyle": values.get("line_dash", "solid")}


def _points(values: Values, *names: str) -> list[np.ndarray]:
    columns = np.broadcast_arrays(*(np.array(values[name], float, ndmin=1) for name in names))
    return [np.where(np.isfinite(column), column, np.nan) for column in columns]


def _line(axes: Axes, values: Values) -> None:
    axes.plot(*_points(values, "x", "y"), color=_paint(values, "line")[0], **_stroke(values))


def _scatter(axes: Axes, values: Values) -> None:
    x, y, sizes, angles = _points(values, "x", "y", "size", "angle")
    symbol = MARKERS.get(values["marker"], "o")
    fill, edge = _paint(values, "fill"), _paint(values, "line")
    looks: dict[str, Any] = {"facecolors": fill, "edgecolors": edge}
    dots = axes.scatter(
        x,
        y,
        (PIXEL * sizes * (1.3 if symbol == "*" else 1)) ** 2,
        marker=symbol,
        linewidths=_stroke(values)["linewidth"],
        rasterized=len(x) > MOST_SHAPES,
        **({"color": edge} if symbol in STROKED else looks),
    )
    if np.nan_to_num(angles).any():
        marker = MarkerStyle(symbol)
        path = marker.get_path().transformed(marker.get_transform())
        dots.set_paths([path.transformed(Affine2D().rotate(a)) for a in np.nan_to_num(angles)])


def _quad(axes: Axes, values: Values) -> None:
    left, right, bottom, top = _points(values, "left", "right", "bottom", "top")
    corners = np.array([[left, bottom], [right, bottom], [right, top], [left, top]])
    shapes = corners.transpose(2, 0, 1)
    looks: dict[str, Any] = {
        "facecolors": _paint(values, "fill"),
        "edgecolors": _paint(values, "line"),
    }
    if values.get("hatch_pattern"):
        looks |= {"hatch": 2 * values["hatch_pattern"], "hatchcolor": _paint(values, "hatch")}
    many = len(left) > MOST_SHAPES
    axes.add_collection(PolyCollection(list(shapes), rasterized=many, **looks, **_stroke(values)))


def _area(axes: Axes, values: Values) -> None:
    x, low, high = _points(values, "x", "y1", "y2")
    axes.fill_between(x, low, high, color=_paint(values, "fill"), linewidth=0)


def _span(axes: Axes, values: Values) -> None:
    for x in values["x"][np.isfinite(values["x"])]:
        axes.axvline(x, color=_paint(values, "line")[0], **_stroke(values))


def _segment(axes: Axes, values: Values) -> None:
    ends = np.column_stack(_points(values, "x0", "y0", "x1", "y1")).reshape(-1, 2, 2)
    looks: dict[str, Any] = {
        "colors": _paint(values, "line"),
        "rasterized": len(ends) > MOST_SHAPES,
    }
    axes.add_collection(LineCollection(list(ends), **looks, **_stroke(values)))


def _text(axes: Axes, values: Values) -> None:
    values = CENTRED | dict(values)
    places = np.column_stack(_points(values, "x", "y", "x_offset", "y_offset", "angle"))
    colours = np.broadcast_to(_paint(values, "text"), (len(places), 4))
    texts = np.broadcast_to(values["text"], len(places))
    baseline = {"middle": "center_baseline", "top": "top"}.get(values["text_baseline"], "bottom")
    for (x, y, right, down, angle), text, colour in zip(places, texts, colours, strict=True):
        if np.isfinite([x, y]).all():
            axes.update_datalim([(x, y)])
            axes.text(
                x,
                y,
                printable(str(text)),
                transform=offset_copy(
                    axes.transData, axes.get_figure(True), right, -down, "points"
                ),
                size=SMALL,
                color=colour,
                ha=values["text_align"],
                va=baseline,
                rotation=np.degrees(angle),
            )


def _image(axes: Axes, values: Values) -> None:
    x, y, width, height = (float(values[name][0]) for name in ("x", "y", "dw", "dh"))
    extent = x, x + width, y, y + height
    axes.imshow(values["image"], origin="lower", extent=extent, interpolation="nearest")


GLYPHS: dict[str, Callable[[Axes, Values], None]] = {
    "Line": _line,
    "Scatter": _scatter,
    "Quad": _quad,
    "VArea": _area,
    "VSpan": _span,
    "Segment": _segment,
    "Text": _text,
    "Image": _image,
}
