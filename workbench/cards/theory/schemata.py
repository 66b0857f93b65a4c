"""A rooted schema, and its instances in the run against eq. 2.6."""

import numpy as np

from core.analysis.theory.schema import Schema
from core.analysis.theory.schema_theorem import SchemaTrace
from core.model.tree import Tree
from workbench.cards.card import Card, Columns
from workbench.cards.typed import NAMES_HELP, TypedField
from workbench.plots import palette
from workbench.plots.chart import Chart, Key
from workbench.state.controller import Controller
from workbench.state.tasks import Background, Inputs, Task
from workbench.state.theory.page import TheoryState
from workbench.state.theory.schemata import ANY, ChosenSchema
from workbench.widgets import Buttons, Row, Text, TreeView, Words

MOST_POINTS = 1000
SLICE_SECONDS = 0.1  # of counting between two drawings
FIELD = Words("", "Schema", f"Like p8(#,p4(#,a)): # matches any subtree. {NAMES_HELP}")
# The generation to count up to; the counts so far, and their bounds.
Counted = tuple[int, np.ndarray, np.ndarray]


class SchemaPicker(Card):
    title = "Pick a schema"
    help = (
        "Click a coloured vertex to make it a wildcard, or any other to fix it and the path above "
        "it. You can also type a schema."
    )

    def __init__(self, schema: ChosenSchema, page: TheoryState, controller: Controller) -> None:
        self._schema, self._page, self._controller = schema, page, controller
        self._field = field = TypedField(page, "schema", FIELD, Schema.parse, controller)
        self._view, self._match = TreeView(schema.toggle, "Best tree"), Text(kind="caption")
        root = Buttons({"Take this tree's root": schema.suggest})
        super().__init__(self._view, self._match, Row(field.form, root, look="bar"), field.error)

    def read(self) -> Inputs:
        whose = "picked" if self._controller.picked else "best"
        return self._schema.get(), self._controller.shown.tree, whose, self._controller.data.names

    def refresh(self) -> None:
        """The text may change while the schema stays the same."""
        super().refresh()
        self._field.draw()

    def draw(self, schema: Schema, tree: Tree, whose: str, names: tuple[str, ...]) -> None:
        fixed = schema.fixed_loci(tree)
        self._view.show(tree, names, dict.fromkeys(fixed or (), palette.PICKED))
        keys = [Key("fixed by the schema", palette.PICKED)]
        self.relabel(f"Pick a schema from the {whose} tree", keys)
        verdict = "is not an instance" if fixed is None else "is an instance"
        self._match.show(
            f"Order {schema.order}; this tree {verdict}. Click a vertex to fix or free it."
        )


class Instances(Card):
    title = "Instances in this run"
    help = (
        "For p_m + p_c we take the share of the generation that mutation and crossover made. The "
        "theorem's own conditions are met in the experiment below."
    )

    def __init__(
        self, schema: ChosenSchema, controller: Controller, background: Background
    ) -> None:
        self._schema, self._controller = schema, controller
        self._trace = SchemaTrace(controller.run, ANY)
        self._task = Task(background, _count, self._inputs, subject=1)
        self._chart = chart = Chart(
            "Generation", "Instances m(H)", x_range=(0, 10), from_zero=True, whole_x=True
        )
        self._counts = chart.line(palette.BEST, "counted")
        self._now = chart.dots(palette.BEST, size=7, alpha=1)
        self._bounds = chart.line(
            palette.REFERENCE, "eq. 2.6, from the generation before", "dashed"
        )
        self._note = Text(kind="caption")
        super().__init__(chart, self._note)

    def read(self) -> Inputs:
        return (self._task.get(),)

    def draw(self, counted: Counted | None) -> None:
        if not counted:
            self._chart.clear()
            self._note.show("Counting.")
            return
        position, counts, bounds = counted
        last, span = len(counts) - 1, max(position, 10)
        self._chart.limits(x=(-0.02 * span, 1.02 * span))
        shown = np.unique(np.linspace(0, last, min(len(counts), MOST_POINTS)).round().astype(int))
        self._counts.show(x=shown, y=counts[shown])
        self._bounds.show(x=shown, y=bounds[shown])
        self._now.show(x=last, y=counts[last])
        if last < position:
            self._note.show(f"Counting: generation {last:,} of {position:,}.")
        else:
            self._note.show(
                f"Instances in generation {last:,}: {counts[last]:,}. "
                + "Press Play to follow them. " * (last == 0)
                + "Eq. 2.6 is only a reference here: it bounds a mean, and assumes proportionate "
                "selection of a whole new generation, while Table 2.3 keeps the better half."
            )

    def table(self) -> Columns:
        if not (counted := self._task.value):
            return {}
        _, counts, bounds = counted
        return {"generation": range(len(counts)), "instances": counts, "eq. 2.6": bounds}

    def _inputs(self) -> Inputs:
        """How far the count has come is an input, so that each slice of it orders the next."""
        run, position, schema = self._controller.run, self._controller.position, self._schema.get()
        if (self._trace.run, self._trace.schema) != (run, schema):
            self._trace = SchemaTrace(run, schema)
        return self._trace, position, min(self._trace.counted, position + 1)


def _count(trace: SchemaTrace, position: int, _: int) -> Counted:
    trace.follow(position, SLICE_SECONDS)
    return position, trace.counts[: position + 1], trace.bounds[: position + 1]
