"""Play, Pause, Step and the timeline, for whichever player the page has."""

from typing import Any

from workbench.state.actions import Actions
from workbench.state.links import STOP
from workbench.state.player import SPEEDS, Player
from workbench.web.widget import Widget

FORKED = "Forked. Change a setting and play on. The run that you left stays in the plots."


class Transport(Widget):
    def __init__(self, actions: Actions) -> None:
        super().__init__("transport", speeds=list(SPEEDS))
        self._actions = actions
        self.draw(has_page=False)

    def draw(self, has_page: bool) -> None:
        """While a page is on its way only Pause works, which stops a link's replay."""
        player, controller = self._actions.player, self._actions.controller
        self.put(shown=player is not None, enabled=has_page)
        if player is None:
            return
        is_run, working = player is controller, self._actions.commands.busy and not player.playing
        status = f"{controller.generation.evaluations:,} evaluations" if is_run else ""
        self.put(
            playing=player.playing,
            unit=player.unit,
            position=int(player.position),
            length=int(player.length),
            speed=player.speed,
            stop=player.stop,
            forks=is_run,
            status="Working…" if working else status,
        )

    def interrupt(self, message: Any) -> bool:
        if message["name"] == "pause":
            self._actions.pause()
        elif message["name"] == "play" and self._actions.player:  # It must not overtake a Pause.
            self._actions.player.play()
        return message["name"] in ("pause", "play")

    def receive(self, message: Any) -> None:
        actions, player, name = self._actions, self._actions.player, message["name"]
        if player is None:
            return
        if name == "speed":
            if message["value"] in SPEEDS:
                player.speed = message["value"]
            return
        player.pause()
        if name == "seek":
            self._seek(player, int(message["value"]))
        elif name == "stop":
            self._run_to(player, str(message["value"]).strip())
        elif name == "back":
            actions.do(player.back, slow=player.is_far(player.position - 1), repeats=True)
        elif name == "step":
            actions.do(player.timed_step, repeats=True)
        elif name == "reset":
            actions.do(player.reset, key="reset")
        elif name == "fork":
            actions.do(actions.controller.fork, lambda _: actions.notify(FORKED), key="fork")

    def _seek(self, player: Player, position: int) -> None:
        self._actions.do(lambda: player.seek(position), slow=player.is_far(position), key="seek")

    def _run_to(self, player: Player, typed: str) -> None:
        player.stop = STOP.parse(STOP.label, typed) if typed else None
        if player.stop is None:
            return
        if player.stop > player.length:
            player.play()
        else:
            self._seek(player, player.stop)
