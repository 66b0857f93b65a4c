"""What runs in a worker, and the local worker's main loop."""

import os
import pickle
import sys
import threading
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

import psutil

from core import plugins
from core.data.dataset import Dataset
from core.evolve.registry import MUTATIONS, SELECTIONS
from core.tuning.trial import Outcome, Trial, run_trial, warm_up

PARENT_POLL_SECONDS = 0.25


def plugins_for(trials: Iterable[Trial]) -> list[str]:
    """What a worker must load. Nothing for built-in operators: it may lack the user's files."""
    named = any(
        MUTATIONS.entries[trial.settings.mutation].function
        or SELECTIONS.entries[trial.settings.selection].function
        for trial in trials
    )
    return list(plugins.loaded) if named else []


def work(data: Dataset, trial: Trial, needed: Sequence[str]) -> Outcome | str:
    """A failure comes back as text, since a plug-in's exception may not be picklable."""
    try:
        for source in needed:
            plugins.load(source)
        replace(trial.settings)  # Refuses, by name, an operator that this process does not know.
        return run_trial(data, trial)
    except Exception as error:
        return f"a run failed in its worker: {type(error).__name__}: {error}"


def serve(parent: int) -> None:
    """Answer the process `parent` over the standard streams, until it closes them or is gone."""
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # A plug-in may print.
    threading.Thread(target=_leave_with, args=[parent], daemon=True).start()
    warm_up(walks=False)
    # Read on this thread: on Windows, a blocked read on another can hang the loading of libraries.
    with suppress(BrokenPipeError, EOFError, pickle.UnpicklingError):
        while True:
            answers.write(pickle.dumps(work(*pickle.load(sys.stdin.buffer))))
            answers.flush()


def _leave_with(parent: int) -> None:
    """So that a parent that was killed leaves no long run behind."""
    with suppress(psutil.Error):
        process = psutil.Process(parent)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(PARENT_POLL_SECONDS)
    os._exit(0)
