"""A closed formula as a tree of operations, for drawing."""

from collections.abc import Sequence
from dataclasses import dataclass

from core.model.expression import Power, Product, Sum


@dataclass(frozen=True)
class Vertex:
    """`kind` is "input", "constant", "+", "×", "^" or a function. Two of them have a `value`."""

    kind: str
    label: str
    children: tuple["Vertex", ...] = ()
    value: float | None = None


def outline(expression: Sum, names: Sequence[str]) -> Vertex:
    def joined(sign: str, parts: list[Vertex]) -> Vertex:
        return parts[0] if len(parts) == 1 else Vertex(sign, sign, tuple(parts))

    def of_power(power: Power) -> Vertex:
        at = power.base
        base = outline(at, names) if isinstance(at, Sum) else Vertex("input", names[at])
        if power.exponent == 1:
            return base
        return Vertex("^", f"^{power.exponent:.4g}", (base,), power.exponent)

    def of_term(term: Product) -> Vertex:
        weight = Vertex("constant", f"{term.weight:.4g}", value=term.weight)
        shown = term.weight != 1 or not term.powers
        return joined("×", [weight] * shown + [of_power(power) for power in term.powers])

    total, function = joined("+", [of_term(term) for term in expression.terms]), expression.function
    return Vertex(function, function, (total,)) if function else total
