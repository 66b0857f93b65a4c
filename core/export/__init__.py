"""A fitted model as code, a workbook, a document or a picture; columns as CSV."""

from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from core.support.refusal import Refusal

if TYPE_CHECKING:
    from core.model.model import Model


class Language(NamedTuple):
    label: str
    suffix: str  # of the file that `file_content` fills


# Each is a module of this package with `source(model) -> str`.
LANGUAGES = {
    "python": Language("Python", ".py"),
    "excel": Language("Excel", ".xlsx"),
    "latex": Language("LaTeX", ".tex"),
    "c": Language("C", ".c"),
    "svg": Language("SVG", ".svg"),
    "graphml": Language("GraphML", ".graphml"),
}


def export(model: "Model", language: str) -> str:
    """The model as text. For Excel these are cells to paste at A1 of an empty sheet."""
    return import_module(f"core.export.{_known(language)}").source(model)


def file_content(model: "Model", language: str) -> bytes:
    """The model as a file to save: a workbook for Excel, else `export` in UTF-8."""
    if _known(language) == "excel":
        from core.export.excel import workbook

        return workbook(model)
    return export(model, language).encode()


def _known(language: str) -> str:
    if (name := str(language).strip().lower()) not in LANGUAGES:
        raise Refusal(f"language must be one of {', '.join(LANGUAGES)}, not {language!r:.60}")
    return name
