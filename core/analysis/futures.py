"""Two futures of one fork, repeated on fresh seeds to tell their settings from their luck."""

from collections.abc import Callable, Iterator

import numpy as np

from core.evolve.run import Run
from core.support.fields import SEED

MEASURES = {"validation": "Validation error", "training": "Training error"}


def repeats(
    first: Run, second: Run, start: int, end: int, on_step: Callable[[], object]
) -> Iterator[np.ndarray]:
    """Without end: the best tree's errors [future, measure, generation] from `start` to `end`.

    No two repeats share a seed, so the futures' samples are independent.
    """
    rng = np.random.default_rng([first.changes[0].seed, start])
    origins = first.fork(start), second.fork(start)
    while True:
        curves = []
        for origin in origins:
            run = origin.fork(seed=int(rng.integers(int(SEED.high))))
            while run.generation < end:
                run.step()
                on_step()
            curves.append([run.validation_errors(), run.history.summaries["best_mse"]])
        yield np.array(curves)[..., start:]
