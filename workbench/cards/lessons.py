"""The list of lessons, and the one being followed."""

from collections.abc import Callable
from functools import partial

from workbench.cards.card import Card, View
from workbench.lessons.course import Course
from workbench.lessons.lab import LONGEST_NAME, shown
from workbench.lessons.lesson import LONGEST_REPLY, MEASURES, Lesson, Step
from workbench.lessons.markup import parse
from workbench.state.actions import Actions
from workbench.state.tasks import Inputs
from workbench.widgets import Buttons, Download, Grid, More, Stack, Table, Text
from workbench.widgets.prose import HandInButton, Prose, Question

ABOUT = (
    "Each lesson starts a run of its own, asks what you expect, and shows only what it needs. "
    "Leave gives back what you had open."
)
WHO, NOT_RUN = "Your name or student number", "not run yet"
SEEDS = "Your runs are drawn from what you type, so use the same each time."
NEXT, RETURN = "Next", "Back to the lesson"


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
        length = f"{len(lesson.steps)} steps" * (len(lesson.steps) > 1)
        super().__init__(Text(lesson.question), Text(length, "caption"), start)
        self.relabel(f"{number}. {lesson.title}")
        self._heading.put(plain=True)  # There is nothing to save or enlarge.


class CurrentLesson(View):
    """What is not yet to be seen does not reach the browser."""

    def __init__(self, course: Course, actions: Actions) -> None:
        super().__init__()
        self._course, self._actions = course, actions
        self._results = Table()
        # It stays, since a file may be ready only after the step has changed.
        self._hand_in = HandInButton(self._save)

    def refresh(self) -> None:
        super().refresh()
        step, results = self._course.step, self._course.results
        if step and step.compare:
            values = [NOT_RUN if value is None else shown(value) for value in results.values()]
            heading = f"{MEASURES[step.measure]} at {step.stop}"
            self._results.show({step.compared: list(results), heading: values})

    def read(self) -> Inputs:
        course = self._course
        return course.current, course.index, course.reply, course.is_away, course.student

    def draw(
        self, lesson: Lesson | None, index: int, reply: str | None, away: bool, student: str | None
    ) -> None:
        if lesson is None:
            return
        if student == "":
            self.box.objects = [self._signing(lesson)]
            return
        self._hand_in.put(primary=index + 1 == len(lesson.steps))
        step, waits = lesson.steps[index], self._course.awaits_reply
        place = f"{lesson.title}: step {index + 1} of {len(lesson.steps)}"
        place += f" · {student}" if student else ""
        parts = [
            Text(place if lesson.stepped else "", "caption"),
            Text(lesson.question, "heading"),
            step.text and Prose(parse(step.text)),
            step.compare and Stack(self._results),
            step.ask and not away and self._question(step, reply),
            step.then and not waits and Prose(parse(step.then)),
            step.answer and not waits and More("Answer", Prose(parse(step.answer))),
            self._buttons(lesson, index, away),
            bool(student) and self._hand_in,
        ]
        present = (part for part in parts if not isinstance(part, str | bool))
        self.box.objects = [Stack(*present, look="lesson")]

    def _signing(self, lab: Lesson) -> Stack:
        course = self._course
        name = Question(parse(WHO), "line", course.sign, longest=LONGEST_NAME, label="Begin")
        parts = Text(lab.title, "caption"), Text(lab.question, "heading"), Text(SEEDS), name
        return Stack(*parts, Buttons({"Leave": course.leave}), look="lesson")

    def _save(self, address: str) -> None:
        self._actions.do(
            lambda: self._course.hand_in(address),
            lambda file: Download(*file).send(self._hand_in),
            slow=True,
            key="hand in",
        )

    def _question(self, step: Step, reply: str | None) -> Question:
        course = self._course
        return Question(
            parse(step.ask),
            step.reply,
            course.commit,
            longest=LONGEST_REPLY,
            choices=[(choice, parse(choice)) for choice in step.choices],
            given=reply,
            draft=f"{course.name} {course.index} {course.student}",
        )

    def _buttons(self, lesson: Lesson, index: int, away: bool) -> Buttons:
        course, actions = self._course, dict[str, Callable[[], object]]()
        if away:
            actions[RETURN] = partial(self._actions.open, lesson.steps[index].page)
        if index:
            actions["Previous"] = partial(course.go, index - 1)
        if index + 1 < len(lesson.steps):
            actions[NEXT] = partial(course.go, index + 1)
        elif course.following:
            actions["Next lesson"] = partial(course.begin, course.following)
        if course.student and not index:
            actions["Change name"] = course.sign_out
        buttons = Buttons(actions | {"Again": course.again, "Leave": course.leave}, RETURN)
        buttons.enable(NEXT, not course.awaits_reply)
        return buttons
