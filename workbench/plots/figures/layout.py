"""Sets a sheet's parts on a slide of 16:9, which grows downwards if they need more room."""

import io
import threading
import warnings
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

from matplotlib import style

from workbench.plots.chart import Key
from workbench.plots.figures.canvas import Box, Canvas, families, printable
from workbench.plots.figures.charts import draw_chart
from workbench.plots.figures.text import Cells, Legend, Paragraph
from workbench.plots.figures.trees import draw_network, draw_tree, tree_height
from workbench.plots.picture import Part

WIDTH, HEIGHT, MARGIN, GAP = 720, 405, 16, 6  # points
LEAST_CHART, LEAST_NETWORK, TALLEST_TREE = 150, 250, 600
DPI = {"png": 192, "svg": 120}  # 1920 × 1080; for the images within
SETTINGS = {
    "svg.fonttype": "none",  # Text stays text.
    "svg.hashsalt": "workbench",  # The same figure gives the same file.
    "text.parse_math": False,
    "text.hinting": "none",  # which would widen lines beyond what was measured
    "image.composite_image": False,
}
_lock = threading.Lock()  # Matplotlib's settings are those of the whole process.


class _Laid(NamedTuple):
    height: float  # the least
    grows: bool
    draw: Callable[[Canvas, Box], None]


def render(
    title: str, keys: Sequence[Key], body: Sequence[Part], footer: str, suffix: str
) -> bytes:
    parts = [
        Part("text", {"text": title, "kind": "title"}),
        *[Part("legend", keys)] * bool(keys),
        *body,
        *[Part("text", {"text": footer, "kind": "caption"})] * bool(footer),
    ]
    file, width = io.BytesIO(), WIDTH - 2 * MARGIN
    settings = SETTINGS | {"font.family": families()}
    with _lock, style.context(settings, after_reset=True), warnings.catch_warnings():
        # Such as a letter that the font lacks, or a logarithmic axis with nothing on it yet.
        warnings.simplefilter("ignore", UserWarning)
        laid = _stack(parts, width)
        height = max(laid.height, (HEIGHT - 2 * MARGIN) * laid.grows)
        canvas = Canvas(WIDTH, height + 2 * MARGIN)
        laid.draw(canvas, Box(MARGIN, MARGIN, width, height))
        about: dict[str, Any] = {"Title": printable(title)}
        about |= {"Date": None, "Creator": None} if suffix == "svg" else {}
        canvas.figure.savefig(file, format=suffix, dpi=DPI[suffix], metadata=about)
    content = file.getvalue()
    return content[content.index(b"<svg") :] if suffix == "svg" else content


def _lay(part: Part, width: float) -> _Laid:
    kind, content = part
    if kind in ("stack", "row"):
        return (_stack if kind == "stack" else _row)(content, width)
    if kind == "chart":
        return _Laid(LEAST_CHART, True, partial(draw_chart, picture=content))
    if kind == "network":
        return _Laid(LEAST_NETWORK, True, partial(draw_network, state=content))
    if kind == "tree":
        height = min(tree_height(content), TALLEST_TREE)
        return _Laid(height, True, partial(draw_tree, state=content))
    block = {"text": Paragraph, "table": Cells, "legend": Legend}[kind](content, width)
    return _Laid(block.height, False, block.draw)


def _stack(parts: list[Part], width: float) -> _Laid:
    items = [_lay(part, width) for part in parts]
    least = sum(item.height + GAP for item in items) - GAP
    growing = sum(item.grows for item in items)

    def draw(canvas: Canvas, box: Box) -> None:
        top = box.top
        for item in items:
            height = item.height + ((box.height - least) / growing if item.grows else 0)
            item.draw(canvas, box._replace(top=top, height=height))
            top += height + GAP

    return _Laid(least, growing > 0, draw)


def _row(parts: list[Part], width: float) -> _Laid:
    pitch = (width + 2 * GAP) / len(parts)
    items = [_lay(part, pitch - 2 * GAP) for part in parts]

    def draw(canvas: Canvas, box: Box) -> None:
        for number, item in enumerate(items):
            item.draw(canvas, box._replace(left=box.left + number * pitch, width=pitch - 2 * GAP))

    return _Laid(max(item.height for item in items), any(item.grows for item in items), draw)
