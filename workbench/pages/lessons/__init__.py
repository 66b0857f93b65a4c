"""The list of lessons."""

from functools import partial
from typing import TYPE_CHECKING

from workbench.pages.page import Page
from workbench.widgets import Buttons, Card, Grid, Text

if TYPE_CHECKING:
    from workbench.session.visit import Visit

ABOUT = (
    "Each lesson starts a run of its own in place of yours, asks a question, and leaves only the "
    "controls that it needs. Save your run first if you want to keep it."
)


class View(Page):
    run_controls = False

    def __init__(self, visit: "Visit") -> None:
        super().__init__(visit)
        self.player = None
        panel, cards = visit.shell.lesson, []
        for number, (name, lesson) in enumerate(panel.lessons.items(), 1):
            label = f"Start lesson {number}"
            start = Buttons({label: partial(panel.begin, name)}, label)
            parts = Text(lesson.question), Text(lesson.do, "caption"), start
            cards.append(Card(f"{number}. {lesson.title}", *parts, span=4, height=0))
        self.main = Grid(Text(ABOUT, "info"), *cards)
