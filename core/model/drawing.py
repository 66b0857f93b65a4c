"""A tree, or a formula's operations, as an SVG picture."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from core.model.layout import Shape, tidy_positions
from core.model.outline import Vertex
from core.model.polynomials import describe

_FONT, _LETTER = 13, 8.0  # in a monospaced font, a label's width is known without measuring it
_LEVEL, _RADIUS, _GAP, _MARGIN = 64, 18, 12, 30
_LONGEST_LABEL = 40
_NODE, _LEAF, _EDGE = "#0072B2", "#F2F2F2", "#777777"


@dataclass(frozen=True)
class _Mark:
    label: str
    title: str
    x: float
    level: int
    parent: int | None
    is_node: bool
    caption: str = ""

    @property
    def y(self) -> float:
        return _LEVEL * self.level


def tree_svg(
    tree: Shape, names: Sequence[str] | None = None, target: str = "", letter: str = ""
) -> str:
    """`target` stands above the root. With a `letter`, the other nodes are named as in formulas."""
    labels = [tree.label(locus, names) for locus in range(tree.size)]
    widths = [
        _box(text, gene > 0) + 2 * _GAP for gene, text in zip(tree.genes, labels, strict=True)
    ]
    parents = {child: locus for locus in tree.nodes for child in tree.children(locus)}
    captions = {
        locus: f"{letter}{number}" for number, locus in enumerate(tree.nodes) if number and letter
    }
    marks = []
    for locus, x in enumerate(tidy_positions(tree, widths).tolist()):
        gene, label, level = tree.genes[locus], labels[locus], tree.levels[locus]
        title, caption = describe(gene) if gene > 0 else label, captions.get(locus, "")
        marks.append(_Mark(label, title, x, level, parents.get(locus), gene > 0, caption))
    return _svg(marks, f"A polynomial network for {target}" if target else str(tree), target)


def outline_svg(root: Vertex, title: str, target: str) -> str:
    """Each vertex stands in the middle of a strip that is wide enough for all below it."""
    marks: list[_Mark] = []

    def strip(vertex: Vertex) -> float:
        return max(_box(vertex.label, False) + 2 * _GAP, sum(map(strip, vertex.children)))

    def add(vertex: Vertex, x: float, level: int, parent: int | None) -> None:
        number, is_node = len(marks), bool(vertex.children) and vertex.value is None
        title = vertex.label if vertex.value is None else repr(vertex.value)
        marks.append(_Mark(vertex.label, title, x, level, parent, is_node))
        left = x - sum(map(strip, vertex.children)) / 2
        for child in vertex.children:
            add(child, left + strip(child) / 2, level + 1, number)
            left += strip(child)

    add(root, 0, 0, None)
    return _svg(marks, title, target)


def _svg(marks: list[_Mark], title: str, target: str) -> str:
    spans = [(m.x, _box(m.label, m.is_node)) for m in marks]
    spans.append((marks[0].x, _width(_shortened(target))))
    left = min(x - width / 2 for x, width in spans) - _MARGIN
    width = max(x + width / 2 for x, width in spans) + _MARGIN - left
    top = -_MARGIN * (2 if target else 1)
    height = max(mark.y for mark in marks) + _MARGIN - top
    svg = Element(
        "svg",
        xmlns="http://www.w3.org/2000/svg",
        width=f"{width:g}",
        height=f"{height:g}",
        viewBox=f"{left:g} {top:g} {width:g} {height:g}",
        style=f"font: {_FONT}px monospace; text-anchor: middle",
    )
    _add(svg, "title", title)
    _add(svg, "rect", x=left, y=top, width=width, height=height, fill="white")
    if target:
        _add(svg, "text", _shortened(target), x=marks[0].x, y=-_RADIUS - _GAP)
    for mark in marks:
        if mark.parent is not None:
            above = marks[mark.parent]
            _add(svg, "line", x1=above.x, y1=above.y, x2=mark.x, y2=mark.y, stroke=_EDGE)
    for mark in marks:
        group, x, y, box = SubElement(svg, "g"), mark.x, mark.y, _box(mark.label, mark.is_node)
        _add(group, "title", mark.title)
        if mark.is_node:
            _add(group, "circle", cx=x, cy=y, r=_RADIUS, fill=_NODE)
        else:
            size = {"width": box, "height": 26, "rx": 4}
            _add(group, "rect", "", x=x - box / 2, y=y - 13, fill=_LEAF, stroke=_EDGE, **size)
        colour = "white" if mark.is_node else "black"
        _add(group, "text", _shortened(mark.label), x=x, y=y + 4, fill=colour)
        if mark.caption:
            below = {"x": x, "y": y + _RADIUS + 14, "font-size": 10}
            _add(group, "text", mark.caption, fill=_EDGE, **below)
    indent(svg)
    return tostring(svg, encoding="unicode") + "\n"


def _box(label: str, is_node: bool) -> float:
    return 2.0 * _RADIUS if is_node else _width(_shortened(label)) + _GAP


def _add(parent: Element, tag: str, text: str = "", /, **attributes: float | str) -> None:
    spelt = {name: v if isinstance(v, str) else f"{v:g}" for name, v in attributes.items()}
    SubElement(parent, tag, spelt).text = text


def _shortened(name: str) -> str:
    return name if len(name) <= _LONGEST_LABEL else name[: _LONGEST_LABEL - 1] + "…"


def _width(text: str) -> float:
    return _LETTER * sum(1 + (unicodedata.east_asian_width(letter) in "WF") for letter in text)
