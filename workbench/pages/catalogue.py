"""The pages by name. Each is the `PAGE` of its module, which is imported when first opened."""

from importlib import import_module

from core.support.fields import Spec
from workbench.pages.page import Page
from workbench.state.links import Link

GROUPS = {
    "Watch": ("evolve", "timeline"),
    "Understand": ("operators", "landscape", "theory", "semantic"),
    "Your data": ("data", "model", "tune"),
    "Learn": ("lessons",),
}
PAGES = {name: name.capitalize() for names in GROUPS.values() for name in names}
NAVIGATION = [(title, [(name, PAGES[name]) for name in names]) for title, names in GROUPS.items()]
PAGE_NAME = Spec("evolve", "Page", "", choices=PAGES)

_loaded: dict[str, Page] = {}


def declared_page(name: str) -> Page:
    """It is not warmed up."""
    return import_module(f"workbench.pages.{name}").PAGE


def load_page(name: str) -> Page:
    if name not in _loaded:
        page = declared_page(name)
        page.warm_up()
        _loaded[name] = page
    return _loaded[name]


def pages_in(link: Link) -> list[str]:
    """Those whose own state the link holds."""
    return [page for page in PAGES if any(key.startswith(f"{page}.") for key in link.values)]


def is_loaded(name: str) -> bool:
    return name in _loaded
