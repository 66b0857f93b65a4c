"""A study with its finished runs, and their form in saved work."""

import json
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Generic, TypeVar

from core.tuning.comparison import Comparison
from core.tuning.journal import outcome_from_dict, outcome_to_dict
from core.tuning.sweep import Results, Sweep
from workbench.state.blobs import Blob

S = TypeVar("S", Sweep, Comparison)
C = TypeVar("C")


@dataclass(frozen=True, eq=False)
class Progress(Generic[S, C]):
    """`conclusion` comes after the last run."""

    study: S
    results: Results
    conclusion: C | None = None

    @cached_property
    def saved(self) -> dict[str, object]:
        return {"study": asdict(self.study), "outcomes": Blob(self._outcomes_file)}

    def _outcomes_file(self) -> bytes:
        """In the order of the study's trials."""
        outcomes = map(self.results.get, self.study.trials(self.results))
        return json.dumps([outcome and outcome_to_dict(outcome) for outcome in outcomes]).encode()


def read_results(study: Sweep | Comparison, outcomes: Blob) -> Results:
    saved = json.loads(outcomes.make())
    results: Results = {}
    for _ in range(2):  # A sweep's last trials follow from the results of its map.
        pairs = zip(study.trials(results), saved, strict=False)
        results = {trial: outcome_from_dict(got, trial) for trial, got in pairs if got}
    return results
