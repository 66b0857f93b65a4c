"""A network as a tidy tree whose vertices can be clicked or reached by keyboard."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any
from unicodedata import category, east_asian_width

from core.analysis.named_text import input_name
from core.model.layout import tree_graph
from core.model.polynomials import describe
from core.model.tree import Tree
from workbench.plots.labels import short_labels
from workbench.web.widget import Widget

# In the drawing's units, for its 12-unit fixed-width type.
LETTER, PADDING, GAP, NODE_WIDTH = 7.3, 8, 4, 30
LONGEST_LABEL = 14


class TreeView(Widget):
    """It scales to the room it has, so labels never overlap."""

    def __init__(self, on_pick: Callable[[int], object] | None = None, label: str = "Tree") -> None:
        super().__init__("tree", vertices=[], picks=bool(on_pick), label=label)
        self._on_pick = on_pick
        self._drawn: object = None

    def show(
        self,
        tree: Tree | None,
        names: Sequence[str] | None = None,
        colours: Mapping[int, str] | None = None,
        picked: int | None = None,
        cuts: Sequence[int] = (),
    ) -> None:
        """`colours` fill loci, `picked` is ringed, and the edges above `cuts` are drawn cut."""
        if self._drawn != (tree, names):
            self._drawn = tree, names
            self.put(vertices=_vertices(tree, names) if tree else [])
        self.put(
            colours={str(locus): colour for locus, colour in (colours or {}).items()},
            picked=None if picked is None else int(picked),
            cuts=[int(locus) for locus in cuts],
        )

    def receive(self, message: Any) -> None:
        if self._on_pick and message in range(len(self.state["vertices"])):
            self._on_pick(int(message))


def _vertices(tree: Tree, names: Sequence[str] | None) -> list[dict[str, Any]]:
    full = [f"p{gene}" if gene > 0 else input_name(-gene, names or ()) for gene in tree.genes]
    short = short_labels(names or (), LONGEST_LABEL)
    labels = [short.get(name, name) for name in full]
    widths = [
        NODE_WIDTH if gene > 0 else max(22, PADDING + LETTER * _columns(label))
        for gene, label in zip(tree.genes, labels, strict=True)
    ]
    graph = tree_graph(tree, None, [width + GAP for width in widths])
    return [
        {
            "x": round(vertex["x"], 1),
            "level": vertex["level"],
            "width": round(widths[locus], 1),
            "parent": next(graph.predecessors(locus), None),
            "label": labels[locus],
            "leaf": tree.genes[locus] < 0,
            "title": full[locus] + (f": {describe(g)}" if (g := tree.genes[locus]) > 0 else ""),
        }
        for locus, vertex in graph.nodes(data=True)
    ]


def _columns(label: str) -> int:
    visible = (letter for letter in label if category(letter) != "Cf")
    return sum(2 if east_asian_width(letter) in "WF" else 1 for letter in visible)
