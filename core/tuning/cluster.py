"""Runs on a Dask cluster."""

import logging
import time
import warnings
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from importlib.util import find_spec
from itertools import islice
from typing import Any

from core.data.dataset import Dataset
from core.support.refusal import Refusal
from core.tuning.study import Finished, Poll
from core.tuning.trial import Trial
from core.tuning.worker import plugins_for, work

CONNECT_SECONDS = 10
WORKERLESS_SECONDS = 60
POLL_SECONDS = 0.02
LOST = "the connection to its scheduler was lost"
AHEAD = 4  # Runs in flight for each thread of the cluster: a short queue lets others take turns.


class Cluster:
    """Dask itself repeats the runs of a worker that dies."""

    def __init__(self, address: str) -> None:
        if find_spec("distributed") is None:
            raise Refusal('a scheduler needs Dask: pip install "pnn-workbench[dask]"')
        self.address = address

    def run(self, data: Dataset, trials: Sequence[Trial], poll: Poll) -> Finished:
        from distributed import Client, KilledWorker
        from distributed.client import FutureCancelledError

        # It would log a traceback for each failure that is reported below in a line.
        logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
        try:
            client = Client(self.address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise OSError(f"no Dask scheduler answers at {self.address}: {error}") from None
        try:
            yield from self._gather(client, data, trials, poll)
        except KilledWorker:
            raise OSError("one run killed several Dask workers; is memory short?") from None
        except (OSError, FutureCancelledError) as error:
            reason = error if client.status == "running" else LOST
            raise OSError(f"the Dask cluster at {self.address} failed: {reason}") from None
        finally:
            client.close()

    def _gather(self, client: Any, data: Dataset, trials: Sequence[Trial], poll: Poll) -> Finished:
        with warnings.catch_warnings():
            # Scattered data would die with its worker. As a task, the scheduler can send it again.
            warnings.filterwarnings("ignore", "Sending large graph")
            rows = client.submit(_Rows(replace(data)), pure=False)
        needed, waiting, flying = plugins_for(trials), iter(trials), dict[Any, Trial]()
        threads, counted, staffed = 0, -1e9, time.monotonic()
        while True:
            poll()
            if (now := time.monotonic()) > counted + 1:
                if client.status != "running":
                    raise OSError(LOST)
                threads, counted = sum(client.nthreads().values()), now
                staffed = now if threads else staffed
            if now > staffed + WORKERLESS_SECONDS:
                raise OSError(f"it has no workers; start one with: dask worker {self.address}")
            for trial in islice(waiting, max(0, AHEAD * max(threads, 1) - len(flying))):
                flying[client.submit(work, rows, trial, needed, pure=False)] = trial
            if not flying:
                return
            for future in [future for future in flying if future.done()]:
                with suppress(TimeoutError):  # Its worker died holding the result.
                    if isinstance(answer := _result(future), str):
                        raise Refusal(answer)
                    yield flying.pop(future), answer
            time.sleep(POLL_SECONDS)


class _Rows:
    """A task that gives the data. Dask would take a dataclass argument apart."""

    def __init__(self, data: Dataset) -> None:
        self._data = data

    def __call__(self) -> Dataset:
        return self._data


def _result(future: Any) -> Any:
    try:
        return future.result(timeout=1)
    except ImportError as error:
        raise OSError(f"is pnn-workbench installed on every worker? {error}") from None
