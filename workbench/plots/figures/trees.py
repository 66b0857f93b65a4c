"""The drawings of `web/tree.js` and `web/network.js`, from the same state."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.colors import to_rgb

from core.model.layout import tidy_positions
from core.model.tree import Tree
from workbench.plots import palette
from workbench.plots.figures.canvas import (
    CHANGED,
    FAINT,
    INK,
    SMALL,
    SUNKEN,
    TINT,
    TYPE,
    Box,
    Canvas,
    text_width,
)

State = Mapping[str, Any]

VERTEX, CLOSEST_LEVELS, FARTHEST_LEVELS = 22, 29, 62  # in the units of a tree's vertices
LARGEST_PICTURE, LINK = 96, 0.45  # points; the shortest link, in pictures


def tree_height(state: State) -> float:
    """What its labels need to be legible."""
    return 0.9 * (CLOSEST_LEVELS * max(v["level"] for v in state["vertices"]) + VERTEX + 8)


def draw_tree(canvas: Canvas, box: Box, state: State) -> None:
    vertices = state["vertices"]
    left = min(v["x"] - v["width"] / 2 for v in vertices) - 4
    width = max(v["x"] + v["width"] / 2 for v in vertices) + 4 - left
    levels = max(1, *(v["level"] for v in vertices))
    scale = min(1.4, box.width / width, box.height / (levels * CLOSEST_LEVELS + VERTEX + 8))
    gap = min(FARTHEST_LEVELS * max(scale, 0.6), (box.height - (VERTEX + 8) * scale) / levels)
    xs = [box.left + box.width / 2 + scale * (v["x"] - left - width / 2) for v in vertices]
    ys = [box.top + box.height / 2 + gap * (v["level"] - levels / 2) for v in vertices]
    half = scale * VERTEX / 2
    for locus, (vertex, x, y) in enumerate(zip(vertices, xs, ys, strict=True)):
        if (parent := vertex["parent"]) is not None:
            cut = locus in state.get("cuts", ())
            ends = [xs[parent], x], [ys[parent] + half, y - half]
            canvas.line(*ends, FAINT, scale * (2.2 if cut else 1.1), linestyle=":" if cut else "-")
        colour, across = state.get("colours", {}).get(str(locus)), scale * vertex["width"]
        plain = (SUNKEN, FAINT) if vertex["leaf"] else (TINT, palette.BEST)
        fill, edge = (0.6 + 0.4 * np.array(to_rgb(colour)), colour) if colour else plain
        picked = locus == state.get("picked")
        canvas.box(
            Box(x - across / 2, y - half, across, 2 * half),
            fill,
            palette.PICKED if picked else edge,
            scale * (3 if picked else 1),
            scale * 4 if vertex["leaf"] else half,
        )
        canvas.text(x, y, vertex["label"], 12 * scale, align="center", mono=True)


def draw_network(canvas: Canvas, box: Box, state: State) -> None:
    parents, labels = state["parents"], state["labels"]
    nodes = sorted(set(parents) - {None})
    shape = Tree(tuple(1 if locus in nodes else -1 for locus in range(len(parents))))
    size, letter, xs, ys = _arranged(shape, labels, box)
    pictures = dict(zip(nodes, state["pictures"].reshape(len(nodes), -1), strict=True))
    along = np.linspace(0, 1, 24)
    for locus, (x, y) in enumerate(zip(xs, ys, strict=True)):
        changed = locus in state["changed"]
        if (parent := parents[locus]) is not None:
            canvas.line(
                x + (xs[parent] - size - x) * along * (1.5 - 1.5 * along + along**2),
                y + (ys[parent] - y) * along**2 * (3 - 2 * along),
                CHANGED if changed else FAINT,
                0.6 + min(1.2, state["weights"][locus]) * min(4, size / 8),
                alpha=0.65,
                solid_capstyle="butt",
            )
        if locus in pictures:
            frame = Box(x - size, y - size / 2, size, size)
            _draw_output(canvas, frame, pictures[locus], state)
            edge = INK if locus == state["picked"] else CHANGED if changed else FAINT
            canvas.box(frame, "none", edge, 0.8 if edge == FAINT else min(2.5, size / 8))
        else:
            colour = CHANGED if changed else INK
            canvas.text(x - 2, y, labels[locus], letter, colour, "right", mono=True, bold=changed)


def _arranged(shape: Tree, labels: list[str], box: Box) -> tuple[float, float, Any, Any]:
    """The largest pictures that fit, their type, and the middle of each vertex's right edge."""
    is_node = np.array(shape.genes) > 0
    longest = max(text_width(labels[locus], 1, mono=True) for locus in np.flatnonzero(~is_node))
    for size in LARGEST_PICTURE * 0.93 ** np.arange(60):
        letter = min(TYPE, max(0.45 * size, min(SMALL - 2, 0.7 * size)))
        breadths = np.where(is_node, 1.1 * size, 1.15 * letter)
        places = tidy_positions(shape, breadths.tolist())
        low, high = (places - breadths / 2).min(), (places + breadths / 2).max()
        leaf = letter * longest + 4
        pitch = (box.width - leaf) / shape.depth
        if high - low <= box.height and pitch >= max(size, leaf * (shape.depth > 1)) + LINK * size:
            break
    pitch, stretch = min(pitch, size + 110), min(1.5, box.height / (high - low))
    right = box.left + (box.width + shape.depth * pitch + leaf) / 2
    ys = box.top + box.height / 2 + stretch * (places - (low + high) / 2)
    return size, letter, right - pitch * np.array(shape.levels), ys


def _draw_output(canvas: Canvas, box: Box, values: np.ndarray, state: State) -> None:
    if state["picture"] == "surface":
        side = round(len(values) ** 0.5)
        canvas.image(box, state["colours"].reshape(-1, 3)[values >> 2].reshape(side, side, 3))
        return

    def plot(x: np.ndarray, y: np.ndarray, colour: str, **looks: Any) -> None:
        across, up = (box.width * (0.05 + 0.9 * each / 255) for each in (x, y))
        canvas.line(box.left + across, box.top + box.height - up, colour, **looks)

    dots = {"linestyle": "", "marker": "o", "markersize": max(1, box.width / 28), "mew": 0}
    if state["picture"] == "scatter":
        plot(state["target"], values, palette.BEST, **dots)
    else:
        plot(state["across"], state["target"], f"{palette.GREY}88", **dots)
        plot(255 * (np.arange(len(values)) + 0.5) / len(values), values, palette.BEST, width=1.6)
