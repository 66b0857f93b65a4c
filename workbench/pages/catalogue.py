"""The pages by name. Each is the `PAGE` of its module, which is imported when first opened."""

from importlib import import_module

from core.support.fields import Spec
from workbench.pages.page import Page

GROUPS = {
    "Watch": ("evolve", "timeline"),
    "Understand": ("operators", "landscape", "theory", "semantic"),
    "Your data": ("data", "model", "tune"),
    "Learn": ("lessons",),
}
PAGES = {name: name.capitalize() for names in GROUPS.values() for name in names}
PAGE_NAME = Spec("evolve", "Page", "", choices=PAGES)

_loaded: dict[str, Page] = {}


def load_page(name: str) -> Page:
    if name not in _loaded:
        page = import_module(f"workbench.pages.{name}").PAGE
        page.warm_up()
        _loaded[name] = page
    return _loaded[name]


def is_loaded(name: str) -> bool:
    return name in _loaded
