"""Any child of the run, with its parents, its draw and what it changed."""

from typing import TYPE_CHECKING, Any

import numpy as np
from bokeh import models

from core.fields import Spec
from core.generation import Individual
from core.kernels.records import NEW
from workbench.cards.operators import words
from workbench.cards.operators.family import OPERATOR_COLOURS, Family
from workbench.cards.operators.scene import Scene, Subject, gather
from workbench.cards.operators.trio import CHILD, PARENT, Trio
from workbench.pages.sections import Section
from workbench.plots import palette
from workbench.plots.chart import Chart, Key
from workbench.session.latest import Latest
from workbench.widgets import Card, Form, Grid, Text

if TYPE_CHECKING:
    from workbench.server.visit import Visit

MOST_DOTS = 500
COLOURING = Spec(
    "origin", "Colour by", "",
    choices={"origin": "Where each vertex came from", "mapping": "Edit mapping, parent to child"},
)  # fmt: skip
CHILD_HELP = "The child's place in the brood: crossover's children come first, then mutation's."


class Births(Section):
    title = "Births"
    about = "How each child came about, from the generation's best new one to any that you pick."

    def __init__(self, visit: "Visit", typed: dict[str, str]) -> None:
        super().__init__(visit, typed)
        self._subject: Subject = None
        self._scene: Scene | None = None
        self._cursor: object = None
        self._picked: Individual | None = None
        self._latest = Latest(visit, gather, self._show)
        self._form = Form({"colouring": COLOURING}, self._choose, inline=True)
        self._trio, self._story = Trio(visit, ("Parent", "Child", "Mate")), Text()
        self._trees = Card(
            "Parents and child", self._form, self._trio.row, self._story, self._trio.note,
            span=12, height=1.15,
            help="An event happens when its uniform draw falls below its probability. The tree "
            "distance counts the nodes that a shortest edit relabels, deletes or inserts.",
        )  # fmt: skip
        self._family = Family(visit, self._look_at)
        self.grid = Grid(self._trees, self._draws_card(), self._outputs_card(), self._family.card)

    def _draws_card(self) -> Card:
        span = (-0.04, 1.04)
        chart = Chart("Probability p_m or p_c", "Draw", x_range=span, y_range=span)
        chart.line(palette.REFERENCE, dash="dashed", width=1).show(x=[0, 1], y=[0, 1])
        dot = models.Scatter(size=7, fill_color="colour", line_color="colour", fill_alpha="new")
        self._draws = chart.add(dot, "x y colour new child", "children")
        self._ring = chart.dots(None, size=14, line_color=palette.PICKED, line_width=2.5)
        chart.on_pick(self._draws, lambda i: self._choose("slot", self._draws.columns["child"][i]))
        card = Card(
            "Every child's draw", chart, span=4, height=0.85,
            help="Click a child to see its birth. Below the diagonal the draw fell under the "
            "probability: the tree was mutated, or by default kept whole in crossover.",
        )  # fmt: skip
        keys = [
            Key("mutation", palette.MUTATION, "dot"),
            Key("crossover", palette.CROSSOVER, "dot"),
        ]
        card.relabel(keys=[*keys, Key("copy or rejected", palette.GREY, "ring")])
        return card

    def _outputs_card(self) -> Card:
        chart = Chart("Parent's output", "Child's output")
        self._diagonal = chart.line(palette.REFERENCE, "no change", dash="dashed", width=1)
        self._outputs = chart.dots(palette.BEST, "training row", size=4, alpha=0.6)
        self._change = Text(kind="caption")
        return Card(
            "Change in outputs", chart, self._change, span=4, height=0.85,
            help="A small edit need not be a small change in what the network computes. The "
            "output distance is the root mean square change, in standard deviations of the target.",
        )  # fmt: skip

    def draw(self) -> None:
        controller = self.controller
        if (controller.run, controller.position) != self._cursor:
            self._cursor, self._subject = (controller.run, controller.position), None
        if controller.picked is not self._picked:
            self._subject = self._picked = controller.picked
        self._latest.update(controller.run, controller.generation, self._subject)
        if scene := self._scene:
            mapped = scene.variation and self._form.values["colouring"] == "mapping"
            mapped_to = CHILD if mapped else None
            names = scene.generation.fitter.data.names
            keys = self._trio.show(scene.trees, scene.variation, names, mapped_to)
            self._trees.relabel(f"A birth in generation {scene.generation.number}", keys)
            self._family.draw((scene.generation.number, scene.slot))

    def _choose(self, name: str, value: Any) -> None:
        scene = self._scene
        if name == "slot" and scene:
            self._subject = scene.generation.number, int(value) - 1

    def _look_at(self, individual: Individual) -> None:
        self._subject = individual

    def _show(self, scene: Scene) -> None:
        self._scene, births = scene, scene.generation.birth_records
        slot = Spec(1, "Child", CHILD_HELP, low=1, high=len(scene.generation.members) // 2)
        self._form.set_fields(fields := {"slot": slot, "colouring": COLOURING})
        self._form.show({"slot": scene.slot + 1}, hidden=[] if len(births) else list(fields))
        self._story.show(scene.story, "body" if scene.variation else "info")
        for side, text in enumerate(scene.captions):
            self._trio.captions[side].show(text)
            self._trio.columns[side].visible = bool(text)

        slots = np.arange(0, len(births), 1 + len(births) // MOST_DOTS)
        dots, ringed = births[slots], births[scene.slot : scene.slot + 1]
        self._draws.show(
            x=dots["probability"], y=dots["draw"], colour=OPERATOR_COLOURS[dots["operator"]],
            new=0.85 * (dots["outcome"] == NEW), child=slots + 1,
        )  # fmt: skip
        self._ring.show(x=ringed["probability"], y=ringed["draw"])

        before, after = scene.fits[PARENT], scene.fits[CHILD]
        if before and after:
            every = 1 + len(after.outputs) // MOST_DOTS
            ends = [before.outputs.min(), before.outputs.max()]
            self._outputs.show(x=before.outputs[::every], y=after.outputs[::every])
            self._diagonal.show(x=ends, y=ends)
            self._change.show(words.change(before, after))
        else:
            self._outputs.clear()
            self._diagonal.clear()
            self._change.show("This tree has no parent to compare it with.")
