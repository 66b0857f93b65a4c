"""The lesson that a visitor is following, the step of it, and the replies so far."""

import re
from typing import Any
from urllib.parse import parse_qs, urlencode

from core.evolve.settings import Settings
from core.support.fields import SEED, Spec
from core.support.refusal import Refusal
from workbench.lessons import hand_in, lab
from workbench.lessons.files import catalogue
from workbench.lessons.lesson import Lesson, Step
from workbench.lessons.replies import Replies, Reply
from workbench.state import links
from workbench.state.actions import Actions
from workbench.state.blobs import Blob
from workbench.state.focus import Focus
from workbench.state.links import Link, Query
from workbench.state.options import Options
from workbench.state.runs import MOST_OVERLAID, RunRecord, Source
from workbench.state.workspace import SavedPart


class Course(SavedPart):
    saved_as = "lesson"

    def __init__(self, options: Options, actions: Actions, replies: Replies, focus: Focus) -> None:
        self._actions, self._replies, self._focus = actions, replies, focus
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
    def student(self) -> str | None:
        """None outside a lab, and empty until they have said who they are."""
        return self._student(self.name) if self.current else None

    @property
    def reply(self) -> str | None:
        reply = self._given(self.name).get(self.index) if self.current else None
        return reply.text if reply else None

    @property
    def awaits_reply(self) -> bool:
        return self.student == "" or (bool(self.step and self.step.ask) and self.reply is None)

    @property
    def made_runs(self) -> dict[str, RunRecord]:
        """Those that the step asks for and the list has."""
        if not (self.step and self.student):
            return {}
        return lab.made_runs(self.step, self.student, self._records())

    @property
    def results(self) -> dict[str, float | None]:
        """The step's measure for each run that it asks for; None for one that is yet to be made."""
        if not (self.step and self.student and self.step.measure):
            return {}
        asked, measure = lab.asked_runs(self.step, self.student), self.step.measure
        if reply := self._given(self.name).get(self.index):
            stated = {run.link: getattr(run, measure) for run in reply.runs}
            return {label: stated.get(link) for label, link in asked.items()}
        curve, stop = "best_size" if measure == "size" else measure, self.step.stop
        made = {label: run.curves[curve][stop].item() for label, run in self.made_runs.items()}
        return {label: made.get(label) for label in asked}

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
        if not self.lessons[name].is_lab:
            self._given(name).clear()
        self._start(name, self._reach(name) if self.lessons[name].is_lab else 0)

    def sign(self, typed: str) -> None:
        """Go on with the lab as this student."""
        self._replies.student = lab.checked_name(typed)
        self._start(self.name, self._reach(self.name))

    def sign_out(self) -> None:
        self._replies.student = ""
        self._start(self.name, 0)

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
        step = self.step
        if not (step and self.awaits_reply) or self.student == "":
            return
        text, made = step.checked(typed), self.made_runs
        if None in self.results.values():
            what = "each run of the table" if step.compare else "the step's run"
            raise Refusal(
                f"First play {what} from Reset to generation {step.stop}. "
                "Again puts the step's settings and your seed back."
            )
        runs = tuple(lab.RunResult.of_record(run, step.stop or 0) for run in made.values())
        figures = [self._focus.figure(card) for card in step.figures]
        self._given(self.name)[self.index] = reply = Reply(text, runs)
        if figures:
            self._actions.do(
                lambda: [Blob.of(svg().encode()) for svg in figures],
                reply.figures.extend,
                slow=True,
            )

    def overlay_runs(self) -> None:
        """The runs that a step compares stand in the plots together."""
        if self.step and self.step.compare and self.awaits_reply and not self.is_away:
            runs = self._actions.controller.runs
            numbers = [run.number for run in self.made_runs.values() if run.number in runs.kept]
            runs.overlaid = tuple(numbers[-MOST_OVERLAID:])

    def hand_in(self, address: str) -> tuple[str, str]:
        """The name and the content of the file."""
        if not (self.current and self.student):
            raise Refusal("Only a lab can be handed in.")
        given, records = self._given(self.name), sorted(self._records(), key=lambda r: r.number)
        content = hand_in.write(self.name, self.current, self.student, given, records, address)
        return re.sub(r"[^\w-]+", "-", f"{self.name}_{self.student:.40}") + ".html", content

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
        step = [("step", str(self.index + 1))] if self.index or self.student else []
        return [("lesson", self.name), *step] if self.current else []

    def restore(self, link: Link) -> bool:
        """Says whether the step has yet to be started, since the link has no run for it."""
        titles = {name: lesson.title for name, lesson in self.lessons.items()}
        self.name, self.index = link.value("lesson", Spec("", "Lesson", "", choices=titles)), 0
        if not (lesson := self.current):
            return False
        reach = self._reach(self.name)
        usual = reach if lesson.is_lab else 0
        wanted = link.value("step", Spec(usual + 1, "Step", "", 1, len(lesson.steps))) - 1
        self.index = min(wanted, reach)
        return links.names_only_a_lesson(link) or wanted > reach

    def _reach(self, name: str) -> int:
        """The last step that may be opened: in a lab, the first that still waits for its reply."""
        if self._student(name) == "":
            return 0
        lesson, given = self.lessons[name], self._given(name)
        waiting = [at for at, step in enumerate(lesson.steps) if step.ask and at not in given]
        return waiting[0] if lesson.is_lab and waiting else len(lesson.steps) - 1

    def _student(self, name: str) -> str | None:
        return self._replies.student if self.lessons[name].is_lab else None

    def _given(self, name: str) -> dict[int, Reply]:
        return self._replies.of(name, lab.identity(self._student(name) or ""))

    def _records(self) -> list[RunRecord]:
        controller = self._actions.controller
        return [controller.record, *controller.runs.kept.values()]

    def _turn(self, index: int) -> None:
        self.index = index
        if self.step and self._actions.player:
            self._actions.player.stop = self.step.stop or None

    def _start(self, name: str, index: int) -> None:
        step = self.lessons[name].steps[index]
        values = step.values
        if student := self._student(name):
            values, self._actions.controller.runs.overlaid = lab.own_values(step, student), ()
        values = {key: words for key, words in values.items() if key not in ("cards", "stop")}
        values |= {"lesson": [name], "step": [str(index + 1)]}
        if step.stop is not None:
            values["stop"] = [str(step.stop)]
        # Even an empty preset names a run: a link with no more than a lesson would start it again.
        self._actions.follow(Link({"generation": ["0"]} | values))
