"""Play, Pause, Step and the timeline, for whichever player the page has."""

from typing import TYPE_CHECKING, Any

from workbench.player import SPEEDS
from workbench.widgets.base import Widget

if TYPE_CHECKING:
    from workbench.session.visit import Visit


class Transport(Widget):
    def __init__(self, visit: "Visit") -> None:
        super().__init__("transport", speeds=list(SPEEDS))
        self._visit = visit
        self.draw(busy=False)

    def draw(self, busy: bool) -> None:
        player, controller = self._visit.player, self._visit.controller
        self.put(shown=player is not None)
        if player is None:
            return
        status = (
            f"{controller.generation.evaluations:,} evaluations" if player is controller else ""
        )
        self.put(
            playing=player.playing, unit=player.unit, position=int(player.position),
            length=int(player.length), speed=player.speed, forks=player is controller,
            status="Working…" if busy and not player.playing else status,
        )  # fmt: skip

    def _handle_msg(self, data: Any) -> None:
        if data["name"] == "pause":
            self._visit.pause()
        elif data["name"] == "play" and self._visit.player:  # It must not overtake a later Pause.
            self._visit.player.play()
            self._visit.frames.request(urgent=True)
        else:
            super()._handle_msg(data)

    def receive(self, message: Any) -> None:
        visit, player, name = self._visit, self._visit.player, message["name"]
        if player is None:
            return
        if name == "speed":
            if message["value"] in SPEEDS:
                player.speed = message["value"]
            return
        player.pause()
        if name == "seek":
            position = int(message["value"])
            visit.do(lambda: player.seek(position), slow=player.is_far(position), key="seek")
        elif name == "back":
            visit.do(player.back, slow=player.is_far(player.position - 1))
        elif name == "step":
            visit.do(player.timed_step)
        elif name == "reset":
            visit.do(player.reset, key="reset")
        elif name == "fork":
            visit.do(visit.controller.fork, self._forked, key="fork")

    def _forked(self, _: None) -> None:
        self._visit.notify(
            "Forked. Change a setting and play on. The other future stays in the plots, in purple."
        )
