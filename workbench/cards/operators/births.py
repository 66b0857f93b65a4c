"""Any child of the run: its parents, its draw, and what it changed."""

from typing import Any

from core.support.fields import Spec
from workbench.cards.card import Card, Columns
from workbench.cards.operators import words
from workbench.cards.operators.three_trees import ThreeTrees, tree_table
from workbench.plots import palette
from workbench.plots.chart import Chart
from workbench.state.controller import Controller
from workbench.state.operators.births import CHILD, PARENT, BirthDetails, Births
from workbench.state.tasks import Background, Inputs
from workbench.widgets import Form, Text

MOST_DOTS = 500
ROLES = ("Parent", "Child", "Mate")
COLOURINGS = {"origin": "Where each vertex came from", "mapping": "Edit mapping, parent to child"}
COLOURING = Spec("origin", "Colour by", "", choices=COLOURINGS)
CHILD_HELP = "Crossover's children are numbered first, then mutation's."


class BirthTrees(Card):
    title = "Parents and child"
    help = (
        "The child between its parents. An event happens when its uniform draw falls below its "
        "probability. A picked tree that is an unchanged copy shows the birth in which it last "
        "changed.\n\n"
        "The edit mapping is one shortest edit from parent to child: click a vertex to see its "
        "partner. In the tree distance a substitution counts 1, and an insert or delete 2."
    )

    def __init__(self, births: Births, controller: Controller, background: Background) -> None:
        self._births, self._controller = births, controller
        self._form = Form({"colouring": COLOURING}, self._choose, inline=True)
        self._trees, self._story = ThreeTrees(controller, background, ROLES), Text()
        super().__init__(self._form, self._trees.row, self._story, self._trees.note)

    def draw(self) -> None:
        if not (birth := self._births.task.get()):
            self._form.show({}, hidden=("slot", "colouring"))
            self._trees.clear()
            self._story.show("")
            self.relabel(self.title, [])
            return
        generation, variation = birth.generation, birth.variation
        slot = Spec(1, "Child", CHILD_HELP, low=1, high=len(generation.members) // 2)
        self._form.set_fields(fields := {"slot": slot, "colouring": COLOURING})
        self._form.show({"slot": birth.slot + 1}, hidden=() if birth.record else fields)
        self._story.show(self._tell(birth), "body" if variation else "info")
        captions = [
            words.caption(role if variation else "Tree", tree, fit, rank) if tree else ""
            for role, tree, fit, rank in zip(
                ROLES, birth.trees, birth.fits, birth.ranks, strict=True
            )
        ]
        mapped_to = CHILD if variation and self._form.values["colouring"] == "mapping" else None
        names = generation.evaluator.data.names
        keys = self._trees.show(birth.trees, captions, variation, names, mapped_to)
        self.relabel(f"A birth in generation {generation.number}", keys)

    def table(self) -> Columns:
        if not (birth := self._births.task.value):
            return {}
        ranks = [None if rank is None else rank + 1 for rank in birth.ranks]
        names = birth.generation.evaluator.data.names
        return {**tree_table(ROLES, birth.trees, birth.fits, names), "rank": ranks}

    def _tell(self, birth: BirthDetails) -> str:
        if birth.record is None:
            hint = " Press Step or Play to breed children." * (self._controller.position == 0)
            return f"This tree was drawn at random for generation 0, so it has no parents.{hint}"
        if birth.variation is None:
            return "This tree was put into the population by hand, in place of a child."
        story = words.story(birth.record, birth.generation.settings)
        return f"{story} Tree distance {birth.distance}."

    def _choose(self, name: str, value: Any) -> None:
        if name == "slot" and (birth := self._births.task.value):
            self._births.choose((birth.generation.number, value - 1))


class OutputChange(Card):
    title = "Change in outputs"
    help = (
        "A small edit need not be a small change in what the network computes. The output "
        "distance is the root mean square change, in standard deviations of the target."
    )

    def __init__(self, births: Births) -> None:
        self._task = births.task
        chart = Chart("Parent", "Child")
        self._diagonal = chart.line(palette.REFERENCE, "no change", dash="dashed", width=1)
        self._outputs = chart.dots(palette.BEST, "training row", size=4, alpha=0.6)
        self._change = Text(kind="caption")
        super().__init__(chart, self._change)

    def read(self) -> Inputs:
        return (self._task.get(),)

    def draw(self, birth: BirthDetails | None) -> None:
        if birth and (before := birth.fits[PARENT]) and (after := birth.fits[CHILD]):
            every = 1 + len(after.outputs) // MOST_DOTS
            ends = [before.outputs.min(), before.outputs.max()]
            self._outputs.show(x=before.outputs[::every], y=after.outputs[::every])
            self._diagonal.show(x=ends, y=ends)
            self._change.show(words.change(before, after))
        else:
            self._outputs.clear()
            self._diagonal.clear()
            self._change.show("This tree has no parent to compare it with." if birth else "")

    def table(self) -> Columns:
        dots = self._outputs.columns
        return {"parent's output": dots["x"], "child's output": dots["y"]}
