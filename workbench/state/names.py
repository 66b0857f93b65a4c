"""Users' names within a line on screen. Files and exported text get the plain names."""

from collections.abc import Sequence
from dataclasses import replace
from unicodedata import bidirectional

from core.analysis.named_text import with_names
from core.model.formula import PRINTED
from core.model.model import Model

RIGHT_TO_LEFT = {"R", "AL", "AN", "RLE", "RLO", "RLI"}


def isolated(name: str) -> str:
    """A right-to-left name between Unicode isolates, or it would reorder the text around it."""
    if RIGHT_TO_LEFT.isdisjoint(map(bidirectional, name)):
        return name
    return f"\N{FIRST STRONG ISOLATE}{name}\N{POP DIRECTIONAL ISOLATE}"


ON_SCREEN = replace(PRINTED, name=lambda name: isolated(PRINTED.name(name)))


def with_isolated_names(model: Model) -> Model:
    return replace(model, names=tuple(map(isolated, model.names)), target=isolated(model.target))


def on_screen(text: str, names: Sequence[str]) -> str:
    """`text` with names in place of x1, x2, …"""
    return with_names(text, names, isolated)
