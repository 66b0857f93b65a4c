"""Two sets of settings, their curves against evaluations, and the test between them."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from core.fields import specs
from core.settings import Settings
from core.tuning.comparison import Comparison, contrast
from workbench.cards.tune.differences import tabulate
from workbench.cards.tune.plan import Plan
from workbench.cards.tune.runner import Runner
from workbench.cards.tune.strips import ERROR_AXIS, READING, Strips, on_log_axis
from workbench.plots import palette
from workbench.plots.chart import Chart, Key
from workbench.widgets import Buttons, Card, Form, Grid, Table, Text

if TYPE_CHECKING:
    from workbench.server.visit import Visit

START = "Start the comparison"
COLOURS = {"A": palette.BEST, "B": palette.OTHER}
INVITATION = "Set A and B below, then start: each runs on seeds of its own, for the same budget."
WAITING = "The test comes after the last run, since an early look would mistake luck for merit."


class _Arm:
    def __init__(self, visit: "Visit", plan: Plan, name: str) -> None:
        self._visit, self._plan, self._name = visit, plan, name
        fields = specs(Settings)
        most = visit.controller.options.population
        fields["population"] = replace(fields["population"], high=most, log_from=4)
        self._form = Form({"mu": fields["mu"], "kappa": fields["kappa"]} | fields, self._change)
        self.card = Card(
            f"Settings {name}", Buttons({f"Copy the sidebar to {name}": self._copy}), self._form,
            span=4, height=0.85,
            help="Any setting may differ between A and B; scroll for the others. Changes here do "
            "not touch the run in the sidebar.",
        )  # fmt: skip

    def draw(self) -> None:
        self._form.show(self._plan.arms[self._name])

    def _change(self, name: str, value: Any) -> None:
        self._plan.arms[self._name] = replace(self._plan.arms[self._name], **{name: value})

    def _copy(self) -> None:
        self._plan.arms[self._name] = self._visit.controller.settings


class ComparisonCards:
    def __init__(self, visit: "Visit", plan: Plan) -> None:
        self._plan = plan
        self._runner = Runner(visit, START, plan.comparison, Comparison.difference, self._show)
        self._chart = chart = Chart("Evaluations", ERROR_AXIS, y_log=True, x_range=(0, 1))
        self._bands = {n: chart.band(colour, f"{n}, quartiles") for n, colour in COLOURS.items()}
        self._lines = {n: chart.line(colour, f"{n}, median") for n, colour in COLOURS.items()}
        curves = Card(
            "Error against evaluations", chart, span=7, height=1.15,
            help="The fittest tree's validation MSE over the target's variance. The line is the "
            "median over the seeds, and the band holds the middle half of the runs.",
        )  # fmt: skip
        curves.relabel(
            keys=[
                Key(f"{name}: median and quartiles", colour, "line")
                for name, colour in COLOURS.items()
            ]
        )
        self._contrast, self._verdict, self._details = Text(), Text(kind="info"), Text()
        self._test = Table()
        verdict = Card(
            "Is the difference luck?", self._runner.box, self._contrast, self._verdict,
            self._details, self._test, span=5, height=1.15,
            help="The Mann–Whitney test on the final errors, at 5%. A ratio of 0.8 means that A "
            "has a fifth less error than B. A₁₂ is the chance that a run of A beats a run of B.",
        )  # fmt: skip
        self._arms = [_Arm(visit, plan, name) for name in COLOURS]
        self._strips = Strips(COLOURS)
        final = Card(
            "Final errors", self._strips.chart, span=4, height=0.85, numbers=self._runner.columns,
            help=f"At the end of the budget. {READING}",
        )  # fmt: skip
        self.grid = Grid(curves, verdict, *(arm.card for arm in self._arms), final)

    def draw(self) -> None:
        for arm in self._arms:
            arm.draw()
        study, planned = self._runner.study, tuple(self._plan.arms.values())
        compared = (study.a, study.b) if study else planned
        self._contrast.show(contrast(*compared))
        self._chart.limits(x=(0, study.evaluations if study else self._plan.values["evaluations"]))
        self._runner.draw(outdated=compared != planned)

    def _show(self) -> None:
        study, results = self._runner.study, self._runner.results
        found = self._runner.conclusion
        waiting = WAITING if study else INVITATION
        verdict, *details = study.verdict(results) if study and found else [waiting]
        self._test.show(tabulate({"A against B": found}) if found else {})
        self._verdict.show(verdict)
        self._details.show("\n".join(details))
        if study is None:
            return
        for name in COLOURS:
            low, median, high = on_log_axis(study.quartiles(results, name))
            x = study.checkpoints[: len(median)]
            self._bands[name].show(x=x, low=low, high=high)
            self._lines[name].show(x=x, y=median)
        self._strips.show(*(study.errors(results, name) for name in COLOURS))
