"""The Model page's layout, and the way from a pick on the front to all the other cards."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from core.data.dataset import Dataset
from core.data.reading.cells import numbered
from core.model.model import Model
from core.model.prediction import guard_notice
from core.support.fields import Spec
from workbench.cards.model.assessment import Assessment, assess
from workbench.cards.model.downloads import Downloads
from workbench.cards.model.evidence import Residuals, Scores
from workbench.cards.model.formula import FormulaCard
from workbench.cards.model.front import Front
from workbench.cards.model.inputs import Inputs
from workbench.cards.model.network import Network
from workbench.cards.model.new_rows import NewRows
from workbench.cards.model.search import Search
from workbench.pages.page import Page
from workbench.widgets import Form, Grid, JobBar, Stack, Text

if TYPE_CHECKING:
    from workbench.server.visit import Visit

GUARD = Spec(
    True,
    "Guard against blow-up",
    "Clips a stacked network's inputs and nodes to their training ranges, widened by a tenth. A "
    "short law is not clipped. Switch it off to extrapolate, at the risk of wild values.",
)
UPPER, LOWER = 1.07, 0.8  # With the verdict above them, two rows of cards fill the screen.


class View(Page):
    run_controls = False

    def __init__(self, visit: "Visit") -> None:
        super().__init__(visit)
        self.player = None
        self._asked: tuple[Model | None, bool] | None = None
        self._found: Assessment | None = None
        self._replaced = False  # whether the cards still show a model that is no longer picked
        self._guard, self._guarded = Form({"guard": GUARD}), Text(kind="caption")
        self._search = Search(visit, lambda: self._guard.values["guard"])
        self._verdict, self._bar = Text(kind="info"), JobBar(visit)
        self._front, self._formula = Front(UPPER), FormulaCard(UPPER)
        self._scores, self._residuals, self._inputs = Scores(LOWER), Residuals(LOWER), Inputs()
        self._network, self._downloads, self._new_rows = Network(), Downloads(visit), NewRows(visit)
        self.sidebar = Stack(
            self._search.box,
            self._guard,
            self._guarded,
            Text("Download", "heading"),
            self._downloads.buttons,
            Text(
                "The model file is for “pnn-workbench predict”. To predict here, give a second "
                "file at the foot of the page.",
                "caption",
            ),
            self._bar,
        )
        self.main = Grid(
            self._verdict,
            self._front.card,
            self._formula.card,
            self._scores.card,
            self._residuals.card,
            *self._inputs.cards,
            self._network.card,
            self._new_rows.card,
        )

    def draw(self) -> None:
        self._search.draw()
        self._front.show(self._search.fit, self._fitted_data())
        if (asked := (self._front.picked, self._guard.values["guard"])) != self._asked:
            self._asked = asked
            self._assess(*asked)
        if self._replaced and not self._bar.running:  # Its successor was cancelled, or failed.
            self._show(None)
        if self._found is None:
            idle = "No model is shown. Press Search, or click another one on the front."
            scoring = "Scoring the model…" if self._bar.running else idle
            self._verdict.show(
                "Searching for a formula…" if self._search.running else scoring, "info"
            )

    def _fitted_data(self) -> Dataset:
        return self._search.fit.data if self._search.fit else self.controller.data

    def _assess(self, picked: Model | None, guard: bool) -> None:
        # Nothing may be saved or predicted with the model that is about to be replaced.
        self._replaced = True
        self._downloads.show(None)
        self._new_rows.show(None)
        if picked is None:
            self._bar.cancel()
            self._show(None)
            return
        data, asked = self._fitted_data(), self._asked

        def show(found: Assessment) -> None:
            if asked is self._asked:
                self._show(found)

        self._bar.start(lambda job: assess(replace(picked, guard=guard), data, job), show)

    def _show(self, found: Assessment | None) -> None:
        self._found, model = found, found.model if found else None
        self._replaced = False
        for view in (self._formula, self._scores, self._residuals, self._inputs, self._network):
            view.show(found)
        self._downloads.show(model)
        self._new_rows.show(model)
        self._guarded.show("")
        if found:
            self._front.annotate(found.report, found.model.guard)
            self._verdict.show(
                found.report.verdict, "info" if found.report.beats_mean else "warning"
            )
            self._show_guard(found.beyond, found.model.guard)

    def _show_guard(self, beyond: np.ndarray, guard: bool) -> None:
        table = self.controller.table
        rows = (np.sort(table.rows[beyond]) if table else beyond + 1).tolist()
        if not rows:
            self._guarded.show(
                "No row of this data is far enough out for the guard to act.", "caption"
            )
        elif guard:
            self._guarded.show(guard_notice(rows), "info")
        else:
            self._guarded.show(
                f"The guard is off, so the model extrapolates in {numbered(rows)}.",
                "warning",
            )
