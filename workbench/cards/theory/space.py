"""How many trees there are (eq. 2.2), and how deep they need to be (section 2.1.2)."""

import math

import numpy as np

from core.analysis.theory.search_space import (
    DEEPEST_PROBE,
    OrderEstimate,
    count_trees,
    log10_networks,
    log10_trees,
)
from core.data.dataset import MAX_INPUTS
from core.model.polynomials import POLYNOMIALS
from core.support.fields import Spec
from workbench.cards.card import Card, Columns
from workbench.cards.theory.words import power
from workbench.plots import palette
from workbench.plots.chart import LOG_FLOOR, Chart
from workbench.state.actions import Actions
from workbench.state.controller import Controller
from workbench.state.tasks import Inputs
from workbench.state.theory.space import DepthStudy
from workbench.widgets import Buttons, Form, JobBar, Table, Text

DEPTHS = range(8)
LONGEST_EXACT = 20  # digits
ALPHABET = {
    "polynomials": Spec(16, "Polynomials F", "", low=1, high=len(POLYNOMIALS)),
    "inputs": Spec(10, "Inputs T", "", low=1, high=MAX_INPUTS, log_from=1),
}
CAP = "Start again with this depth cap"


class TreeCounts(Card):
    title = "Trees(S) = F·Trees(S − 1)² + T"
    help = (
        "Eq. 2.2 counts the trees up to depth S, bare leaves too; Trees(0) = T. F and T start as "
        "the run's. The number of digits doubles with each level. The last column counts only the "
        "networks within the run's size cap."
    )

    def __init__(self, controller: Controller) -> None:
        self._controller, self._log_networks = controller, 0.0
        self._alphabet: dict[str, int] = {}  # the run's
        self._form, self._table, self._scored = Form(ALPHABET, inline=True), Table(), Text()
        super().__init__(self._form, self._table, self._scored)

    def read(self) -> Inputs:
        settings, data = self._controller.settings, self._controller.data
        alphabet = {"polynomials": len(settings.polynomials), "inputs": data.n_inputs}
        if alphabet != self._alphabet:
            self._alphabet = alphabet
            self._form.show(alphabet)
        return settings.max_depth, settings.max_size, alphabet, dict(self._form.values)

    def draw(self, max_depth: int, max_size: int, alphabet: dict[str, int], _: object) -> None:
        self._log_networks = log10_networks(max_depth, max_size, *alphabet.values())
        self._table.show(self.table())

    def refresh(self) -> None:
        """Only this sentence changes as the run plays."""
        super().refresh()
        self._scored.show(
            f"Within its caps this run can hold {power(self._log_networks)} networks. It has "
            f"scored {self._controller.generation.evaluations:,}."
        )

    def table(self) -> Columns:
        alphabet, max_size = self._form.values.values(), self._controller.settings.max_size
        logs = [log10_trees(depth, *alphabet) for depth in DEPTHS]
        return {
            "Depth S": list(map(str, DEPTHS)),
            "Trees(S)": [
                f"{count_trees(depth, *alphabet):,}" if log < LONGEST_EXACT else power(log)
                for depth, log in enumerate(logs)
            ],
            "Within the size cap": [
                power(log10_networks(depth, max_size, *alphabet)) if depth else "0"
                for depth in DEPTHS
            ],
        }


class ErrorByDepth(Card):
    title = "Error against depth"
    help = (
        "σ² = Σe²/(N − W − 1) on the N training rows. It rises again once a network's W weights "
        "cost more than they explain."
    )

    def __init__(self, study: DepthStudy) -> None:
        self._task = study.task
        self._chart = chart = Chart(
            "Depth of the random network", "σ² ÷ variance", y_log=True, whole_x=True
        )
        self._trees = chart.dots(palette.POPULATION, "a random full tree", size=3.5, alpha=0.7)
        self._attained = chart.line(palette.BEST, "reached by the best tenth")
        self._least = chart.marks(palette.PICKED, "least", dash="solid")
        super().__init__(chart, JobBar(study.task, resume="Work it out"))

    def read(self) -> Inputs:
        return (self._task.get(),)

    def draw(self, estimate: OrderEstimate | None) -> None:
        if not estimate:
            self._chart.clear()
            return
        depths, variances = estimate.depths, estimate.variances
        x = np.add.outer(depths, np.linspace(-0.15, 0.15, variances.shape[1]))
        self._trees.show(x=x.ravel(), y=np.maximum(variances.ravel(), LOG_FLOOR))
        self._attained.show(x=depths, y=np.maximum(estimate.attained, LOG_FLOOR))
        self._least.show(x=[estimate.depth] if estimate.depth else [])

    def table(self) -> Columns:
        if not (estimate := self._task.value):
            return {}
        return {
            "depth": np.repeat(estimate.depths, estimate.variances.shape[1]),
            "order": estimate.orders.ravel(),
            "σ² ÷ the target's variance": estimate.variances.ravel(),
        }


class DepthAndOrder(Card):
    title = "Depth and order (section 2.1.2)"
    help = (
        "Each level at most doubles the polynomial's order. Random trees use their depth poorly, "
        "so an evolved tree may do well to be deeper. A dash means more weights than rows."
    )

    def __init__(self, study: DepthStudy, controller: Controller, actions: Actions) -> None:
        self._study, self._controller, self._actions = study, controller, actions
        self._verdict, self._orders = Text(), Table()
        self._buttons = Buttons({CAP: self._cap, "Draw again": self._again})
        super().__init__(self._verdict, self._orders, self._buttons)

    def read(self) -> Inputs:
        return (self._study.task.get(),)

    def draw(self, estimate: OrderEstimate | None) -> None:
        depth = estimate.depth if estimate else None
        self._orders.show(self.table(), marked=[depth - 1] if depth else [])
        self._buttons.enable(CAP, depth is not None)
        if estimate and depth:
            self._verdict.show(
                f"σ² is least at depth {depth}, so MaxOrder is {estimate.max_order}."
                + " No deeper trees were tried." * (depth == DEEPEST_PROBE)
            )
        else:
            self._verdict.show("The rows are too few for any estimate." if estimate else "")

    def table(self) -> Columns:
        if not (estimate := self._study.task.value):
            return {}
        return {
            "Depth": list(map(str, estimate.depths)),
            "Order": estimate.orders.max(axis=1).tolist(),
            "σ², best tenth": [s if math.isfinite(s) else None for s in estimate.attained],
        }

    def _again(self) -> None:
        self._study.seed += 1

    def _cap(self) -> None:
        if not ((estimate := self._study.task.value) and (depth := estimate.depth)):
            return

        def restart() -> None:
            self._controller.reset()
            self._controller.update(max_depth=depth)

        self._actions.do(restart, lambda _: self._actions.notify(f"The depth cap is now {depth}."))
