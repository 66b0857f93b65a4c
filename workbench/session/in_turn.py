"""Views that share the frames of a playing run."""

from collections.abc import Callable, Sequence
from itertools import cycle
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from workbench.session.visit import Visit

UNHURRIED = ("1", "3")  # speeds at which every view can follow every step


class InTurn:
    """While the run plays fast, a frame draws one of `views` (None skips); otherwise all."""

    def __init__(self, visit: "Visit", views: Sequence[Callable[[], object] | None]) -> None:
        self._visit, self._turns = visit, cycle(views)
        self._all = [view for view in dict.fromkeys(views) if view]

    def draw(self) -> None:
        player = self._visit.player
        hurried = player and player.playing and player.is_light and player.speed not in UNHURRIED
        for view in [next(self._turns)] if hurried and not self._visit.is_answer else self._all:
            if view:
                view()
