"""The page before the engine is ready: its cards, each with its help to read meanwhile."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from workbench.cards.card import Card
from workbench.pages.catalogue import NAVIGATION, PAGE_NAME, PAGES, declared_page
from workbench.server.warm import Warming
from workbench.state.links import Link
from workbench.web.widget import Widget
from workbench.widgets import Grid, Stack, Text


class Outline:
    """`query` is the address's, with the page that the visitor has turned to since."""

    def __init__(self, query: Mapping[str, Sequence[str]]) -> None:
        self.query, self._grid, self._words = dict(query), Grid(), Text()
        self._bar = Widget("progress", running=True, share=None, text="", cancel=False, resume="")
        sidebar, main = (
            Stack(self._words, self._bar, look="sidebar"),
            Stack(self._grid, look="main"),
        )
        self._root = Stack(_Header(self._turn_to), sidebar, main, look="shell")
        self._show(Link(query).value("page", PAGE_NAME))

    def draw(self, engine: Warming) -> Stack:
        if engine.error:
            self._words.show(f"The engine did not compile: {engine.error}", "error")
        else:
            self._words.show("Compiling the engine. Later starts reuse the result.", "info")
        self._bar.put(running=not engine.error, share=engine.share, text=engine.stage)
        return self._root

    def _turn_to(self, name: str) -> None:
        self.query["page"] = [name]
        self._show(name)

    def _show(self, name: str) -> None:
        page, boxes = declared_page(name), list[Widget]()
        for view, span, height in page.places(next(iter(page.sections), "")):
            if issubclass(view, Card):
                heading = Widget("heading", title=view.title, help="", keys=[], plain=True)
                boxes.append(box := Stack(heading, Text(view.help, "caption"), look="card"))
                box.place(span, height)
        self._grid.objects = boxes


class _Header(Widget):
    def __init__(self, turn_to: Callable[[str], None]) -> None:
        super().__init__("header", groups=NAVIGATION, page="", query="", caveat="")
        self._turn_to = turn_to

    def receive(self, message: Any) -> None:
        if message in PAGES:
            self._turn_to(message)
