"""What each mutation and crossover do around the present population."""

import numpy as np

from core.analysis.landscape.autocorrelation import Autocorrelation
from core.analysis.landscape.moves import correlation, shares
from core.analysis.landscape.survey import LAGS
from core.evolve.registry import FITNESSES, MUTATIONS
from core.support.fields import Spec
from workbench.cards.card import Columns
from workbench.cards.landscape.fitness_axis import axis_name, on_axis
from workbench.cards.landscape.measured import MeasuredCard
from workbench.plots import palette
from workbench.plots.chart import Chart, Key
from workbench.plots.labels import short_labels
from workbench.state.controller import Controller
from workbench.state.landscape import CROSSOVER, Landscape, Measurements
from workbench.widgets import Form, Row, Stack, Text

OUTCOMES = {
    "improving": palette.BEST,
    "neutral": palette.YELLOW,
    "worsening": palette.OTHER,
    "unchanged": palette.GREY,
}
ENDLESS = 1e6  # A longer correlation length is ρ = 1, but for rounding.
LONGEST_HEADING = 14  # letters that fit on one line above a curve
COUNTED = Spec("changes", "Count", "", choices={"changes": "Real changes", "attempts": "Attempts"})


class Autocorrelations(MeasuredCard):
    title = "Autocorrelation and correlation length ℓ"
    help = (
        "How alike fitness is after s moves, on short walks from the population, with 95% bands. ℓ "
        "= −1/ln|ρ(1)| is about how many moves it takes to forget the start: the longer, the "
        "smoother.\n\n"
        "Per attempt, a small μ looks smooth only because little moves, so compare operators per "
        "real change. ℓ is undefined if no tree can change, or all are equally fit."
    )

    def __init__(self, landscape: Landscape) -> None:
        self._labels = landscape.operators
        self._lengths = {name: Text(kind="caption") for name in self._labels}
        self._series, boxes = {}, []
        for name, label in self._labels.items():
            chart = Chart("moves s", "ρ(s)", x_range=(0, LAGS), y_range=(-0.25, 1.03))
            chart.ticks("y", {0: "0", 0.5: "0.5", 1: "1"})
            colour = _colour(name)
            for per, dash in (("attempt", "solid"), ("change", "dashed")):
                self._series[name, per] = chart.band(colour), chart.line(colour, dash=dash)
            heading = Text(label if len(label) <= LONGEST_HEADING else _short(name), "heading")
            boxes.append(Stack(heading, chart, self._lengths[name], styles={"gap": "2px"}))
        super().__init__(landscape, Row(*boxes, look="grows"))
        self.relabel(
            keys=[
                Key("per attempt, at the present μ and κ", palette.GREY, "line"),
                Key("per real change", palette.GREY, "dashed"),
                Key("95% band", f"{palette.GREY}55"),
            ]
        )

    def show(self, found: Measurements) -> None:
        lags = np.arange(LAGS + 1)
        for key, curve in _curves(found).items():
            band, line = self._series[key]
            band.show(x=lags, low=curve.low, high=curve.high)
            line.show(x=lags, y=curve.rho)
        for name, survey in found.surveys.items():
            attempt, change = _length(survey.per_attempt), _length(survey.per_change)
            self._lengths[name].show(f"ℓ per attempt {attempt}\nℓ per change {change}")

    def clear(self) -> None:
        super().clear()
        for text in self._lengths.values():
            text.show("ℓ per attempt …\nℓ per change …")

    def table(self) -> Columns:
        if not (found := self.task.value):
            return {}
        rows = [
            (self._labels[name], per, lag, *values, curve.length)
            for (name, per), curve in _curves(found).items()
            for lag, values in enumerate(zip(curve.rho, curve.low, curve.high, strict=True))
        ]
        heads = "operator", "per", "lag", "rho", "low", "high", "correlation length"
        return dict(zip(heads, zip(*rows, strict=True), strict=True))


class MoveOutcomes(MeasuredCard):
    title = "What a move does"
    help = (
        "Each operator is applied once to 600 trees drawn from the population. Real changes are "
        "those that made a new tree. Attempts are at the present μ and κ, so a tree may stay "
        "unchanged: it did not mutate, came out the same or broke a cap. A neutral move changes "
        "the tree but not its fitness."
    )

    def __init__(self, landscape: Landscape) -> None:
        self._labels = landscape.operators
        chart = Chart(
            "share (%)", "", x_range=(0, 100), y_range=(0.5 - len(self._labels), 0.5), grid=False
        )
        chart.ticks("y", {-row: _short(name) for row, name in enumerate(self._labels)})
        self._bars = {
            name: chart.bars(colour, name, 0.3 if name == "unchanged" else 0.9, bottom="bottom")
            for name, colour in OUTCOMES.items()
        }
        self._no_change = chart.words()
        for bars in self._bars.values():
            chart.hover(bars, Share="share")
        self._choice = Form({"counted": COUNTED}, inline=True)
        super().__init__(landscape, chart, form=self._choice)

    def show(self, found: Measurements, counted: str) -> None:
        rows, left = -np.arange(len(found.surveys)), np.zeros(len(found.surveys))
        for outcome, percent in _percentages(found, counted).items():
            share = np.array([f"{value:.1f}% {outcome}" for value in percent], str)
            self._bars[outcome].show(
                left=left, right=left + percent, bottom=rows - 0.35, top=rows + 0.35, share=share
            )
            left = left + percent
        self._no_change.show(x=50, y=rows[left == 0], text="no attempt changed a tree")

    def table(self) -> Columns:
        if not (found := self.task.value):
            return {}
        counted = self._choice.values["counted"]
        return {"operator": list(self._labels.values())} | {
            f"{outcome} (% of {counted})": percent
            for outcome, percent in _percentages(found, counted).items()
        }


class ParentAgainstChild(MeasuredCard):
    title = "Parent against child"
    help = (
        "A dot for each real change. Below the dashed line the child is fitter. A cloud that hugs "
        "the line, with a correlation r near 1, means a local operator."
    )

    def __init__(self, controller: Controller, landscape: Landscape) -> None:
        self._chart = chart = Chart("parent's fitness", "child's fitness", x_log=True, y_log=True)
        self._diagonal = chart.line(palette.REFERENCE, dash="dashed", width=1)
        self._children = {
            colour: chart.dots(colour, size=4, alpha=0.5)
            for colour in (palette.MUTATION, palette.CROSSOVER)
        }
        choice = Spec(controller.settings.mutation, "Operator", "", choices=landscape.operators)
        self._choice = Form({"operator": choice}, inline=True)
        super().__init__(landscape, chart, form=self._choice)

    def show(self, found: Measurements, operator: str) -> None:
        kind, moves = found.settings.fitness, found.surveys[operator].changes
        x, y = (on_axis(fitness, kind, found.rows) for fitness in (moves.parent, moves.child))
        self._chart.clear()
        self._chart.label(f"parent's {axis_name(kind)}", f"child's {axis_name(kind)}")
        self._children[_colour(operator)].show(x=x, y=y)
        finite = np.sort(x[np.isfinite(x)])
        ends = finite[[0, -1]] if len(finite) else finite
        self._diagonal.show(x=ends, y=ends)
        r = correlation(moves.parent, moves.child)
        text = "No correlation can be measured" if np.isnan(r) else f"Correlation r = {r:.2f}"
        self.caption.show(f"{text.replace('-', '−')} over {len(y)} real changes.")

    def table(self) -> Columns:
        if not (found := self.task.value):
            return {}
        moves = found.surveys[self._choice.values["operator"]].changes
        fitness = FITNESSES[found.settings.fitness]
        return {f"parent's {fitness}": moves.parent, f"child's {fitness}": moves.child}


def _short(operator: str) -> str:
    """For places where its label has no room."""
    words = {name: name.strip("()").capitalize() for name in (*MUTATIONS, CROSSOVER)}
    return short_labels(words.values())[words[operator]]


def _colour(operator: str) -> str:
    return palette.CROSSOVER if operator == CROSSOVER else palette.MUTATION


def _curves(found: Measurements) -> dict[tuple[str, str], Autocorrelation]:
    return {
        (name, per): curve
        for name, survey in found.surveys.items()
        for per, curve in (("attempt", survey.per_attempt), ("change", survey.per_change))
    }


def _length(curve: Autocorrelation) -> str:
    if np.isnan(curve.length):
        return "is undefined"
    if curve.length > ENDLESS:
        return "∞ (no move)"
    length, low, high = (
        "∞" if x > ENDLESS else f"{x:.0f}" if x >= 9.95 else f"{x:.1f}"
        for x in (curve.length, *curve.length_band)
    )
    return f"{length} ({low}–\N{WORD JOINER}{high})"  # A narrow card must not break the range.


def _percentages(found: Measurements, counted: str) -> dict[str, np.ndarray]:
    by_operator = [shares(getattr(survey, counted)) for survey in found.surveys.values()]
    return {name: np.array([100 * each[name] for each in by_operator]) for name in OUTCOMES}
