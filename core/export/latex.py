"""A model's formula as a short LaTeX document."""

import re
import unicodedata

from core.model.formula import readable
from core.model.formula.notation import Notation, node_letter, shown_names, spell_number
from core.model.model import Model

_DOCUMENT = r"""% Names in scripts other than Latin and Greek need xelatex and a font that has them.
\documentclass{article}
\usepackage[T1]{fontenc}
\usepackage[margin=2cm]{geometry}
\usepackage{amsmath}
\allowdisplaybreaks
\begin{document}
"""
_LINE_WIDTH = 70  # characters that show
_ESCAPES = {letter: f"\\{letter}" for letter in "#$%&_{}"} | {
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\textquotedbl{}",
}
_MATHEMATICS = {
    "−": "-",
    "′": "'",
    "″": "''",
    "≤": r"\le",
    "≥": r"\ge",
    "≈": r"\approx",
    "≠": r"\ne",
    "∆": r"\Delta",
    "∂": r"\partial",
    "∞": r"\infty",
    "√": r"\surd",
    "∑": r"\Sigma",
    "⋅": r"\cdot",
    "∅": r"\emptyset",
    "⌀": r"\emptyset",
    "ς": r"\varsigma",
    "ϑ": r"\vartheta",
    "ϕ": r"\phi",
    "ϵ": r"\epsilon",
}
_SHIFTS = {"<sub>": r"\textsubscript", "<super>": r"\textsuperscript"}
_GREEK = re.compile(r"GREEK (SMALL|CAPITAL) LETTER (\w+)")
_LATIN_TWINS = dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo", strict=True))  # TeX has no commands


def source(model: Model) -> str:
    formula = readable(model)
    rows = [row for left, terms in formula.lines(_NOTATION) for row in _broken(left, terms)]
    rows += [
        rf"\text{{valid for }} {low} &\le {name} \le {high}"
        for low, name, high in formula.valid_ranges(_NOTATION)
    ]
    parts = [_aligned(rows), _escaped(formula.note), model.guard_note * (not model.law)]
    if model.clips:
        parts.append(_aligned(_guard_rows(model, {line.node for line in formula.equations})))
    return _DOCUMENT + "\n".join(parts) + "\n\\end{document}\n"


def _guard_rows(model: Model, shown: set[int]) -> list[str]:
    names, target = shown_names(model)
    letter = node_letter((*names, target))
    rows = []
    for step in model.steps:
        if step.column is not None:
            name, bounds = _name(names[step.column]), model.bounds_in_units(step)
        elif step.node == 0:
            name, bounds = _name(target), model.bounds_in_units(step)
        elif step.node in shown:
            name, bounds = _NOTATION.node(letter, step.node), step.bounds
        else:
            continue
        low_text, high_text = (_number(float(f"{bound:.6g}")) for bound in bounds)
        rows.append(rf"{name} &\in [{low_text},\ {high_text}]")
    return rows


def _aligned(rows: list[str]) -> str:
    return "\\begin{align*}\n" + " \\\\\n".join(rows) + "\n\\end{align*}" if rows else ""


def _broken(left: str, terms: list[str]) -> list[str]:
    rows = [f"{left} &= {terms[0]}"]
    for term in terms[1:]:
        if len(re.sub(r"\\[a-z]+|[{}_^ ]", "", rows[-1].split("&", 1)[1] + term)) > _LINE_WIDTH:
            rows.append(r"&\quad")
        rows[-1] += f" {term}"
    return rows


def _escaped(text: str) -> str:
    return "".join(map(_character, text))


def _character(letter: str) -> str:
    if letter in _MATHEMATICS:
        return rf"\ensuremath{{{_MATHEMATICS[letter]}}}"
    if (plain := unicodedata.normalize("NFKC", letter)) != letter:  # as in CO₂, s⁻¹, µm or ℃
        shift = _SHIFTS.get(unicodedata.decomposition(letter).partition(" ")[0])
        if shift or not any(map(unicodedata.combining, plain)):
            return f"{shift}{{{_escaped(plain)}}}" if shift else _escaped(plain)
    if letter not in _LATIN_TWINS and (greek := _GREEK.fullmatch(unicodedata.name(letter, ""))):
        command = greek[2].lower().replace("lamda", "lambda")
        return rf"\ensuremath{{\{command.capitalize() if greek[1] == 'CAPITAL' else command}}}"
    return _ESCAPES.get(letter) or _LATIN_TWINS.get(letter, letter)


def _name(name: str) -> str:
    return rf"\text{{{_escaped(name if name.isidentifier() else f'[{name}]')}}}"


def _number(value: float) -> str:
    digits, _, exponent = spell_number(value).partition("e")
    return rf"{digits} \times 10^{{{int(exponent)}}}" if exponent else digits


_NOTATION = Notation(
    "-", r" \cdot ", "{}^{{{:.15g}}}".format, _name, lambda z, n: f"{z}_{{{n}}}", _number
)
