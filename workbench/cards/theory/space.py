"""How many trees there are (eq. 2.2), and how deep they need to be (section 2.1.2)."""

import math
from typing import TYPE_CHECKING

import numpy as np

from core.analysis.search_space import (
    DEEPEST_PROBE,
    OrderEstimate,
    count_trees,
    estimate_order,
    log10_networks,
    log10_trees,
)
from core.dataset import MAX_INPUTS
from core.fields import Spec
from core.fitter import Fitter
from core.polynomials import POLYNOMIALS
from core.settings import Settings
from workbench.cards.theory.words import power
from workbench.pages.sections import Section, Study
from workbench.plots import palette
from workbench.plots.chart import Chart
from workbench.state.jobs import Job
from workbench.widgets import Buttons, Card, Form, Grid, Table, Text

if TYPE_CHECKING:
    from workbench.server.visit import Visit

DEPTHS = range(8)
LONGEST_EXACT = 20  # digits
ALPHABET = {
    "polynomials": Spec(16, "Polynomials F", "", low=1, high=len(POLYNOMIALS)),
    "inputs": Spec(10, "Inputs T", "", low=1, high=MAX_INPUTS, log_from=1),
}
CAP = "Start again with this depth cap"


class Space(Section):
    title = "Space"
    about = "How many trees there are to search, and how deep this data needs them to be."

    def __init__(self, visit: "Visit", typed: dict[str, str]) -> None:
        super().__init__(visit, typed)
        self._alphabet: dict[str, int] = {}
        self._counted: object = None
        self._log_networks, self._seed = 0.0, 0
        self._depth: int | None = None
        self.grid = Grid(*self._count_cards(), *self._order_cards())

    def _count_cards(self) -> tuple[Card, Card]:
        chart = Chart("Depth S", "log₁₀ Trees(S)", from_zero=True)
        self._all = chart.line(palette.BEST, "eq. 2.2")
        self._capped = chart.line(palette.REFERENCE, "within the run's size cap", dash="dashed")
        self._form, self._table, self._seen = Form(ALPHABET, inline=True), Table(), Text()
        growth = "The number of digits doubles with each level, until the size cap holds it back."
        title = "Trees(S) = F·Trees(S − 1)² + T"
        about = "Eq. 2.2 counts the trees up to depth S; Trees(0) = T. F and T start as the run's."
        return (
            Card("Search space", chart, self._seen, span=7, help=growth),
            Card(title, self._form, self._table, span=5, help=about),
        )

    def _order_cards(self) -> tuple[Card, Card]:
        self._study = Study(self.visit, _estimate, self._show, self._clear)
        chart = Chart("Depth of the random network", "σ² ÷ the target's variance", y_log=True)
        chart.axes["x"].ticker.min_interval = 1
        self._trees = chart.dots(palette.POPULATION, "a random full tree", size=3, alpha=0.35)
        self._attained = chart.line(palette.BEST, "reached by the best tenth")
        self._least = chart.marks(palette.PICKED, "least", dash="solid")
        self._orders, self._verdict = Table(), Text()
        self._buttons = Buttons({CAP: self._cap, "Draw again": self._again})
        self._buttons.enable(CAP, False)
        return (
            Card(
                "Error against depth", chart, *self._study.box, span=7,
                help="σ² = Σe²/(N − W − 1) on the N training rows. It rises again once a "
                "network's W weights cost more than they explain.",
            ),
            Card(
                "Depth and order (section 2.1.2)", self._verdict, self._orders, self._buttons,
                span=5,
                help="Each level at most doubles the polynomial's order. Random trees use their "
                "depth poorly, so an evolved tree may do well to be deeper. A dash means more "
                "weights than rows.",
            ),
        )  # fmt: skip

    def draw(self) -> None:
        controller, settings = self.controller, self.controller.settings
        alphabet = {"polynomials": len(settings.polynomials), "inputs": controller.data.n_inputs}
        if alphabet != self._alphabet:
            self._alphabet = alphabet
            self._form.show(alphabet)
        counted = dict(self._form.values), alphabet, settings.max_size, settings.max_depth
        if counted != self._counted:
            self._counted = counted
            self._count(settings.max_size, *self._form.values.values())
            self._log_networks = log10_networks(
                settings.max_depth, settings.max_size, *alphabet.values()
            )
        scored = controller.generation.evaluations
        self._seen.show(
            f"Within its caps this run can hold {power(self._log_networks)} networks. It has "
            f"scored {scored:,}."
        )
        probed = Settings(polynomials=settings.polynomials, ridge=settings.ridge)
        self._study.update(controller.generation.fitter, probed, self._seed)

    def _count(self, max_size: int, polynomials: int, inputs: int) -> None:
        logs = [log10_trees(depth, polynomials, inputs) for depth in DEPTHS]
        capped = [log10_networks(depth, max_size, polynomials, inputs) for depth in DEPTHS[1:]]
        self._all.show(x=DEPTHS, y=logs)
        self._capped.show(x=DEPTHS[1:], y=capped)
        counts = [
            f"{count_trees(depth, polynomials, inputs):,}" if log < LONGEST_EXACT else power(log)
            for depth, log in enumerate(logs)
        ]
        self._table.show({"Depth S": list(map(str, DEPTHS)), "Trees(S)": counts})

    def _show(self, estimate: OrderEstimate) -> None:
        depths, self._depth = estimate.depths, estimate.depth
        spread = np.linspace(-0.15, 0.15, estimate.variances.shape[1])
        self._trees.show(
            x=np.add.outer(depths, spread).ravel(), y=_visible(estimate.variances.ravel())
        )
        self._attained.show(x=depths, y=_visible(estimate.attained))
        self._least.show(x=[self._depth] if self._depth else [])
        columns = {
            "Depth": list(map(str, depths)),
            "Highest order": estimate.orders.max(axis=1).tolist(),
            "σ², best tenth": [s if math.isfinite(s) else None for s in estimate.attained],
        }
        self._orders.show(columns, marked=[self._depth - 1] if self._depth else [])
        self._buttons.enable(CAP, self._depth is not None)
        verdict = f"σ² is least at depth {self._depth}, so MaxOrder is {estimate.max_order}."
        verdict += " No deeper trees were tried." * (self._depth == DEEPEST_PROBE)
        self._verdict.show(verdict if self._depth else "The rows are too few for any estimate.")

    def _clear(self) -> None:
        for series in (self._trees, self._attained, self._least):
            series.clear()
        self._orders.show({})
        self._verdict.show("")
        self._buttons.enable(CAP, False)

    def _again(self) -> None:
        self._seed += 1

    def _cap(self) -> None:
        controller, depth = self.controller, self._depth

        def restart() -> None:
            controller.reset()
            controller.update(max_depth=depth)

        self.visit.do(restart, lambda _: self.visit.notify(f"The depth cap is now {depth}."))


def _estimate(job: Job, fitter: Fitter, settings: Settings, seed: int) -> OrderEstimate:
    job.report(0, "Fitting random networks")
    return estimate_order(fitter, settings, seed, job.report)


def _visible(variances: np.ndarray) -> np.ndarray:
    """A logarithmic axis has no place for an exact fit's 0."""
    return np.maximum(variances, 1e-16)
