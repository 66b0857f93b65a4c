"""The chosen schema, and the experiment on eq. 2.6."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from core.analysis.theory.schema import WILDCARD, Schema
from core.analysis.theory.schema_theorem import SchemaExperiment, generational_trials
from core.evolve.generation import Generation
from core.evolve.loop import Change
from core.evolve.run import Run
from core.evolve.run_file import change_from_dict, change_to_dict
from core.support.fields import Spec
from core.support.refusal import Refusal
from workbench.state.blobs import Blob
from workbench.state.controller import Controller
from workbench.state.jobs import LONG, report
from workbench.state.tasks import Background, Inputs, Task, same
from workbench.state.theory.page import TheoryState
from workbench.state.workspace import SavedPart

ANY = Schema.parse(WILDCARD)
RATES = {
    "p_m": Spec(0.2, "Mutation p_m", "The chance of one edit at a uniform locus.", high=1),
    "p_c": Spec(0.2, "Crossover p_c", "The chance of a cut at a uniform locus.", high=1),
}
EXTENT = {
    "generations": Spec(10, "Generations", "", low=1, high=30),
    "seeds": Spec(100, "Seeds", "", low=10, high=500),
}


class ChosenSchema:
    def __init__(self, page: TheoryState, controller: Controller) -> None:
        self._page, self._controller = page, controller
        self._suggested = ""
        self._suggested_for: Inputs = ()

    def get(self) -> Schema:
        """A suggested schema is replaced with the data or the seed. The user's own stays."""
        text = self._page.texts["schema"]
        outdated = text == self._suggested and not same(self._suggested_for, self._search)
        if outdated or not text.strip():
            self.suggest()
        return self._page.parsed("schema", Schema.parse, ANY)

    def suggest(self) -> None:
        """Take the root of the tree on show."""
        self._suggested = str(Schema.top(self._controller.shown.tree, 1))
        self._suggested_for = self._search
        self._page.enter("schema", self._suggested)

    def toggle(self, locus: int) -> None:
        """Fix or free a locus of the tree on show."""
        if locus < (tree := self._controller.shown.tree).size:
            self._page.enter("schema", str(self.get().toggled(tree, locus)))

    @property
    def _search(self) -> Inputs:
        return self._controller.data, self._controller.seed


@dataclass(frozen=True, eq=False)
class Outcome:
    """What the experiment found from generation `start`, with these `settings`."""

    found: SchemaExperiment
    start: int
    settings: dict[str, Any]

    @cached_property
    def blob(self) -> Blob:
        return Blob.of_arrays({name: np.asarray(a, float) for name, a in vars(self.found).items()})


class Experiment(SavedPart):
    """It runs only when started. Its outcome stays while the run and the schema do."""

    saved_as = "schema experiment"

    def __init__(
        self, schema: ChosenSchema, controller: Controller, background: Background
    ) -> None:
        self.settings = {name: spec.default for name, spec in (RATES | EXTENT).items()}
        self._controller, self._seconds = controller, controller.options.job_seconds
        self.task = Task(
            background,
            self._run,
            lambda: (controller.run, schema.get(), controller.generation, dict(self.settings)),
            subject=2,
            pool=LONG,
        )

    def saved(self) -> Any:
        result, controller = self.task.result, self._controller
        if not result or result.inputs[0] is not controller.run:
            return None
        outcome = result.value
        return {
            "source": controller.source,
            "changes": list(map(change_to_dict, self._changes(outcome.start))),
            "schema": str(result.inputs[1]),
            "start": outcome.start,
            "settings": outcome.settings,
            "results": outcome.blob,
        }

    def load(self, saved: Any) -> None:
        """Nothing, if another run has come on show since."""
        controller, start = self._controller, int(saved["start"])
        same_data = saved["source"].data is controller.data and start <= controller.length
        if not (
            same_data and list(map(change_from_dict, saved["changes"])) == self._changes(start)
        ):
            return
        settings = {n: spec.check(n, saved["settings"][n]) for n, spec in (RATES | EXTENT).items()}
        arrays = saved["results"].arrays(10**6)
        counts = arrays.array("counts", float, None, settings["generations"] + 1)
        if len(counts) < 2:
            raise Refusal("it is incomplete")
        found = SchemaExperiment(counts, arrays.array("bounds", float, *counts.shape))
        inputs = controller.run, Schema.parse(saved["schema"])
        self.task.adopt(inputs, Outcome(found, start, settings))
        self.settings.update(settings)

    def _changes(self, until: int) -> list[Change]:
        return [change for change in self._controller.run.changes if change.generation <= until]

    def _run(self, _: Run, schema: Schema, start: Generation, settings: dict[str, Any]) -> Outcome:
        report(0, f"Running {settings['seeds']} seeds")
        trials = generational_trials(schema, start, **settings, report=report)
        return Outcome(SchemaExperiment.of(trials, self._seconds), start.number, settings)
