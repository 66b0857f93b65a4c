"""Eq. 2.6 tried under its own assumptions, over many seeds."""

from typing import TYPE_CHECKING

import numpy as np

from core.analysis.proportionate import FITNESS_FORMULA
from core.analysis.schema import Schema
from core.analysis.schema_theorem import LARGEST_TRIAL, SchemaExperiment, generational_trials
from core.fields import Spec
from workbench.plots import palette
from workbench.plots.chart import Chart
from workbench.state.jobs import Job
from workbench.widgets import Buttons, Card, Form, JobBar, Row, Text

if TYPE_CHECKING:
    from workbench.server.visit import Visit

RATES = {
    "p_m": Spec(0.2, "Mutation p_m", "The chance of one edit at a uniform locus.", high=1),
    "p_c": Spec(0.2, "Crossover p_c", "The chance of a cut at a uniform locus.", high=1),
}
EXTENT = {
    "generations": Spec(10, "Generations", "", low=1, high=30),
    "seeds": Spec(100, "Seeds", "", low=10, high=500),
}
EQUATION = "m(H, τ + 1) ≥ m(H, τ) · f̄(H)/f̄ · [1 − (p_m + p_c) · O(H) · Σ(fᵢ/lᵢ)/Σfᵢ]"
RUN = "Run the experiment"
INVITATION = f"{RUN} to try eq. 2.6 on this schema, starting from the generation shown."


class Theorem:
    def __init__(self, visit: "Visit") -> None:
        self._controller = visit.controller
        self._tried: object = None
        self._schema: Schema | None = None
        self._rates, self._extent, self._bar = Form(RATES), Form(EXTENT), JobBar(visit)
        chart = Chart("Generations of the experiment", "Instances m(H)")
        chart.axes["x"].ticker.min_interval = 1
        self._band = chart.band(palette.BEST, "middle 80% of the seeds")
        self._mean = chart.line(palette.BEST, "mean count")
        self._bound = chart.line(palette.REFERENCE, "mean of eq. 2.6", "dashed")
        self._verdict = Text(INVITATION, "info")
        assumptions = Text(
            "Every tree is replaced in every generation. Its parent is drawn in proportion to "
            f"{FITNESS_FORMULA}, then mutated, crossed or copied.",
            "caption",
        )
        self.cards = (
            Card(
                "Eq. 2.6 under its assumptions", Text(EQUATION), assumptions,
                Row(self._rates, self._extent), Buttons({RUN: self._start}, primary=RUN),
                span=6, height=0.9,
                help="m counts the instances of schema H, and O(H) is its order. The sums run over "
                "the instances, of fitness fᵢ and size lᵢ; f̄(H) is their mean fitness and f̄ the "
                "population's. The MSE is that of the standardised target. A population over "
                f"{LARGEST_TRIAL} is thinned to that many trees.",
            ),
            Card(
                "Eq. 2.6 in the mean", chart, self._bar, self._verdict, span=6, height=0.9,
                help="The bound counts every change to a fixed vertex as a loss and ignores new "
                "instances, so the mean count should lie on or above it. Single runs need not.",
            ),
        )  # fmt: skip

    def draw(self, schema: Schema) -> None:
        if (schema, self._controller.data) != self._tried:
            self._schema, self._tried = schema, (schema, self._controller.data)
            self._bar.cancel()
            for series in (self._band, self._mean, self._bound):
                series.clear()
            self._verdict.show(INVITATION, "info")

    def _start(self) -> None:
        schema, start, tried = self._schema, self._controller.generation, self._tried
        values, seconds = (
            self._rates.values | self._extent.values,
            self._controller.options.job_seconds,
        )

        def work(job: Job) -> SchemaExperiment:
            assert schema is not None
            job.report(0, f"Running {values['seeds']} seeds")
            trials = generational_trials(schema, start, **values, report=job.report)
            return SchemaExperiment.of(trials, seconds)

        def show(result: SchemaExperiment) -> None:
            if tried == self._tried:
                self._show(result, start.number)

        self._bar.start(work, show)

    def _show(self, result: SchemaExperiment, start: int) -> None:
        seeds, steps = result.counts.shape
        low, high = np.quantile(result.counts, [0.1, 0.9], axis=0)
        self._band.show(x=range(steps), low=low, high=high)
        self._mean.show(x=range(steps), y=result.counts.mean(axis=0))
        self._bound.show(x=range(steps), y=result.bounds.mean(axis=0))
        verdict = (
            f"From generation {start:,}, over {seeds} seeds: the mean keeps to the bound, within "
            f"two standard errors, in {result.held} of {steps - 1} generations. A single run's "
            f"count fell below it {result.share_below:.0%} of the time."
        )
        absent = f"The schema had no instance to start from in generation {start:,}. "
        self._verdict.show(absent * int(result.counts[0, 0] == 0) + verdict, "caption")
