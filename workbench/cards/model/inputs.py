"""What the model makes of its inputs: their importance, and its dependence on one of them."""

import numpy as np

from core.data.reading.cells import counted
from core.support.fields import Spec
from workbench.cards.card import Columns
from workbench.cards.model.assessed import AssessmentCard
from workbench.plots import palette
from workbench.plots.chart import Chart
from workbench.plots.labels import short_labels
from workbench.state.model.assessment import Assessment, ShownModel
from workbench.state.tasks import Inputs
from workbench.widgets import Form, Text

MOST_BARS = 12


class Importance(AssessmentCard):
    title = "Importance"
    help = (
        "How much R² falls when one input's values are shuffled: the mean of 5 shuffles of up to "
        "2,000 validation rows. Inputs that go together can stand in for one another."
    )

    def __init__(self, shown: ShownModel) -> None:
        self._ranking = Chart("R² lost when shuffled", "", y_range=(-0.5, 0.5), grid=False)
        self._bars = self._ranking.bars(palette.BEST, bottom="bottom")
        self._ranking.hover(self._bars, Input="name")
        self._ranking.on_tap(lambda x, y: self._pick_row(round(-y)))
        self._caption = Text(kind="caption")
        super().__init__(shown, self._ranking, self._caption)

    def draw(self, found: Assessment | None) -> None:
        ranked, names = (found.importances, found.model.names) if found else ([], ())
        top = ranked[:MOST_BARS]
        rows, labels = -np.arange(len(top)), [names[item.column] for item in top]
        self._bars.show(
            left=0 * rows,
            right=np.array([item.loss for item in top]),
            bottom=rows - 0.35,
            top=rows + 0.35,
            name=np.array(labels, str),
        )
        short = short_labels(names, 18)
        self._ranking.ticks("y", {-at: short[name] for at, name in enumerate(labels)})
        self._ranking.limits(y=(0.5 - max(len(top), 4), 0.5))
        used = f"The formula uses {len(ranked)} of {counted(len(names), 'input')}"
        shown = f"; the first {len(top)} are shown" * (len(top) < len(ranked))
        self._caption.show(f"{used}{shown}." if found else "")

    def table(self) -> Columns:
        if not (found := self._shown.assessment):
            return {}
        return {
            "input": [found.model.names[item.column] for item in found.importances],
            "R² lost": [item.loss for item in found.importances],
            "standard deviation": [item.spread for item in found.importances],
        }

    def _pick_row(self, row: int) -> None:
        found = self._shown.assessment
        if found and row in range(min(MOST_BARS, len(found.importances))):
            self._shown.column = found.importances[row].column


class PartialDependence(AssessmentCard):
    title = "Partial dependence"
    help = (
        "The mean prediction over up to 300 training rows when one input is held at a value, "
        "across the middle 98% of that input. The band runs from the 10th to the 90th "
        "percentile: a change in its width shows an interaction."
    )

    def __init__(self, shown: ShownModel) -> None:
        self._choice = Form({}, lambda _, column: setattr(shown, "column", int(column)), True)
        self._curve = Chart("Input", "Prediction")
        self._band = self._curve.band(palette.BEST, "middle 80% of rows")
        self._mean = self._curve.line(palette.BEST, "mean prediction")
        super().__init__(shown, self._choice, self._curve)

    def read(self) -> Inputs:
        found, asked = self._shown.assessment, self._shown.column
        used = found.dependence if found else {}
        return found, asked if asked in used else next(iter(used), None)

    def draw(self, found: Assessment | None, column: int | None) -> None:
        if found is None or column is None:
            self._choice.set_fields({})
            self._curve.clear()
            self._curve.label("Input", "Prediction")
            return
        model, curve = found.model, found.dependence[column]
        choices = {str(at): model.names[at] for at in found.dependence}
        self._choice.set_fields({"input": Spec(str(column), "Input", "", choices=choices)})
        self._choice.show({"input": str(column)})
        self._band.show(x=curve.grid, low=curve.low, high=curve.high)
        self._mean.show(x=curve.grid, y=curve.mean)
        across, up = (short_labels([*model.names, model.target], most) for most in (36, 24))
        self._curve.label(across[model.names[column]], up[model.target])

    def table(self) -> Columns:
        found, column = self.read()
        if column is None:
            return {}
        curve, target = found.dependence[column], found.model.target
        return {
            found.model.names[column]: curve.grid,
            f"{target} (mean prediction)": curve.mean,
            f"{target} (10th percentile)": curve.low,
            f"{target} (90th percentile)": curve.high,
        }
