"""Two sets of settings, their curves against evaluations, and the test between them."""

from dataclasses import replace
from typing import Any, ClassVar

from core.evolve.settings import Settings
from core.support.fields import specs
from core.tuning.comparison import Comparison, contrast
from core.tuning.statistics import Difference
from workbench.cards.card import Card, Columns
from workbench.cards.tune.controls import StudyButtons, StudyCard, run_table
from workbench.cards.tune.differences import READING_TESTS, tabulate
from workbench.cards.tune.strips import ERROR_AXIS, READING, Strips, on_log_axis
from workbench.plots import palette
from workbench.plots.chart import Chart
from workbench.state.controller import Controller
from workbench.state.tasks import Inputs
from workbench.state.tune.plan import Plan
from workbench.state.tune.progress import Progress
from workbench.state.tune.runner import ComparisonRunner
from workbench.widgets import Buttons, Form, Table, Text

START = "Start the comparison"
COLOURS = {"A": palette.BEST, "B": palette.OTHER}
INVITATION = "Set A and B below, then start: both run many times, on the same budget."
WAITING = "The test comes after the last run, since an early look would mistake luck for merit."

ComparisonProgress = Progress[Comparison, Difference] | None


class _ArmSettings(Card):
    arm: ClassVar[str]
    help = (
        "Any setting may differ between A and B; scroll for the others. Changes here do not touch "
        "the run in the sidebar."
    )

    def __init__(self, plan: Plan, controller: Controller) -> None:
        self._plan, self._controller = plan, controller
        fields, most = specs(Settings), controller.options.population
        fields["population"] = replace(fields["population"], high=most, log_from=4)
        self._form = Form({"mu": fields["mu"], "kappa": fields["kappa"]} | fields, self._change)
        super().__init__(Buttons({f"Copy the sidebar to {self.arm}": self._copy}), self._form)

    def draw(self) -> None:
        self._form.show(self._plan.arms[self.arm])

    def _change(self, name: str, value: Any) -> None:
        self._plan.arms[self.arm] = replace(self._plan.arms[self.arm], **{name: value})

    def _copy(self) -> None:
        self._plan.arms[self.arm] = self._controller.settings


class SettingsA(_ArmSettings):
    title, arm = "Settings A", "A"


class SettingsB(_ArmSettings):
    title, arm = "Settings B", "B"


class ErrorCurves(StudyCard):
    title = "Error against evaluations"
    help = (
        "The fittest tree's validation MSE over the target's variance. The line is the median "
        "over the seeds, and the band holds the middle half of the runs."
    )

    def __init__(self, runner: ComparisonRunner, plan: Plan) -> None:
        self._runner, self._plan = runner, plan
        self._chart = chart = Chart("Evaluations", ERROR_AXIS, y_log=True, x_range=(0, 1))
        self._bands = {arm: chart.band(colour) for arm, colour in COLOURS.items()}
        self._lines = {
            arm: chart.line(colour, f"{arm}: median and quartiles")
            for arm, colour in COLOURS.items()
        }
        super().__init__(chart)

    def read(self) -> Inputs:
        return self._runner.progress, self._plan.values["evaluations"]

    def draw(self, progress: ComparisonProgress, planned: int) -> None:
        self._chart.limits(x=(0, progress.study.evaluations if progress else planned))
        for series in self._chart.series:
            series.clear()
        if progress:
            for arm in COLOURS:
                low, median, high = on_log_axis(progress.study.quartiles(progress.results, arm))
                x = progress.study.checkpoints[: len(median)]
                self._bands[arm].show(x=x, low=low, high=high)
                self._lines[arm].show(x=x, y=median)

    def table(self) -> Columns:
        if not (progress := self._runner.progress):
            return {}
        names = "lower quartile", "median", "upper quartile"
        return {"evaluations": progress.study.checkpoints} | {
            f"error of {arm}, {name}": curve
            for arm in COLOURS
            for name, curve in zip(
                names, progress.study.quartiles(progress.results, arm), strict=True
            )
            if len(curve)
        }


class ComparisonVerdict(StudyCard):
    title = "Is the difference luck?"
    is_verdict = True
    help = (
        "A and B run on the same seeds, and their final errors are compared seed by seed, at 5%. "
        f"{READING_TESTS} Four or five seeds are too few for that test, so B then has seeds of "
        "its own, and the Mann–Whitney test compares every run of A with every run of B."
    )

    def __init__(self, runner: ComparisonRunner, plan: Plan, controller: Controller) -> None:
        self._runner = runner
        self._plan, self._buttons = plan, StudyButtons(runner, controller, START)
        self._contrast, self._verdict, self._details = Text(), Text(kind="info"), Text()
        self._test = Table()
        super().__init__(
            self._buttons.box, self._contrast, self._verdict, self._details, self._test
        )

    def read(self) -> Inputs:
        return self._buttons.read(), *self._plan.arms.values()

    def draw(self, state: Inputs, a: Settings, b: Settings) -> None:
        self._buttons.draw(*state)
        progress: ComparisonProgress = state[0]
        found, lines = None, [INVITATION]
        if progress:
            a, b, found = progress.study.a, progress.study.b, progress.conclusion
            lines = progress.study.verdict(progress.results) if found else [WAITING]
        self._contrast.show(contrast(a, b))
        self._verdict.show(lines[0])
        self._details.show("\n".join(lines[1:]))
        self._test.show(tabulate({"A against B": found}) if found else {})


class FinalErrors(StudyCard):
    title, help = "Final errors", f"At the end of the budget. {READING}"

    def __init__(self, runner: ComparisonRunner) -> None:
        self._runner, self._strips = runner, Strips(COLOURS)
        super().__init__(self._strips.chart)

    def read(self) -> Inputs:
        return (self._runner.progress,)

    def draw(self, progress: ComparisonProgress) -> None:
        self._strips.show(
            *(progress.study.errors(progress.results, arm) if progress else [] for arm in COLOURS)
        )

    def table(self) -> Columns:
        return run_table(self._runner)
