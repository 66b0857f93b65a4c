"""Markdown with mathematics, as a tree of known elements. No text is ever read as HTML."""

import html
import re
from functools import cache
from typing import NamedTuple
from xml.etree.ElementTree import Element as MathElement

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode
from mdit_py_plugins.dollarmath import dollarmath_plugin

from core.support.refusal import Refusal

TAGS = {"p", "em", "strong", "ul", "ol", "li", "blockquote", "hr"}
TAGS |= {"table", "thead", "tbody", "tr", "th", "td"}
MATH_TAGS = {"math", "mrow", "mi", "mn", "mo", "mtext", "mspace", "mstyle", "mpadded", "mphantom"}
MATH_TAGS |= {"mfrac", "msqrt", "mroot", "msub", "msup", "msubsup", "munder", "mover", "munderover"}
MATH_TAGS |= {"mtable", "mtr", "mtd"}
MATH_ATTRIBUTES = {"display", "displaystyle", "scriptlevel", "mathvariant", "linethickness"}
MATH_ATTRIBUTES |= {"stretchy", "fence", "form", "accent", "movablelimits", "columnalign"}
MATH_ATTRIBUTES |= {"width", "lspace", "rspace", "minsize", "maxsize"}
FOLLOWED = re.compile(r"https?://|\?", re.IGNORECASE)  # the web, or a link of the workbench

_PARSER = MarkdownIt("commonmark", {"html": False}).enable("table")
_PARSER.use(
    dollarmath_plugin, allow_labels=False, allow_space=False, allow_digits=False, double_inline=True
)


class Element(NamedTuple):
    tag: str
    attributes: dict[str, str]
    children: "list[Element | str]"


Nodes = list[Element | str]


@cache
def parse(text: str) -> Nodes:
    """Mathematics that cannot be shown is refused."""
    return _nodes(SyntaxTreeNode(_PARSER.parse(text)))


def escaped(text: str) -> str:
    """Markdown that shows `text` as it stands."""
    spelt = re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", text)
    return "\\\n".join(line.strip() for line in spelt.splitlines())


def to_html(nodes: Nodes) -> str:
    def spelt(tag: str, attributes: dict[str, str], children: Nodes) -> str:
        listed = "".join(f' {name}="{html.escape(value)}"' for name, value in attributes.items())
        return f"<{tag}{listed}>" + ("" if tag in ("br", "hr") else f"{to_html(children)}</{tag}>")

    return "".join(html.escape(node) if isinstance(node, str) else spelt(*node) for node in nodes)


def _nodes(node: SyntaxTreeNode) -> Nodes:
    kind = node.type
    if kind == "text":
        return [node.content]
    if kind == "softbreak":
        return [" "]
    if kind == "hardbreak":
        return [Element("br", {}, [])]
    if kind == "code_inline":
        return [Element("code", {}, [node.content])]
    if kind in ("fence", "code_block"):
        return [Element("pre", {}, [node.content])]
    if kind.startswith("math_"):
        return [_formula(node.content, "inline" if kind == "math_inline" else "block")]
    children = [part for child in node.children for part in _nodes(child)]
    if kind == "heading":
        return [Element("h3", {}, children)]
    if kind == "link" and FOLLOWED.match(address := str(node.attrs["href"])):
        return [Element("a", {"href": address, "target": "_blank", "rel": "noreferrer"}, children)]
    if kind != "root" and node.tag in TAGS and not node.hidden:
        start = {"start": str(node.attrs["start"])} if "start" in node.attrs else {}
        return [Element(node.tag, start, children)]
    return children  # of an image, its description


def _formula(latex: str, display: str) -> Element:
    try:
        return _allowed(convert_to_element(latex, display=display))
    except Exception as error:  # The library has an exception for each kind of mistake.
        reason = str(error) if isinstance(error, Refusal) else "it is incomplete"
        raise Refusal(f"the formula ${latex.strip():.60}$ cannot be shown: {reason}") from None


def _allowed(element: MathElement) -> Element:
    text = html.unescape(element.text or "")  # The library spells symbols as character references.
    if element.tag == "mi" and re.match(r"\\[A-Za-z]", text):
        raise Refusal(f"{text} is not a known command")
    if element.tag not in MATH_TAGS:
        raise Refusal(f"browsers have no {element.tag}")
    attributes = {name: value for name, value in element.items() if name in MATH_ATTRIBUTES}
    return Element(element.tag, attributes, [*[text] * bool(text), *map(_allowed, element)])
