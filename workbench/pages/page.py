"""How a page is declared."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from workbench.cards.card import View
from workbench.state.controller import Controller
from workbench.state.links import Query
from workbench.state.origin import run_origin
from workbench.state.page_state import PageState
from workbench.state.player import Player
from workbench.state.workspace import Workspace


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
    state: type[PageState] = PageState
    player: type[Player] | None = Controller  # None hides Play, Pause and Step
    # what its cards' numbers come from
    origin: Callable[[Workspace], Query] = lambda workspace: run_origin(workspace.controller)
    warm_up: Callable[[], object] = lambda: None  # compiles and imports, so that no frame must
