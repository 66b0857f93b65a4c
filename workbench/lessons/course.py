"""The lesson that a visitor is following."""

from typing import Any
from urllib.parse import parse_qs, urlencode

from core.evolve.settings import Settings
from core.support.fields import SEED, Spec
from workbench.lessons.files import Lesson, catalogue
from workbench.state import links
from workbench.state.actions import Actions
from workbench.state.links import Link, Query
from workbench.state.options import Options
from workbench.state.runs import Source
from workbench.state.workspace import SavedPart


class Course(SavedPart):
    saved_as = "lesson"

    def __init__(self, options: Options, actions: Actions) -> None:
        self._actions = actions
        self._before: tuple[Query, Source | None, int] | None = None  # the address, data and run
        self.lessons, self.name = catalogue(options.lessons), ""

    @property
    def current(self) -> Lesson | None:
        return self.lessons.get(self.name)

    @property
    def following(self) -> str | None:
        """The name of the next lesson."""
        names = list(self.lessons)
        return next(iter(names[names.index(self.name) + 1 :]), None) if self.current else None

    def begin(self, name: str) -> None:
        controller = self._actions.controller
        if not self.current:
            own = None if controller.choice else controller.source
            number = controller.number if controller.is_worth_keeping else 0
            self._before = self._actions.address, own, number
        self._actions.follow(self.lessons[name].link(name))

    def leave(self) -> None:
        """Back to what was open before the lesson."""
        before, self._before, self.name = self._before, None, ""
        if before is None:
            return
        (address, own, number), controller = before, self._actions.controller
        link = Link(parse_qs(urlencode(address)))

        def restore() -> None:
            if number in controller.runs.kept:
                controller.return_to(controller.runs.kept[number])
            elif own:  # A run that had yet to begin is not in the list.
                controller.start(own, link.read(Settings), link.value("seed", SEED))
            else:
                links.restore_run(controller, link)

        link.restore = restore
        self._actions.follow(link)

    def saved(self) -> Any:
        return self._before and dict(zip(("address", "data", "run"), self._before, strict=True))

    def load(self, saved: Any) -> None:
        own = saved["data"] if isinstance(saved["data"], Source) else None
        address = [(str(key), str(value)) for key, value in saved["address"]]
        self._before = address, own, int(saved["run"])

    def link(self) -> Query:
        return [("lesson", self.name)] if self.current else []

    def restore(self, link: Link) -> None:
        titles = {name: lesson.title for name, lesson in self.lessons.items()}
        self.name = link.value("lesson", Spec("", "Lesson", "", choices=titles))
