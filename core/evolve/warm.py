"""The smallest calls that compile each of the engine's kernels, or load it from the disk."""

from functools import cache
from pathlib import Path

import numpy as np

from core.data.dataset import Dataset
from core.evolve import operators
from core.evolve.evaluator import Evaluator, unscored
from core.evolve.run import Run
from core.evolve.settings import Settings
from core.kernels.loop import evolve
from core.model.distance import tree_distance
from core.model.tree import FIGURE_2_1, pack

_SETTINGS = Settings(population=8)


@cache
def _data() -> Dataset:
    rng = np.random.default_rng(0)
    return Dataset.from_arrays(rng.random((20, 7)), rng.random(20))


def was_compiled() -> bool:
    """Whether some process has left the loop, and so most of the engine, in the disk cache."""
    return any(Path(evolve.stats.cache_path).glob("loop.evolve*"))  # type: ignore[attr-defined]


def node_fits() -> None:
    Evaluator(_data()).score([FIGURE_2_1], _SETTINGS)


def predictions() -> None:
    evaluator = Evaluator(_data())
    evaluator.model(FIGURE_2_1, _SETTINGS).predict(_data().X)
    evaluator.outputs(pack([FIGURE_2_1]), _SETTINGS)


def breeding() -> None:
    genes = operators.create(8, _SETTINGS, 7, 0)
    parents = operators.select(unscored(genes), 4, _SETTINGS, 7, 0, 1)
    operators.breed(genes, unscored(genes), parents, 2, _SETTINGS, 7, 0, 1)


def loop() -> None:
    Run(_data(), _SETTINGS).step()


def distance() -> None:
    tree_distance(FIGURE_2_1, FIGURE_2_1)
