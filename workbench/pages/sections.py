"""A page that shows one of several sections, and what such sections share."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

from core.analysis.typed import LONGEST_TEXT
from core.fields import Spec
from core.tree import TreeSyntaxError
from workbench.links import Link, Query
from workbench.pages.page import Page
from workbench.widgets import Buttons, Form, Grid, JobBar, Stack, Text, Words

if TYPE_CHECKING:
    from workbench.session.visit import Visit

T = TypeVar("T")
LONGEST_IN_LINK = 1500
RESUME = "Work it out"
CONTEXT = 20  # characters shown on either side of a syntax error


class Section:
    """Built when it is first shown. `typed` holds the page's texts, which go into its link."""

    title: ClassVar[str]
    about: ClassVar[str]
    grid: Grid

    def __init__(self, visit: "Visit", typed: dict[str, str]) -> None:
        self.visit, self.controller, self.typed = visit, visit.controller, typed

    def draw(self) -> None:
        """As `Page.draw`."""


class SectionedPage(Page):
    name: ClassVar[str]
    sections: ClassVar[Mapping[str, type[Section]]]
    presets: ClassVar[Mapping[str, str]]  # what `typed` starts with

    def __init__(self, visit: "Visit") -> None:
        super().__init__(visit)
        titles = {key: section.title for key, section in self.sections.items()}
        self._spec = Spec(next(iter(titles)), "Section", "", choices=titles)
        self.section, self._typed = self._spec.default, dict(self.presets)
        self._built: dict[str, Section] = {}
        self._tabs = Buttons({title: partial(self._open, key) for key, title in titles.items()})
        self._tabs.put(tabs=True)
        self._about = Text(kind="caption")
        self.sidebar, self.main = Stack(self._tabs, self._about), Stack()

    def draw(self) -> None:
        if self.section not in self._built:
            self._built[self.section] = self.sections[self.section](self.visit, self._typed)
        section = self._built[self.section]
        self._tabs.put(primary=section.title)
        self._about.show(section.about)
        if self.main.objects != [section.grid]:
            self.main.objects = [section.grid]
        section.draw()

    def link(self) -> Query:
        state = {"section": self.section, **self._typed}
        defaults = {"section": self._spec.default, **self.presets}
        return [
            (f"{self.name}.{key}", text)
            for key, text in state.items()
            if text != defaults[key] and len(text) <= LONGEST_IN_LINK
        ]

    def restore(self, link: Link) -> None:
        self.section = link.value(f"{self.name}.section", self._spec)
        for key, preset in self.presets.items():
            self._typed[key] = _clipped(link.values.get(f"{self.name}.{key}", [preset])[-1])

    def _open(self, key: str) -> None:
        self.section = key


class Study(Generic[T]):
    """Calls `show(compute(job, *inputs))` when the inputs change, with a progress bar in `box`.

    New inputs cancel the work on the old ones, whose result stays on show meanwhile. If the work
    ends without a result, `clear` is called and a button offers to try again.
    """

    def __init__(
        self,
        visit: "Visit",
        compute: Callable[..., T],
        show: Callable[[T], object],
        clear: Callable[[], object],
    ) -> None:
        self._compute, self._show, self._clear = compute, show, clear
        self._inputs: tuple[Any, ...] | None = None
        self._awaited = False
        self._bar, self._resume = JobBar(visit), Buttons({RESUME: self._start}, primary=RESUME)
        self._resume.put(labels=[])
        self.box = self._bar, self._resume

    def update(self, *inputs: Any) -> None:
        if inputs != self._inputs:
            self._inputs = inputs
            self._start()
        elif self._awaited and not self._bar.running:
            self._awaited = False
            self._clear()
            self._resume.put(labels=[RESUME])

    def _start(self) -> None:
        inputs, self._awaited = self._inputs or (), True
        self._resume.put(labels=[])
        self._bar.start(lambda job: self._compute(job, *inputs), self._arrive)

    def _arrive(self, result: T) -> None:
        self._awaited = False
        self._show(result)


class Typed(Generic[T]):
    """A field for `texts[key]`. While its text is wrong, the last good value stays in use."""

    def __init__(
        self, texts: dict[str, str], key: str, field: Words, parse: Callable[[str], T], value: T
    ) -> None:
        self._texts, self._key, self._label, self._parse = texts, key, field.label, parse
        self._value = value
        self._read: str | None = None
        self.form = Form({key: field}, lambda _, text: self.enter(text))
        self.error = Text(kind="code")
        self.error.styles = {"background": "var(--warning)", "padding": "0 0.5em", "flex": "none"}

    def enter(self, text: str) -> None:
        self._texts[self._key] = _clipped(text)

    def read(self) -> T:
        text = self._texts[self._key]
        self.form.show({self._key: text})
        if text != self._read:
            self._read = text
            try:
                self._value = self._parse(text)
                self.error.show("")
            except ValueError as error:
                self.error.show(f"{self._label}: {sentence(error)}{_caret(error, text)}")
        return self._value


def _clipped(text: str) -> str:
    """Enough of a typed text for its reader to tell that it is too long."""
    return text[: LONGEST_TEXT + 1]


def _caret(error: ValueError, text: str) -> str:
    """For a syntax error, two more lines: the text, and a mark under the place."""
    if not isinstance(error, TreeSyntaxError):
        return ""
    start = max(0, error.position - CONTEXT)
    shown = "…" * (start > 0) + text[start : error.position + CONTEXT]
    shown = "".join(letter if letter.isprintable() else " " for letter in shown)
    return f"\n{shown}\n{' ' * (error.position - start + (start > 0))}^"


def sentence(error: ValueError) -> str:
    text = str(error)
    return f"{text[:1].upper() if text[:1].isascii() else text[:1]}{text[1:]}."
