"""Text with structure, and a question with a place for its reply."""

from collections.abc import Callable, Sequence
from typing import Any

from workbench.widgets.base import Widget


class Prose(Widget):
    """`nodes` are strings, or (tag, attributes, nodes). Only lessons/markup.py may make them."""

    def __init__(self, nodes: Sequence[Any]) -> None:
        super().__init__("prose", nodes=nodes)


class Question(Widget):
    """`kind` is "choice", "number", "line" or "sentence". `choices` are (value, nodes).

    With `given`, it shows that reply and takes no other.
    """

    def __init__(
        self,
        ask: Sequence[Any],
        kind: str,
        commit: Callable[[str], object],
        *,
        longest: int,
        choices: Sequence[tuple[str, Sequence[Any]]] = (),
        given: str | None = None,
        label: str = "Commit",
    ) -> None:
        super().__init__(
            "question",
            ask=ask,
            kind=kind,
            choices=choices,
            given=given,
            longest=longest,
            label=label,
        )
        self._commit = commit

    def receive(self, message: Any) -> None:
        self._commit(str(message))
