"""Refusing a lesson that names a problem, setting, card or control that its page does not have."""

from collections import UserDict
from collections.abc import Collection, Iterable
from difflib import get_close_matches

from core.data.problems import ProblemChoice
from core.evolve.settings import Settings
from core.support.fields import specs
from core.support.refusal import Refusal
from workbench.cards.card import Card
from workbench.lessons.files import named
from workbench.lessons.lesson import Lesson, Step
from workbench.pages.catalogue import PAGE_NAME, declared_page, pages_in
from workbench.state import links
from workbench.state.options import Options
from workbench.state.workspace import Workspace
from workbench.widgets import Form

RUN_CONTROLS = {*specs(ProblemChoice), *specs(Settings), "seed"}
RUN_KEYS = {*RUN_CONTROLS, "page", "change", "generation", "data", "stop", "cards"}


class _Watched(UserDict[str, list[str]]):
    """Remembers which keys were asked for."""

    def __init__(self, values: dict[str, list[str]]) -> None:
        super().__init__(values)
        self.asked: set[str] = set()

    def __contains__(self, key: object) -> bool:
        self.asked.add(str(key))
        return key in self.data

    def __getitem__(self, key: str) -> list[str]:
        self.asked.add(key)
        return self.data[key]


def check_lessons(lessons: Iterable[Lesson], options: Options) -> None:
    """Each preset is opened as a visitor's would be."""
    workspace = Workspace(options)
    for lesson in lessons:
        for index, step in enumerate(lesson.steps):
            with named(f"the lesson {lesson.file}" + f" in step {index + 1}" * lesson.stepped):
                if step.origin == index:
                    _open(step, workspace)
                _check_cards(step, workspace)
                _check_controls(step, workspace, lesson.stepped)


def _open(step: Step, workspace: Workspace) -> None:
    link = links.Link(values := _Watched(step.values))
    page = link.value("page", PAGE_NAME)
    if "data" not in values:  # or else it runs on whatever table the student has loaded
        links.restore_run(workspace.controller, link)
    for name in {page, *pages_in(link)}:
        workspace.get(declared_page(name).state).restore(link)
    # How far a replay gets depends on the moment.
    if problems := [text for text in link.problems if "replay stopped" not in text]:
        raise Refusal(f"has a faulty preset: {'; '.join(problems)}")
    for key in values:
        _require(key, values.asked | RUN_KEYS, "has a preset with the unknown setting")


def _check_cards(step: Step, workspace: Workspace) -> None:
    page = declared_page(step.page)
    for name in step.cards or ():
        _require(name, page.card_names, f"names a card that the page {step.page} lacks:")
    opened = {p.view.name(): p.view for p in page.places(workspace.get(page.state).section)}
    drawn = [
        name
        for name, view in opened.items()
        if name in (step.cards or opened) and issubclass(view, Card)
        if step.verdict or not view.is_verdict
    ]
    for name in step.figures:
        _require(name, drawn, "wants a figure of what is no card on show:")
    if step.cards is not None and opened.keys().isdisjoint(step.cards):
        raise Refusal(f"needs one of the cards that its preset opens: {', '.join(sorted(opened))}")


def _check_controls(step: Step, workspace: Workspace, stepped: bool) -> None:
    sidebar = (workspace.get(view).box for view in declared_page(step.page).sidebar)
    known = {name for box in sidebar for form in box.select(Form) for name in form.values}
    if not stepped:  # Lessons of 0.1.0 named the run's controls for the sake of other pages.
        known |= RUN_CONTROLS
    for name in [*(step.fields or ()), *filter(None, [step.compare])]:
        _require(name, known, f"names a control that the page {step.page} lacks:")


def _require(name: str, known: Collection[str], complaint: str) -> None:
    if name not in known:
        near = get_close_matches(name, known, 1)
        hint = f"did you mean {near[0]}?" if near else f"there are: {', '.join(sorted(known))}"
        raise Refusal(f"{complaint} {name!r:.60}; {hint}")
