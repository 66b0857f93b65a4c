"""A rooted schema, and its instances in the run against eq. 2.6."""

from typing import TYPE_CHECKING

import numpy as np

from core.analysis.schema import WILDCARD, Schema
from core.analysis.schema_theorem import SchemaTrace
from core.tree import Tree
from workbench.cards.theory.theorem import Theorem
from workbench.pages.sections import Section, Typed
from workbench.plots import palette
from workbench.plots.chart import Chart, Key
from workbench.session.latest import Latest
from workbench.widgets import Buttons, Card, Grid, Row, Text, TreeView, Words

if TYPE_CHECKING:
    from workbench.server.visit import Visit

MOST_POINTS = 1000
SLICE_SECONDS = 0.1  # of counting between two drawings
FIELD = Words("", "Schema", "Like p8(#,p4(#,x1)): # matches any subtree. Press Enter.")
ANY = Schema.parse(WILDCARD)


class Schemata(Section):
    title = "Schemata"
    about = "A schema is the top of a tree, with wildcards below. Fit schemata spread (eq. 2.6)."

    def __init__(self, visit: "Visit", typed: dict[str, str]) -> None:
        super().__init__(visit, typed)
        self._typed = Typed(typed, "schema", FIELD, Schema.parse, ANY)
        self._schema, self._tree = ANY, self.controller.shown.tree
        self._trace = SchemaTrace(self.controller.run, ANY)
        self._suggested = ""
        self._start: object = None
        self._latest = Latest(visit, _count, self._show, slow=True)
        self._view, self._match = TreeView(self._toggle, "Best tree"), Text(kind="caption")
        top = Buttons({"Take this tree's root": self._take_top})
        top.styles = {"flex": "none", "align-self": "end"}
        self._picker = Card(
            "Pick a schema", self._view, self._match, Row(self._typed.form, top), self._typed.error,
            span=6, height=1.1,
            help="Click a coloured vertex to make it a wildcard, or any other to fix it and the "
            "path above it. You can also type a schema.",
        )  # fmt: skip
        self._chart = chart = Chart("Generation", "Instances m(H)", x_range=(0, 10), from_zero=True)
        chart.axes["x"].ticker.min_interval = 1
        self._counts = chart.line(palette.BEST, "counted")
        self._now = chart.dots(palette.BEST, size=7, alpha=1)
        self._bounds = chart.line(
            palette.REFERENCE, "eq. 2.6, from the generation before", "dashed"
        )
        self._note = Text(kind="caption")
        self._theorem = Theorem(visit)
        traced = Card(
            "Instances in this run", chart, self._note, span=6, height=1.1,
            help="For p_m + p_c we take the share of the generation that mutation and crossover "
            "made. The theorem's own conditions are met in the experiment below.",
        )  # fmt: skip
        self.grid = Grid(self._picker, traced, *self._theorem.cards)

    def draw(self) -> None:
        controller = self.controller
        self._tree = controller.shown.tree
        start, text = (controller.data, controller.seed), self.typed["schema"]
        # A schema that we suggested means nothing in another search; the user's own stays.
        if not text.strip() or (text == self._suggested and start != self._start):
            self._take_top()
        self._start = start
        self._schema = self._typed.read()
        self._draw_tree(self._tree, self._schema)
        if (self._trace.run, self._trace.schema) != (controller.run, self._schema):
            self._trace = SchemaTrace(controller.run, self._schema)
        # What has been counted is among the inputs, so that each slice orders the next.
        counted = min(self._trace.counted, controller.position + 1)
        self._latest.update(self._trace, controller.position, counted)
        self._theorem.draw(self._schema)

    def _draw_tree(self, tree: Tree, schema: Schema) -> None:
        fixed = schema.fixed_loci(tree)
        self._view.show(tree, None, dict.fromkeys(fixed or (), palette.PICKED))
        whose = "picked" if self.controller.picked else "best"
        keys = [Key("fixed by the schema", palette.PICKED)]
        self._picker.relabel(f"Pick a schema from the {whose} tree", keys)
        verdict = "is not an instance" if fixed is None else "is an instance"
        self._match.show(
            f"Order {schema.order}; this tree {verdict}. Click a vertex to fix or free it."
        )

    def _show(self, counted: tuple[int, np.ndarray, np.ndarray]) -> None:
        position, counts, bounds = counted
        last = len(counts) - 1
        span = max(position, 10)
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

    def _toggle(self, locus: int) -> None:
        if locus < self._tree.size:
            self._typed.enter(str(self._schema.toggled(self._tree, locus)))

    def _take_top(self) -> None:
        self._suggested = str(Schema.top(self._tree, 1))
        self._typed.enter(self._suggested)


def _count(trace: SchemaTrace, position: int, _: int) -> tuple[int, np.ndarray, np.ndarray]:
    trace.follow(position, SLICE_SECONDS)
    return position, trace.counts[: position + 1], trace.bounds[: position + 1]
