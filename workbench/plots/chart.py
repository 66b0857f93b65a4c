"""A light Bokeh plot whose series are fed arrays. Its axes take their colours from the page."""

from collections.abc import Callable, Mapping, Sequence
from itertools import count
from typing import Any, NamedTuple

import numpy as np
import panel as pn
from bokeh import models
from bokeh.events import Tap

from workbench.plots import palette
from workbench.plots.series import Series

Range = tuple[float, float]
LOG_FLOOR = 1e-16  # where a logarithmic axis draws an exact fit's 0

_keys = count()


class Key(NamedTuple):
    """A legend's entry. `shape` is line, dashed, dotted, dot, ring, box or ramp; a ramp's
    `colour` may list its colours.

    Unless `shown` is None, a click on it hides or shows its series.
    """

    label: str
    colour: str
    shape: str = "box"
    shown: bool | None = None


class Chart:
    """An axis fits itself to the series unless it is given a range; a label of None hides it.

    A colour may be a column's name. Further keywords go to the Bokeh glyph.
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
    ) -> None:
        self.series: list[Series] = []
        self._labels = {"x": x_label or "x", "y": y_label or "y"}
        self.y_name = ""  # for a figure, where the card has no room for a label
        self.axes = {"x": _axis(x_label, x_log), "y": _axis(y_label, y_log)}
        self.figure = models.Plot(
            x_range=_range(x_range, range_padding=0.04),
            y_range=_range(y_range, **({"start": 0} if from_zero else {})),
            x_scale=models.LogScale() if x_log else models.LinearScale(),
            y_scale=models.LogScale() if y_log else models.LinearScale(),
            below=[self.axes["x"]] if self.axes["x"] else [],
            left=[self.axes["y"]] if self.axes["y"] else [],
            center=[models.Grid(dimension=1, axis=self.axes["y"])] if self.axes["y"] else [],
            title=None,
            toolbar_location=None,
            sizing_mode="stretch_both",
            match_aspect=equal,
            background_fill_color=None,
            border_fill_color=None,
            outline_line_color=None,
            min_border=4,
            min_border_right=10,
            syncable=False,
            css_classes=["chart"],
        )
        self.pane = pn.pane.Bokeh(self.figure, margin=0)
        # Not the figure's id, which Panel replaces by the page's wherever a script names it.
        self.pane.chart, self.key = self, f"chart{next(_keys)}"
        self._limits: dict[str, dict[str, float]] = {}  # by the id of the range
        self._moved: set[str] = set()
        self._on_tap: Callable[[float, float], object] = lambda x, y: None

    @property
    def keys(self) -> list[Key]:
        return [Key(s.label, s.colour, s.shape) for s in self.series if s.label]

    def add(
        self, glyph: Any, columns: str, label: str = "", colour: str = "", shape: str = "box"
    ) -> Series:
        """Any Bokeh glyph that reads the space-separated `columns`."""
        series = Series(glyph, columns.split(), label, colour, shape)
        self.series.append(series)
        self.figure.renderers.append(series.renderer)
        return series

    def line(
        self, colour: str, label: str = "", dash: str = "solid", width: float = 2, **more: Any
    ) -> Series:
        """Shows `x` and `y`; NaN breaks it."""
        glyph = models.Line(line_color=colour, line_width=width, line_dash=dash, **more)
        return self.add(glyph, "x y", label, colour, "line" if dash == "solid" else dash)

    def dots(
        self, colour: Any, label: str = "", size: Any = 5, alpha: float = 0.8, **more: Any
    ) -> Series:
        """Shows `x` and `y`."""
        looks = {"fill_color": colour, "fill_alpha": alpha, "line_color": None} | more
        ring, columns = looks["fill_color"] is None, "x y" + _named(size, colour)
        columns += f" {colour.field}" if hasattr(colour, "field") else ""
        colour = looks["line_color"] if ring else colour if isinstance(colour, str) else ""
        glyph = models.Scatter(size=size, **looks)
        return self.add(glyph, columns, label, colour, "ring" if ring else "dot")

    def bars(self, colour: str, label: str = "", alpha: float = 0.8, **more: Any) -> Series:
        """Shows `left`, `right` and `top`, from 0 unless `bottom="bottom"` is given."""
        looks = {"bottom": 0, "fill_color": colour, "fill_alpha": alpha, "line_color": None} | more
        columns = "left right top" + _named(looks["bottom"], colour)
        return self.add(models.Quad(**looks), columns, label, colour)

    def band(self, colour: str, label: str = "", alpha: float = 0.2) -> Series:
        """Shows `x`, `low` and `high`."""
        glyph = models.VArea(y1="low", y2="high", fill_color=colour, fill_alpha=alpha)
        return self.add(glyph, "x low high", label, colour)

    def marks(self, colour: str, label: str = "", dash: str = "dotted") -> Series:
        """Shows an upright line at each `x`."""
        glyph = models.VSpan(line_color=colour, line_dash=dash, line_width=1)
        return self.add(glyph, "x", label, colour, "line" if dash == "solid" else dash)

    def words(self, colour: str = palette.GREY, **more: Any) -> Series:
        """Shows `text` at `x` and `y`."""
        looks = {"text_font_size": "11px", "text_align": "center", "text_baseline": "middle"} | more
        return self.add(models.Text(text_color=colour, **looks), "x y text")

    def image(self, colours: Sequence[str] = palette.RAMP) -> Series:
        """Use `Series.show_image`: values run from 0 to 1, and NaN is clear."""
        mapper = models.LinearColorMapper(palette=colours, low=0, high=1, nan_color="#00000000")
        return self.add(models.Image(color_mapper=mapper), "image x y dw dh")

    def clear(self) -> None:
        for series in self.series:
            series.clear()

    def limits(self, x: Range | None = None, y: Range | None = None) -> None:
        """Move an axis that was given a range."""
        for axis, wanted in ((self.figure.x_range, x), (self.figure.y_range, y)):
            ends = wanted and {"start": float(wanted[0]), "end": float(wanted[1])}
            if ends and ends != self._limits.get(axis.id) and np.isfinite(wanted or ()).all():
                self._limits[axis.id] = ends
                self._moved.add(axis.id)

    def ends(self, span: Any) -> Range:
        """Of the figure's `x_range` or `y_range`. An end that fits itself to the series is NaN."""
        moved = self._limits.get(span.id, {})
        return moved.get("start", span.start), moved.get("end", span.end)

    def label(self, x: str | None = None, y: str | None = None) -> None:
        for name, text in (("x", x), ("y", y)):
            if text is not None and text != self._labels[name]:
                self._labels[name] = text
                self.axes[name].axis_label = _plain(text)

    def ticks(self, axis: str, labels: Mapping[float, str]) -> None:
        """Name the ticks of the "x" or "y" axis."""
        if self.axes[axis].tags != (tags := [[float(at), text] for at, text in labels.items()]):
            overrides = {at: _plain(text) for at, text in labels.items()}
            self.axes[axis].update(ticker=list(labels), major_label_overrides=overrides, tags=tags)

    def hover(self, series: Series, **columns: str) -> None:
        """A tooltip of `Label="column"` pairs. Feed those columns to `series.show` too."""
        rows = [(label.replace("_", " "), f"@{{{name}}}") for label, name in columns.items()]
        self.figure.add_tools(models.HoverTool(renderers=[series.renderer], tooltips=rows))

    def on_tap(self, handler: Callable[[float, float], object]) -> None:
        # Panel would drop a Python callback whenever the figure leaves the page.
        tap = f"workbench.send('{self.key}', [cb_obj.x, cb_obj.y])"
        self.figure.js_on_event(Tap, models.CustomJS(code=tap))
        self._on_tap = handler
        self.figure.css_variables = {"--cursor": "pointer"}

    def on_pick(self, series: Series, handler: Callable[[int], object]) -> None:
        """On a click, call `handler` with the index of the nearest point of `series`."""

        def pick(x: float, y: float) -> None:
            squares = np.zeros(len(series.columns["x"]))
            for name, at in (("x", x), ("y", y)):
                values = np.append(series.columns[name], at).astype(float)
                if isinstance(getattr(self.figure, f"{name}_scale"), models.LogScale):
                    values = np.log(np.maximum(values, 1e-300))
                span = 1 if self.figure.match_aspect else np.ptp(values[np.isfinite(values)]) or 1
                squares += ((values[:-1] - values[-1]) / span) ** 2
            if np.isfinite(squares).any():
                handler(int(np.nanargmin(squares)))

        self.on_tap(pick)

    def receive(self, message: Any) -> None:
        place = np.array(message, float)
        if np.isfinite(place).all():  # An empty plot has no scale, so a click on it has no place.
            self._on_tap(*place.tolist())

    def changes(self, whole: bool) -> dict[str, dict[str, Any]]:
        """The attributes that the browser lacks, by the id of their Bokeh model."""
        moved, self._moved = self._limits if whole else self._moved, set()
        data = {s.source.id: {"data": s.for_browser()} for s in self.series if whole or s.changed}
        return {**data, **{key: self._limits[key] for key in moved}}


def _named(*values: Any) -> str:
    """Those of a glyph's properties that name a column."""
    return "".join(f" {v}" for v in values if isinstance(v, str) and v.isidentifier())


def _plain(text: str) -> Any:
    """Bokeh would typeset a string with TeX's delimiters."""
    return models.PlainText(text) if "$" in text or "\\" in text else text


def _range(fixed: Range | None, **options: Any) -> Any:
    if fixed:
        return models.Range1d(*fixed, syncable=False)
    return models.DataRange1d(only_visible=True, syncable=False, **options)


def _axis(label: str | None, log: bool) -> Any:
    if label is None:
        return None
    looks = {"axis_label": _plain(label) or None, "major_tick_in": 0, "major_tick_out": 3}
    if log:  # Bokeh's own ticker leaves a range of one or two decades nearly bare.
        ticker = models.CustomJSTicker(
            major_code="return window.workbench?.logTicks(cb_data) ?? []"
        )
        words = models.CustomJSTickFormatter(code="return workbench.logLabel(tick, ticks)")
        return models.LogAxis(ticker=ticker, formatter=words, **looks)
    ticker = models.BasicTicker(desired_num_ticks=4, num_minor_ticks=0)
    words = models.BasicTickFormatter(power_limit_high=7)  # 200000, not 2.000e+5
    return models.LinearAxis(ticker=ticker, formatter=words, **looks)
