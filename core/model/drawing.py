"""A tree as an SVG picture."""

import unicodedata
from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from core.model.layout import Shape, tidy_positions
from core.model.polynomials import describe

_FONT, _LETTER = 13, 8.0  # in a monospaced font, a label's width is known without measuring it
_LEVEL, _RADIUS, _GAP, _MARGIN = 64, 18, 12, 30
_LONGEST_LABEL = 40
_NODE, _LEAF, _EDGE = "#0072B2", "#F2F2F2", "#777777"


def tree_svg(
    tree: Shape, names: Sequence[str] | None = None, target: str = "", letter: str = ""
) -> str:
    """`target` stands above the root. With a `letter`, the other nodes are named as in formulas."""
    labels = [_shortened(tree.label(locus, names)) for locus in range(tree.size)]
    widths = [
        2.0 * _RADIUS if gene > 0 else _width(text) + _GAP
        for gene, text in zip(tree.genes, labels, strict=True)
    ]
    xs = tidy_positions(tree, [width + 2 * _GAP for width in widths]).tolist()
    ys = [_LEVEL * level for level in tree.levels]
    spans = [*zip(xs, widths, strict=True), (xs[0], _width(_shortened(target)))]
    left = min(x - width / 2 for x, width in spans) - _MARGIN
    width = max(x + width / 2 for x, width in spans) + _MARGIN - left
    top = -_MARGIN * (2 if target else 1)
    height = max(ys) + _MARGIN - top
    svg = Element(
        "svg",
        xmlns="http://www.w3.org/2000/svg",
        width=f"{width:g}",
        height=f"{height:g}",
        viewBox=f"{left:g} {top:g} {width:g} {height:g}",
        style=f"font: {_FONT}px monospace; text-anchor: middle",
    )
    _add(svg, "title", f"A polynomial network for {target}" if target else str(tree))
    _add(svg, "rect", x=left, y=top, width=width, height=height, fill="white")
    if target:
        _add(svg, "text", _shortened(target), x=xs[0], y=-_RADIUS - _GAP)
    for locus in tree.nodes:
        for child in tree.children(locus):
            _add(svg, "line", x1=xs[locus], y1=ys[locus], x2=xs[child], y2=ys[child], stroke=_EDGE)
    numbers = {locus: number for number, locus in enumerate(tree.nodes)}
    for locus, (x, y, box) in enumerate(zip(xs, ys, widths, strict=True)):
        group, is_node = SubElement(svg, "g"), locus in numbers
        _add(group, "title", describe(tree.genes[locus]) if is_node else tree.label(locus, names))
        if is_node:
            _add(group, "circle", cx=x, cy=y, r=_RADIUS, fill=_NODE)
        else:
            size = {"width": box, "height": 26, "rx": 4}
            _add(group, "rect", "", x=x - box / 2, y=y - 13, fill=_LEAF, stroke=_EDGE, **size)
        _add(group, "text", labels[locus], x=x, y=y + 4, fill="white" if is_node else "black")
        if letter and (number := numbers.get(locus)):
            below = {"x": x, "y": y + _RADIUS + 14, "font-size": 10}
            _add(group, "text", f"{letter}{number}", fill=_EDGE, **below)
    indent(svg)
    return tostring(svg, encoding="unicode") + "\n"


def _add(parent: Element, tag: str, text: str = "", /, **attributes: float | str) -> None:
    spelt = {name: v if isinstance(v, str) else f"{v:g}" for name, v in attributes.items()}
    SubElement(parent, tag, spelt).text = text


def _shortened(name: str) -> str:
    return name if len(name) <= _LONGEST_LABEL else name[: _LONGEST_LABEL - 1] + "…"


def _width(text: str) -> float:
    return _LETTER * sum(1 + (unicodedata.east_asian_width(letter) in "WF") for letter in text)
