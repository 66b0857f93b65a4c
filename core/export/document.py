"""One HTML file that needs nothing else. Its text is escaped, and it fetches and runs nothing.

document("Lab 1", [heading("Answers"), paragraph(text), figure(svg, caption)], data={...})
"""

import json
from base64 import b64encode
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from html import escape
from numbers import Integral, Real
from typing import Any

from core.support.refusal import Refusal

_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
_DATA_START, _DATA_END = '<script type="application/json" id="data">', "</script>"
_STYLE = """
body { max-width: 50em; margin: 2em auto; padding: 0 1em; font: 16px/1.45 system-ui, sans-serif;
  color: #1b2430; background: #fff; }
h1, h2, h3 { line-height: 1.2; break-after: avoid; }
p, pre, td { white-space: pre-wrap; overflow-wrap: break-word; }
pre { padding: 0.6em 0.8em; background: #f1f3f6; }
a { color: #0b6aa8; overflow-wrap: anywhere; }
table { border-collapse: collapse; margin: 1em 0; }
th, td { padding: 0.2em 0.7em; border-bottom: 1px solid #dde1e7; text-align: left; }
.number { text-align: right; font-variant-numeric: tabular-nums; }
.wide { overflow-x: auto; }
figure { margin: 1.2em 0; break-inside: avoid; }
img { max-width: 100%; }
figcaption { color: #566170; }
"""


@dataclass(frozen=True)
class Block:
    html: str


def document(title: str, blocks: Iterable[Block], data: Any = None) -> str:
    """`data`, any JSON value without NaN, is carried unseen; `read_data` gives it back."""
    lines = [
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">',
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{escape(title)}</title>\n<style>{_STYLE}</style>",
        _element("h1", title),
        *(block.html for block in blocks),
    ]
    if data is not None:
        text = json.dumps(data, allow_nan=False).replace("<", "\\u003c")
        lines.append(f"{_DATA_START}{text}{_DATA_END}")
    return "\n".join([*lines, "</html>\n"]).encode(errors="replace").decode()


def read_data(html: str) -> Any:
    """The `data` of a document. Anyone may have edited it, so check what it holds."""
    text, ended, _ = html.partition(_DATA_START)[2].partition(_DATA_END)
    if not ended:
        raise Refusal("the file holds no data, or is cut short")
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        raise Refusal("the file's data are damaged") from None


def heading(text: str, level: int = 2) -> Block:
    return Block(_element(f"h{level:d}", text))


def paragraph(text: str) -> Block:
    """Line breaks are kept."""
    return Block(_element("p", text))


def code(text: str) -> Block:
    return Block(_element("pre", text))


def link(address: str, text: str = "") -> Block:
    """Only a web address can be followed; any other is shown as text."""
    if not address.startswith(("http://", "https://")):
        return paragraph(f"{text} {address}".strip())
    return Block(f'<p><a href="{escape(address)}">{escape(text or address)}</a></p>')


def table(columns: Mapping[str, Iterable[Any]]) -> Block:
    """`columns` by heading. Floats get four digits; None and NaN are a dash."""
    values = [list(column) for column in columns.values()]
    looks = ["" if any(isinstance(v, str) for v in c) else ' class="number"' for c in values]

    def row(tag: str, cells: Iterable[Any]) -> str:
        pairs = zip(cells, looks, strict=True)
        return f"<tr>{''.join(_element(tag, _cell(cell), look) for cell, look in pairs)}</tr>"

    rows = [row("th", columns), *(row("td", cells) for cells in zip(*values, strict=True))]
    return Block("\n".join(['<div class="wide"><table>', *rows, "</table></div>"]))


def figure(svg: str, caption: str = "", description: str = "") -> Block:
    """As an image, in which a browser runs no script. `description` is for screen readers."""
    source = f"data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}"
    image = f'<img alt="{escape(description or caption)}" src="{source}">'
    return Block(f"<figure>{image}{_element('figcaption', caption) if caption else ''}</figure>")


def _element(tag: str, text: str, attributes: str = "") -> str:
    return f'<{tag}{attributes} dir="auto">{escape(text)}</{tag}>'


def _cell(value: Any) -> str:
    if value is None or value != value:
        return "–"
    if isinstance(value, Real) and not isinstance(value, Integral):
        return f"{value:.0f}" if 1e4 <= abs(float(value)) < 1e9 else f"{value:.4g}"
    return str(value)
