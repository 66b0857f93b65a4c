"""How a page is declared."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from typing import NamedTuple

from workbench.cards.card import Card, View
from workbench.state.controller import Controller
from workbench.state.links import Query
from workbench.state.origin import run_origin
from workbench.state.page_state import PageState
from workbench.state.player import Player
from workbench.state.workspace import Workspace

COLUMNS, LEAST_SPAN = 12, 5  # A narrow card counts as this wide when a row is shared out.
SCREEN, LINE = 2, 0.2  # half-screens; a row that is as high as its text takes about a LINE
LEAST_STRETCH, MOST_STRETCH = 0.85, 1.75


class Place(NamedTuple):
    """A card takes `span` of twelve columns, and `height` half-screens (0: as its content).

    A view that is no card takes a whole row.
    """

    view: type[View]
    span: int = 12
    height: float = 1


@dataclass(frozen=True)
class Section:
    """With a `title`, it has a tab in the sidebar."""

    cards: Sequence[Place]
    title: str = ""
    about: str = ""


@dataclass(frozen=True)
class Page:
    """It has either `cards`, or `sections` of which `state.section` is on show."""

    cards: Sequence[Place] = ()
    sections: Mapping[str, Section] = field(default_factory=dict)
    sidebar: Sequence[type[View]] = ()
    one_screen: bool = False  # In large type its cards shrink to fit. Other pages scroll.
    state: type[PageState] = PageState
    player: type[Player] | None = Controller  # None hides Play, Pause and Step
    # what its cards' numbers come from
    origin: Callable[[Workspace], Query] = lambda workspace: run_origin(workspace.controller)
    warm_up: Callable[[], object] = lambda: None  # compiles and imports, so that no frame must

    def places(self, section: str) -> Sequence[Place]:
        return self.sections[section].cards if section in self.sections else self.cards

    @property
    def card_names(self) -> list[str]:
        """All that a link or a lesson may ask for."""
        places = [*self.cards, *(p for section in self.sections.values() for p in section.cards)]
        beside = [view for view in self.sidebar if issubclass(view, Card)]
        return list(dict.fromkeys(view.name() for view in [*(p.view for p in places), *beside]))


def rearranged(places: Sequence[Place]) -> list[Place]:
    """Some of a page's cards, in rows that take up the room of the others."""
    rows: list[list[Place]] = []
    for place in places:
        if rows and sum(each.span for each in rows[-1]) + place.span <= COLUMNS:
            rows[-1].append(place)
        else:
            rows.append([place])
    heights = [max(p.height * issubclass(p.view, Card) for p in row) for row in rows]
    room = SCREEN - LINE * heights.count(0)
    stretch = min(max(room / (sum(heights) or 1), LEAST_STRETCH), MOST_STRETCH)
    arranged = []
    for row, height in zip(rows, heights, strict=True):
        edges = list(accumulate((max(place.span, LEAST_SPAN) for place in row), initial=0))
        spans = (b - a for a, b in pairwise(round(COLUMNS * at / edges[-1]) for at in edges))
        arranged += [Place(p.view, n, stretch * height) for p, n in zip(row, spans, strict=True)]
    return arranged
