"""Inductive genetic programming of polynomial networks, and geometric semantic GP."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from core import gsgp, plugins
    from core.data.dataset import Dataset
    from core.evolve.run import Run
    from core.evolve.settings import Settings
    from core.fitting.estimator import PNNRegressor
    from core.forecasting.pipeline import forecast
    from core.model.distance import tree_distance
    from core.model.tree import Tree

__all__ = [
    "Dataset",
    "PNNRegressor",
    "Run",
    "Settings",
    "Tree",
    "forecast",
    "gsgp",
    "plugins",
    "tree_distance",
]

# Each name is imported when first used, so that nobody waits for scikit-learn or SciPy in vain.
_HOMES = {
    "Dataset": "data.dataset",
    "PNNRegressor": "fitting.estimator",
    "Run": "evolve.run",
    "Settings": "evolve.settings",
    "Tree": "model.tree",
    "forecast": "forecasting.pipeline",
    "tree_distance": "model.distance",
}


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(import_module(f"core.{_HOMES[name]}"), name)
    if name in __all__:
        return import_module(f"core.{name}")
    raise AttributeError(f"module 'core' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
