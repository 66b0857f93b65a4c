"""Carrying out a sweep or a comparison on a back end, from wherever it was left."""

import threading
from collections.abc import Generator, Sequence
from contextlib import closing
from typing import Protocol

from core.dataset import Dataset
from core.tuning.comparison import Comparison
from core.tuning.sweep import Sweep
from core.tuning.trial import Outcome, Trial, require_validation

Study = Sweep | Comparison
Finished = Generator[tuple[Trial, Outcome], None, None]


class Backend(Protocol):
    def run(self, data: Dataset, trials: Sequence[Trial], stop: threading.Event) -> Finished:
        """Yield outcomes in any order, until all are in or `stop` is set."""


def carry_out(
    study: Study,
    data: Dataset,
    backend: Backend,
    results: dict[Trial, Outcome],
    stop: threading.Event | None = None,
) -> Finished:
    """Run what `results` lacks, adding each outcome to it before it is yielded."""
    require_validation(data)
    stop = stop or threading.Event()
    while not stop.is_set() and (missing := [t for t in study.trials(results) if t not in results]):
        with closing(backend.run(data, missing, stop)) as finished:
            for trial, outcome in finished:
                results[trial] = outcome
                yield trial, outcome


def count_done(study: Study, results: dict[Trial, Outcome]) -> int:
    return sum(trial in results for trial in study.trials(results))
