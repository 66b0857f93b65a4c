"""The μ × κ map."""

import numpy as np

from core.tuning.findings import Findings
from core.tuning.sweep import Cell
from workbench.plots import palette
from workbench.plots.chart import Chart, Key
from workbench.state.tune.plan import spell_axis

MEASURES = {
    "error": "Validation error",
    "size": "Size of the best tree",
    "correlation_length": "Correlation length",
}
BEST, TIED, STALLED = "★", "●", "!"
LEGEND = (
    f"{BEST} best     {TIED} cannot be told from the best\n"
    f"▨ nearly all mutate     {STALLED} ran out of new trees"
)
AXES = "Mutation μ", "Crossover κ"
EMPTY = palette.GREY + "30"
MOST_LABELLED = 6  # columns; narrower cells keep only their marks
MOST_IN_ONE_LINE = 4  # columns; in narrower cells the marks go below the number
TOOLTIPS = {"where": "μ, κ", "runs": "Runs", **MEASURES, "mutation_rate": "Mutation rate"}
COLUMNS = ["fill", "ink", "hatch", "label", *TOOLTIPS]


class HeatMap:
    """Cells stand at even steps, whatever their values, since μ spans decades and has a 0."""

    def __init__(self) -> None:
        self.chart = chart = Chart(*AXES, x_range=(0, 1), y_range=(0, 1), grid=False)
        self._tiles = chart.bars("fill", alpha=1, bottom="bottom")
        self._hatched = chart.add(
            "Quad",
            "left right top bottom ink",
            fill_color=None,
            line_color=None,
            hatch_pattern="/",
            hatch_color="ink",
            hatch_alpha=0.15,
            hatch_scale=10,
        )
        self._labels = chart.words("ink")
        chart.hover(self._tiles, **{label: name for name, label in TOOLTIPS.items()})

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
        gap, size = (" ", "13px") if len(mus) <= MOST_IN_ONE_LINE else ("\n", "11px")
        self._labels.restyle(text_font_size=size)
        rows = {(mu, kappa): _blank(mu, kappa) for mu in mus for kappa in kappas}
        for number, cell in enumerate(cells):
            marks = [STALLED] * bool(cell.stalled)
            if found and found.ranking.tied[number]:
                marks.insert(0, BEST if number == found.ranking.best else TIED)
            label = " ".join(marks)
            if labelled:
                label = f"{_spell(values[number], measure)}{gap}{label}".rstrip()
            rows[cell.mu, cell.kappa] |= _filled(cell, shades[number]) | {"label": label}
        table = {name: np.array([row[name] for row in rows.values()]) for name in COLUMNS}
        x, y = np.indices((len(mus), len(kappas))).reshape(2, -1)
        table |= {"left": x - 0.48, "bottom": y - 0.47, "right": x + 0.48, "top": y + 0.47}
        self._tiles.show(**table)
        self._hatched.show(**{n: table[n][table["hatch"] == "/"] for n in self._hatched.names})
        self._labels.show(x=x, y=y, text=table["label"], ink=table["ink"])
        self.chart.limits((-0.5, len(mus) - 0.5), (-0.5, len(kappas) - 0.5))
        for name, steps in (("x", mus), ("y", kappas)):
            self.chart.ticks(name, {at: spell_axis((step,)) for at, step in enumerate(steps)})
        return keys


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
