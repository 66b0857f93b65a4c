"""The list of lessons, and the one being followed."""

from functools import partial

from workbench.cards.card import Card, View
from workbench.lessons.course import Course
from workbench.lessons.files import Lesson
from workbench.state.tasks import Inputs
from workbench.widgets import Buttons, Grid, More, Stack, Text

ABOUT = (
    "Each lesson starts a run of its own, asks a question, and leaves only the controls that it "
    "needs. Leave gives back what you had open."
)


class LessonList(View):
    def __init__(self, course: Course) -> None:
        self._cards = [_Invitation(course, name) for name in course.lessons]
        for card in self._cards:
            card.box.place(span=4, height=0)
        super().__init__(Grid(Text(ABOUT, "info"), *(card.box for card in self._cards)))


class _Invitation(Card):
    title = "Lesson"

    def __init__(self, course: Course, name: str) -> None:
        lesson, number = course.lessons[name], list(course.lessons).index(name) + 1
        label = f"Start lesson {number}"
        start = Buttons({label: partial(course.begin, name)}, label)
        super().__init__(Text(lesson.question), Text(lesson.do, "caption"), start)
        self.relabel(f"{number}. {lesson.title}")


class CurrentLesson(View):
    def __init__(self, course: Course) -> None:
        super().__init__()
        self._course = course

    def read(self) -> Inputs:
        return (self._course.current,)

    def draw(self, lesson: Lesson | None) -> None:
        if lesson is None:
            return
        course = self._course
        actions = {"Again": partial(course.begin, course.name)}
        if following := course.following:
            actions["Next"] = partial(course.begin, following)
        self.box.objects = [
            Stack(
                Text(lesson.question, "heading"),
                Text(f"Do: {lesson.do}"),
                Text(f"Look for: {lesson.look}"),
                *([More("Answer", Text(lesson.answer))] if lesson.answer else []),
                Buttons({**actions, "Leave": course.leave}),
                look="lesson",
            )
        ]
