"""What a card may ask for: a change of the run, a notice, or another page."""

import logging
from collections.abc import Callable, Hashable
from functools import partial
from typing import Any

from core.evolve.settings import Settings
from core.support.cancelling import CancelToken
from core.support.fields import labelled, specs
from core.support.refusal import Refusal
from workbench.state.commands import Commands
from workbench.state.controller import Controller
from workbench.state.links import Link, Query
from workbench.state.player import Player

NOTICES_KEPT = 3


class Actions:
    """Whoever shows pages sets `page`, `player`, `address`, `open` and `follow`."""

    def __init__(self, controller: Controller, wake: Callable[[], None]) -> None:
        self.controller = controller
        self.player: Player | None = controller  # what Play, Pause and Step drive
        self.page = ""  # the name of the one on show
        self.open: Callable[..., None] = lambda page, then=None: None
        self.follow: Callable[[Link], None] = lambda link: None
        self.commands = Commands(self.attempt, wake)
        self.notices: list[tuple[int, str, str]] = []
        self.address: Query = []  # of what is on show
        self.closed = False
        controller.tell = partial(self.notify, kind="warning")

    def do(
        self,
        work: Callable[[], Any],
        then: Callable[[Any], object] | None = None,
        *,
        slow: bool = False,
        key: Hashable | None = None,
        repeats: bool = False,
    ) -> None:
        """Change the run, then call `then(result)` where widgets may be touched.

        `work` goes to a thread if it is `slow` or the run is heavy. It replaces waiting work with
        the same `key`. Only work that `repeats`, such as a step, is dropped when much is waiting.
        """
        player = self.player or self.controller

        def resumed() -> Any:
            if not self.closed:  # An earlier Pause must not cancel this work.
                player.token = self.controller.token = CancelToken()
            return work()

        self.commands.do(resumed, then, slow or not player.is_light, key, repeats)

    def pause(self) -> None:
        """Takes effect at once, even in the middle of a slow command."""
        for player in (self.player, self.controller):
            if player:
                player.pause()

    def notify(self, text: str, kind: str = "info") -> None:
        number = self.notices[-1][0] + 1 if self.notices else 1
        self.notices = [*self.notices, (number, text, kind)][-NOTICES_KEPT:]

    def attempt(self, action: Callable[[], object]) -> None:
        """Call `action`, and turn its error into a notice."""
        try:
            action()
        except Refusal as refusal:
            self.notify(labelled(refusal, specs(Settings)), "error")
        except Exception as error:
            logging.getLogger(__name__).exception("An action failed")
            self.notify(
                f"That went wrong ({type(error).__name__}: {error}). Your run is kept.", "error"
            )
            self.pause()
