"""Carrying out a sweep or a comparison on a back end, from wherever it was left."""

from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import closing
from typing import Protocol

from core.data.dataset import Dataset
from core.tuning.comparison import Comparison
from core.tuning.sweep import Sweep
from core.tuning.trial import Outcome, Trial, require_validation

Study = Sweep | Comparison
Finished = Generator[tuple[Trial, Outcome], None, None]
Poll = Callable[[], object]  # called many times a second; it ends the work by raising


class Backend(Protocol):
    def run(self, data: Dataset, trials: Sequence[Trial], poll: Poll) -> Finished:
        """Yield outcomes in any order. Closing the generator abandons the runs that are left."""


def carry_out(
    study: Study,
    data: Dataset,
    backend: Backend,
    results: dict[Trial, Outcome],
    poll: Poll = lambda: None,
) -> Finished:
    """Run what `results` lacks, adding each outcome to it before it is yielded."""
    require_validation(data)
    while missing := [trial for trial in study.trials(results) if trial not in results]:
        with closing(backend.run(data, missing, poll)) as finished:
            for trial, outcome in finished:
                results[trial] = outcome
                yield trial, outcome


def count_done(study: Study, results: Mapping[Trial, Outcome]) -> int:
    return sum(trial in results for trial in study.trials(results))
