"""A network's steps in the user's units: an equation for each sum, or one multiplied out."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, groupby, product
from operator import itemgetter

import numpy as np

from core.model.body import Step
from core.model.model import Model

MOST_TERMS = 30  # of a multiplied-out formula that is still worth reading
_MOST_WORKING_TERMS = 200  # before negligible ones are dropped
_HIGHEST_DEGREE = 16
_NEGLIGIBLE = 1e-12  # as a weight on standardised values
_FAR = 10  # standard deviations from 0, beyond which an input is written as (x − origin)


@dataclass(frozen=True, order=True)
class Operand:
    """The output of node number `index`, or the input of that index less `origin`."""

    is_node: bool
    index: int
    origin: float = 0.0
    magnitude: float = 1.0  # its largest within the guard's bounds


Monomial = tuple[tuple[Operand, float], ...]  # factors and their powers
Polynomial = dict[Monomial, float]  # weights; the factors are sorted, and may repeat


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
            if _largest(weight, monomial) > least
        )
        return replace(self, terms=terms)


def _largest(weight: float, monomial: Monomial) -> float:
    """A bound on a term's size."""
    return math.prod((o.magnitude for o, n in monomial for _ in range(int(n))), start=abs(weight))


def evaluate(equations: Sequence[Equation], X: np.ndarray) -> np.ndarray:
    """The value of the equations exactly as they are printed. The root comes first.

    `X` has the derived inputs too.
    """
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
    """Root first. The transforms of inputs and target are folded into the weights."""
    model = model.given_derived
    values = _variables(model, model.steps, centre=True)
    equations = [
        _equation(model, step.node, _value(step, values))
        for step in model.steps
        if step.column is None or step is model.steps[-1]
    ]
    return sorted(equations, key=lambda equation: equation.node)


def expanded_equation(model: Model) -> Equation | None:
    """One sum of products of the inputs; None if there is none, or it takes too many terms."""
    model = model.given_derived
    steps = _without_negligible_terms(model.steps)
    sums = [step for step in steps if step.column is None]
    if not _stays_short(steps):
        return None
    values = _variables(model, steps, centre=False)
    for step in sums:
        values[step.name] = _value(step, values)
    equation = _equation(model, 0, values[steps[-1].name])
    return equation if all(math.isfinite(weight) for weight, _ in equation.terms) else None


def _without_negligible_terms(steps: Sequence[Step]) -> list[Step]:
    """And without the steps that only those terms read."""
    needed, kept = {steps[-1].name}, []
    for step in reversed(steps):
        if step.name in needed:
            terms = tuple(term for term in step.terms if abs(term[0]) >= _NEGLIGIBLE)
            kept.append(replace(step, terms=terms))
            needed |= {name for name, _ in kept[-1].factors}
    return kept[::-1]


def _stays_short(steps: Sequence[Step]) -> bool:
    """Follow only which monomials can arise, and give up as soon as there are too many."""
    monomials: dict[str, set[tuple[int, ...]]] = {}
    for step in steps:
        found: set[tuple[int, ...]] = {()} if step.column is None else {(), (step.column,)}
        for _, factors in step.terms:
            choices = (monomials[name] for name, _ in factors)
            found |= {tuple(sorted(chain(*parts))) for parts in product(*choices)}
        if len(found) > _MOST_WORKING_TERMS or max(map(len, found)) > _HIGHEST_DEGREE:
            return False
        monomials[step.name] = found
    return True


def _variables(model: Model, steps: Sequence[Step], centre: bool) -> dict[str, Polynomial]:
    """Each step's value as a polynomial in its own operand."""
    values: dict[str, Polynomial] = {}
    levels = _category_of(model)
    for step in steps:
        if step.column is None:
            operand = Operand(True, step.node, magnitude=max(map(abs, step.bounds)))
            values[step.name] = {((operand, 1),): 1.0}
            continue
        x, origin = model.x_transform.column(step.column), 0.0
        if step.column not in levels and centre and abs(x.mean) > _FAR * x.scale:
            # Powers of a year or of an air pressure cancel each other, and need many more digits.
            origin = round(x.mean, -math.floor(math.log10(x.scale)))
        magnitude = max(abs(bound - origin) for bound in model.bounds_in_units(step))
        operand = Operand(False, step.column, origin, magnitude)
        values[step.name] = {(): (origin - x.mean) / x.scale, ((operand, 1),): 1 / x.scale}
    return values


def _value(step: Step, values: Mapping[str, Polynomial]) -> Polynomial:
    """Multiplied out here, since importing SymPy would take longer than reading a large table."""
    if step.column is not None:
        return values[step.name]
    total: Polynomial = defaultdict(float)
    for weight, factors in step.terms:
        for terms in product(*(values[name].items() for name, _ in factors)):
            monomial = tuple(sorted(factor for part, _ in terms for factor in part))
            total[monomial] += math.prod((own for _, own in terms), start=weight)
    return total


def _equation(model: Model, node: int, polynomial: Polynomial) -> Equation:
    scale = 1.0 if node else model.y_transform.scale
    weights: Polynomial = defaultdict(float)
    category = _category_of(model)
    for factors, weight in polynomial.items():
        # A level's indicator is its own square, and two levels of a category never meet.
        levels = {f for f in factors if not f[0].is_node and f[0].index in category}
        if len({category[operand.index] for operand, _ in levels}) == len(levels):
            others = [factor for factor in factors if factor not in levels]
            weights[tuple(sorted([*levels, *others]))] += weight * scale
    if not node:
        weights[()] = weights.get((), 0.0) + model.y_transform.mean
    terms = ((w, _collected(factors)) for factors, w in sorted(weights.items()) if w)
    return Equation(node, tuple(terms), scale)


def _category_of(model: Model) -> dict[int, int]:
    return {column: at for at, columns in enumerate(model.categories) for column in columns}


def _collected(factors: Monomial) -> Monomial:
    """With each operand once."""
    return tuple((o, sum(n for _, n in same)) for o, same in groupby(factors, itemgetter(0)))
