"""What a page adds to the address."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from types import MappingProxyType
from typing import Any, ClassVar, TypeVar

from core.analysis.typed import LONGEST_TEXT
from core.support.fields import Spec
from workbench.state.links import Link, Query

T = TypeVar("T")
LONGEST_IN_LINK = 1500


class PageState:
    section = ""  # the key in `Page.sections` of the one on show

    def update(self) -> None:
        """Called before each frame of the page."""

    def link(self) -> Query:
        """Under keys that start with the page's name and a dot."""
        return []

    def restore(self, link: Link) -> None:
        """Take up the state in `link`. It runs on a worker thread."""


class SectionState(PageState):
    """The section on show, and the texts typed into the page."""

    page: ClassVar[str]
    sections: ClassVar[tuple[str, ...]]
    presets: ClassVar[Mapping[str, str]] = MappingProxyType({})

    def __init__(self) -> None:
        self.section, self.texts = self.sections[0], dict(self.presets)
        self._parsed: dict[str, tuple[str, Any]] = {}

    def enter(self, key: str, text: str) -> None:
        """Enough of `text` is kept for its reader to tell that it is too long."""
        self.texts[key] = text[: LONGEST_TEXT + 1]

    def parsed(self, key: str, parse: Callable[[str], T], fallback: T) -> T:
        """While a text is wrong, its last good value stays in use."""
        text, value = self._parsed.get(key, (None, fallback))
        if text != self.texts[key]:
            with suppress(ValueError):
                value = parse(self.texts[key])
            self._parsed[key] = self.texts[key], value
        return value

    def link(self) -> Query:
        defaults = {"section": self.sections[0], **self.presets}
        return [
            (f"{self.page}.{key}", text)
            for key, text in {"section": self.section, **self.texts}.items()
            if text != defaults[key] and len(text) <= LONGEST_IN_LINK
        ]

    def restore(self, link: Link) -> None:
        spec = Spec(self.sections[0], "Section", "", choices={key: key for key in self.sections})
        self.section = link.value(f"{self.page}.section", spec)
        for key, preset in self.presets.items():
            self.enter(key, link.values.get(f"{self.page}.{key}", [preset])[-1])
