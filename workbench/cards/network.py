"""The best network, with a picture of its output in every node."""

from collections.abc import Callable
from typing import Any

import numpy as np

from core.data.dataset import Dataset
from core.model.formula.nodes import node_formula, symbol
from core.model.model import Model
from workbench.cards.card import Card, Columns
from workbench.plots import palette
from workbench.plots.chart import Key
from workbench.plots.labels import short_labels
from workbench.state.controller import Controller
from workbench.state.inspection import Inspection, Shown, grid, is_surface, shares
from workbench.state.names import with_isolated_names
from workbench.state.tasks import Inputs
from workbench.web.widget import Widget

SURFACE_CELLS, CURVE_POINTS, ROWS = 20, 40, 80
LONGEST_LABEL = 9
COLOURS = np.frombuffer(bytes.fromhex("".join(c[1:7] for c in palette.OUTPUT)), np.uint8)
PICTURES = {
    "surface": "each node's output",
    "curve": "each node's output, over the data",
    "scatter": "output against target: a diagonal is exact",
}


class BestNetwork(Card):
    title, period = "Best network", 2
    help = (
        "The letters are inputs. Each square is a node: a small polynomial of its two children, "
        "fitted to the target. Its picture shows its output, so the answer is assembled on the way "
        "to the last node. A thicker line is a larger weight. Purple marks what this tree got from "
        "the mutation or crossover that made it.\n\nClick a node to see its polynomial, on "
        "standardised values. The Model page gives the formula in the data's own units."
    )

    def __init__(self, controller: Controller, inspection: Inspection) -> None:
        self._controller, self._inspection = controller, inspection
        self._drawing = _Drawing(self._click)
        self._shown: Shown | None = None
        super().__init__(self._drawing)

    def read(self) -> Inputs:
        inspection = self._inspection
        return inspection.shown(), inspection.locus(), self._controller.picked is not None

    def draw(self, shown: Shown | None, locus: int | None, picked: bool) -> None:
        if shown is None:
            self._drawing.put(parents=[], note="")
            return
        individual, data = shown.individual, shown.data
        model, tree = individual.model, individual.tree
        if shown is not self._shown:
            self._drawing.put(**_structure(model), **_pictures(model, data))
        self._shown = shown
        note = "This is the tree that you picked." if picked else ""
        self._drawing.put(
            changed=shown.changed,
            picked=locus,
            note=note if locus is None else _polynomial(with_isolated_names(model), locus),
        )
        picture = self._drawing.state["picture"]
        looks = (
            (", ".join(palette.OUTPUT[::9]), "ramp")
            if picture == "surface"
            else (palette.BEST, "dot")
        )
        keys = [
            Key(PICTURES[picture], *looks),
            Key("changed at its birth" if picked else "last improvement", "var(--changed)", "ring"),
        ]
        self.relabel(f"Best network: size {tree.size}, {individual.n_weights} weights", keys)

    def table(self) -> Columns:
        if not (shown := self._inspection.shown()):
            return {}
        model = shown.individual.model
        nodes = model.tree.nodes
        return {
            "node": [symbol(model, locus) for locus in nodes],
            "polynomial": [f"p{model.tree.genes[locus]}" for locus in nodes],
            "on standardised values": [node_formula(model, locus, 10) for locus in nodes],
        }

    def _click(self, locus: int | None) -> None:
        if locus is None:
            self._inspection.follow_best()
        else:
            self._inspection.click(locus)


class _Drawing(Widget):
    def __init__(self, on_click: Callable[[int | None], None]) -> None:
        super().__init__("network", parents=[], note="", colours=COLOURS)
        self.css_classes = [*self.css_classes, "grows"]
        self._on_click = on_click

    def receive(self, message: Any) -> None:
        if message is None or message in range(len(self.state["parents"])):
            self._on_click(message)


def _structure(model: Model) -> dict[str, Any]:
    tree = model.tree
    parents: list[int | None] = [None] * tree.size
    names = [tree.label(locus, model.names) for locus in range(tree.size)]
    titles, short = list(names), short_labels(model.names, LONGEST_LABEL)
    for locus in tree.nodes:
        titles[locus] = f"Node {symbol(model, locus)}: {names[locus]}"
        for child in tree.children(locus):
            parents[child] = locus
    return {
        "parents": parents,
        "labels": [short.get(name, name) for name in names],
        "titles": titles,
        "weights": np.nan_to_num(model.network.edge_weights()).astype(np.float32),
    }


def _pictures(model: Model, data: Dataset) -> dict[str, Any]:
    X, y = (values[:: len(values) // ROWS + 1] for values in data.part("train"))
    picture, across, points = "scatter", np.zeros(0), X
    if is_surface(data):
        picture, points = "surface", grid(data, SURFACE_CELLS)
    elif data.n_inputs == 1:
        picture, points = "curve", grid(data, CURVE_POINTS)
        across = (X[:, 0] - data.ranges[0, 0]) / (np.ptp(data.ranges) or 1)
    return {
        "picture": picture,
        "pictures": _bytes(shares(model.node_outputs(points), data).ravel()),
        "target": _bytes(shares(y, data)),
        "across": _bytes(across),
    }


def _bytes(values: np.ndarray) -> np.ndarray:
    return (255 * np.nan_to_num(values)).astype(np.uint8)


def _polynomial(model: Model, locus: int) -> str:
    name, gene = symbol(model, locus), model.tree.genes[locus]
    if gene < 0:
        return f"{name} is an input: a column of the data, standardised."
    return f"Node {name} is p{gene} of Table 2.1.\n{name} = {node_formula(model, locus)}"
