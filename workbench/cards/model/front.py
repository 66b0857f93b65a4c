"""The front of size against validation error, on which the model is picked."""

import numpy as np

from core.data.reading.cells import counted
from core.fitting import LABELS
from core.fitting.baselines import offered
from core.fitting.choice import Pick
from core.fitting.scores import NAMES
from core.fitting.summary import front_rows
from core.model.formula import TYPED
from core.support.fields import Spec
from workbench.cards.card import Card, Columns
from workbench.plots import palette
from workbench.plots.chart import Chart
from workbench.state.model.assessment import Assessment, ShownModel
from workbench.state.model.found import Found
from workbench.state.model.search import Search
from workbench.state.names import ON_SCREEN
from workbench.state.tasks import Inputs
from workbench.state.words import PARTS
from workbench.widgets import Buttons, Form, Row, Stack, Table

SIMPLER, RECOMMENDED, LARGER = "Simpler", "Recommended", "Larger"
PLOT = Spec(False, "Plot", "")
MOST_ROWS, WIDTH = 8, 44


class Front(Card):
    title = "Size against error"
    help = (
        "The best model found of each size, with its error on the validation rows, or else on the "
        "training rows. Click one to use it. ★ is the search's choice, unless those rows prefer a "
        "smaller one or clearly prefer a larger.\n\n"
        "The table has up to eight sizes, and a baseline if it is clearly better. Simpler and "
        "Larger step through every size, and Plot draws them all."
    )

    def __init__(self, search: Search, shown: ShownModel) -> None:
        self._search, self._shown = search, shown
        self._chart = chart = Chart("Weights", "Validation RMSE", x_log=True)
        chart.axis("x", padding=0.08)  # for the ring around the last dot
        self._baselines = {
            who: chart.line(palette.REFERENCE, LABELS[who].lower(), dash, 1.5)
            for who, dash in (("linear", "dashed"), ("quadratic", "dotted"))
        }
        self._training = chart.line(palette.TRAINING, "training", width=1.5)
        self._line = chart.line(palette.VALIDATION, width=1.5)
        self._dots = chart.dots(palette.VALIDATION, "validation", size=7, alpha=1)
        self._ring = chart.dots(None, "shown", size=14, line_color=palette.BEST, line_width=2.5)
        chart.hover(self._dots, Model="about")
        chart.on_pick(self._dots, search.choose)
        self._buttons = Buttons(
            {
                SIMPLER: lambda: self._step(-1),
                RECOMMENDED: lambda: self._step(0),
                LARGER: lambda: self._step(1),
            }
        )
        self._table = Table(lambda row: search.choose(self._picks[row]))
        self._picks: list[Pick] = []
        self._plot, self._view = Stack(chart), Form({"plot": PLOT}, inline=True)
        super().__init__(self._table, self._plot, Row(self._buttons, self._view, look="bar"))

    def _step(self, by: int) -> None:
        pick = self._search.pick
        self._search.choose(pick + by if by and isinstance(pick, int) else self._search.recommended)

    def read(self) -> Inputs:
        search = self._search
        plot = self._view.values["plot"]
        return search.found, search.pick, search.recommended, self._shown.assessment, plot

    def draw(
        self,
        found: Found | None,
        pick: Pick,
        recommended: int,
        shown: Assessment | None,
        plot: bool,
    ) -> None:
        front = found.fit.front if found else ()
        self._buttons.enable(SIMPLER, isinstance(pick, int) and pick > 0)
        self._buttons.enable(RECOMMENDED, pick != recommended)
        self._buttons.enable(LARGER, isinstance(pick, int) and pick < len(front) - 1)
        self._chart.clear()
        self._table.visible, self._plot.visible = not plot, plot
        if found is None:
            self._table.show({})
        elif plot:
            self._draw_plot(found, pick, shown)
        else:
            self._draw_table(found, pick, recommended, shown)
        self.relabel(keys=None if plot else [])

    def _draw_table(self, found: Found, pick: Pick, best: int, shown: Assessment | None) -> None:
        """The rows stay in place while one of them is picked. The baselines come last."""
        fit, part = found.fit, found.fit.data.choosing_part
        rows = front_rows(fit, best, MOST_ROWS)
        if isinstance(pick, int) and all(row.row != pick + 1 for row in rows):
            rows = front_rows(fit, pick, MOST_ROWS)
        self._picks = [row.row - 1 for row in rows]
        cells = [
            (row.n_weights, row.rmse, "★ " * (row.row == best + 1) + row.text(WIDTH, ON_SCREEN))
            for row in rows
        ]
        for who, size in offered(fit.data).items():
            if shown and who in (shown.report.winner, pick):
                self._picks.append(who)
                cells.append((size, shown.report.scores[who][part].rmse, NAMES[who]))
        heads = "Size", "RMSE", "Formula"
        marked = [at for at, each in enumerate(self._picks) if each == pick]
        self._table.show(dict(zip(heads, zip(*cells, strict=True), strict=True)), marked)

    def _draw_plot(self, found: Found, pick: Pick, shown: Assessment | None) -> None:
        front = found.fit.front
        part, weights = found.fit.data.choosing_part, [entry.n_weights for entry in front]
        errors = np.sqrt([entry.validation_mse for entry in front])
        about = [f"{counted(e.n_weights, 'weight')}, R² {e.validation_r2:.4f}" for e in front]
        self._training.show(x=weights, y=np.sqrt([entry.train_mse for entry in front]))
        self._line.show(x=weights, y=errors)
        self._dots.show(x=weights, y=errors, about=about)
        if isinstance(pick, int):
            self._ring.show(x=weights[pick], y=errors[pick])
        self._dots.label = PARTS[part]
        guard = front[0].model.guard  # as it was set when the front was measured
        differs = shown is not None and shown.model.guard != guard
        measured = f", guard {'on' if guard else 'off'}" * differs
        self._chart.label(y=f"{PARTS[part].capitalize()} RMSE{measured}")
        for who, line in self._baselines.items():
            # One that blew up would squash the front; the table still gives its score.
            scores = shown.report.scores if shown else {}
            if scores and scores[who][part].rmse <= 2 * scores["mean"][part].rmse:
                line.show(x=[1, max(10, *weights)], y=scores[who][part].rmse)

    def table(self) -> Columns:
        if not (found := self._search.found):
            return {}
        front, part = found.fit.front, PARTS[found.fit.data.choosing_part]
        return {
            "weights": [entry.n_weights for entry in front],
            "training RMSE": np.sqrt([entry.train_mse for entry in front]),
            f"{part} RMSE": np.sqrt([entry.validation_mse for entry in front]),
            f"{part} R²": [entry.validation_r2 for entry in front],
            "formula": [entry.formula.written(TYPED) for entry in front],
            "shown": [int(at == self._search.pick) for at in range(len(front))],
        }
