"""What stands around every page: the header, the transport, the sidebar and notices."""

from collections.abc import Sequence
from typing import Any

from workbench.cards.lessons import CurrentLesson
from workbench.lessons.course import Course
from workbench.pages.catalogue import NAVIGATION, PAGES
from workbench.server.transport import Transport
from workbench.server.work_menu import WorkMenu
from workbench.state import links
from workbench.state.actions import Actions
from workbench.state.focus import Focus
from workbench.state.links import Query
from workbench.state.work.keeper import Keeper
from workbench.state.workspace import Workspace
from workbench.web.widget import Widget
from workbench.widgets import Form, More, Stack, Text

IN_LESSON = "in-lesson"  # widens the sidebar
ESSENTIAL = ("problem", "mu", "kappa")  # A phone's folded sidebar keeps the forms that have these.


class _Header(Widget):
    def __init__(self, actions: Actions, keeper: Keeper) -> None:
        super().__init__("header", groups=NAVIGATION, page="", query="", caveat="")
        self._actions, self.menu = actions, WorkMenu(keeper, actions, self)

    def receive(self, message: Any) -> None:
        if message == "save":
            self.menu.save()
        elif message == "menu":
            self.menu.toggle()
        elif message in PAGES:
            self._actions.open(message)


class Shell:
    def __init__(self, workspace: Workspace, keeper: Keeper) -> None:
        self._actions, self._course = workspace.actions, workspace.get(Course)
        self._header, self._transport = _Header(self._actions, keeper), Transport(self._actions)
        self._notices, self._lesson = Widget("notices", notices=[]), workspace.build(CurrentLesson)
        self._focus = workspace.get(Focus)
        self._drawer = Widget("drawer", shown=False, open=False)
        self._sidebar = Stack(look="sidebar", visible=False)
        self._main = Stack(Text("Preparing the run…", "caption"), look="main")
        self._shown: object = None
        bars = self._header, self._header.menu.box, self._transport, self._drawer
        self.root = Stack(*bars, self._sidebar, self._main, self._notices, look="shell")

    def show(self, sidebar: Sequence[Stack], main: Stack) -> None:
        lesson, controls = self._course.current, self._focus.controls
        self._lesson.refresh()
        if self._shown == (shown := (sidebar, main, lesson, controls)):
            return
        self._shown = shown
        for part in sidebar:
            _restrict(part, controls)
            for form in part.select(Form):
                form.put(essential=form.has_any(ESSENTIAL))
        parts = [self._lesson.box, *sidebar] if lesson else list(sidebar)
        looks = [look for look in self.root.css_classes if look != IN_LESSON]
        self.root.css_classes = looks + [IN_LESSON] * bool(lesson and lesson.stepped)
        # A lesson has few controls, and a page with nothing to play begins with its controls.
        self._drawer.put(shown=bool(parts), open=bool(lesson) or self._actions.player is None)
        self._sidebar.objects, self._sidebar.visible = list(parts), bool(parts)
        self._main.objects = [main]

    def show_address(self, page: str, own: Query) -> None:
        """`own` is what the pages add to it."""
        controller = self._actions.controller
        query = [("page", page), *self._course.link(), *links.run_query(controller), *own]
        self._actions.address = query
        self._header.put(page=page, query=links.spelt(query), caveat=links.caveat(controller))

    def draw_bars(self, has_page: bool) -> None:
        """These may be drawn while a command has the run."""
        self._transport.draw(has_page)
        self._notices.put(notices=self._actions.notices)


def _restrict(part: Stack, controls: Sequence[str] | None) -> None:
    """Leave in `part` only the controls that a lesson needs; None restores all."""
    for form in part.select(Form):
        form.only(controls)
    for fold in part.select(More):
        forms = fold.select(Form)
        fold.bare(None if controls is None else any(form.has_any(controls) for form in forms))
