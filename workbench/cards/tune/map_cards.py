"""The map, what it recommends, the confirmation, and autocorrelation as a forecast."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from core.fields import Spec
from core.tuning.findings import ARMS, Findings
from core.tuning.sweep import Cell
from workbench.cards.tune.differences import tabulate
from workbench.cards.tune.heat_map import LEGEND, MEASURES, HeatMap
from workbench.cards.tune.plan import Plan
from workbench.cards.tune.runner import Runner
from workbench.cards.tune.strips import ERROR_AXIS, READING, Strips, on_log_axis
from workbench.plots import palette
from workbench.plots.chart import Chart
from workbench.widgets import Buttons, Card, Form, Grid, Table, Text

if TYPE_CHECKING:
    from workbench.server.visit import Visit

START, APPLY = "Start the sweep", "Set the sliders"
INVITATION = (
    "Which μ and κ suit this data? Start the sweep to run every cell of the map on the same "
    "seeds and the same budget of evaluations."
)
WAITING = "The verdict comes after the last run, since an early look would mistake luck for merit."
COLOURS = dict(zip(ARMS.values(), (palette.BEST, palette.OTHER, palette.REFERENCE), strict=True))
COLOUR = Spec("error", "Colour by", "", choices=MEASURES)


class MapCards:
    def __init__(self, visit: "Visit", plan: Plan) -> None:
        self._visit, self._plan = visit, plan
        self._runner = Runner(visit, START, plan.sweep, Findings.of, self._show)
        self._planned = dict(plan.axes)
        self._map, self._colour = HeatMap(), Form({"colour": COLOUR}, lambda *_: self._show_map())
        self._map_card = Card(
            "μ × κ map", self._colour, self._map.pane, Text(LEGEND, "caption"), span=7, height=1.3,
            numbers=self._cell_columns,
            help="Error is validation MSE over the target's variance, as a geometric mean over the "
            "seeds. Ties with the best allow for all pairs of cells (Tukey's test, 5%). In hatched "
            "cells the chance of mutation, p_m, was 95% or more, so a larger μ does little.",
        )  # fmt: skip
        self._verdict, self._details = Text(kind="info"), Text()
        self._tests = Table()
        self._apply = Buttons({APPLY: self._set_sliders})
        verdict = Card(
            "Recommendation", self._runner.box, self._verdict, self._apply, self._details,
            self._tests, span=5, height=1.3,
            help="The best of many cells was partly lucky, so it runs again on fresh seeds. "
            "A ratio of 0.8 means that it has a fifth less error. p is from the Mann–Whitney test, "
            "and A₁₂ is the chance that one of its runs beats one of the other's.",
        )  # fmt: skip
        self._strips = Strips(COLOURS)
        fresh = Card(
            "On fresh seeds", self._strips.chart, span=5, height=0.7, numbers=self._fresh_columns,
            help=f"{READING} Starting is the μ and κ of the sliders when the sweep began, and "
            "random search draws every tree afresh on the same budget.",
        )  # fmt: skip
        forecast = Chart("Correlation length, in attempts", ERROR_AXIS, x_log=True, y_log=True)
        self._cells = forecast.dots(palette.VALIDATION, size=6)
        forecast.hover(self._cells, Cell="where")
        self._prediction = Text(kind="caption")
        smoothness = Card(
            "Does autocorrelation predict the ranking?", forecast, self._prediction, span=7,
            height=0.7,
            help="A dot is one cell. If a smoother landscape were easier to search, the dots would "
            "fall to the right; but walks also look smooth when little moves.",
        )  # fmt: skip
        self.grid = Grid(self._map_card, verdict, smoothness, fresh)

    def draw(self) -> None:
        study, now = self._runner.study, self._visit.controller.settings
        outdated = study is not None and replace(study.settings, mu=now.mu, kappa=now.kappa) != now
        self._runner.draw(outdated)
        if study is None and self._planned != self._plan.axes:
            self._planned = dict(self._plan.axes)
            self._show_map()

    def _show(self) -> None:
        found: Findings | None = self._runner.conclusion
        cells = [cell for cell in self._show_map() if cell.correlation_length]
        self._cells.show(
            x=[cell.correlation_length for cell in cells],
            y=on_log_axis([cell.error for cell in cells]),
            where=[f"μ = {cell.mu:g}, κ = {cell.kappa:g}" for cell in cells],
        )
        waiting = INVITATION if self._runner.study is None else WAITING
        self._verdict.show(found.verdict if found else waiting)
        self._details.show(" ".join(found.confirmation) if found else "")
        against = {ARMS[name]: one for name, one in found.against.items()} if found else {}
        self._tests.show(tabulate(against, "Against") if found else {})
        self._prediction.show(found.prediction if found else "")
        self._apply.enable(APPLY, found is not None)
        self._strips.show(*(found.fresh.values() if found else [[]] * len(ARMS)))

    def _show_map(self) -> list[Cell]:
        study, measure = self._runner.study, self._colour.values["colour"]
        mus, kappas = (study.mus, study.kappas) if study else self._plan.axes.values()
        cells = study.cells(self._runner.results) if study else []
        keys = self._map.show(mus, kappas, cells, measure, self._runner.conclusion)
        self._map_card.relabel(keys=keys)
        return cells

    def _set_sliders(self) -> None:
        best, visit = self._runner.conclusion.best, self._visit
        visit.do(
            lambda: visit.controller.update(mu=best.mu, kappa=best.kappa),
            lambda _: visit.notify(f"The run now has μ = {best.mu:g} and κ = {best.kappa:g}."),
        )

    def _findings(self) -> Findings:
        if self._runner.conclusion is None:
            raise ValueError("These numbers come with a finished sweep.")
        return self._runner.conclusion

    def _fresh_columns(self) -> dict[str, Any]:
        return dict(self._findings().fresh)

    def _cell_columns(self) -> dict[str, Any]:
        study, found = self._runner.study, self._runner.conclusion
        cells = study.cells(self._runner.results) if study else []
        names = ("mu", "kappa", *MEASURES, "mutation_rate", "saturated", "stalled")
        columns = {name: [getattr(cell, name) for cell in cells] for name in names}
        columns["runs"] = [len(cell.errors) for cell in cells]
        return columns | ({"tied_with_best": found.ranking.tied.tolist()} if found else {})
