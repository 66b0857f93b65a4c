"""Diversity, and the use of polynomials and inputs, from generation 0 to the cursor."""

from collections.abc import Sequence
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from core.analysis.diversity import Diversity, diversity, milestones
from core.fitter import Fitter
from core.generation import Generation
from core.polynomials import POLYNOMIALS
from workbench.plots import palette
from workbench.plots.chart import Chart, Key
from workbench.plots.labels import shortened
from workbench.state.controller import Controller
from workbench.widgets import Card

MOST_INPUTS = 16  # rows that can be labelled


class _Usage:
    """A heat map of shares [generation, allele]."""

    def __init__(self, title: str, y_label: str, help: str) -> None:
        self._chart = Chart("generation", y_label, x_range=(0, 1), y_range=(0, 1))
        self._chart.axes["x"].ticker.min_interval = 1
        self._chart.figure.center = []
        self._image = self._chart.image()
        self._numbers: dict[str, Any] = {}
        self.card = Card(
            title, self._chart, span=4, height=1.1, help=help, numbers=lambda: self._numbers
        )

    def show(self, numbers: np.ndarray, shares: np.ndarray, names: Sequence[str]) -> None:
        self._numbers = {"generation": numbers} | {
            f"share of {name}": column for name, column in zip(names, shares.T, strict=True)
        }
        rows = np.sort(np.argsort(-shares.mean(axis=0), kind="stable")[:MOST_INPUTS])
        # Milestones are evenly spread but for the last, so each pixel takes the nearest one.
        pixels = np.linspace(-0.5, numbers[-1] + 0.5, 401)[1::2]
        nearest = np.abs(pixels[:, None] - numbers).argmin(axis=1)
        image = shares[nearest][:, rows[::-1]].T / shares.max()
        image[image == 0] = np.nan
        self._image.show_image(image, -0.5, 0.5 - len(rows), numbers[-1] + 1, len(rows))
        self._chart.limits((-0.5, numbers[-1] + 0.5), (0.5 - len(rows), 0.5))
        self._chart.ticks("y", {-at: shortened(names[row]) for at, row in enumerate(rows)})
        some = f"; the {len(rows)} most used of {len(names)}" * (len(rows) < len(names))
        self.card.relabel(keys=[Key(f"up to {shares.max():.0%}; blank is none{some}", "", "ramp")])


class HistoryView:
    title = "diversity"

    def __init__(self, controller: Controller) -> None:
        self._controller = controller
        self._known: WeakKeyDictionary[Generation, Diversity] = WeakKeyDictionary()
        labels = {"structural": "tree distance", "semantic": "output distance"}
        self._lines = {}
        self._charts: list[Chart] = []
        for (name, label), dash in zip(labels.items(), ("solid", "dashed"), strict=True):
            chart = Chart("generation", label, x_range=(0, 1), from_zero=True)
            self._charts.append(chart)
            chart.axes["x"].ticker.min_interval = 1
            self._lines[name] = (
                chart.line(palette.POPULATION, name, dash),
                chart.dots(palette.POPULATION, size=4),
            )
        self._found: list[Diversity] = []
        self._polynomials = _Usage(
            "Polynomials in use", "polynomial",
            "Each polynomial's share of all the nodes in the population.",
        )  # fmt: skip
        self._inputs = _Usage(
            "Inputs in use", "input", "Each input's share of all the leaves in the population."
        )
        card = Card(
            "Diversity", *self._charts, span=4, height=1.1,
            help="The mean distance between two members: in edits (structural), and as the RMS "
            "difference of their outputs in standard deviations of the target (semantic).",
            numbers=lambda: {
                name: [getattr(each, name) for each in self._found]
                for name in ("generation", "structural", "semantic", "distinct")
            },
        )  # fmt: skip
        self.cards = [card, self._polynomials.card, self._inputs.card]

    def question(self) -> tuple[Any, ...]:
        return self._controller.run, self._controller.generation

    def measure(self, fitter: Fitter, *question: Any) -> tuple[Sequence[str], list[Diversity]]:
        generations = milestones(*question)
        for generation in generations:
            if generation not in self._known:
                self._known[generation] = diversity(generation, fitter)
        return fitter.data.names, [self._known[generation] for generation in generations]

    def show(self, answer: tuple[Sequence[str], list[Diversity]]) -> None:
        names, self._found = answer

        def column(name: str) -> np.ndarray:
            return np.array([getattr(each, name) for each in self._found])

        numbers = column("generation")
        for chart in self._charts:
            chart.limits(x=(-0.5, numbers[-1] + 0.5))
        for name, both in self._lines.items():
            for series in both:
                series.show(x=numbers, y=column(name))
        self._polynomials.show(numbers, column("polynomials"), [f"p{k}" for k in POLYNOMIALS])
        self._inputs.show(numbers, column("inputs"), names)
