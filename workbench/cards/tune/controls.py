"""The plan in the sidebar, and the buttons that carry it out."""

from typing import Any

from core.support.refusal import Refusal
from core.tuning.study import count_done
from workbench.cards.card import Card, Columns, View, csv_file
from workbench.state.controller import Controller
from workbench.state.links import Query
from workbench.state.tasks import Inputs
from workbench.state.tune.plan import AXES, SPECS, Plan, spell_axis
from workbench.state.tune.progress import Progress
from workbench.state.tune.runner import Runner
from workbench.widgets import Buttons, Download, Form, JobBar, Text, Words

AXIS_HELP = "The map's {}: up to 16 values, with spaces between them."
SYMBOLS = {"mu": "μ", "kappa": "κ"}
RESUME, EXPORT = "Resume", "Export CSV"


class PlanControls(View):
    """Drawn in every frame, since a form must take back a value that was refused."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        axes = {
            "mu": Words("", "Values of μ", AXIS_HELP.format("columns")),
            "kappa": Words("", "Values of κ", AXIS_HELP.format("rows")),
        }
        self._form = Form({"study": SPECS["study"], **axes, **SPECS}, self._change)
        super().__init__(self._form)

    def draw(self) -> None:
        plan = self._plan
        axes = {name: spell_axis(values) for name, values in plan.axes.items()}
        self._form.show(plan.values | axes, hidden=AXES if plan.comparing else ())
        self._form.put(notes={name: _reading(values) for name, values in plan.axes.items()})

    def _change(self, name: str, value: Any) -> None:
        try:
            self._plan.change(name, value)
        except Refusal as refusal:
            reason = str(refusal).replace(name, SYMBOLS[name], 1)
            raise Refusal(f"Values of {SYMBOLS[name]}: {reason}") from None


def _reading(values: tuple[float, ...]) -> str:
    """How the list was read, since "1,2" may be meant as one value or as two."""
    listed = spell_axis(values).replace(" ", "; ")
    if len(values) > 1:
        return f"Read as {len(values)} values: {listed}"
    return f"Read as one value: {listed}. Put spaces between several."


class StudyCard(Card):
    """Its numbers are a study's, not the run's."""

    _runner: Runner[Any, Any]

    def origin(self) -> Query:
        return self._runner.origin()


class StudyButtons(View):
    """Start, Cancel, Resume and Export, and what the results on show are of."""

    def __init__(self, runner: Runner[Any, Any], controller: Controller, label: str) -> None:
        self._runner, self._controller, self._label = runner, controller, label
        actions = {label: runner.start, RESUME: runner.start, EXPORT: self._export}
        self._buttons, self._status = Buttons(actions, primary=label), Text(kind="caption")
        super().__init__(self._buttons, JobBar(runner.task), self._status)

    def read(self) -> Inputs:
        return self._runner.progress, self._runner.task.running, self._runner.task.outdated

    def draw(self, progress: Progress[Any, Any] | None, running: bool, outdated: bool) -> None:
        ended = None if running else progress
        self._buttons.enable(self._label, not running)
        self._buttons.enable(RESUME, bool(ended and not ended.conclusion and not outdated))
        self._buttons.enable(EXPORT, bool(progress and progress.results))
        self._status.show(self._describe(ended, outdated) if ended else "")

    def _describe(self, progress: Progress[Any, Any], outdated: bool) -> str:
        study, title = progress.study, self._controller.data.title or "your data"
        text = f"{study.total:,} runs of {study.evaluations:,} evaluations on {title}."
        if not progress.conclusion:
            text = f"Stopped after {count_done(study, dict(progress.results)):,} of {text}"
        return text + " The settings have changed since." * outdated

    def _export(self) -> Download:
        if not (columns := run_table(self._runner)):
            raise Refusal(f"There are no runs to export yet: press {self._label}.")
        return csv_file("Tuning runs", self._runner.origin(), columns)


def run_table(runner: Runner[Any, Any]) -> Columns:
    """A row for each finished run."""
    progress = runner.progress
    return progress.study.columns(progress.results) if progress else {}
