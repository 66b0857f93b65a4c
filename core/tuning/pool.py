"""A bounded pool of local worker processes, which all callers share in turns.

The standard library's pool breaks as a whole when one worker dies, serves callers first come
first served, and cannot stop a run that has begun.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections import Counter, deque
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from queue import Empty, SimpleQueue
from typing import Any

from core.data.dataset import Dataset
from core.support.fields import Spec
from core.support.processes import CORES, start_python
from core.support.refusal import Refusal
from core.tuning.study import Finished, Poll
from core.tuning.trial import Outcome, Trial
from core.tuning.worker import plugins_for

JOBS = Spec(min(CORES, 256), "Jobs", "Worker processes on this machine.", low=1, high=256)
TRIES = 3  # After so many deaths, the run itself is probably what kills its workers.
IDLE_SECONDS = 60
POLL_SECONDS = 0.05
GRACE_SECONDS = 1.0  # A cancelled run may go on so long, since a new worker would cost more.
NICENESS = 10
_ONE_THREAD = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")


@dataclass(eq=False)
class _Batch:
    data: Dataset
    plugins: list[str]
    waiting: deque[Trial]
    answers: SimpleQueue[tuple[Trial, Outcome | str]] = field(default_factory=SimpleQueue)
    deaths: Counter[Trial] = field(default_factory=Counter)


class _Worker:
    """A fresh interpreter in a process group of its own, so that Ctrl-C reaches only the parent."""

    def __init__(self) -> None:
        apart: dict[str, Any] = {"process_group": 0}
        if sys.platform == "win32":
            flags = subprocess.BELOW_NORMAL_PRIORITY_CLASS | subprocess.CREATE_NEW_PROCESS_GROUP
            apart = {"creationflags": flags}
        self.process: Any = start_python(
            f"import core.tuning.worker as w; w.serve({os.getpid()})",
            dict.fromkeys(_ONE_THREAD, "1"),
            stdin=subprocess.PIPE,
            **apart,
        )
        if sys.platform != "win32":
            with suppress(OSError):
                ours = os.getpriority(os.PRIO_PROCESS, 0)
                os.setpriority(os.PRIO_PROCESS, self.process.pid, ours + NICENESS)
        self.batch: _Batch | None = None
        self._killed = False

    @property
    def alive(self) -> bool:
        return not self._killed and self.process.poll() is None

    def ask(self, batch: _Batch, trial: Trial) -> Outcome | str | None:
        """None if the worker died. Sending the data each time costs little beside fitting it."""
        try:
            pickle.dump((batch.data, trial, batch.plugins), self.process.stdin, protocol=5)
            self.process.stdin.flush()
            return pickle.load(self.process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            return None

    def kill(self) -> None:
        self._killed = True
        self.process.kill()

    def close(self) -> None:
        self.kill()
        with suppress(OSError), self.process:
            pass  # Leaving closes the pipes and waits.


class LocalPool:
    """Workers start when there is work, are replaced when they die, and leave when idle.

    After `keep_warm()` they are started ahead of any work, and stay.
    """

    def __init__(self, jobs: int = JOBS.default) -> None:
        self.jobs = JOBS.check("jobs", jobs)
        self._changed = threading.Condition()
        self._batches: deque[_Batch] = deque()
        self._workers: set[_Worker] = set()
        self._dispatchers: set[threading.Thread] = set()
        self._closed = self._kept_warm = False

    def keep_warm(self) -> None:
        with self._changed:
            self._kept_warm = True
            self._start_dispatchers()

    @property
    def pids(self) -> list[int]:
        with self._changed:
            return [worker.process.pid for worker in self._workers]

    def run(self, data: Dataset, trials: Sequence[Trial], poll: Poll) -> Finished:
        batch = _Batch(replace(data), plugins_for(trials), deque(trials))  # without cached parts
        try:
            with self._changed:
                self._batches.appendleft(batch)
                self._start_dispatchers()
            left = len(trials)
            while left:
                poll()
                if self._closed:
                    raise OSError("the pool of workers was closed")
                try:
                    trial, answer = batch.answers.get(timeout=POLL_SECONDS)
                except Empty:
                    continue
                if isinstance(answer, str):
                    raise Refusal(answer)
                left -= 1
                yield trial, answer
        finally:
            with self._changed:
                self._batches.remove(batch)
            if self._kept_warm:
                timer = threading.Timer(GRACE_SECONDS, self._kill_workers_of, [batch])
                timer.daemon = True
                timer.start()
            else:
                self._kill_workers_of(batch)

    def _kill_workers_of(self, batch: _Batch) -> None:
        with self._changed:
            for worker in self._workers:
                if worker.batch is batch:
                    worker.kill()

    def close(self) -> None:
        with self._changed:
            self._closed, dispatchers = True, list(self._dispatchers)
            for worker in self._workers:
                worker.kill()
            self._changed.notify_all()
        for dispatcher in dispatchers:
            dispatcher.join()

    def _start_dispatchers(self) -> None:
        busy = sum(worker.batch is not None for worker in self._workers)
        wanted = min(self.jobs, busy + sum(len(batch.waiting) for batch in self._batches))
        while len(self._dispatchers) < (self.jobs if self._kept_warm else wanted):
            dispatcher = threading.Thread(
                target=self._dispatch, name="tuning dispatcher", daemon=True
            )
            self._dispatchers.add(dispatcher)
            dispatcher.start()
        self._changed.notify_all()

    def _dispatch(self) -> None:
        """Keep one worker busy."""
        worker: _Worker | None = None
        while True:
            with self._changed:
                if self._kept_warm and not (self._closed or (worker and worker.alive)):
                    worker = self._replace(worker)
                if worker and worker.alive:  # With no worker to keep, do not wait for work.
                    timeout = None if self._kept_warm else IDLE_SECONDS
                    self._changed.wait_for(lambda: self._closed or self._next(), timeout)
                batch = None if self._closed else self._next()
                if worker and not (batch and worker.alive):
                    self._workers.remove(worker)
                    worker.close()
                    worker = None
                if not batch:
                    self._dispatchers.remove(threading.current_thread())
                    return
                self._batches.remove(batch)
                self._batches.append(batch)
                trial = batch.waiting.popleft()
                try:
                    worker = worker or _Worker()
                except OSError as error:
                    batch.answers.put((trial, f"a worker could not be started: {error}"))
                    continue
                self._workers.add(worker)
                worker.batch = batch
            self._record(worker, batch, trial, worker.ask(batch, trial))
            del batch  # An idle dispatcher must not keep a visitor's data alive.

    def _replace(self, dead: _Worker | None) -> _Worker | None:
        if dead:
            self._workers.remove(dead)
            dead.close()
        with suppress(OSError):  # The next run tries again, and reports it.
            self._workers.add(worker := _Worker())
            return worker
        return None

    def _next(self) -> _Batch | None:
        """The batch on the fewest workers; among equals, the one served longest ago."""
        busy = Counter(worker.batch for worker in self._workers)
        return min((b for b in self._batches if b.waiting), key=busy.__getitem__, default=None)

    def _record(
        self, worker: _Worker, batch: _Batch, trial: Trial, answer: Outcome | str | None
    ) -> None:
        with self._changed:
            worker.batch = None
            if answer is None:
                worker.kill()
                batch.deaths[trial] += 1
                if batch.deaths[trial] < TRIES:
                    batch.waiting.appendleft(trial)
                    return
                answer = f"{TRIES} workers in a row died on one run; is memory short?"
            batch.answers.put((trial, answer))
