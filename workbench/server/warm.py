"""The one-off compile, done once for the process while the first visitors watch its progress."""

import logging
import threading
from collections.abc import Callable

import numpy as np

from core.data.dataset import Dataset
from core.evolve import operators
from core.evolve.evaluator import Evaluator
from core.evolve.run import Run
from core.evolve.settings import Settings
from core.model.distance import tree_distance
from core.model.tree import FIGURE_2_1, pack
from workbench.pages.catalogue import PAGES, load_page


def _engine_stages() -> list[tuple[str, Callable[[], object]]]:
    rng, settings = np.random.default_rng(0), Settings(population=8)
    data = Dataset.from_arrays(rng.random((20, 7)), rng.random(20))
    return [
        ("node fits", lambda: Evaluator(data).score([FIGURE_2_1], settings)),
        ("predictions", lambda: Evaluator(data).model(FIGURE_2_1, settings).predict(data.X)),
        ("outputs", lambda: Evaluator(data).outputs(pack([FIGURE_2_1]), settings)),
        ("random trees", lambda: operators.create(8, settings, 7, 0)),
        ("ranking", lambda: Run(data, settings)),
        ("selection, crossover and mutation", lambda: Run(data, settings).step()),
        ("tree distance", lambda: tree_distance(FIGURE_2_1, FIGURE_2_1)),
        ("the first page", lambda: load_page("evolve")),
    ]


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
            stages = _engine_stages()
            for number, (self.stage, compile_stage) in enumerate(stages):
                self.share = number / len(stages)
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
