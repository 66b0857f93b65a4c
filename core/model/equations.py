"""A network as polynomials in the user's units: a line for each node, or one multiplied out."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from core.model.model import Model
from core.model.steps import Step, steps

MOST_TERMS = 30  # of a multiplied-out formula that is still worth reading
_MOST_WORKING_TERMS = 200  # before dust is dropped
_HIGHEST_DEGREE = 16
_DUST = 1e-12  # of a weight on standardised values
_FAR = 10  # standard deviations from 0, beyond which an input is written as (x − origin)


@dataclass(frozen=True, order=True)
class Operand:
    """The output of node number `index`, or the input of that index less `origin`."""

    is_node: bool
    index: int
    origin: float = 0.0
    reach: float = 1.0  # its largest size within the guard's bounds


Monomial = tuple[tuple[Operand, int], ...]
Polynomial = dict[tuple[Operand, ...], float]  # the weight of each product of sorted factors


@dataclass(frozen=True)
class Equation:
    """Node 0 gives the target in its units, the others standardised values; `scale` says which."""

    node: int
    terms: tuple[tuple[float, Monomial], ...]
    scale: float

    def rounded(self, digits: int) -> "Equation":
        """Keep `digits` significant digits, and drop terms too small to show in them."""
        least = self.scale * 10.0 ** -(digits + 2)
        terms = tuple(
            (float(f"{weight:.{digits}g}"), monomial)
            for weight, monomial in self.terms
            if math.prod((o.reach for o, n in monomial for _ in range(n)), start=abs(weight))
            > least
        )
        return replace(self, terms=terms)


def evaluate(equations: Sequence[Equation], X: np.ndarray) -> np.ndarray:
    """What a reader gets who follows the equations, root first as they are, to the letter."""
    nodes: dict[int, np.ndarray] = {}

    def value(operand: Operand) -> np.ndarray:
        if operand.is_node:
            return nodes[operand.index]
        return X[:, operand.index] - operand.origin

    with np.errstate(all="ignore"):
        for equation in reversed(equations):
            total = np.zeros(len(X))
            for weight, monomial in equation.terms:
                total += weight * math.prod(value(operand) ** n for operand, n in monomial)
            nodes[equation.node] = total
    return nodes[0]


def nested_equations(model: Model) -> list[Equation]:
    """Root first. The standardisation of inputs and target is folded into the weights."""
    program = {step.name: step for step in steps(model)}
    root = list(program.values())[-1]
    nodes = [step for step in program.values() if step.column is None or step is root]
    equations = []
    for step in nodes:
        below = [program[name] for name in step.operands] if step.column is None else [step]
        polynomial = _value(step, _variables(model, below, centre=True))
        equations.append(_equation(model, step.node, polynomial))
    return sorted(equations, key=lambda equation: equation.node)


def expanded_equation(model: Model) -> Equation | None:
    """One polynomial in the inputs; None if working it out would take too many terms."""
    weights = np.where(np.abs(model.weights) < _DUST, 0.0, model.weights)
    program = steps(replace(model, weights=weights))
    if not _stays_short(program):
        return None
    inputs = [step for step in program if step.column is not None]
    values = _variables(model, inputs, centre=False)
    for step in program:
        values[step.name] = _value(step, values)
    equation = _equation(model, 0, values[program[-1].name])
    return equation if all(math.isfinite(weight) for weight, _ in equation.terms) else None


def input_range(model: Model, step: Step) -> tuple[float, float]:
    """The guard's bounds on an input, in its own units."""
    mean, scale = model.scaling.x_mean[step.column], model.scaling.x_scale[step.column]
    return float(mean + scale * step.bounds[0]), float(mean + scale * step.bounds[1])


def _stays_short(program: Sequence[Step]) -> bool:
    """Follow only which monomials can arise, and give up as soon as there are too many."""
    monomials: dict[str, set[tuple[int, ...]]] = {}
    for step in program:
        found: set[tuple[int, ...]] = {()} if step.column is None else {(), (step.column,)}
        for _, factors in step.terms:
            a, b, *_ = [*(monomials[name] for name in factors), {()}, {()}]
            found |= {tuple(sorted(left + right)) for left in a for right in b}
        if len(found) > _MOST_WORKING_TERMS or max(map(len, found)) > _HIGHEST_DEGREE:
            return False
        monomials[step.name] = found
    return True


def _operand(model: Model, step: Step, centre: bool) -> Operand:
    if step.column is None:
        return Operand(True, step.node, reach=max(map(abs, step.bounds)))
    mean, scale = model.scaling.x_mean[step.column], model.scaling.x_scale[step.column]
    # Powers of a year or of an air pressure cancel each other, and would need many more digits.
    far = centre and abs(mean) > _FAR * scale
    origin = round(float(mean), -math.floor(math.log10(scale))) if far else 0.0
    reach = max(abs(bound - origin) for bound in input_range(model, step))
    return Operand(False, step.column, origin, reach)


def _variables(model: Model, given: Sequence[Step], centre: bool) -> dict[str, Polynomial]:
    """Each given step's standardised value as a polynomial in its operand."""
    values: dict[str, Polynomial] = {}
    for step in given:
        operand = _operand(model, step, centre)
        values[step.name] = {(operand,): 1.0}
        if not operand.is_node:
            mean = float(model.scaling.x_mean[operand.index])
            scale = float(model.scaling.x_scale[operand.index])
            values[step.name] = {(): (operand.origin - mean) / scale, (operand,): 1 / scale}
    return values


def _value(step: Step, values: Mapping[str, Polynomial]) -> Polynomial:
    """Multiplied out here, since importing SymPy would take longer than reading a large table."""
    if step.column is not None:
        return values[step.name]
    total: Polynomial = defaultdict(float)
    for weight, names in step.terms:
        for terms in product(*(values[name].items() for name in names)):
            factors = tuple(sorted(operand for operands, _ in terms for operand in operands))
            total[factors] += math.prod((factor for _, factor in terms), start=weight)
    return total


def _equation(model: Model, node: int, polynomial: Polynomial) -> Equation:
    scale = 1.0 if node else float(model.scaling.y_scale)
    weights = {factors: weight * scale for factors, weight in polynomial.items()}
    if not node:
        weights[()] = weights.get((), 0.0) + float(model.scaling.y_mean)
    terms = ((w, tuple(Counter(factors).items())) for factors, w in sorted(weights.items()) if w)
    return Equation(node, tuple(terms), scale)
