"""The one-off compile, done once for the process while the first visitors watch its progress."""

import atexit
import logging
import subprocess
import threading
from collections.abc import Callable
from typing import IO

from core.evolve import warm
from core.support.processes import CORES, start_python
from workbench.pages.catalogue import PAGES, load_page

_STAGES: dict[str, Callable[[], object]] = {
    "node fits": warm.node_fits,
    "predictions": warm.predictions,
    "the first page": lambda: load_page("evolve"),
    "selection, crossover and mutation": warm.breeding,
    "the loop": warm.loop,
    "tree distance": warm.distance,
}
# Numba uses one core in a process. So a second one puts these stages into the disk cache, and
# prints a line after each.
_AHEAD = warm.breeding, warm.distance
_SECOND_PROCESS = f"""
from core.evolve import warm
for name in {[stage.__name__ for stage in _AHEAD]}:
    getattr(warm, name)()
    print(flush=True)
from core.gsgp.warm import warm_up
warm_up()
"""


def _compile_ahead() -> IO[bytes] | None:
    """The second process's lines. If it fails, they end, and its stages are compiled here."""
    if CORES == 1 or warm.was_compiled():
        return None
    try:
        process = start_python(_SECOND_PROCESS, stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    except OSError:
        return None
    atexit.register(process.kill)
    threading.Thread(target=process.wait, daemon=True).start()
    return process.stdout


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
            ahead = _compile_ahead()
            for number, (self.stage, compile_stage) in enumerate(_STAGES.items()):
                self.share = number / len(_STAGES)
                if ahead and compile_stage in _AHEAD:
                    ahead.readline()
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
