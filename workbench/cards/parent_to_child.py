"""How far the recent children fell from their parents, and how many were better."""

from typing import Any

import numpy as np

from core.analysis.progress import MEASURES, Children, parent_to_child
from core.evolve.run import Run
from core.support.fields import Spec
from workbench.cards.card import Card, Columns
from workbench.plots import palette
from workbench.plots.chart import Chart, Key
from workbench.state.controller import Controller
from workbench.state.tasks import Background, Inputs, Task
from workbench.widgets import Form

POOLED, PLAYING_SHARE = 10, 0.005
OPERATORS = {"mutation": palette.MUTATION, "crossover": palette.CROSSOVER}
# For each measure, the upper edge of each bin but the last, and some bins' names.
BINS: dict[str, tuple[Any, list[str]]] = {
    "tree": ([1, 2, 4, 8, 16, 32], ["1", "2", "4", "8", "16", "", ">32"]),
    "output": ([0.003, 0.01, 0.03, 0.1, 0.3, 1], ["", "0.01", "", "0.1", "", "1", ""]),
    "fitness": (np.log10([0.5, 0.9, 1, 1.1, 2, 10]), ["×½", "", "×1", "", "×2", "", ">10"]),
}


class ParentToChild(Card):
    title, period = "Parent to child", 3
    help = (
        f"How far the children of the last {POOLED} generations are from their first parent, in "
        "children per generation. A bar holds those up to its number. Unchanged and rejected "
        "children are left out.\n\nNodes changed is the tree distance: a substitution changes 1 "
        "node, an insert or delete 2, so half of it bounds eq. 2.5's count of mutations from "
        "below. A change in outputs is in standard deviations of the target. A small edit can "
        "still move the outputs far."
    )

    def __init__(self, controller: Controller, background: Background) -> None:
        self._form = Form({"measure": Spec("tree", "Measure", "", choices=MEASURES)}, look="axis")
        self._chart = Chart("", "", x_range=(-0.55, 6.55), from_zero=True)
        self._chart.y_name = "children per generation"
        self._bars = [self._chart.bars(colour) for colour in OPERATORS.values()]
        self._known: tuple[Inputs, dict[int, list[Children]]] = (), {}
        self._task = Task(
            background,
            self._pool,
            lambda: (controller.run, self._form.values["measure"], controller.position),
            subject=2,
            share=PLAYING_SHARE,
        )
        super().__init__(self._chart, self._form)

    def read(self) -> Inputs:
        return self._form.values["measure"], self._task.get()

    def draw(self, measure: str, generations: list[list[Children]] | None) -> None:
        names, keys = BINS[measure][1], []
        self._chart.ticks("x", dict(enumerate(names)))
        for side, (operator, colour) in enumerate(OPERATORS.items()):
            broods = [each[side] for each in generations or ()]
            left = np.arange(len(names)) - 0.42 + 0.42 * side
            self._bars[side].show(left=left, right=left + 0.42, top=_heights(broods, measure))
            count = sum(brood.count for brood in broods)
            better = sum(brood.better for brood in broods) / max(count, 1)
            told = f"{better:.0%} better" if count else "none" if broods else "none yet"
            keys.append(Key(f"{operator}: {told}", colour))
        self.relabel(keys=keys)

    def table(self) -> Columns:
        measure, generations = self.read()
        edges = np.array([*BINS[measure][0], np.inf])
        heights = {
            f"{operator}: children per generation": _heights(
                [g[side] for g in generations or ()], measure
            )
            for side, operator in enumerate(OPERATORS)
        }
        return {
            f"{MEASURES[measure]}, up to": 10**edges if measure == "fitness" else edges,
            **heights,
        }

    def _pool(self, run: Run, measure: str, position: int) -> list[list[Children]]:
        known = self._known[1] if self._known[0] == (run, measure) else {}
        found = {
            number: known.get(number)
            or parent_to_child(run.at(number - 1), run.at(number), measure)
            for number in range(max(1, position - POOLED + 1), position + 1)
        }
        self._known = (run, measure), found
        return list(found.values())


def _heights(broods: list[Children], measure: str) -> np.ndarray:
    edges, made = BINS[measure][0], [brood for brood in broods if brood.count]
    steps = np.concatenate([[], *(brood.steps for brood in made)])
    each = [brood.count / len(brood.steps) / len(broods) for brood in made]  # A step is a sample.
    weights = np.repeat(each, [len(brood.steps) for brood in made]) if made else steps
    return np.bincount(np.searchsorted(edges, steps), weights, len(edges) + 1)
