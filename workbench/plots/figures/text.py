"""Paragraphs, tables and legends. Each is laid out for a width, and then knows its height."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.colors import to_rgba_array

from workbench.plots import palette
from workbench.plots.chart import Key
from workbench.plots.figures.canvas import (
    CHANGED,
    FAINT,
    INK,
    LEADING,
    RULE,
    SMALL,
    TINT,
    TYPE,
    Box,
    Canvas,
    text_width,
    wrapped,
)

MOST_LINES = 60  # of one text or table
TITLE = 20
SWATCH, RAMP, KEY_GAP = 20, 54, 16
SIZES = {"title": TITLE, "caption": SMALL, "code": SMALL}


class Paragraph:
    def __init__(self, state: Mapping[str, Any], width: float) -> None:
        kind = state["kind"]
        self._size, self._colour = SIZES.get(kind, TYPE), FAINT if kind == "caption" else INK
        self._font = {"mono": kind in ("code", "equations"), "bold": kind in ("title", "heading")}
        self._centred = state.get("centred", False)
        indent = "\N{NO-BREAK SPACE}" * 5 * (kind == "equations")
        width -= text_width(indent, self._size, **self._font)
        self._lines = [
            indent * (number > 0) + line
            for paragraph in state["text"].split("\n")[: MOST_LINES + 1]
            for number, line in enumerate(wrapped(paragraph, width, self._size, **self._font))
        ]
        if len(self._lines) > MOST_LINES:
            self._lines[MOST_LINES:] = ["… (too long for a figure)"]
        self.height = LEADING * self._size * len(self._lines)

    def draw(self, canvas: Canvas, box: Box) -> None:
        x, align = (box.left + box.width / 2, "center") if self._centred else (box.left, "left")
        for number, line in enumerate(self._lines):
            y = box.top + LEADING * self._size * (number + 0.5)
            canvas.text(x, y, line, self._size, self._colour, align, **self._font)


class Cells:
    """Its widest columns wrap, and where that is not enough its type shrinks."""

    def __init__(self, state: Mapping[str, Any], width: float) -> None:
        self._state = state
        rows = [state["head"], *state["rows"][:MOST_LINES]]
        self._left_out = len(state["rows"]) + 1 - len(rows)
        whole = np.max([[text_width(cell, 1) for cell in row] for row in rows], 0) + 1
        words = [[max(text_width(w, 1) for w in cell.split(" ")) for cell in r] for r in rows]
        least = np.minimum(np.max(words, 0), 14) + 1
        self._size = size = min(max(SMALL, min(TYPE, width / whole.sum())), width / least.sum())
        spare = (width / size - least.sum()) / max((whole - least).sum(), 1e-9)
        self._widths = size * (least + min(1, spare) * (whole - least))
        self._widths += min(2 * size, (width - self._widths.sum()) / len(whole))
        self._rows = [
            [wrapped(c, w - 0.99 * size, size) for c, w in zip(row, self._widths, strict=True)]
            for row in rows
        ]
        self._heights = [size * (LEADING * max(map(len, row)) + 0.3) for row in self._rows]
        self.height = sum(self._heights) + 2 * SMALL * bool(self._left_out)

    def draw(self, canvas: Canvas, box: Box) -> None:
        size, top, edges = self._size, box.top, box.left + np.cumsum([0, *self._widths])
        for number, (row, height) in enumerate(zip(self._rows, self._heights, strict=True)):
            if number - 1 in self._state["marked"]:
                canvas.box(Box(box.left, top, edges[-1] - box.left, height), TINT)
            for column, lines in enumerate(row):
                right = self._state["numeric"][column]
                x = edges[column + 1] - size / 2 if right else edges[column] + size / 2
                for at, line in enumerate(lines):
                    y, colour = top + size * (0.15 + LEADING * (at + 0.5)), INK if number else FAINT
                    canvas.text(x, y, line, size, colour, "right" if right else "left")
            top += height
            canvas.line(edges[[0, -1]], [top, top], RULE if number else FAINT, 0.8)
        if self._left_out:
            canvas.text(box.left, top + SMALL, f"… and {self._left_out:,} more rows", SMALL, FAINT)


class Legend:
    def __init__(self, keys: Sequence[Key], width: float) -> None:
        self._places: list[tuple[Key, float, int]] = []
        x, row = 0.0, 0
        for key in keys:
            needed = _swatch_width(key) + 5 + text_width(key.label, TYPE - 1)
            if x and x + needed > width:
                x, row = 0, row + 1
            self._places.append((key, x, row))
            x += needed + KEY_GAP
        self.height = LEADING * TYPE * (row + 1)

    def draw(self, canvas: Canvas, box: Box) -> None:
        for key, offset, row in self._places:
            x, y = box.left + offset, box.top + LEADING * TYPE * (row + 0.5)
            colour, width = key.colour.replace("var(--changed)", CHANGED), _swatch_width(key)
            if key.shape == "ramp":
                shades = to_rgba_array(colour.split(", ") if colour else palette.RAMP[::15])
                canvas.image(Box(x, y - 6, width, 12), shades[None])
            elif key.shape in ("line", "dashed", "dotted"):
                dashes = key.shape.replace("line", "solid")
                canvas.line([x, x + width], [y, y], colour, 2.2, linestyle=dashes)
            else:
                looks = ("none", colour) if key.shape == "ring" else (colour or "none", "none")
                canvas.box(Box(x, y - 5.5, 11, 11), *looks, 2, 2 if key.shape == "box" else 5.5)
            canvas.text(x + width + 5, y, key.label, TYPE - 1)


def _swatch_width(key: Key) -> float:
    return RAMP if key.shape == "ramp" else 11 if key.shape in ("box", "dot", "ring") else SWATCH
