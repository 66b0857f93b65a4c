"""The front of size against validation error, on which the model is picked."""

import numpy as np

from core.data.reading.cells import counted
from core.fitting import LABELS
from workbench.cards.card import Card, Columns
from workbench.plots import palette
from workbench.plots.chart import Chart
from workbench.state.model.assessment import Assessment, ShownModel
from workbench.state.model.found import Found
from workbench.state.model.search import Search, choosing_part
from workbench.state.tasks import Inputs
from workbench.state.words import PARTS
from workbench.widgets import Buttons

SIMPLER, RECOMMENDED, LARGER = "Simpler", "Recommended", "Larger"


class Front(Card):
    title = "Size against error"
    help = (
        "Each dot is the best model found of its size; click one to see it. The recommended one "
        "is the search's own choice, unless the validation rows prefer a smaller one or clearly "
        "prefer a larger."
    )

    def __init__(self, search: Search, shown: ShownModel) -> None:
        self._search, self._shown = search, shown
        self._chart = chart = Chart("Weights", "Validation RMSE", x_log=True)
        chart.figure.x_range.range_padding = 0.08  # for the ring around the last dot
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
                SIMPLER: lambda: search.choose(search.pick - 1),
                RECOMMENDED: lambda: search.choose(search.recommended),
                LARGER: lambda: search.choose(search.pick + 1),
            }
        )
        super().__init__(chart, self._buttons)

    def read(self) -> Inputs:
        search = self._search
        return search.found, search.pick, search.recommended, self._shown.assessment

    def draw(
        self, found: Found | None, pick: int, recommended: int, shown: Assessment | None
    ) -> None:
        front = found.fit.front if found else ()
        self._buttons.enable(SIMPLER, pick > 0)
        self._buttons.enable(RECOMMENDED, pick != recommended)
        self._buttons.enable(LARGER, pick < len(front) - 1)
        self._chart.clear()
        if found is None:
            return
        part, weights = choosing_part(found.fit.data), [entry.n_weights for entry in front]
        errors = np.sqrt([entry.validation_mse for entry in front])
        about = [f"{counted(e.n_weights, 'weight')}, R² {e.validation_r2:.4f}" for e in front]
        self._training.show(x=weights, y=np.sqrt([entry.train_mse for entry in front]))
        self._line.show(x=weights, y=errors)
        self._dots.show(x=weights, y=errors, about=about)
        self._ring.show(x=weights[pick], y=errors[pick])
        self._dots.label = PARTS[part]
        self.relabel()
        guard = front[pick].model.guard  # as it was set when the front was measured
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
        front, part = found.fit.front, PARTS[choosing_part(found.fit.data)]
        return {
            "weights": [entry.n_weights for entry in front],
            "training RMSE": np.sqrt([entry.train_mse for entry in front]),
            f"{part} RMSE": np.sqrt([entry.validation_mse for entry in front]),
            f"{part} R²": [entry.validation_r2 for entry in front],
            "shown": [int(at == self._search.pick) for at in range(len(front))],
        }
