"""The pages. Each is a package with a `View(Page)` and, if it has kernels, a `warm_up()`."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from workbench.pages.page import Page

PAGES = {
    "evolve": "Evolve",
    "timeline": "Timeline",
    "operators": "Operators",
    "landscape": "Landscape",
    "tune": "Tune",
    "theory": "Theory",
    "data": "Data",
    "model": "Model",
    "semantic": "Semantic",
    "lessons": "Lessons",
}


_loaded: "dict[str, type[Page]]" = {}


def load_page(name: str) -> "type[Page]":
    if name not in _loaded:
        module = import_module(f"workbench.pages.{name}")
        if hasattr(module, "warm_up"):
            module.warm_up()
        _loaded[name] = module.View
    return _loaded[name]


def is_loaded(name: str) -> bool:
    return name in _loaded
