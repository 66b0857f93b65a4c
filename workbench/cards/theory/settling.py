"""Where a chain settles, and whether it is absorbed: exactly and in the simulation."""

import math
from collections.abc import Callable

import numpy as np

from core.analysis.chain_study import GENERATIONS, RUNS, ChainStudy
from workbench.cards.theory.transitions import MOST_NAMED, state_name, uniform_ticks
from workbench.cards.theory.words import power
from workbench.plots import palette
from workbench.plots.chart import Chart
from workbench.widgets import Buttons, Card, Row, Text

SETTLED = 0.01  # total variation


class Settling:
    def __init__(self, again: Callable[[], object]) -> None:
        self._study: ChainStudy | None = None
        self._followed: int | None = None
        self._chart = chart = Chart("Population", "Probability", from_zero=True)
        self._stationary = chart.bars(palette.BEST, "stationary", alpha=0.45)
        self._now = chart.line(palette.REFERENCE, "exact, at the generation shown", "dashed", 1.5)
        self._simulated = chart.dots(palette.MUTATION, "simulated", size=6, alpha=1)
        chart.hover(self._stationary, Population="name", Stationary="top")
        self._note = Text(kind="caption")
        button = Buttons({"Simulate again": again})
        button.styles = {"flex": "none"}
        self.card = Card(
            "Stationary distribution", chart, Row(self._note, button), span=6,
            help="Runs start from random trees and use the engine's own selection and mutation. "
            "Press Play to watch the exact distribution approach the stationary one.",
        )  # fmt: skip

    def show(self, study: ChainStudy) -> None:
        self._study, self._followed, chain = study, None, study.chain
        states = np.arange(len(chain.matrix))
        names, top = list(map(state_name, chain.members)), chain.stationary
        self._stationary.show(left=states - 0.42, right=states + 0.42, top=top, name=names)
        self._simulated.show(x=states, y=study.simulated)
        few = len(states) <= MOST_NAMED
        self._chart.ticks("x", dict(enumerate(names)) if few else uniform_ticks(chain))
        self._chart.axes["x"].major_label_orientation = "vertical" if few else "horizontal"
        note = f"The dots are where {RUNS:,} runs stood after {GENERATIONS} generations."
        if study.unsettled > SETTLED:
            note += f" By then {study.unsettled:.0%} of the probability has yet to settle."
        if chain.settings.mu == 0:
            note += " Without mutation, the end depends on the first population."
        self._note.show(note)

    def follow(self, generation: int) -> None:
        if self._study and generation != self._followed:
            self._followed = generation
            exact = self._study.chain.distribution(generation)
            self._now.show(x=np.arange(len(exact)), y=exact)

    def clear(self) -> None:
        self._study = None
        for series in self._chart.series:
            series.clear()
        self._note.show("")


class Absorption:
    def __init__(self) -> None:
        self._chart = chart = Chart("Generation", "Runs with all trees equal", y_range=(0, 1.04))
        self._curves = [
            (chart.line(colour, label), chart.dots(colour, size=4))
            for colour, label in (
                (palette.BEST, "selection alone"),
                (palette.MUTATION, "with mutation"),
            )
        ]
        self._note = Text(kind="caption")
        self.card = Card(
            "Absorption (eq. 2.9)", chart, self._note, span=6,
            help="Lines are exact and dots simulated. Selection alone never leaves a population "
            "of copies; with mutation, every population is left sooner or later. Eq. 2.9 bounds "
            "the expected time by (n·f_max/f_min)²ⁿ, very loosely.",
        )  # fmt: skip

    def show(self, study: ChainStudy, alone: ChainStudy) -> None:
        self.clear()
        generations = np.arange(GENERATIONS + 1)
        studies = [alone] if study is alone else [alone, study]
        for (line, dots), each in zip(self._curves, studies, strict=False):
            line.show(x=generations, y=each.uniform_exact)
            dots.show(x=generations, y=each.uniform_simulated)
        chain, steps = alone.chain, alone.steps_simulated
        note = (
            f"Selection alone: {chain.absorbing.sum()} of {len(chain.matrix)} states absorb, after "
            f"{alone.steps_exact:.3g} generations on average"
            + ("" if steps is None else f" (simulated: {steps:.3g})")
            + f" and {chain.steps_to_uniform.max():.3g} from the slowest start; eq. 2.9 allows "
            f"{power(math.log10(chain.absorption_bound))}."
        )
        if study is not alone:
            note += f" With mutation, {study.chain.absorbing.sum() or 'none'} absorb."
        self._note.show(note)

    def clear(self) -> None:
        for series in self._chart.series:
            series.clear()
        self._note.show("")
