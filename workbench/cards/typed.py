"""A field for a tree or a schema, with a mark under what is wrong in it."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from core.analysis.named_text import BRACKETED, with_names, with_numbers
from core.model.tree import TreeSyntaxError
from workbench.state.controller import Controller
from workbench.state.names import isolated, on_screen
from workbench.state.page_state import SectionState
from workbench.state.words import sentence
from workbench.widgets import Form, Text, Words

CONTEXT = 20  # characters shown on either side of a syntax error
NAMES_HELP = "Inputs go by their columns' names, in [brackets] if need be. Press Enter."


class TypedField:
    """It shows and takes the columns' names. `state.texts[key]` has x1, x2, …, as a link does."""

    def __init__(
        self,
        state: SectionState,
        key: str,
        field: Words,
        parse: Callable[[str], Any],
        controller: Controller,
    ) -> None:
        self._state, self._key, self._label, self._parse = state, key, field.label, parse
        self._controller = controller
        self._shown: tuple[str, Sequence[str]] | None = None
        self.form = Form({key: field}, self._enter)
        self.error = Text(kind="code")
        self.error.styles = {"background": "var(--warning)", "padding": "0 0.5em", "flex": "none"}

    def draw(self, if_blank: str = "") -> None:
        text, names = self._state.texts[self._key].strip() or if_blank, self._controller.data.names
        if (text, names) == self._shown:
            return
        self._shown = text, names
        self.form.show({self._key: on_screen(text, names)})
        try:
            self._parse(text)
            self.error.show("")
        except TreeSyntaxError as error:
            self.error.show(f"{self._label}: {_pointed_at(error, text, names)}")
        except ValueError as error:
            self.error.show(f"{self._label}: {sentence(error)}")

    def _enter(self, key: str, text: str) -> None:
        self._shown = None
        self._state.enter(key, with_numbers(text, self._controller.data.names))


def _pointed_at(error: TreeSyntaxError, text: str, names: Sequence[str]) -> str:
    """Three lines: the problem, the text as the field has it, and a mark under the place."""
    problem = on_screen(error.args[0], names)
    if unknown := re.match(BRACKETED, text[error.position :]):
        problem = f"no input is called {isolated(unknown[0][:40])}"
    position = len(with_names(text[: error.position], names))
    start = max(0, position - CONTEXT)
    shown = "…" * (start > 0) + with_names(text, names)[start : position + CONTEXT]
    shown = "".join(letter if letter.isprintable() else " " for letter in shown)
    mark = " " * (position - start + (start > 0)) + "^"
    if isolated(shown) != shown:  # The mark counts letters from the left.
        shown = f"\N{LEFT-TO-RIGHT OVERRIDE}{shown}\N{POP DIRECTIONAL FORMATTING}"
    return f"{sentence(TreeSyntaxError(problem, position))}\n{shown}\n{mark}"
