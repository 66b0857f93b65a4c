"""The formula in the user's names and units, with what its rounding costs."""

from dataclasses import replace

from core.data.reading.cells import counted
from core.model.formula import PRINTED, TYPED, Formula
from core.support.fields import Spec
from workbench.cards.model.assessment import Assessment
from workbench.widgets import Card, Form, Text

FIELDS = {
    "form": Spec("nested", "Form", "", choices={"expanded": "Expanded", "nested": "Nested"}),
    "plain": Spec(False, "Plain text", "Write products with * and powers with ^, for copying."),
}
TOO_LONG = "Multiplied out, this model is too long to read. Here it is nested."
LONGEST_LINE, LONGEST_LIST = 56, 8
# A browser would wrap 1e-06 at its hyphen.
_UNBROKEN = replace(PRINTED, number=lambda value: PRINTED.number(value).replace("-", "−"))


def _unbroken_lines(formula: Formula) -> list[tuple[str, list[str]]]:
    """With spaces that let a line wrap between terms, but not inside one."""
    return [
        (left, [term.replace(" ", "\N{NO-BREAK SPACE}") for term in terms])
        for left, terms in formula.lines(_UNBROKEN)
    ]


def _is_short(formula: Formula) -> bool:
    return len(formula.equations) == 1 and len(formula.equations[0].terms) <= LONGEST_LIST


def _laid_out(formula: Formula) -> str:
    """A long equation of a few terms is easier to read with a line for each."""
    lines = _unbroken_lines(formula)
    left, terms = lines[0]
    if _is_short(formula) and len(formula.text) > LONGEST_LINE:
        return "\n    ".join([f"{left} = {terms[0]}", *terms[1:]])
    return "\n".join(f"{left} = {' '.join(terms)}" for left, terms in lines)


def _plain(formula: Formula) -> str:
    return formula.written(TYPED)


class FormulaCard:
    def __init__(self, height: float) -> None:
        self._formulas: dict[str, Formula | None] = {}
        self._chosen = False  # Until the user chooses a form, the more readable one is shown.
        self._form = Form(FIELDS, self._change, inline=True)
        self._text, self._note, self._warning = (
            Text(kind="equations"),
            Text(kind="caption"),
            Text(kind="info"),
        )
        self.card = Card(
            "Formula",
            self._form,
            self._warning,
            self._text,
            self._note,
            span=7,
            height=height,
            help="In your columns' names and units. Nested, each z is one node of the network; "
            "expanded, they are multiplied out. The downloads keep every digit and the guard.",
        )

    def show(self, found: Assessment | None) -> None:
        self._formulas = found.formulas if found else {}
        size = f" with {counted(found.model.n_weights, 'weight')}" if found else ""
        self.card.relabel(f"Formula{size}")
        if found and not self._chosen:
            self._form.show({"form": next(iter(found.formulas))})
        self._write()

    def _change(self, name: str, value: object) -> None:
        self._chosen |= name == "form"
        self._write()

    def _write(self) -> None:
        wanted = self._formulas.get(self._form.values["form"])
        formula = wanted or self._formulas.get("nested")
        self._warning.show(TOO_LONG if formula and not wanted else "")
        write = _plain if self._form.values["plain"] else _laid_out
        self._text.show(f"{write(formula)}\n{formula.validity}".strip() if formula else "")
        self._text.styles = {"font-size": "1.25em" if formula and _is_short(formula) else "1em"}
        self._note.show(formula.note if formula else "The formula will appear here.")
