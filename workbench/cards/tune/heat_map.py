"""The μ × κ map, in HoloViews."""

from typing import Any

import holoviews as hv
import holoviews.plotting.bokeh  # Registers the back end.
import numpy as np
import panel as pn
from bokeh.core.properties import field

from core.tuning.findings import Findings
from core.tuning.sweep import Cell
from workbench.plots import palette
from workbench.plots.chart import Key
from workbench.plots.picture import Axis, Layer, Picture
from workbench.state.tune.plan import spell_axis

hv.Store.set_current_backend("bokeh")

MEASURES = {
    "error": "Validation error",
    "size": "Size of the best tree",
    "correlation_length": "Correlation length",
}
BEST, TIED, STALLED = "★", "●", "!"
LEGEND = (
    f"{BEST} best     {TIED} cannot be told from the best     ▨ nearly all mutate     "
    f"{STALLED} ran out of new trees"
)
AXES = "Mutation μ", "Crossover κ"
EMPTY = palette.GREY + "30"
MOST_LABELLED = 7  # columns; narrower cells keep only their marks
TOOLTIPS = {"where": "μ, κ", "runs": "Runs", **MEASURES, "mutation_rate": "Mutation rate"}
COLUMNS = ["fill", "ink", "hatch", "label", *TOOLTIPS]


class HeatMap:
    """Cells stand at even steps, whatever their values, since μ spans decades and has a 0."""

    def __init__(self) -> None:
        self.pane = pn.pane.HoloViews(
            css_classes=["chart"], margin=0, sizing_mode="stretch_both", linked_axes=False
        )
        self.pane.picture = None  # for the card's figure

    def show(
        self,
        mus: tuple[float, ...],
        kappas: tuple[float, ...],
        cells: list[Cell],
        measure: str,
        found: Findings | None,
    ) -> list[Key]:
        """Give the legend of the colours."""
        values = np.array([getattr(cell, measure) for cell in cells], float)
        shades, keys = _shades(values, brighter_low=measure == "error")
        labelled = len(mus) <= MOST_LABELLED
        rows = {(mu, kappa): _blank(mu, kappa) for mu in mus for kappa in kappas}
        for number, cell in enumerate(cells):
            marks = [STALLED] * bool(cell.stalled)
            if found and found.ranking.tied[number]:
                marks.insert(0, BEST if number == found.ranking.best else TIED)
            label = [_spell(values[number], measure)] * labelled + marks
            rows[cell.mu, cell.kappa] |= _filled(cell, shades[number]) | {"label": " ".join(label)}
        table: dict[str, Any] = {n: np.array([row[n] for row in rows.values()]) for n in COLUMNS}
        table["x"], table["y"] = np.indices((len(mus), len(kappas))).reshape(2, -1)
        # Not through a Pipe: a plot that is shown again would draw the pipe's first data.
        self.pane.object = _figure(table, mus, kappas)
        self.pane.picture = _picture(table, mus, kappas)
        return keys


def warm_up() -> None:
    """HoloViews is slow to draw its first plot."""
    heat_map = HeatMap()
    heat_map.show((0.0,), (0.0,), [], "error", None)
    hv.render(heat_map.pane.object)


def _spell(value: float | None, measure: str = "") -> str:
    if value is None or np.isnan(value):
        return "–"
    return format(value, "#.3g" if measure == "error" else ".3g").replace("inf", "∞")


def _shades(values: np.ndarray, brighter_low: bool) -> tuple[np.ndarray, list[Key]]:
    """From 0 (dark) to 1 (bright), by ratio."""
    usable = values[np.isfinite(values) & (values > 0)]
    if not len(usable):
        return np.where(np.isnan(values), np.nan, 0.5), []
    low, high = usable.min(), usable.max()
    shares = np.log(np.clip(values, low, high) / low) / (np.log(high / low) or 1)
    dark, bright = (high, low) if brighter_low else (low, high)
    key = Key(f"{_spell(dark)} to {_spell(bright)}", "", "ramp")
    return 1 - shares if brighter_low else shares, [key]


def _blank(mu: float, kappa: float) -> dict[str, str]:
    looks = {"fill": EMPTY, "ink": palette.GREY, "hatch": " ", "label": ""}
    return dict.fromkeys(TOOLTIPS, "–") | looks | {"where": f"{mu:g}, {kappa:g}", "runs": "0"}


def _filled(cell: Cell, shade: float) -> dict[str, str]:
    row = {name: _spell(getattr(cell, name), name) for name in (*MEASURES, "mutation_rate")}
    row |= {"runs": str(len(cell.errors)), "hatch": "/" if cell.saturated else " "}
    if not np.isnan(shade):
        row["fill"] = palette.RAMP[round(shade * (len(palette.RAMP) - 1))]
        row["ink"] = "#000000" if shade > 0.45 else "#ffffff"
    return row


def _ticks(values: tuple[float, ...]) -> list[tuple[int, str]]:
    return [(place, spell_axis((value,))) for place, value in enumerate(values)]


def _picture(table: dict[str, Any], mus: tuple[float, ...], kappas: tuple[float, ...]) -> Picture:
    x, y, ink, hatched = table["x"], table["y"], table["ink"], table["hatch"] == "/"
    edges = {"left": x - 0.48, "bottom": y - 0.47, "right": x + 0.48, "top": y + 0.47}
    hatch = {"hatch_pattern": "/", "hatch_color": ink[hatched], "hatch_alpha": 0.3}
    layers = [
        Layer("Quad", edges | {"fill_color": table["fill"]}),
        *[Layer("Quad", {n: at[hatched] for n, at in edges.items()} | hatch)] * int(hatched.any()),
        Layer("Text", {"x": x, "y": y, "text": table["label"], "text_color": ink}),
    ]
    across, up = (
        Axis(label, limits=(-0.5, len(values) - 0.5), ticks=dict(_ticks(values)))
        for label, values in zip(AXES, (mus, kappas), strict=True)
    )
    return Picture(across, up, layers)


def _figure(table: dict[str, Any], mus: tuple[float, ...], kappas: tuple[float, ...]) -> Any:
    x, y = table["x"], table["y"]
    corners = {"x0": x - 0.48, "y0": y - 0.47, "x1": x + 0.48, "y1": y + 0.47}
    tiles = hv.Rectangles(corners | table, vdims=COLUMNS)

    return (tiles * hv.Labels(table, ["x", "y"], ["label", "ink"])).opts(
        hv.opts.Rectangles(
            fill_color="fill",
            line_color=None,
            hooks=[_hatch],
            hover_tooltips=[(label, f"@{name}") for name, label in TOOLTIPS.items()],
            default_tools=[],
            tools=["hover"],
            show_legend=False,
        ),
        hv.opts.Labels(text_color="ink", text_font_size="13px", default_tools=[]),
        hv.opts.Overlay(
            xlabel=AXES[0],
            ylabel=AXES[1],
            xticks=_ticks(mus),
            yticks=_ticks(kappas),
            xlim=(-0.5, len(mus) - 0.5),
            ylim=(-0.5, len(kappas) - 0.5),
            toolbar=None,
            title="",
            responsive=True,
            show_frame=False,
            show_legend=False,
            shared_axes=False,
            border=4,
            hooks=[_see_through],
        ),
    )


def _see_through(plot: Any, element: Any) -> None:
    plot.state.update(background_fill_color=None, border_fill_color=None)
    plot.state.grid.visible = False
    plot.state.axis.major_tick_in = 0


def _hatch(plot: Any, element: Any) -> None:
    """HoloViews has no options for hatching rectangles."""
    plot.handles["glyph"].update(
        hatch_pattern=field("hatch"), hatch_color=field("ink"), hatch_alpha=0.3, hatch_scale=10
    )
    plot.handles["glyph_renderer"].hover_glyph = None
