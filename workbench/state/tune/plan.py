"""What the visitor has asked to be run, as the sidebar and a link hold it."""

import re
from dataclasses import replace
from typing import Any

import numpy as np

from core.evolve.settings import Settings
from core.support.fields import Spec, specs
from core.tuning.sweep import EVALUATIONS, KAPPAS, MUS, SEEDS, axis
from workbench.state import links
from workbench.state.controller import Controller
from workbench.state.links import Link, Query
from workbench.state.page_state import PageState

SEEDS_HELP = "Each run has a seed of its own, counted from Seed. More runs show finer differences."
SPECS = {
    "study": Spec(
        "map",
        "Study",
        "A map tries every pair of μ and κ. A comparison sets any two sets of settings against "
        "each other.",
        choices={"map": "μ × κ map", "compare": "Compare A and B"},
    ),
    "seeds": replace(SEEDS, label="Runs per setting", high=100, help=SEEDS_HELP),
    # Tiny runs would let a cap on evaluations admit tens of thousands of them.
    "evaluations": replace(EVALUATIONS, label="Evaluations per run", low=500),
}
# The page opens on a map that takes seconds: each operator off, moderate and strong.
AXES: dict[str, tuple[float, ...]] = {"mu": (0.0, 0.002, 0.02), "kappa": (0.0, 2.0, 5.0)}
FULL_AXES: dict[str, tuple[float, ...]] = {"mu": MUS, "kappa": KAPPAS}


def spell_axis(values: tuple[float, ...]) -> str:
    return " ".join(map(_briefly, values))


def _briefly(value: float) -> str:
    style = np.format_float_scientific if 0 < value < 0.001 else np.format_float_positional
    return style(value, trim="-").replace("e-0", "e-")


def read_axis(name: str, text: str) -> tuple[float, ...]:
    """Values apart by spaces, semicolons or commas. In "0 0,5 1" the comma is a decimal mark."""
    words = re.split(r",?[\s;]+", text.strip(" ,;"))
    if len(words) == 1 and ("." in text or text.count(",") > 1):
        words = words[0].split(",")
    spec = specs(Settings)[name]
    return axis(name, [spec.parse(name, word.replace(",", ".")) for word in words if word])


class Plan(PageState):
    def __init__(self, controller: Controller) -> None:
        self._controller = controller
        self.values: dict[str, Any] = {name: spec.default for name, spec in SPECS.items()}
        self.axes = dict(AXES)
        self.arms: dict[str, Settings] = {}

    @property
    def comparing(self) -> bool:
        return bool(self.values["study"] == "compare")

    @property
    def effort(self) -> tuple[int, int, int]:
        """Seeds, evaluations and the first seed."""
        return self.values["seeds"], self.values["evaluations"], self._controller.seed

    def update(self) -> None:
        self.section = self.values["study"]

    def change(self, name: str, value: Any) -> None:
        if name in AXES:
            self.axes[name] = read_axis(name, value)
        else:
            self.values[name] = value
        if self.comparing and not self.arms:
            now = self._controller.settings
            self.arms = {"A": now, "B": replace(now, mu=0 if now.mu else Settings().mu)}

    def link(self) -> Query:
        query = [(n, str(v)) for n, v in self.values.items() if v != SPECS[n].default]
        if query or self.axes != AXES:
            query += [(name, spell_axis(values)) for name, values in self.axes.items()]
        for name, settings in self.arms.items() if self.comparing else ():
            query += links.spell(settings, f"{name.lower()}.", always=("mu", "kappa"))
        return [(f"tune.{name}", text) for name, text in query]

    def restore(self, link: Link) -> None:
        """It fills in the forms, but orders no work. A plan without axes means the full map."""
        planned = any(key.startswith("tune.") for key in link.values)
        self.axes, self.arms = dict(FULL_AXES if planned else AXES), {}
        if any(key.startswith(("tune.a.", "tune.b.")) for key in link.values):
            self.arms = {name: link.read(Settings, f"tune.{name.lower()}.") for name in "AB"}
        for name, spec in SPECS.items():
            self.change(name, link.value(f"tune.{name}", spec))
        for name in AXES:
            try:
                for text in link.values.get(f"tune.{name}", ())[-1:]:
                    self.change(name, text)
            except ValueError as error:
                link.problems.append(f"tune.{error}")
