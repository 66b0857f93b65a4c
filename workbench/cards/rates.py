"""What μ and κ mean for the trees that are alive."""

import numpy as np

from core.analysis.progress import realised_rates
from workbench.cards.card import Card, Columns
from workbench.plots import palette
from workbench.plots.chart import Chart, Key
from workbench.state.controller import Controller

HELP = (
    "The chance that a tree mutates, p_m = μ·size² (eq. 2.3), and that crossover keeps it whole, "
    "p_c = κ/√size (eq. 2.4). The grey bars are the sizes alive now. The percentages are what "
    "really happened in the last five generations."
)


class Rates(Card):
    title, help, period = "Operator rates", HELP, 4

    def __init__(self, controller: Controller) -> None:
        self._controller = controller
        self._chart = Chart("tree size", "chance", x_range=(1, 64), y_range=(-0.03, 1.04))
        self._sizes = self._chart.bars(palette.POPULATION, "sizes", alpha=0.55)
        self._mutation = self._chart.line(palette.MUTATION, "p_m")
        self._crossover = self._chart.line(palette.CROSSOVER, "p_c")
        super().__init__(self._chart)
        self.box.css_classes = [*self.box.css_classes, "in-sidebar"]

    def draw(self) -> None:
        controller, settings = self._controller, self._controller.settings
        sizes = np.arange(3, settings.max_size + 1)
        self._chart.limits(x=(1, settings.max_size + 1))
        self._mutation.show(x=sizes, y=np.minimum(1, settings.mu * sizes**2))
        self._crossover.show(x=sizes, y=np.minimum(1, settings.kappa / np.sqrt(sizes)))
        counts = controller.run.history.size_counts[controller.position]
        alive = np.flatnonzero(counts)
        self._sizes.show(
            left=2 * alive, right=2 * alive + 2, top=0.7 * counts[alive] / counts.max()
        )
        mutated, whole = realised_rates(controller.run, controller.position)
        crossed = ("cut", 1 - whole) if settings.kappa_cuts else ("whole", whole)
        self.relabel(
            keys=[
                Key(_realised("p_m", "mutated", mutated), palette.MUTATION, "line"),
                Key(_realised("p_c", *crossed), palette.CROSSOVER, "line"),
            ]
        )

    def table(self) -> Columns:
        mutation, crossover = self._mutation.columns, self._crossover.columns
        return {"tree size": mutation["x"], "p_m": mutation["y"], "p_c": crossover["y"]}


def _realised(name: str, event: str, share: float) -> str:
    return name if np.isnan(share) else f"{name}: {share:.0%} {event}"
