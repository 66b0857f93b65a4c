"""How deep the data needs trees to be (section 2.1.2)."""

from core.analysis.theory.search_space import OrderEstimate, estimate_order
from core.evolve.evaluator import Evaluator
from core.evolve.settings import Settings
from workbench.state.controller import Controller
from workbench.state.jobs import LONG, report
from workbench.state.tasks import Background, Inputs, Task


class DepthStudy:
    def __init__(self, controller: Controller, background: Background) -> None:
        self._controller, self.seed = controller, 0
        self.task = Task(background, _estimate, self._inputs, subject=2, pool=LONG)

    def _inputs(self) -> Inputs:
        run = self._controller.settings
        settings = Settings(polynomials=run.polynomials, ridge=run.ridge)
        return self._controller.generation.evaluator, settings, self.seed


def _estimate(evaluator: Evaluator, settings: Settings, seed: int) -> OrderEstimate:
    report(0, "Fitting random networks")
    return estimate_order(evaluator, settings, seed, report)
