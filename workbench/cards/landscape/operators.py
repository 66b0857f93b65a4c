"""What each mutation and crossover do around the present population."""

from dataclasses import replace
from typing import Any

import numpy as np

from core.analysis.autocorrelation import Autocorrelation
from core.analysis.moves import correlation, shares
from core.analysis.survey import LAGS, Survey, survey
from core.fields import Spec
from core.fitter import Fitter
from core.generation import Generation
from core.plugins import MUTATIONS
from workbench.cards.landscape.fitness_axis import axis_name, on_axis
from workbench.plots import palette
from workbench.plots.chart import Chart, Key
from workbench.state.controller import Controller
from workbench.widgets import Card, Form, Row, Stack, Text

Answer = tuple[str, int, dict[str, Survey]]  # the fitness function, its rows, and the surveys
CROSSOVER = "(crossover)"  # No mutation can have this name.
OUTCOMES = {
    "improving": palette.BEST, "neutral": palette.YELLOW, "worsening": palette.OTHER,
    "unchanged": palette.GREY,
}  # fmt: skip
ENDLESS = 1e6  # A longer correlation length is ρ = 1, but for rounding.
SHORT_NAMES = {"context": "Context", "uniform": "Uniform", "hierarchical": "Hierarchical"}
COUNTED = Spec("changes", "Count", "", choices={"changes": "Real changes", "attempts": "Attempts"})


def _colour(operator: str) -> str:
    return palette.CROSSOVER if operator == CROSSOVER else palette.MUTATION


class _Curves:
    """One operator's ρ(s), per attempt and per real change."""

    def __init__(self, operator: str, label: str) -> None:
        self._chart = chart = Chart("moves s", "ρ(s)", x_range=(0, LAGS), y_range=(-0.25, 1.03))
        chart.ticks("y", {0: "0", 0.5: "0.5", 1: "1"})
        colour = _colour(operator)
        self._series = [
            (chart.band(colour), chart.line(colour, dash=d)) for d in ("solid", "dashed")
        ]
        self._lengths = Text(kind="caption")
        self.box = Stack(Text(label, "heading"), chart, self._lengths, styles={"gap": "2px"})

    def show(self, found: Survey) -> None:
        lags = np.arange(LAGS + 1)
        for (band, line), curve in zip(
            self._series, (found.per_attempt, found.per_change), strict=True
        ):
            band.show(x=lags, low=curve.low, high=curve.high)
            line.show(x=lags, y=curve.rho)
        self._lengths.show(
            f"ℓ per attempt {_length(found.per_attempt)}\nℓ per change {_length(found.per_change)}"
        )


def _length(curve: Autocorrelation) -> str:
    if np.isnan(curve.length):
        return "is undefined"
    if curve.length > ENDLESS:
        return "∞ (no move)"
    length, low, high = (
        "∞" if x > ENDLESS else f"{x:.0f}" if x >= 9.95 else f"{x:.1f}"
        for x in (curve.length, *curve.length_band)
    )
    return f"{length} ({low}–{high})"


class OperatorsView:
    title = "the operators"

    def __init__(self, controller: Controller) -> None:
        self._controller = controller
        self._labels = MUTATIONS | {"hierarchical": "Hierarchical", CROSSOVER: "Crossover"}
        self._surveys: dict[str, Survey] = {}
        self._curves = {name: _Curves(name, label) for name, label in self._labels.items()}
        self.cards = [self._autocorrelation_card(), self._shares_card(), self._pairs_card()]

    def question(self) -> tuple[Any, ...]:
        return self._controller.generation, self._controller.settings

    def measure(self, fitter: Fitter, *question: Any) -> Answer:
        generation: Generation = replace(question[0], fitter=fitter)
        settings = question[1]
        names = {name: None if name == CROSSOVER else name for name in self._labels}
        surveys = {key: survey(generation, settings, name) for key, name in names.items()}
        return settings.fitness, len(fitter.data.train), surveys

    def show(self, answer: Answer) -> None:
        self._kind, self._rows, self._surveys = answer
        for name, curves in self._curves.items():
            curves.show(self._surveys[name])
        self._show_shares()
        fitness = axis_name(self._kind)
        self._pairs.label(f"parent's {fitness}", f"child's {fitness}")
        self._show_pairs()

    def _autocorrelation_card(self) -> Card:
        card = Card(
            "Autocorrelation and correlation length ℓ",
            Row(*(curves.box for curves in self._curves.values()), look="grows"),
            span=12,
            help="How alike fitness is after s moves of each mutation and of crossover, on short "
            "walks from the population. ℓ = −1/ln|ρ(1)| is about how many moves it takes to forget "
            "the start: the longer, the smoother. Per attempt, a small μ looks smooth only because "
            "little moves, so compare operators per real change. ℓ is undefined if no tree can "
            "change, or all are equally fit.",
            numbers=self._curve_numbers,
        )
        card.relabel(keys=[
            Key("per attempt, at the present μ and κ", palette.GREY, "line"),
            Key("per real change", palette.GREY, "dashed"),
            Key("95% band", f"{palette.GREY}55"),
        ])  # fmt: skip
        return card

    def _shares_card(self) -> Card:
        chart = Chart("share (%)", "", x_range=(0, 100), y_range=(0.5 - len(self._labels), 0.5))
        chart.figure.center = []
        self._counted = Form({"counted": COUNTED}, lambda *_: self._show_shares(), inline=True)
        names = [SHORT_NAMES.get(name, label) for name, label in self._labels.items()]
        chart.ticks("y", {-row: name for row, name in enumerate(names)})
        self._bars = {
            name: chart.bars(colour, name, 0.3 if name == "unchanged" else 0.9, bottom="bottom")
            for name, colour in OUTCOMES.items()
        }
        self._stuck = chart.words()
        for bars in self._bars.values():
            chart.hover(bars, Share="share")
        return Card(
            "What a move does", self._counted, chart, span=4,
            help="Each operator is applied once to 600 trees drawn from the population. Real "
            "changes are those that made a new tree. Attempts are at the present μ and κ, so a "
            "tree may stay unchanged: it did not mutate, came out the same or broke a cap. A "
            "neutral move changes the tree but not its fitness.",
            numbers=lambda: {"operator": [self._labels[n] for n in self._surveys]} | {
                f"{name} (% of {self._counted.values['counted']})": percent
                for name, percent in self._percentages().items()
            },
        )  # fmt: skip

    def _pairs_card(self) -> Card:
        self._pairs = chart = Chart("parent's fitness", "child's fitness", x_log=True, y_log=True)
        self._diagonal = chart.line(palette.REFERENCE, dash="dashed", width=1)
        self._children = {
            colour: chart.dots(colour, size=4, alpha=0.5)
            for colour in (palette.MUTATION, palette.CROSSOVER)
        }
        choice = Spec(self._controller.settings.mutation, "Operator", "", choices=self._labels)
        self._choice = Form({"operator": choice}, lambda *_: self._show_pairs(), inline=True)
        self._caption = Text(kind="caption")
        return Card(
            "Parent against child", self._choice, chart, self._caption, span=4,
            help="A dot for each real change. Below the dashed line the child is fitter. A cloud "
            "that hugs the line, with a correlation r near 1, means a local operator.",
        )  # fmt: skip

    def _show_shares(self) -> None:
        rows, left = -np.arange(len(self._surveys)), np.zeros(len(self._surveys))
        for outcome, percent in self._percentages().items():
            self._bars[outcome].show(
                left=left, right=left + percent, bottom=rows - 0.35, top=rows + 0.35,
                share=np.array([f"{value:.1f}% {outcome}" for value in percent], str),
            )  # fmt: skip
            left = left + percent
        self._stuck.show(x=50, y=rows[left == 0], text="no attempt changed a tree")

    def _show_pairs(self) -> None:
        if (name := self._choice.values["operator"]) not in self._surveys:
            return
        parent, child = self._surveys[name].changes.parent, self._surveys[name].changes.child
        x, y = (on_axis(fitness, self._kind, self._rows) for fitness in (parent, child))
        for colour, dots in self._children.items():
            if colour == _colour(name):
                dots.show(x=x, y=y)
            else:
                dots.clear()
        finite = np.sort(x[np.isfinite(x)])
        ends = finite[[0, -1]] if len(finite) else finite
        self._diagonal.show(x=ends, y=ends)
        r = correlation(parent, child)
        text = "No correlation can be measured" if np.isnan(r) else f"Correlation r = {r:.2f}"
        self._caption.show(f"{text.replace('-', '−')} over {len(child)} real changes.")

    def _percentages(self) -> dict[str, np.ndarray]:
        counted = self._counted.values["counted"]
        found = [shares(getattr(each, counted)) for each in self._surveys.values()]
        return {name: np.array([100 * each[name] for each in found]) for name in OUTCOMES}

    def _curve_numbers(self) -> dict[str, Any]:
        rows = [
            (self._labels[name], counted, lag, curve.rho[lag], curve.low[lag], curve.high[lag],
             curve.length)
            for name, found in self._surveys.items()
            for counted, curve in (("attempt", found.per_attempt), ("change", found.per_change))
            for lag in range(LAGS + 1)
        ]  # fmt: skip
        heads = "operator", "per", "lag", "rho", "low", "high", "correlation length"
        return {head: [row[at] for row in rows] for at, head in enumerate(heads)}
