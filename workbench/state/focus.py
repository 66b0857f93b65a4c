"""What a link or a lesson's step leaves on show."""

import re
from collections.abc import Callable, Iterable


class Focus:
    """Of the page on show. None stands for all its cards, or all its controls."""

    def __init__(self) -> None:
        self.cards: tuple[str, ...] | None = None
        self.controls: tuple[str, ...] | None = None
        self.hides_verdicts = False
        # Takes the named card as it stands, and gives what makes its SVG on any thread.
        self.figure: Callable[[str], Callable[[], str]] = lambda card: str


def card_name(title: str) -> str:
    """As a link spells it: "Best network" is best-network."""
    return "-".join(re.findall(r"[^\W_]+", title.lower()))


def card_names(titles: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(card_name, titles))))
