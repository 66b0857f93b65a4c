"""A network as a straight-line program, which each language then spells in its own way."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import count

from core.data.reading.cells import label
from core.model.model import Model
from core.model.polynomials import POWERS

UNUSED = "(not used)"
LAW_NOTE = "The formula is taken as a law, and is not clipped beyond the training data."
GUARD_NOTE = (
    "The guard is on: every input and node is clipped to its training range, widened by a tenth."
)
NO_GUARD_NOTE = "The guard is off: outside the training data the result can grow without bound."

Term = tuple[float, tuple[str, ...]]  # a weight and the names it multiplies


@dataclass(frozen=True)
class Step:
    """One standardised value: that of the input `column`, or else the sum of `terms`."""

    name: str
    bounds: tuple[float, float]
    column: int | None = None
    terms: tuple[Term, ...] = ()
    node: int = 0  # a node's number in prefix order

    @property
    def operands(self) -> list[str]:
        return list(dict.fromkeys(name for _, factors in self.terms for name in factors))


def steps(model: Model) -> list[Step]:
    """The inputs, then the nodes from the bottom up. What pruning has cut off is left out."""
    tree = model.tree
    numbers = {locus: number for number, locus in enumerate(tree.nodes)}
    leaves: dict[tuple[int, float, float], Step] = {}
    nodes: list[Step] = []
    pending: list[int] = []

    def reach(locus: int) -> str:
        if tree.genes[locus] > 0:
            pending.append(locus)
            return f"z{numbers[locus]}"
        column, (low, high) = -1 - tree.genes[locus], model.bounds[locus].tolist()
        step = Step(f"u{len(leaves) + 1}", (low, high), column)
        return leaves.setdefault((column, low, high), step).name

    reach(0)
    while pending:
        locus = pending.pop()
        kept = [(w, p) for w, p in zip(model.weights[locus].tolist(), POWERS, strict=True) if w]
        a, b = (
            reach(child) if any(powers[side] for _, powers in kept) else ""
            for side, child in enumerate(tree.children(locus))
        )
        terms = tuple((weight, (a,) * left + (b,) * right) for weight, (left, right) in kept)
        low, high = model.bounds[locus].tolist()
        nodes.append(Step(f"z{numbers[locus]}", (low, high), None, terms, numbers[locus]))
    return [*leaves.values(), *reversed(nodes)]


def expression(
    model: Model,
    step: Step,
    cell: Callable[[int], str],
    clip: str,
    places: Mapping[str, str] | None = None,
) -> str:
    """The step in the arithmetic that Python, C and spreadsheets share, with every digit.

    `cell` spells an input, `clip` is a pattern for value, low and high, and `places` renames steps.
    """
    if step.column is not None:
        mean, scale = model.scaling.x_mean[step.column], model.scaling.x_scale[step.column]
        value = f"({cell(step.column)}{_signed(-float(mean))}) / {float(scale)!r}"
    else:
        value = _sum(step.terms, places or {})
    return clip.format(value, *map(repr, step.bounds)) if model.clips else value


def in_target_units(model: Model, root: str) -> str:
    return _sum(((model.scaling.y_mean, ()), (model.scaling.y_scale, (root,))), {})


def _sum(terms: tuple[Term, ...], places: Mapping[str, str]) -> str:
    text = "".join(
        " * ".join([_signed(float(weight)), *(places.get(name, name) for name in factors)])
        for weight, factors in terms or ((0.0, ()),)
    )
    return "-" * text.startswith(" -") + text[3:]


def _signed(number: float) -> str:
    return f" {'-' if number < 0 else '+'} {abs(number)!r}"


def guard_note(model: Model) -> str:
    return GUARD_NOTE if model.clips else LAW_NOTE if model.law else NO_GUARD_NOTE


def shown_names(model: Model) -> tuple[list[str], str]:
    """The names of the inputs and of the target, each on one line and unlike the others.

    An input that the formula does not use is not named: its name may be a level, such as a person.
    """
    inputs = [label(name) or f"x{at + 1}" for at, name in enumerate(model.names)]
    counts = Counter(inputs)
    taken = set(inputs)
    for at, name in enumerate(inputs):
        if counts[name] > 1:
            inputs[at] = next(new for n in count(1) if (new := f"{name} ({n})") not in taken)
            taken.add(inputs[at])
    target = label(model.target) or "y"
    while target in taken:
        target += "′"
    used = model.input_ranges()
    return [name if at in used else UNUSED for at, name in enumerate(inputs)], target
