"""The ancestry of the best or the picked tree, as a graph."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np
from bokeh import models

from core.analysis.ancestry import Ancestor, ancestry, belongs
from core.generation import Individual
from core.kernels.records import OPERATORS
from core.run import Run
from workbench.cards.operators import words
from workbench.plots import palette
from workbench.plots.chart import Chart, Key
from workbench.session.latest import Latest
from workbench.widgets import Buttons, Card, Text

if TYPE_CHECKING:
    from workbench.server.visit import Visit

MOST_ANCESTORS = 40
OPERATOR_COLOURS = np.array([palette.CROSSOVER, palette.MUTATION, palette.OTHER])  # by OPERATORS
Ancestors = dict[tuple[int, int], Ancestor]


class Family:
    def __init__(self, visit: "Visit", on_pick: Callable[[Individual], object]) -> None:
        self._controller = visit.controller
        self._latest = Latest(visit, _trace, self._show, slow=True)
        self._ancestors: Ancestors = {}
        self._chart = chart = Chart(
            "Generation of birth", "Rank at birth", y_log=True, x_range=(0, 1), y_range=(200, 1)
        )
        chart.axes["x"].ticker.min_interval = 1
        edge = models.Segment(line_color="colour", line_alpha=0.55, line_width=1.3)
        self._edges = chart.add(edge, "x0 y0 x1 y1 colour", "descent")
        self._dots = chart.dots("colour", "ancestor", size=8, alpha=1)
        self._ring = chart.dots(None, size=15, line_color=palette.PICKED, line_width=2.5)
        chart.hover(self._dots, Born_by="edit", Fitness="fitness", Size="nodes")
        chart.on_pick(self._dots, lambda at: on_pick([*self._ancestors.values()][at].individual))
        self._note = Text(kind="caption")
        self._back = Buttons({"Follow the best tree": self._unpick})
        self.card = Card(
            "Ancestry", chart, self._note, self._back, span=4, height=0.85,
            help="Each dot is a birth, joined to the trees that gave it genes; unchanged copies "
            "are passed over. Click one to see that birth above.",
        )  # fmt: skip

    def draw(self, ringed: tuple[int, int]) -> None:
        controller = self._controller
        self._latest.update(controller.run, controller.shown, controller.best)
        self._back.visible = controller.picked is not None
        if ancestor := self._ancestors.get(ringed):
            self._ring.show(x=ringed[0], y=ancestor.rank + 1)
        else:
            self._ring.clear()

    def _unpick(self) -> None:
        self._controller.picked = None

    def _show(self, traced: tuple[str, Ancestors]) -> None:
        whose, family = traced
        self._ancestors, members = family, list(family.values())
        born = [member.individual.born for member in members]
        self._dots.show(
            x=born, y=[member.rank + 1 for member in members], colour=list(map(_colour, members)),
            nodes=[member.individual.tree.size for member in members],
            fitness=[words.number(member.individual.fitness) for member in members],
            edit=list(map(_origin, members)),
        )  # fmt: skip
        links = [
            (family[key], child) for child in members for key in child.parents if key in family
        ]
        self._edges.show(
            x0=[parent.individual.born for parent, _ in links],
            y0=[parent.rank + 1 for parent, _ in links],
            x1=[child.individual.born for _, child in links],
            y1=[child.rank + 1 for _, child in links],
            colour=[_colour(child) for _, child in links],
        )
        margin = max(0.5, 0.04 * (born[0] - born[-1]))
        worst = max(10, *(member.rank + 1 for member in members))
        self._chart.limits((born[-1] - margin, born[0] + margin), (1.4 * worst, 0.7))
        cut_off = len(links) < sum(len(member.parents) for member in members)
        note = f"The latest {len(members)} births; the line goes further back." * cut_off
        self._note.show(note if links else "This tree has no parents.")
        keys = [
            Key("mutation", palette.MUTATION, "dot"),
            Key("crossover", palette.CROSSOVER, "dot"),
        ]
        keys.append(Key("generation 0", palette.POPULATION, "dot"))
        keys += [Key("by hand", palette.OTHER, "dot")] * ("injection" in map(_origin, members))
        self.card.relabel(f"Ancestry of the {whose} tree", keys)


def _trace(run: Run, shown: Individual, best: Individual) -> tuple[str, Ancestors]:
    if shown != best and belongs(shown, run):
        return "picked", ancestry(run, shown, MOST_ANCESTORS)
    return "best", ancestry(run, best, MOST_ANCESTORS)


def _colour(ancestor: Ancestor) -> str:
    birth = ancestor.birth
    return OPERATOR_COLOURS[OPERATORS.index(birth.operator)] if birth else palette.POPULATION


def _origin(ancestor: Ancestor) -> str:
    birth = ancestor.birth
    return (birth.edit if ancestor.parents else birth.operator) if birth else "random creation"
