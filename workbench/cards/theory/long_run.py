"""Where a chain settles, and whether it is absorbed: exactly and in the simulation."""

import math

import numpy as np

from core.analysis.theory.chain_study import GENERATIONS, RUNS, ChainStudy
from workbench.cards.card import Card, Columns
from workbench.cards.theory.words import MOST_NAMED, power, state_names, uniform_ticks
from workbench.plots import palette
from workbench.plots.chart import Chart
from workbench.state.controller import Controller
from workbench.state.tasks import Inputs
from workbench.state.theory.markov import Findings, MarkovModel
from workbench.widgets import Buttons, Row, Text

SETTLED = 0.01  # total variation
ALONE, MUTATED = "selection alone", "with mutation"


class Stationary(Card):
    title = "Stationary distribution"
    help = (
        "1,000 runs of 80 generations start from random trees and use the engine's own selection "
        "and mutation. The dashed line is the exact distribution at the run's generation: press "
        "Play to watch it settle."
    )

    def __init__(self, model: MarkovModel, controller: Controller) -> None:
        self._model, self._controller = model, controller
        self._shown: Findings | None = None
        self._chart = chart = Chart("Population", "Share", from_zero=True)
        self._stationary = chart.bars(palette.BEST, "stationary", alpha=0.45)
        self._now = chart.line(palette.REFERENCE, "exact, at the generation shown", "dashed", 1.5)
        self._simulated = chart.dots(palette.MUTATION, "simulated", size=6, alpha=1)
        chart.hover(self._stationary, Population="name", Stationary="top")
        self._note = Text(kind="caption")
        again = Buttons({"Simulate again": self._again})
        super().__init__(chart, Row(self._note, again, look="bar"))

    def read(self) -> Inputs:
        return self._model.findings, self._controller.position

    def draw(self, found: Findings | None, generation: int) -> None:
        if not found:
            self._chart.clear()
            self._note.show("")
        else:
            exact = found.chain.distribution(generation)
            self._now.show(x=np.arange(len(exact)), y=exact)
            if found is not self._shown:
                self._show(found.study)
        self._shown = found

    def _show(self, study: ChainStudy) -> None:
        chain, names = study.chain, state_names(study.chain)
        x, few = np.arange(len(names)), len(names) <= MOST_NAMED
        self._stationary.show(left=x - 0.42, right=x + 0.42, top=chain.stationary, name=names)
        self._simulated.show(x=x, y=study.simulated)
        self._chart.ticks("x", dict(enumerate(names)) if few else uniform_ticks(chain))
        self._chart.axis("x", angle=90 * few)
        note = f"The dots are where {RUNS:,} runs stood after {GENERATIONS} generations."
        if study.unsettled > SETTLED:
            note += f" By then {study.unsettled:.0%} of the probability has yet to settle."
        if chain.settings.mu == 0:
            note += " Without mutation, the end depends on the first population."
        self._note.show(note)

    def table(self) -> Columns:
        if not (found := self._model.findings):
            return {}
        generation = self._controller.position
        return {
            "population": state_names(found.chain),
            "stationary": found.chain.stationary,
            f"exact at generation {generation}": found.chain.distribution(generation),
            "simulated": found.study.simulated,
        }

    def _again(self) -> None:
        self._model.seed += 1


class Absorption(Card):
    title = "Absorption (eq. 2.9)"
    help = (
        "Lines are exact and dots simulated. Selection alone never leaves a population of copies; "
        "with mutation, every population is left sooner or later. Eq. 2.9 bounds the expected "
        "time by (n·f_max/f_min)²ⁿ, very loosely."
    )

    def __init__(self, model: MarkovModel) -> None:
        self._model = model
        self._chart = chart = Chart("Generation", "Absorbed", y_range=(0, 1.04))
        self._curves = {
            label: (chart.line(colour, label), chart.dots(colour, size=4))
            for label, colour in ((ALONE, palette.BEST), (MUTATED, palette.MUTATION))
        }
        self._note = Text(kind="caption")
        super().__init__(chart, self._note)

    def read(self) -> Inputs:
        return (self._model.findings,)

    def draw(self, found: Findings | None) -> None:
        self._chart.clear()
        if not found:
            self._note.show("")
            return
        for label, study in _studies(found).items():
            line, dots = self._curves[label]
            line.show(x=range(GENERATIONS + 1), y=study.uniform_exact)
            dots.show(x=range(GENERATIONS + 1), y=study.uniform_simulated)
        alone = found.selection_alone
        chain, steps = alone.chain, alone.steps_simulated
        note = (
            f"Selection alone: {chain.absorbing.sum()} of {len(chain.matrix)} states absorb, after "
            f"{alone.steps_exact:.3g} generations on average"
            + ("" if steps is None else f" (simulated: {steps:.3g})")
            + f" and {chain.steps_to_uniform.max():.3g} from the slowest start; eq. 2.9 allows "
            f"{power(math.log10(chain.absorption_bound))}."
        )
        if found.study is not alone:
            note += f" With mutation, {found.chain.absorbing.sum() or 'none'} absorb."
        self._note.show(note)

    def table(self) -> Columns:
        if not (found := self._model.findings):
            return {}
        columns = {"generation": np.arange(GENERATIONS + 1)}
        for label, study in _studies(found).items():
            columns[f"all trees equal, {label}: exact"] = study.uniform_exact
            columns[f"all trees equal, {label}: simulated"] = study.uniform_simulated
        return columns


def _studies(found: Findings) -> dict[str, ChainStudy]:
    mutated = {} if found.study is found.selection_alone else {MUTATED: found.study}
    return {ALONE: found.selection_alone, **mutated}
