"""What a visitor has committed to, in every lesson."""

from dataclasses import dataclass, field
from typing import Any

from workbench.lessons.lab import RunResult, checked_name
from workbench.lessons.lesson import LONGEST_REPLY
from workbench.state.blobs import Blob
from workbench.state.workspace import SavedPart


@dataclass
class Reply:
    """With the runs that it rests on, which may leave the list later, and figures as SVG."""

    text: str
    runs: tuple[RunResult, ...] = ()
    figures: list[Blob] = field(default_factory=list)


class Replies(SavedPart):
    """Those to a lab stand under the student's identity, so a changed name loses none."""

    saved_as = "replies"

    def __init__(self) -> None:
        self.student = ""
        self._given: dict[tuple[str, str], dict[int, Reply]] = {}

    def of(self, lesson: str, identity: str) -> dict[int, Reply]:
        """By the step's index."""
        return self._given.setdefault((lesson, identity), {})

    def saved(self) -> Any:
        entries = [
            {
                "lesson": lesson,
                "identity": identity,
                "step": index,
                "text": reply.text,
                "runs": [vars(run) for run in reply.runs],
                "figures": list(reply.figures),
            }
            for (lesson, identity), replies in self._given.items()
            for index, reply in replies.items()
        ]
        return {"student": self.student, "given": entries} if entries or self.student else None

    def load(self, saved: Any) -> None:
        if saved["student"]:
            self.student = checked_name(saved["student"])
        for entry in saved["given"]:
            reply = Reply(
                str(entry["text"])[:LONGEST_REPLY],
                tuple(map(RunResult.read, entry["runs"])),
                [figure for figure in entry["figures"] if isinstance(figure, Blob)],
            )
            replies = self.of(str(entry["lesson"]), str(entry["identity"]))
            replies.setdefault(int(entry["step"]), reply)
