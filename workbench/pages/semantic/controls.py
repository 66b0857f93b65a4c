"""The sidebar: a scenario, the theorem's quantities, and what they make of G."""

from dataclasses import replace
from typing import Any

from core.fields import Spec, specs
from workbench.semantic.player import RacePlayer
from workbench.semantic.settings import EVOLVE_DATA, SCENARIOS, RaceSettings, scenario_of
from workbench.widgets import Form, More, Stack, Text

OWN = "Your own settings"
SCENARIO = Spec(
    next(iter(SCENARIOS)), "Scenario", "Each starts from settings where the theorem holds, and "
    "changes one thing.", choices={name: name for name in (*SCENARIOS, OWN)},
)  # fmt: skip
MAIN = ("k", "m", "basis", "adapt", "c", "epsilon")


class Controls:
    def __init__(self, player: RacePlayer) -> None:
        self._player = player
        fields = specs(RaceSettings)
        self._forms = (
            Form({"scenario": SCENARIO} | {name: fields.pop(name) for name in MAIN}, self._change),
            Form(fields, self._change),
        )
        self._matrix = Text(kind="caption")
        self.stack = Stack(self._forms[0], self._matrix, More("More", self._forms[1]))

    def draw(self) -> None:
        settings, problem = self._player.settings, self._player.race.problem
        values = vars(settings) | {"scenario": scenario_of(settings) or OWN}
        for form in self._forms:
            form.show(values, hidden=_without_effect(settings))
        condition = (
            f"{problem.condition:,.0f}"
            if 10 < problem.condition < 1e5
            else (f"{problem.condition:.2g}")
        )
        self._matrix.show(
            f"G is {problem.k} × {problem.m}, of rank r = {problem.rank}\n"
            f"Condition number {condition}"
        )

    def _change(self, name: str, value: Any) -> None:
        if name != "scenario":
            self._player.update(**{name: value})
        elif value != OWN:
            self._player.choose(replace(SCENARIOS[value], seed=self._player.settings.seed))


def _without_effect(settings: RaceSettings) -> list[str]:
    names = [] if settings.adapt else ["c", "period"]
    names += ["noise", "inputs", "sampling"] if settings.target == EVOLVE_DATA else []
    return names + (["rival"] if settings.surrogate == "off" else [])
