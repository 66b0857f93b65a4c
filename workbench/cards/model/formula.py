"""The formula in the user's names and units, with what its rounding costs."""

from dataclasses import replace
from typing import Any

from core.data.reading.cells import counted
from core.model.formula import PRINTED, TYPED, Formula
from core.support.fields import Spec
from workbench.cards.model.assessed import AssessmentCard
from workbench.state.model.assessment import Assessment, ShownModel
from workbench.state.names import ON_SCREEN
from workbench.state.tasks import Inputs
from workbench.widgets import Form, Text

FIELDS = {
    "form": Spec("nested", "Form", "", choices={"expanded": "Expanded", "nested": "Nested"}),
    "plain": Spec(False, "Plain text", "Write products with * and powers with ^, for copying."),
}
TOO_LONG = "Multiplied out, this model is too long to read. Here it is nested."
LONGEST_LINE, LONGEST_LIST = 56, 8
# A browser would wrap 1e-06 at its hyphen.
_UNBROKEN = replace(ON_SCREEN, number=lambda value: PRINTED.number(value).replace("-", "−"))


def _unbroken_lines(formula: Formula) -> list[tuple[str, list[str]]]:
    """With spaces that let a line wrap between terms, but not inside one."""
    return [
        (left, [term.replace(" ", "\N{NO-BREAK SPACE}") for term in terms])
        for left, terms in formula.lines(_UNBROKEN)
    ]


def _is_short(formula: Formula) -> bool:
    lines = formula.lines(PRINTED)
    return len(lines) == 1 and len(lines[0][1]) <= LONGEST_LIST


def _laid_out(formula: Formula) -> str:
    """A long equation of a few terms is easier to read with a line for each."""
    lines = _unbroken_lines(formula)
    left, terms = lines[0]
    if _is_short(formula) and len(formula.text) > LONGEST_LINE:
        return "\n    ".join([f"{left} = {terms[0]}", *terms[1:]])
    return "\n".join(f"{left} = {' '.join(terms)}" for left, terms in lines)


class FormulaCard(AssessmentCard):
    title = "Formula"
    help = (
        "In your columns' names and units. Nested, each z is one node of the network; expanded, "
        "they are multiplied out. Plain text writes * and ^, for copying.\n\n"
        "The note gives the largest error that rounding causes on the training rows. The downloads "
        "keep every digit and the guard."
    )

    def __init__(self, shown: ShownModel) -> None:
        self._chosen: dict[str, Any] = {}  # Without a form, the more readable one is shown.
        self._form = Form(FIELDS, self._chosen.__setitem__, inline=True)
        self._text, self._note = Text(kind="equations"), Text(kind="caption")
        self._warning, self._errors = Text(kind="info"), Text()
        super().__init__(shown, self._form, self._warning, self._text, self._errors, self._note)

    def read(self) -> Inputs:
        return self._shown.assessment, self._chosen.get("form"), self._chosen.get("plain")

    def draw(self, found: Assessment | None, form: str | None, plain: bool | None) -> None:
        formulas = found.formulas if found else {}
        form = form or next(iter(formulas), "nested")
        self._form.show({"form": form})
        formula = formulas.get(form) or formulas.get("nested")
        self.relabel(
            f"Formula with {counted(formula.n_weights, 'weight')}" if formula else "Formula"
        )
        self._warning.show(TOO_LONG if formula and not formulas[form] else "")
        if formula is None:
            self._text.show("")
            self._errors.show("")
            self._note.show("The formula will appear here.")
            return
        text = formula.written(TYPED) if plain else _laid_out(formula)
        self._text.show(f"{text}\n{formula.validity_in(PRINTED if plain else ON_SCREEN)}".strip())
        self._text.styles = {"font-size": "1.25em" if _is_short(formula) else "1em"}
        constants = found.constants if found else []
        errors = "Fitted constants, with standard errors: " + ",  ".join(c.text for c in constants)
        self._errors.show(errors.replace("-", "−") if constants else "")
        self._note.show(formula.note)
