"""The map, what it recommends, the confirmation, and autocorrelation as a forecast."""

from core.support.fields import Spec
from core.tuning.findings import ARMS, Findings
from core.tuning.sweep import Cell, Sweep
from workbench.cards.card import Columns
from workbench.cards.tune.controls import StudyButtons, StudyCard
from workbench.cards.tune.differences import READING_TESTS, tabulate
from workbench.cards.tune.heat_map import LEGEND, MEASURES, HeatMap
from workbench.cards.tune.strips import ERROR_AXIS, READING, Strips, on_log_axis
from workbench.plots import palette
from workbench.plots.chart import Chart
from workbench.state.actions import Actions
from workbench.state.controller import Controller
from workbench.state.focus import Focus
from workbench.state.tasks import Inputs
from workbench.state.tune.plan import Plan
from workbench.state.tune.progress import Progress
from workbench.state.tune.runner import SweepRunner
from workbench.widgets import Buttons, Form, Table, Text

START, APPLY = "Start the sweep", "Set the sliders"
INVITATION = (
    "Which μ and κ suit this data? Start the sweep to run every cell of the map on the same "
    "seeds and the same budget of evaluations."
)
WAITING = "The verdict comes after the last run, since an early look would mistake luck for merit."
COLOURS = dict(zip(ARMS.values(), (palette.BEST, palette.OTHER, palette.REFERENCE), strict=True))
COLOUR = Spec("error", "Colour by", "", choices=MEASURES)

SweepProgress = Progress[Sweep, Findings] | None


def _cells(progress: SweepProgress) -> list[Cell]:
    return progress.study.cells(progress.results) if progress else []


def _columns(cells: list[Cell], *names: str) -> Columns:
    return {name: [getattr(cell, name) for cell in cells] for name in ("mu", "kappa", *names)}


class SweepMap(StudyCard):
    title = "μ × κ map"
    help = (
        "Error is validation MSE over the target's variance, as a geometric mean over the seeds. "
        "Ties with the best allow for all pairs of cells (Tukey's test, 5%). In hatched cells the "
        "chance of mutation, p_m, was 95% or more, so a larger μ does little."
    )
    _runner: SweepRunner

    def __init__(self, runner: SweepRunner, plan: Plan, focus: Focus) -> None:
        self._runner, self._plan, self._focus = runner, plan, focus
        self._map, self._form = HeatMap(), Form({"colour": COLOUR})
        super().__init__(self._form, self._map.chart, Text(LEGEND, "caption"))

    def read(self) -> Inputs:
        if not self._focus.hides_verdicts:  # or it would give a lesson's answer away
            self._runner.start_unasked()
        progress = self._runner.progress
        axes = (progress.study.mus, progress.study.kappas) if progress else self._plan.axes.values()
        return progress, self._form.values["colour"], *axes

    def draw(
        self,
        progress: SweepProgress,
        measure: str,
        mus: tuple[float, ...],
        kappas: tuple[float, ...],
    ) -> None:
        found = progress.conclusion if progress else None
        self.relabel(keys=self._map.show(mus, kappas, _cells(progress), measure, found))

    def table(self) -> Columns:
        progress = self._runner.progress
        cells, found = _cells(progress), progress.conclusion if progress else None
        return {
            **_columns(cells, *MEASURES, "mutation_rate", "saturated", "stalled"),
            "runs": [len(cell.errors) for cell in cells],
            **({"tied_with_best": found.ranking.tied.tolist()} if found else {}),
        }


class Recommendation(StudyCard):
    title = "Recommendation"
    is_verdict = True
    help = (
        "The best of many cells was partly lucky, so it runs again on fresh seeds, and so do the "
        "starting μ and κ. It is recommended only if it clearly wins there. The table sets it "
        f"against each control. {READING_TESTS}"
    )

    def __init__(self, runner: SweepRunner, controller: Controller, actions: Actions) -> None:
        self._runner, self._controller, self._actions = runner, controller, actions
        self._buttons = StudyButtons(runner, controller, START)
        self._advice, self._details, self._tests = Text(kind="info"), Text(), Table()
        self._apply = Buttons({APPLY: self._set_sliders})
        super().__init__(self._buttons.box, self._advice, self._apply, self._details, self._tests)

    def read(self) -> Inputs:
        settings = self._controller.settings
        return self._buttons.read(), (settings.mu, settings.kappa)

    def draw(self, state: Inputs, sliders: tuple[float, float]) -> None:
        self._buttons.draw(*state)
        progress: SweepProgress = state[0]
        found = progress.conclusion if progress else None
        self._advice.show(found.recommendation if found else WAITING if progress else INVITATION)
        current = not self._runner.task.outdated
        self._apply.enable(APPLY, current and found is not None and found.recommended != sliders)
        self._details.show(" ".join([found.verdict, *found.confirmation]) if found else "")
        against = {ARMS[name]: one for name, one in found.against.items()} if found else {}
        self._tests.show(tabulate(against, "Against") if found else {})

    def _set_sliders(self) -> None:
        def apply() -> str:
            # Asked only now, since a command that waited before this one may change the data.
            if (found := self._runner.conclusion) is None or self._runner.task.outdated:
                return "That recommendation was for other data or settings."
            mu, kappa = found.recommended
            self._controller.update(mu=mu, kappa=kappa)
            return f"The run now has μ = {mu:g} and κ = {kappa:g}."

        self._actions.do(apply, self._actions.notify)


class FreshSeeds(StudyCard):
    title = "On fresh seeds"
    help = (
        f"{READING} Starting is the μ and κ of the sliders when the sweep began, and random "
        "search draws every tree afresh on the same budget."
    )

    def __init__(self, runner: SweepRunner) -> None:
        self._runner, self._strips = runner, Strips(COLOURS)
        super().__init__(self._strips.chart)

    def read(self) -> Inputs:
        return (self._runner.conclusion,)

    def draw(self, found: Findings | None) -> None:
        self._strips.show(*(found.fresh[name] if found else [] for name in ARMS))

    def table(self) -> Columns:
        found = self._runner.conclusion
        return {label: found.fresh[name] if found else [] for name, label in ARMS.items()}


class Smoothness(StudyCard):
    title = "Does autocorrelation predict the ranking?"
    help = (
        "A dot is one cell. If a smoother landscape were easier to search, the dots would fall to "
        "the right; but walks also look smooth when little moves."
    )

    def __init__(self, runner: SweepRunner) -> None:
        chart = Chart("Correlation length, in attempts", ERROR_AXIS, x_log=True, y_log=True)
        self._runner, self._dots = runner, chart.dots(palette.VALIDATION, size=6)
        chart.hover(self._dots, Cell="where")
        self._prediction = Text(kind="caption")
        super().__init__(chart, self._prediction)

    def read(self) -> Inputs:
        return (self._runner.progress,)

    def draw(self, progress: SweepProgress) -> None:
        cells = [cell for cell in _cells(progress) if cell.correlation_length]
        self._dots.show(
            x=[cell.correlation_length for cell in cells],
            y=on_log_axis([cell.error for cell in cells]),
            where=[f"μ = {cell.mu:g}, κ = {cell.kappa:g}" for cell in cells],
        )
        found = progress.conclusion if progress else None
        self._prediction.show(found.prediction if found else "")

    def table(self) -> Columns:
        return _columns(_cells(self._runner.progress), "correlation_length", "error")
