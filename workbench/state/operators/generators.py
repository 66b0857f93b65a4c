"""A sample of trees from each generator of section 2.4."""

from core.analysis.births.generators import Sample
from core.evolve.registry import CREATIONS
from core.evolve.settings import Settings
from workbench.state.controller import Controller
from workbench.state.jobs import LONG, report
from workbench.state.tasks import Background, Inputs, Task

TREES, LARGEST = 10_000, 63
PARAMETERS = ("initial_depth", "initial_size", "branch_probability")


class Generators:
    """`chosen` and `parameters` start as the run's."""

    def __init__(self, controller: Controller, background: Background) -> None:
        self._controller = controller
        self.chosen, self.seed = controller.settings.creation, 0
        self.parameters = {name: getattr(controller.settings, name) for name in PARAMETERS}
        self.task = Task(background, _sample, self._inputs, subject=1, pool=LONG)

    def _inputs(self) -> Inputs:
        run = self._controller.settings
        size = min(run.max_size, LARGEST)
        return Settings(max_size=size, max_depth=run.max_depth, **self.parameters), self.seed


def _sample(settings: Settings, seed: int) -> dict[str, Sample]:
    samples = {}
    for done, (name, label) in enumerate(CREATIONS.items()):
        report(done / len(CREATIONS), label)
        samples[name] = Sample.draw(name, settings, TREES, seed)
    return samples
