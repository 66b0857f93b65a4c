"""A figure on which text and shapes are placed in points, from the upper left corner."""

import re
from functools import cache, lru_cache
from typing import Any, NamedTuple
from unicodedata import category, east_asian_width

import numpy as np
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ft2font import LoadFlags
from matplotlib.lines import Line2D
from matplotlib.patches import BoxStyle, FancyBboxPatch
from matplotlib.transforms import Affine2D

INK, FAINT, RULE, SUNKEN, TINT = "#1b2430", "#566170", "#dde1e7", "#f1f3f6", "#e3f0fa"
CHANGED = "#b5489a"
TYPE, SMALL = 14, 12  # points, on a figure as wide as a slide of ten inches
LEADING = 1.35
SANS, MONO = "DejaVu Sans", "DejaVu Sans Mono"  # They come with Matplotlib.
# For a PNG file's Chinese, Japanese and Korean. An SVG file's reader brings its own.
EAST_ASIAN = (
    "Noto Sans CJK SC",
    "Noto Sans CJK JP",
    "WenQuanYi Zen Hei",
    "Microsoft YaHei",
    "Malgun Gothic",
    "Arial Unicode MS",
)
_NOT_XML = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float


class Canvas:
    def __init__(self, width: float, height: float) -> None:
        self.width, self.height = width, height
        self.figure = Figure((width / 72, height / 72), dpi=72, facecolor="white")
        downwards = Affine2D().scale(1 / width, -1 / height).translate(0, 1)
        self.points = downwards + self.figure.transFigure

    def text(
        self,
        x: float,
        y: float,
        text: str,
        size: float = TYPE,
        colour: str = INK,
        align: str = "left",
        mono: bool = False,
        bold: bool = False,
    ) -> None:
        """One line, whose middle is at `y`."""
        self.figure.text(
            x,
            y + 0.35 * size,
            printable(text),
            transform=self.points,
            size=size,
            color=colour,
            ha=align,
            family=families(mono),
            weight="bold" if bold else "normal",
        )

    def line(self, x: Any, y: Any, colour: str, width: float = 1, **more: Any) -> None:
        line = Line2D(x, y, color=colour, linewidth=width, transform=self.points, **more)
        self.figure.add_artist(line)

    def box(
        self, box: Box, fill: Any, edge: str = "none", width: float = 1, radius: float = 0
    ) -> None:
        corners = BoxStyle("round", pad=0, rounding_size=radius) if radius else "square,pad=0"
        looks = {"facecolor": fill, "edgecolor": edge, "linewidth": width, "zorder": 2.5}
        patch = FancyBboxPatch(box[:2], *box[2:], corners, transform=self.points, **looks)
        self.figure.add_artist(patch)

    def image(self, box: Box, pixels: np.ndarray) -> None:
        """`pixels[0, 0]` is at the lower left."""
        axes = self.axes(box)
        axes.set_axis_off()
        axes.imshow(pixels, origin="lower", aspect="auto", interpolation="bilinear")

    def axes(self, box: Box) -> Axes:
        return self.figure.add_axes(self.shares(box), facecolor="none")

    def shares(self, box: Box) -> tuple[float, float, float, float]:
        left, top, width, height = np.divide(box, (self.width, self.height) * 2)
        return left, 1 - top - height, width, height


def printable(text: str) -> str:
    return _NOT_XML.sub("\N{REPLACEMENT CHARACTER}", text)


@cache
def families(mono: bool = False) -> list[str]:
    installed = set(font_manager.get_font_names())
    others = [name for name in EAST_ASIAN if name in installed]
    return [MONO, SANS, *others, "monospace"] if mono else [SANS, *others, "sans-serif"]


def text_width(text: str, size: float, mono: bool = False, bold: bool = False) -> float:
    return size * sum(_advance(letter, mono, bold) for letter in text)


def wrapped(
    text: str, width: float, size: float, mono: bool = False, bold: bool = False
) -> list[str]:
    """Lines end at spaces and hyphens, or within a word that is longer than a line."""
    lines = []
    for paragraph in text.split("\n"):
        line, used = "", 0.0
        for word in re.findall(r" *(?:[^ ]+?-(?=[a-z])|[^ ]+)", paragraph):
            if line and used + text_width(word, size, mono, bold) > width:
                lines.append(line)
                line, used, word = "", 0.0, word.lstrip()
            for letter in word:
                step = text_width(letter, size, mono, bold)
                if line and used + step > width + 1e-6:
                    lines.append(line)
                    line, used = "", 0.0
                line, used = line + letter, used + step
        lines.append(line)
    return lines


@lru_cache(4096)
def _advance(letter: str, mono: bool, bold: bool) -> float:
    if east_asian_width(letter) in "WF":
        return 1.0
    wanted = font_manager.FontProperties(
        family=[MONO if mono else SANS], weight=700 if bold else 400
    )
    font = font_manager.get_font(font_manager.findfont(wanted))
    if not font.get_char_index(ord(letter)):  # Another font will draw it.
        return 0.0 if category(letter) in ("Cf", "Mn") else 0.7
    font.set_size(100, 72)
    return font.load_char(ord(letter), LoadFlags.NO_HINTING).linearHoriAdvance / 6553600
