"""The lesson that a visitor is following."""

from core.support.fields import Spec
from workbench.lessons.files import Lesson, catalogue
from workbench.state.actions import Actions
from workbench.state.links import Link, Query
from workbench.state.options import Options


class Course:
    def __init__(self, options: Options, actions: Actions) -> None:
        self._actions = actions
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
        self._actions.follow(self.lessons[name].link(name))

    def leave(self) -> None:
        self.name = ""

    def link(self) -> Query:
        return [("lesson", self.name)] if self.current else []

    def restore(self, link: Link) -> None:
        titles = {name: lesson.title for name, lesson in self.lessons.items()}
        self.name = link.value("lesson", Spec("", "Lesson", "", choices=titles))
