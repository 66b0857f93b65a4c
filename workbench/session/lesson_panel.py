"""The lesson being followed, at the top of the sidebar."""

from typing import TYPE_CHECKING

from core.fields import Spec
from workbench.lessons import Lesson, catalogue
from workbench.links import Link, Query
from workbench.widgets import Buttons, Form, More, Stack, Text

if TYPE_CHECKING:
    from workbench.session.visit import Visit


class LessonPanel:
    def __init__(self, visit: "Visit") -> None:
        self._visit, self._name = visit, ""
        self.lessons = catalogue(visit.controller.options.lessons)
        self.box: Stack | None = None

    @property
    def current(self) -> Lesson | None:
        return self.lessons.get(self._name)

    @property
    def controls(self) -> tuple[str, ...] | None:
        return self.current.controls if self.current else None

    def begin(self, name: str) -> None:
        self._visit.follow(self.lessons[name].link(name))

    def follow(self, link: Link) -> None:
        names = {name: lesson.title for name, lesson in self.lessons.items()}
        self._name = link.value("lesson", Spec("", "Lesson", "", choices=names))
        self.box = self._build(self.current) if self.current else None

    def link(self) -> Query:
        return [("lesson", self._name)] if self.current else []

    def restrict(self, part: Stack) -> None:
        """Leave in `part` only the controls that the lesson needs."""
        controls = self.controls
        for form in part.select(Form):
            form.only(controls)
        for fold in part.select(More) if part is not self.box else ():
            fold.bare(
                None if controls is None else any(f.has_any(controls) for f in fold.select(Form))
            )

    def _build(self, lesson: Lesson) -> Stack:
        names = list(self.lessons)
        actions = {"Again": lambda: self.begin(self._name)}
        if later := names[names.index(self._name) + 1 :]:
            actions["Next"] = lambda: self.begin(later[0])
        answer = [More("Answer", Text(lesson.answer))] if lesson.answer else []
        return Stack(
            Text(lesson.question, "heading"), Text(f"Do: {lesson.do}"),
            Text(f"Look for: {lesson.look}"), *answer, Buttons(actions | {"Leave": self._leave}),
            look="lesson",
        )  # fmt: skip

    def _leave(self) -> None:
        self._name, self.box = "", None
        self._visit.open(self._visit.page_name)
