"""The runs of the map that Tune opens with, made once for all visitors."""

import threading
from collections.abc import Sequence
from contextlib import closing
from weakref import WeakKeyDictionary

from core.data.dataset import Dataset
from core.tuning.study import Backend, Finished, Poll
from core.tuning.trial import Outcome, Trial

MOST_KEPT = 1200  # outcomes for each table
LOOK_SECONDS = 0.25

_known: WeakKeyDictionary[Dataset, dict[Trial, Outcome]] = WeakKeyDictionary()
_turn = threading.Lock()  # Only its holder changes `_known`.


class SharedRuns:
    """One visitor at a time uses `backend`, and the others take what they need of its results.

    So a class that opens the page together costs one map, and leaves room for asked-for work.
    """

    def __init__(self, backend: Backend) -> None:
        self._backend = backend

    def run(self, data: Dataset, trials: Sequence[Trial], poll: Poll) -> Finished:
        missing = list(trials)
        while not _turn.acquire(timeout=LOOK_SECONDS):
            poll()
            yield from _take_known(data, missing)
            if not missing:
                return
        try:
            yield from _take_known(data, missing)
            known = _known.setdefault(data, {})
            with closing(self._backend.run(data, missing, poll)) as finished:
                for trial, outcome in finished:
                    known[trial] = outcome
                    if len(known) > MOST_KEPT:
                        del known[next(iter(known))]
                    yield trial, outcome
        finally:
            _turn.release()


def _take_known(data: Dataset, missing: list[Trial]) -> list[tuple[Trial, Outcome]]:
    """They are removed from `missing`."""
    known = _known.get(data, {})
    looked_up = [(trial, known.get(trial)) for trial in missing]
    missing[:] = [trial for trial, outcome in looked_up if outcome is None]
    return [(trial, outcome) for trial, outcome in looked_up if outcome is not None]
