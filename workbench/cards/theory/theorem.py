"""Eq. 2.6 tried under its own assumptions, over many seeds."""

import numpy as np

from core.analysis.theory.proportionate import FITNESS_FORMULA
from core.analysis.theory.schema_theorem import LARGEST_TRIAL
from workbench.cards.card import Card, Columns
from workbench.plots import palette
from workbench.plots.chart import Chart
from workbench.state.links import Query
from workbench.state.tasks import Inputs
from workbench.state.theory.schemata import EXTENT, RATES, Experiment, Outcome
from workbench.widgets import Buttons, Form, JobBar, Row, Text

EQUATION = "m(H, τ + 1) ≥ m(H, τ) · f̄(H)/f̄ · [1 − (p_m + p_c) · O(H) · Σ(fᵢ/lᵢ)/Σfᵢ]"
ASSUMPTIONS = (
    "Every tree is replaced in every generation. Its parent is drawn in proportion to "
    f"{FITNESS_FORMULA}, then mutated, crossed or copied."
)
RUN = "Run the experiment"
INVITATION = f"{RUN} to try eq. 2.6 on this schema, starting from the generation shown."


class ExperimentSettings(Card):
    title = "Eq. 2.6 under its assumptions"
    help = (
        "m counts the instances of schema H, and O(H) is its order. The sums run over the "
        "instances, of fitness fᵢ and size lᵢ; f̄(H) is their mean fitness and f̄ the population's. "
        f"The MSE is that of the standardised target. A population over {LARGEST_TRIAL} is thinned "
        "to that many trees."
    )

    def __init__(self, experiment: Experiment) -> None:
        self._settings = settings = experiment.settings
        self._forms = forms = [Form(fields, settings.__setitem__) for fields in (RATES, EXTENT)]
        start = Buttons({RUN: experiment.task.start}, primary=RUN)
        super().__init__(Text(EQUATION), Text(ASSUMPTIONS, "footnote"), Row(*forms), start)

    def draw(self) -> None:
        for form in self._forms:
            form.show(self._settings)


class ExperimentMeans(Card):
    title = "Eq. 2.6 in the mean"
    help = (
        "The bound counts every change to a fixed vertex as a loss and ignores new instances, so "
        "the mean count should lie on or above it. Single runs need not."
    )

    def __init__(self, experiment: Experiment) -> None:
        self._task = experiment.task
        self._chart = chart = Chart("Generations of the experiment", "Instances m(H)", whole_x=True)
        self._band = chart.band(palette.BEST, "middle 80% of the seeds")
        self._mean = chart.line(palette.BEST, "mean count")
        self._bound = chart.line(palette.REFERENCE, "mean of eq. 2.6", "dashed")
        self._verdict = Text()
        super().__init__(chart, JobBar(self._task), self._verdict)

    def read(self) -> Inputs:
        return (self._task.value,)

    def draw(self, outcome: Outcome | None) -> None:
        if not outcome:
            self._chart.clear()
            self._verdict.show(INVITATION, "info")
            return
        x, mean, low, high, bound = self.table().values()
        self._band.show(x=x, low=low, high=high)
        self._mean.show(x=x, y=mean)
        self._bound.show(x=x, y=bound)
        found, start, settings = outcome.found, outcome.start, outcome.settings
        absent = f"The schema had no instance to start from in generation {start:,}. "
        verdict = (
            f"From generation {start:,}, over {len(found.counts)} seeds, with p_m = "
            f"{settings['p_m']:g} and p_c = {settings['p_c']:g}: the mean keeps to the bound, "
            f"within two standard errors, in {found.held} of {len(x) - 1} generations. A single "
            f"run's count fell below it {found.share_below:.0%} of the time."
        )
        self._verdict.show(absent * int(mean[0] == 0) + verdict, "caption")

    def origin(self) -> Query:
        """The outcome stays while the run plays on, so it names its own start."""
        if not (outcome := self._task.value):
            return super().origin()
        own = {"generation": outcome.start, **outcome.settings}
        return [(key, str(value)) for key, value in (dict(super().origin()) | own).items()]

    def table(self) -> Columns:
        if not (outcome := self._task.value):
            return {}
        counts = outcome.found.counts
        return {
            "generation of the experiment": range(counts.shape[1]),
            "mean count": counts.mean(axis=0),
            "10th percentile": np.quantile(counts, 0.1, axis=0),
            "90th percentile": np.quantile(counts, 0.9, axis=0),
            "mean of eq. 2.6": outcome.found.bounds.mean(axis=0),
        }
