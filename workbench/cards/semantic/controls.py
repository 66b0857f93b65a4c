"""The sidebar: a scenario, the theorem's quantities, what they make of G, and the standings."""

from dataclasses import replace
from typing import Any

from core.support.fields import Spec, specs
from workbench.cards.card import View
from workbench.state.actions import Actions
from workbench.state.race.assumptions import ending
from workbench.state.race.player import RacePlayer
from workbench.state.race.race import LANES
from workbench.state.race.settings import EVOLVE_DATA, SCENARIOS, RaceSettings, scenario_of
from workbench.state.race.words import amount
from workbench.widgets import Form, More, Stack, Table, Text

OWN = "Your own"
SCENARIO = Spec(
    next(iter(SCENARIOS)),
    "Scenario",
    "Ready-made settings. In the first the theorem holds; each "
    "of the others changes one thing about it. Two samples draws the whole search.",
    choices={name: name for name in (*SCENARIOS, OWN)},
)
MAIN = ("k", "m", "basis", "adapt", "rule", "c", "epsilon")
QUICK_CELLS = 2000  # A larger G is decomposed on a thread, so that other visitors do not wait.


class RaceControls(View):
    """Drawn in every frame, since a form must take back a value that was refused."""

    def __init__(self, player: RacePlayer, actions: Actions) -> None:
        self._player, self._actions = player, actions
        fields = specs(RaceSettings)
        self._forms = (
            Form({"scenario": SCENARIO} | {name: fields.pop(name) for name in MAIN}, self._change),
            Form(fields, self._change),
        )
        self._matrix, self._standings, self._progress = Text(), Table(), Text(kind="caption")
        super().__init__(
            self._forms[0],
            self._matrix,
            Stack(self._standings),  # Its own box keeps it from shrinking when More is open.
            self._progress,
            More("More", self._forms[1]),
        )

    def draw(self) -> None:
        settings, race = self._player.settings, self._player.race
        values = vars(settings) | {"scenario": scenario_of(settings) or OWN}
        for form in self._forms:
            form.show(values, hidden=_without_effect(settings))
        problem = race.problem
        self._matrix.show(
            f"G is {problem.k:,} × {problem.m}, of rank r = {problem.rank}\n"
            f"Condition number {amount(problem.condition)}"
        )
        self._standings.show(
            {
                "Search": [LANES[name] for name in race.lanes],
                "Median run": [race.now(name).standing for name in race.lanes],
            }
        )
        self._progress.show(
            ending(race)
            if race.finished
            else f"{race.evaluations:,} of {race.budget:,} evaluations in each run; "
            f"a generation is {race.stride:,}."
        )

    def _change(self, name: str, value: Any) -> None:
        player = self._player
        if name != "scenario":
            changes = {name: value}
        elif value != OWN:
            changes = vars(replace(SCENARIOS[value], seed=player.settings.seed))
        else:
            return
        wanted = replace(player.settings, **changes)
        self._actions.do(
            lambda: player.change(**changes),
            slow=wanted.k * wanted.m > QUICK_CELLS,
            key=("semantic", name),
        )


def _without_effect(settings: RaceSettings) -> list[str]:
    names = [] if settings.adapt else ["rule"]
    names += [] if settings.adapt and settings.rule == "fifth" else ["c", "period"]
    names += [] if settings.k == settings.m == 2 else ["single"]
    names += ["noise", "inputs", "sampling"] if settings.target == EVOLVE_DATA else []
    return names + (["rival"] if settings.surrogate == "off" else [])
