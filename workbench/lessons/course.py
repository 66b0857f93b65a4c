"""The lesson that a visitor is following, the step of it, and the replies so far."""

from typing import Any
from urllib.parse import parse_qs, urlencode

from core.evolve.settings import Settings
from core.support.fields import SEED, Spec
from workbench.lessons.files import catalogue
from workbench.lessons.lesson import LONGEST_REPLY, Lesson, Step
from workbench.state import links
from workbench.state.actions import Actions
from workbench.state.links import Link, Query
from workbench.state.options import Options
from workbench.state.runs import Source
from workbench.state.workspace import SavedPart


class Replies(SavedPart):
    """By the lesson's name and the step's index."""

    saved_as = "replies"

    def __init__(self) -> None:
        self.given: dict[str, dict[int, str]] = {}

    def saved(self) -> Any:
        entries = [
            {"lesson": lesson, "step": index, "text": text}
            for lesson, replies in self.given.items()
            for index, text in replies.items()
        ]
        return entries or None

    def load(self, saved: Any) -> None:
        for entry in saved:
            replies = self.given.setdefault(str(entry["lesson"]), {})
            replies.setdefault(int(entry["step"]), str(entry["text"])[:LONGEST_REPLY])


class Course(SavedPart):
    saved_as = "lesson"

    def __init__(self, options: Options, actions: Actions, replies: Replies) -> None:
        self._actions, self._replies = actions, replies
        self._before: tuple[Query, Source | None, int] | None = None  # the address, data and run
        self.lessons = catalogue(options.lessons, options.built_in_lessons)
        self.name, self.index = "", 0

    @property
    def current(self) -> Lesson | None:
        return self.lessons.get(self.name)

    @property
    def step(self) -> Step | None:
        return self.current.steps[self.index] if self.current else None

    @property
    def following(self) -> str | None:
        """The name of the next lesson."""
        names = list(self.lessons)
        return next(iter(names[names.index(self.name) + 1 :]), None) if self.current else None

    @property
    def reply(self) -> str | None:
        return self._replies.given.get(self.name, {}).get(self.index)

    @property
    def awaits_reply(self) -> bool:
        return bool(self.step and self.step.ask) and self.reply is None

    @property
    def is_away(self) -> bool:
        """Whether another page than the step's is on show."""
        return self.step is not None and self.step.page != self._actions.page

    def begin(self, name: str) -> None:
        controller = self._actions.controller
        if not self.current:
            own = None if controller.choice else controller.source
            number = controller.number if controller.is_worth_keeping else 0
            self._before = self._actions.address, own, number
        self._replies.given.pop(name, None)
        self._start(name, 0)

    def again(self) -> None:
        """Start the step's run anew."""
        self._start(self.name, self.index)

    def go(self, index: int) -> None:
        """To another step. The run goes on if both have the same preset."""
        if not (self.current and self.step) or (index > self.index and self.awaits_reply):
            return
        step = self.current.steps[index]
        if step.origin != self.step.origin:
            self._start(self.name, index)
        elif self.is_away:
            self._actions.open(step.page, lambda: self._turn(index))
        else:
            self._turn(index)

    def commit(self, typed: str) -> None:
        """A reply is given once."""
        if self.step and self.awaits_reply:
            self._replies.given.setdefault(self.name, {})[self.index] = self.step.checked(typed)

    def leave(self) -> None:
        """Back to what was open before the lesson."""
        before, self._before, self.name = self._before, None, ""
        if before is None:
            if self._actions.player:
                self._actions.player.stop = None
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
        step = [("step", str(self.index + 1))] if self.index else []
        return [("lesson", self.name), *step] if self.current else []

    def restore(self, link: Link) -> None:
        titles = {name: lesson.title for name, lesson in self.lessons.items()}
        self.name, self.index = link.value("lesson", Spec("", "Lesson", "", choices=titles)), 0
        if self.current:
            self.index = link.value("step", Spec(1, "Step", "", 1, len(self.current.steps))) - 1

    def _turn(self, index: int) -> None:
        self.index = index
        if self.step and self._actions.player:
            self._actions.player.stop = self.step.stop or None

    def _start(self, name: str, index: int) -> None:
        step = self.lessons[name].steps[index]
        values = {key: words for key, words in step.values.items() if key not in ("cards", "stop")}
        values |= {"lesson": [name], "step": [str(index + 1)]}
        if step.stop is not None:
            values["stop"] = [str(step.stop)]
        # Even an empty preset names a run: a link with no more than a lesson would start it again.
        self._actions.follow(Link({"generation": ["0"]} | values))
