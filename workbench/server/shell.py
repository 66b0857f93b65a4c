"""What stands around every page: the header, the transport, the sidebar and notices."""

from collections.abc import Iterable, Sequence
from typing import Any
from urllib.parse import urlencode

from workbench.cards.lessons import CurrentLesson
from workbench.lessons.course import Course
from workbench.pages.catalogue import PAGES
from workbench.server.transport import Transport
from workbench.state import links
from workbench.state.actions import Actions
from workbench.state.page_state import PageState
from workbench.state.workspace import Workspace
from workbench.widgets import Form, More, Stack, Text
from workbench.widgets.base import Widget


class _Header(Widget):
    def __init__(self, actions: Actions) -> None:
        super().__init__("header", pages=list(PAGES.items()), page="", query="", caveat="")
        self._actions = actions

    def receive(self, message: Any) -> None:
        if message in PAGES:
            self._actions.open(message)


class Shell:
    def __init__(self, workspace: Workspace) -> None:
        self._actions, self._course = workspace.actions, workspace.get(Course)
        self._header, self._transport = _Header(self._actions), Transport(self._actions)
        self._notices, self._lesson = Widget("notices", notices=[]), CurrentLesson(self._course)
        self._sidebar = Stack(look="sidebar", visible=False)
        self._main = Stack(Text("Preparing the run…", "caption"), look="main")
        self._shown: object = None
        parts = self._header, self._transport, self._sidebar, self._main, self._notices
        self.root = Stack(*parts, look="shell")

    def show(self, sidebar: Sequence[Stack], main: Stack) -> None:
        lesson = self._course.current
        self._lesson.refresh()
        if self._shown == (shown := (sidebar, main, lesson)):
            return
        self._shown = shown
        for part in sidebar:
            _restrict(part, lesson.controls if lesson else None)
        parts = [self._lesson.box, *sidebar] if lesson else list(sidebar)
        if self._sidebar.objects != parts:
            self._sidebar.param.update(objects=parts, visible=bool(parts))
        if self._main.objects != [main]:
            self._main.objects = [main]

    def show_address(self, page: str, states: Iterable[PageState]) -> None:
        controller = self._actions.controller
        query = [("page", page), *self._course.link(), *links.run_query(controller)]
        query += [pair for state in states for pair in state.link()]
        self._header.put(
            page=page, query=urlencode(query, safe=":,()"), caveat=links.caveat(controller)
        )

    def draw_bars(self) -> None:
        """These may be drawn while a command has the run."""
        self._transport.draw()
        self._notices.put(notices=self._actions.notices)


def _restrict(part: Stack, controls: Sequence[str] | None) -> None:
    """Leave in `part` only the controls that a lesson needs; None restores all."""
    for form in part.select(Form):
        form.only(controls)
    for fold in part.select(More):
        forms = fold.select(Form)
        fold.bare(None if controls is None else any(form.has_any(controls) for form in forms))
