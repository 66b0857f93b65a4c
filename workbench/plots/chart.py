"""A plot whose series are fed arrays. web/chart.js builds its Bokeh models, in the browser."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from workbench.plots import palette
from workbench.plots.series import Series
from workbench.web.widget import Widget

Range = tuple[float, float]
LOG_FLOOR = 1e-16  # where a logarithmic axis draws an exact fit's 0


class Axis(NamedTuple):
    label: str | None  # None hides the axis
    log: bool = False
    limits: tuple[float | None, float | None] = (None, None)  # None fits the series
    padding: float = 0.04  # around the series, as a share of their extent
    ticks: Mapping[float, str] | None = None
    whole: bool = False  # ticks stand at whole numbers only
    tick_count: int = 4  # roughly
    angle: float = 0  # of the ticks' labels, in degrees
    bare: bool = False  # labels alone, without a line and tick marks


class Key(NamedTuple):
    """A legend's entry. `shape` is line, dashed, dotted, dot, ring, box or ramp; a ramp's
    `colour` may list its colours.

    Unless `shown` is None, a click on it hides or shows its series.
    """

    label: str
    colour: str
    shape: str = "box"
    shown: bool | None = None


class Chart(Widget):
    """An axis fits itself to the series unless it is given a range; a label of None hides it.

    `grid` draws a level line at each tick, or at the given heights. A colour may be a column's
    name. Further keywords of a series go to its Bokeh glyph.
    """

    def __init__(
        self,
        x_label: str | None,
        y_label: str | None,
        *,
        x_log: bool = False,
        y_log: bool = False,
        x_range: Range | None = None,
        y_range: Range | None = None,
        equal: bool = False,
        from_zero: bool = False,
        whole_x: bool = False,
        grid: bool | Sequence[float] = True,
    ) -> None:
        super().__init__("chart", equal=equal, grid=y_label is not None and grid, fitted=None)
        self.css_classes = ["chart"]
        self.series: list[Series] = []
        self.y_name = ""  # for a figure, where the card has no room for a label
        self.axes = {
            "x": Axis(x_label, x_log, x_range or (None, None), whole=whole_x),
            "y": Axis(y_label, y_log, y_range or (0 if from_zero else None, None), padding=0.1),
        }
        self._sent_axes: dict[str, Axis] = {}
        self._on_tap: Callable[[float, float], object] = lambda x, y: None

    @property
    def keys(self) -> list[Key]:
        return [Key(s.label, s.colour, s.shape) for s in self.series if s.label]

    def add(self, glyph: str, columns: str, palette: Sequence[str] = (), **looks: Any) -> Series:
        """A Bokeh glyph that reads the space-separated `columns`. Add all before it is shown."""
        self.series.append(Series(glyph, columns.split(), looks, palette))
        return self.series[-1]

    def line(
        self, colour: str, label: str = "", dash: str = "solid", width: float = 2, **more: Any
    ) -> Series:
        """Shows `x` and `y`; NaN breaks it."""
        series = self.add(
            "Line", "x y", line_color=colour, line_width=width, line_dash=dash, **more
        )
        return _keyed(series, label, colour, "line" if dash == "solid" else dash)

    def dots(
        self, colour: str | None, label: str = "", size: Any = 5, alpha: float = 0.8, **more: Any
    ) -> Series:
        """Shows `x` and `y`. Without a `colour` they are rings."""
        looks: dict[str, Any] = {
            "fill_color": colour,
            "fill_alpha": alpha,
            "line_color": None,
        } | more
        series = self.add("Scatter", "x y" + _named(size, colour), size=size, **looks)
        return _keyed(series, label, colour or looks["line_color"], "dot" if colour else "ring")

    def bars(self, colour: str, label: str = "", alpha: float = 0.8, **more: Any) -> Series:
        """Shows `left`, `right` and `top`, from 0 unless `bottom="bottom"` is given."""
        looks: dict[str, Any] = {
            "bottom": 0,
            "fill_color": colour,
            "fill_alpha": alpha,
            "line_color": None,
        } | more
        columns = "left right top" + _named(looks["bottom"], colour)
        return _keyed(self.add("Quad", columns, **looks), label, colour)

    def band(self, colour: str, label: str = "", alpha: float = 0.2) -> Series:
        """Shows `x`, `low` and `high`."""
        looks: dict[str, Any] = {"y1": "low", "y2": "high", "fill_color": colour}
        return _keyed(self.add("VArea", "x low high", fill_alpha=alpha, **looks), label, colour)

    def marks(self, colour: str, label: str = "", dash: str = "dotted") -> Series:
        """Shows an upright line at each `x`."""
        series = self.add("VSpan", "x", line_color=colour, line_dash=dash, line_width=1)
        return _keyed(series, label, colour, "line" if dash == "solid" else dash)

    def words(self, colour: str = palette.GREY, **more: Any) -> Series:
        """Shows `text` at `x` and `y`. Its size, in px, grows with the page's type."""
        looks = {"text_font_size": "11px", "text_align": "center", "text_baseline": "middle"} | more
        return self.add("Text", "x y text" + _named(colour), text_color=colour, **looks)

    def image(self, colours: Sequence[str] = palette.RAMP) -> Series:
        """Use `Series.show_image`: values run from 0 to 1, and NaN is clear."""
        return self.add("Image", "image x y dw dh", colours)

    def clear(self) -> None:
        for series in self.series:
            series.clear()

    def axis(self, name: str, **changes: Any) -> None:
        """Change fields of the "x" or "y" `Axis`."""
        self.axes[name] = self.axes[name]._replace(**changes)

    def limits(self, x: Range | None = None, y: Range | None = None) -> None:
        """Move an axis that was given a range."""
        for name, ends in (("x", x), ("y", y)):
            if ends and all(map(math.isfinite, ends)):
                self.axis(name, limits=(float(ends[0]), float(ends[1])))

    def fit_to(self, series: Series, padding: float) -> None:
        """The axes make room for this series alone."""
        self.put(fitted=self.series.index(series))
        for name in self.axes:
            self.axis(name, padding=padding)

    def label(self, x: str | None = None, y: str | None = None) -> None:
        for name, text in (("x", x), ("y", y)):
            if text is not None:
                self.axis(name, label=text)

    def ticks(self, axis: str, labels: Mapping[float, str]) -> None:
        """Name the ticks of the "x" or "y" axis."""
        self.axis(axis, ticks={float(at): text for at, text in labels.items()})

    def hover(self, series: Series, **columns: str) -> None:
        """A tooltip of `Label="column"` pairs. Feed those columns to `series.show` too."""
        series.tooltip = [(label.replace("_", " "), name) for label, name in columns.items()]

    def on_tap(self, handler: Callable[[float, float], object]) -> None:
        self._on_tap, self.styles = handler, {"cursor": "pointer"}
        self.put(taps=True)

    def on_pick(self, series: Series, handler: Callable[[int], object]) -> None:
        """On a click, call `handler` with the index of the nearest point of `series`."""

        def pick(x: float, y: float) -> None:
            squares = np.zeros(len(series.columns["x"]))
            for name, at in (("x", x), ("y", y)):
                values = np.append(series.columns[name], at).astype(float)
                if self.axes[name].log:
                    values = np.log(np.maximum(values, 1e-300))
                span = 1 if self.state["equal"] else np.ptp(values[np.isfinite(values)]) or 1
                squares += ((values[:-1] - values[-1]) / span) ** 2
            if np.isfinite(squares).any():
                handler(int(np.nanargmin(squares)))

        self.on_tap(pick)

    def receive(self, message: Any) -> None:
        place = np.array(message, float)
        if np.isfinite(place).all():  # An empty plot has no scale, so a click on it has no place.
            self._on_tap(*place.tolist())

    def changes(self) -> dict[str, Any]:
        changed = super().changes()
        for name, axis in self.axes.items():
            if axis != self._sent_axes.get(name):
                self._sent_axes[name], changed[name] = axis, axis._asdict()
        if series := {n: new for n, each in enumerate(self.series) if (new := each.changes())}:
            changed["series"] = series
        return changed


def _keyed(series: Series, label: str, colour: str, shape: str = "box") -> Series:
    series.label, series.colour, series.shape = label, colour, shape
    return series


def _named(*values: Any) -> str:
    """Those of a glyph's properties that name a column."""
    return "".join(f" {v}" for v in values if isinstance(v, str) and v.isidentifier())
