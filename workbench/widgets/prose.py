"""A lesson's widgets: text with structure, a question, and the button that hands a lab in."""

from collections.abc import Callable, Sequence
from typing import Any

from workbench.web.widget import Widget

LONGEST_ADDRESS = 500


class Prose(Widget):
    """`nodes` are strings, or (tag, attributes, nodes). Only lessons/markup.py may make them."""

    def __init__(self, nodes: Sequence[Any]) -> None:
        super().__init__("prose", nodes=nodes)


class HandInButton(Widget):
    """Calls `press` with the address at which the browser has the workbench."""

    def __init__(self, press: Callable[[str], object]) -> None:
        super().__init__("handin", primary=False)
        self._press = press

    def receive(self, message: Any) -> None:
        self._press(str(message)[:LONGEST_ADDRESS])


class Question(Widget):
    """`kind` is "choice", "number", "line" or "sentence". `choices` are (value, nodes).

    With `given`, it shows that reply and takes no other. The browser keeps what is typed under
    the name `draft`, if there is one.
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
        draft: str = "",
    ) -> None:
        super().__init__(
            "question",
            ask=ask,
            kind=kind,
            choices=choices,
            given=given,
            longest=longest,
            label=label,
            draft=draft,
        )
        self._commit = commit

    def receive(self, message: Any) -> None:
        self._commit(str(message))
