"""The one-off compile, done once for the process while the first visitors watch its progress."""

import atexit
import logging
import os
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress

from core.evolve import warm
from workbench.pages.catalogue import PAGES, load_page

_STAGES: dict[str, Callable[[], object]] = {
    "node fits": warm.node_fits,
    "predictions": warm.predictions,
    "the first page": lambda: load_page("evolve"),
    "selection, crossover and mutation": warm.breeding,
    "the loop": warm.loop,
    "tree distance": warm.distance,
}
_AHEAD = """
import core.evolve.warm as engine
engine.breeding()
engine.distance()
import core.gsgp.warm as semantic
semantic.warm_up()
"""


def _compile_ahead() -> None:
    """Have another core put the later stages into the disk cache: numba uses one in a process.

    Nothing waits for it. A stage that is not there in time is compiled here as well.
    """
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
    with suppress(OSError):
        process = subprocess.Popen(
            [sys.executable, "-P", "-c", _AHEAD],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env=environment,
        )
        atexit.register(process.kill)
        threading.Thread(target=process.wait, daemon=True).start()


class Warming:
    def __init__(self) -> None:
        self.share, self.stage = 0.0, ""
        self.error: Exception | None = None
        self.done = threading.Event()
        self._first = threading.Lock()

    def start(self) -> None:
        if self._first.acquire(blocking=False):
            threading.Thread(target=self._run, daemon=True).start()

    def _run(self) -> None:
        try:
            if (os.cpu_count() or 1) > 1 and not warm.was_compiled():
                _compile_ahead()
            for number, (self.stage, compile_stage) in enumerate(_STAGES.items()):
                self.share = number / len(_STAGES)
                compile_stage()
        except Exception as error:
            logging.getLogger(__name__).exception("The engine did not compile")
            self.error = error
        self.done.set()


engine = Warming()


def warm_up() -> None:
    """Compile every kernel and import every page."""
    engine.start()
    engine.done.wait()
    for name in PAGES:
        load_page(name)
