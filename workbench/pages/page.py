"""What the shell asks of a page."""

from typing import TYPE_CHECKING

from workbench.links import Link, Query
from workbench.player import Player
from workbench.widgets import Stack

if TYPE_CHECKING:
    from workbench.session.visit import Visit


class Page:
    """Built when it is first opened, and kept until the visitor leaves."""

    run_controls = True  # whether the sidebar also has the run's problem, μ, κ and other settings
    main: Stack

    def __init__(self, visit: "Visit") -> None:
        self.visit, self.controller = visit, visit.controller
        self.player: Player | None = visit.controller  # None hides Play, Pause and Step
        self.sidebar: Stack | None = None

    def draw(self) -> None:
        """Bring the views up to date. Called for each frame in which the page is visible."""

    def link(self) -> Query:
        """The page's own state, under keys that start with its name and a dot."""
        return []

    def restore(self, link: Link) -> None:
        """Take up the state in `link`. Runs on a worker thread, so it must touch no widget."""

    def close(self) -> None:
        """The visitor has left."""
