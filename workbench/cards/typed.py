"""A field whose text is parsed, with a mark under what is wrong in it."""

from collections.abc import Callable
from typing import Any

from core.model.tree import TreeSyntaxError
from workbench.state.page_state import SectionState
from workbench.state.words import sentence
from workbench.widgets import Form, Text, Words

CONTEXT = 20  # characters shown on either side of a syntax error


class TypedField:
    """For `state.texts[key]`."""

    def __init__(
        self, state: SectionState, key: str, field: Words, parse: Callable[[str], Any]
    ) -> None:
        self._state, self._key, self._label, self._parse = state, key, field.label, parse
        self._shown: str | None = None
        self.form = Form({key: field}, state.enter)
        self.error = Text(kind="code")
        self.error.styles = {"background": "var(--warning)", "padding": "0 0.5em", "flex": "none"}

    def draw(self) -> None:
        text = self._state.texts[self._key]
        self.form.show({self._key: text})
        if text != self._shown:
            self._shown = text
            try:
                self._parse(text)
                self.error.show("")
            except ValueError as error:
                self.error.show(f"{self._label}: {sentence(error)}{_caret(error, text)}")


def _caret(error: ValueError, text: str) -> str:
    """For a syntax error, two more lines: the text, and a mark under the place."""
    if not isinstance(error, TreeSyntaxError):
        return ""
    start = max(0, error.position - CONTEXT)
    shown = "…" * (start > 0) + text[start : error.position + CONTEXT]
    shown = "".join(letter if letter.isprintable() else " " for letter in shown)
    return f"\n{shown}\n{' ' * (error.position - start + (start > 0))}^"
