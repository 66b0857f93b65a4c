"""Runs that many visitors ask for, made once: the sliders' repeats and Tune's opening map."""

import threading
from collections import defaultdict, deque
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

from core.data.dataset import Dataset
from core.tuning.study import Backend, Finished, Poll
from core.tuning.trial import Outcome, Trial

MOST_KEPT = 1200  # outcomes for each table
LOOK_SECONDS = 0.25


@dataclass
class _Shared:
    """Of one table. The first in a queue has its event set."""

    outcomes: dict[Trial, Outcome] = field(default_factory=dict)
    queues: dict[str, deque[threading.Event]] = field(default_factory=lambda: defaultdict(deque))


_known: WeakKeyDictionary[Dataset, _Shared] = WeakKeyDictionary()
_lock = threading.Lock()


class SharedRuns:
    """Visitors with the same table and `purpose` use `backend` one at a time, as they came.

    Each then waits less than if all went at once, and finds the runs of those before.
    """

    def __init__(self, backend: Backend, purpose: str) -> None:
        self._backend, self._purpose = backend, purpose

    def run(self, data: Dataset, trials: Sequence[Trial], poll: Poll) -> Finished:
        missing, turn = list(trials), threading.Event()
        with _lock:
            shared = _known.setdefault(data, _Shared())
            known, queue = shared.outcomes, shared.queues[self._purpose]
            queue.append(turn)
            queue[0].set()
        try:
            while True:
                is_first = turn.is_set()
                yield from _take(known, missing)
                if not missing:
                    return
                if is_first:
                    break
                poll()
                turn.wait(LOOK_SECONDS)
            with closing(self._backend.run(data, missing, poll)) as finished:
                for trial, outcome in finished:
                    with _lock:
                        known[trial] = outcome
                        if len(known) > MOST_KEPT:
                            del known[next(iter(known))]
                    yield trial, outcome
        finally:
            with _lock:
                queue.remove(turn)
                if queue:
                    queue[0].set()


def _take(known: dict[Trial, Outcome], missing: list[Trial]) -> list[tuple[Trial, Outcome]]:
    """They are removed from `missing`, and count as the newest, which are dropped last."""
    with _lock:
        found = {trial: known.pop(trial) for trial in missing if trial in known}
        known.update(found)
    missing[:] = [trial for trial in missing if trial not in found]
    return list(found.items())
