"""What stands around every page: the header, the transport, the sidebar and notices."""

from typing import TYPE_CHECKING, Any
from urllib.parse import urlencode

from workbench import links
from workbench.pages import PAGES
from workbench.pages.page import Page
from workbench.session.lesson_panel import LessonPanel
from workbench.session.run_controls import RunControls
from workbench.session.transport import Transport
from workbench.widgets import Stack, Text
from workbench.widgets.base import Widget

if TYPE_CHECKING:
    from workbench.session.visit import Visit

NOTICES_KEPT = 3


class _Header(Widget):
    def __init__(self, visit: "Visit") -> None:
        super().__init__("header", pages=list(PAGES.items()), page="", query="", caveat="")
        self._visit = visit

    def receive(self, message: Any) -> None:
        if message in PAGES:
            self._visit.open(message)


class Shell:
    def __init__(self, visit: "Visit") -> None:
        self._visit = visit
        self._header, self._transport = _Header(visit), Transport(visit)
        self._notices = Widget("notices", notices=[])
        self._noticed: list[tuple[int, str, str]] = []
        self._controls, self.lesson = RunControls(visit), LessonPanel(visit)
        self._sidebar = Stack(look="sidebar", visible=False)
        self._main = Stack(Text("Preparing the run…", "caption"), look="main")
        self.root = Stack(
            self._header, self._transport, self._sidebar, self._main, self._notices,
            visit.frames.pulse, look="shell",
        )  # fmt: skip

    def show(self, page: Page) -> None:
        parts = [self.lesson.box] if self.lesson.box is not None else []
        parts += [page.sidebar] if page.sidebar is not None else []
        parts += [self._controls.box] if page.run_controls else []
        self._controls.suit(self.lesson.controls)
        for part in parts:
            self.lesson.restrict(part)
        if self._sidebar.objects != parts:
            self._sidebar.param.update(objects=parts, visible=bool(parts))
        if self._main.objects != [page.main]:
            self._main.objects = [page.main]

    def notify(self, text: str, kind: str) -> None:
        number = self._noticed[-1][0] + 1 if self._noticed else 1
        self._noticed = [*self._noticed, (number, text, kind)][-NOTICES_KEPT:]
        self._notices.put(notices=self._noticed)

    def draw_page(self) -> None:
        visit, page = self._visit, self._visit.page
        if page is None:
            return
        if page.run_controls:
            self._controls.draw()
        page.draw()
        query = [("page", visit.page_name), *self.lesson.link(), *links.run_query(visit.controller)]
        query += [pair for built in visit.pages.values() for pair in built.link()]
        self._header.put(
            page=visit.page_name,
            query=urlencode(query, safe=":,()"),
            caveat=links.caveat(visit.controller),
        )

    def draw_bars(self, busy: bool) -> None:
        self._transport.draw(busy)
