"""A model's formula as a short LaTeX document."""

import re
import unicodedata

from core.model.formula import Formula, nested, readable
from core.model.formula.notation import (
    Notation,
    node_letter,
    shown_names,
    spell_exponent,
    spell_number,
)
from core.model.formula.rounding import input_names
from core.model.model import Model

_DOCUMENT = r"""%% A formula from PNN Workbench.
\documentclass{article}
%s
\usepackage[margin=2cm]{geometry}
\usepackage{amsmath}
\allowdisplaybreaks
\begin{document}
"""
_ANY_ENGINE = r"""\usepackage[T1]{fontenc}
\IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}"""
_UNICODE_ENGINE = r"""%% The names have letters that pdflatex lacks: %s
%% Compile with xelatex or lualatex, and name a font below that has them.
%% Right-to-left names also need their language, from babel or polyglossia.
\usepackage{fontspec}
\setmainfont{DejaVu Sans}"""
# What pdflatex knows beyond Latin-1 and Latin Extended-A, and what it lacks of those.
_KNOWN, _LACKING = "–—‘’‚“”„†‡•…‰‹›€™ȘșȚț", "ĦħĸĿŀŉŦŧſ"
_LINE_WIDTH, _LEAST_WIDTH = 82, 40  # characters that show: in all, and after the equals sign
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
_ACCENTS = {"\u0300": r"\grave", "\u0301": r"\acute", "\u0308": r"\ddot", "\u0342": r"\tilde"}
_GREEK = re.compile(r"GREEK (SMALL|CAPITAL) LETTER (\w+)")
_LATIN_TWINS = dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo", strict=True))  # TeX has no commands


def source(model: Model) -> str:
    formula = readable(model)
    lines = formula.lines(_NOTATION)
    width = max(_LINE_WIDTH - max(_width(left) for left, _ in lines), _LEAST_WIDTH)
    if model.expression and any(_width(term) > width for term in lines[0][1]):
        formula = nested(model)  # A fraction or a bracket cannot be broken.
    rows = [row for line in formula.lines(_NOTATION) for row in _broken(*line, width)]
    ranges = [
        rf"\text{{valid for }} {low} &\le {name} \le {high}"
        for low, name, high in formula.valid_ranges(_NOTATION)
    ]
    parts = [_aligned(rows), _aligned(ranges), _escaped(formula.note)]
    parts.append(model.guard_note * (not model.law))
    if model.clips:
        parts.append(_aligned(_guard_rows(formula)))
    body = "\n".join(filter(None, parts))
    foreign = sorted({c for c in body if (c > "\u017f" and c not in _KNOWN) or c in _LACKING})
    fonts = _UNICODE_ENGINE % " ".join(foreign) if foreign else _ANY_ENGINE
    return _DOCUMENT % fonts + body + "\n\\end{document}\n"


def _guard_rows(formula: Formula) -> list[str]:
    model, (names, target) = formula.model.given_derived, shown_names(formula.model)
    letter, inputs = node_letter((*names, target)), input_names(formula.model, _NOTATION)
    shown, rows = {line.node for line in formula.equations}, []
    direct = {step.column for step in model.steps}
    for step in (*(s for s in formula.model.steps if s.column not in direct), *model.steps):
        if step.column is not None:
            name, bounds = inputs[step.column], model.bounds_in_units(step)
        elif step.node == 0:
            name, bounds = _name(target), model.bounds_in_units(step)
        elif step.node in shown:
            name, bounds = _NOTATION.node(letter, step.node), step.bounds
        else:
            continue
        low_text, high_text = (_number(float(f"{bound:.6g}")) for bound in bounds)
        rows.append(rf"{name} &\in [{low_text},\ {high_text}]")
    return list(dict.fromkeys(rows))


def _aligned(rows: list[str]) -> str:
    return "\\begin{align*}\n" + " \\\\\n".join(rows) + "\n\\end{align*}" if rows else ""


def _broken(left: str, terms: list[str], width: int) -> list[str]:
    first, *pieces = (piece for term in terms for piece in _pieces(term, width))
    rows = [f"{left} &= {first}"]
    for piece in pieces:
        if _width(rows[-1].removeprefix(left) + piece) > width:
            rows.append(r"&\quad")
        rows[-1] += f" {piece}"
    return rows


def _pieces(term: str, width: int) -> list[str]:
    """A term that is too long for a line, cut before each product sign outside all brackets."""
    pieces = [""]
    for part in re.split(r" (?=\\cdot )", term) if _width(term) > width else [term]:
        bare = re.sub(r"\\[{}]", "", pieces[-1])
        if bare.count("{") == bare.count("}") and bare.count(r"\left") == bare.count(r"\right"):
            pieces.append(part)
        else:
            pieces[-1] += f" {part}"
    return pieces[1:]


def _width(text: str) -> int:
    """A sign with the space around it is as wide as two or three letters."""
    signs = len(re.findall(r"\\(?:cdot|times)|(?<= )[-+] ", text))
    return len(re.sub(r"\\[a-z]+|(?<!\\)[{}_^]| ", "", text)) + 2 * signs


def _escaped(text: str) -> str:
    return "".join(map(_character, text))


def _character(letter: str) -> str:
    if letter in _MATHEMATICS:
        return rf"\ensuremath{{{_MATHEMATICS[letter]}}}"
    if (plain := unicodedata.normalize("NFKC", letter)) != letter:  # as in CO₂, s⁻¹, µm or ℃
        shift = _SHIFTS.get(unicodedata.decomposition(letter).partition(" ")[0])
        if shift or not any(map(unicodedata.combining, plain)):
            return f"{shift}{{{_escaped(plain)}}}" if shift else _escaped(plain)
    base, *marks = list(unicodedata.normalize("NFD", letter))
    if marks and _GREEK.fullmatch(unicodedata.name(base, "")) and {*marks} <= _ACCENTS.keys():
        text = rf"\text{{{_character(base)}}}"
        for mark in marks:
            text = rf"{_ACCENTS[mark]}{{{text}}}"
        return rf"\ensuremath{{{text}}}"
    if letter not in _LATIN_TWINS and (greek := _GREEK.fullmatch(unicodedata.name(letter, ""))):
        command = greek[2].lower().replace("lamda", "lambda")
        return rf"\ensuremath{{\{command.capitalize() if greek[1] == 'CAPITAL' else command}}}"
    return _ESCAPES.get(letter) or _LATIN_TWINS.get(letter, letter)


def _name(name: str) -> str:
    return rf"\text{{{_escaped(name if name.isidentifier() else f'[{name}]')}}}"


def _number(value: float) -> str:
    digits, _, exponent = spell_number(value).partition("e")
    return rf"{digits} \times 10^{{{int(exponent)}}}" if exponent else digits


def _call(function: str, value: str) -> str:
    if function == "sqrt":
        return rf"\sqrt{{{value}}}"
    return f"\\{function}" * bool(function) + rf"\left({value}\right)"


_NOTATION = Notation(
    "-",
    r" \cdot ",
    lambda base, power: f"{base}^{{{spell_exponent(power)}}}",
    _name,
    lambda z, n: f"{z}_{{{n}}}",
    _number,
    call=_call,
    quotient=lambda above, below, _: rf"\frac{{{above}}}{{{below}}}",
    pi=r"\pi",
)
