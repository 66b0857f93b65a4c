"""The (μ+1) search on coefficient vectors. With one member it is the (1+1)-ES of the slides."""

from typing import NamedTuple

import numpy as np

from core.kernels.jit import allocating_kernel, inner, kernel, vector_inner

NOT_YET = -1
STATE = np.dtype(
    [
        ("sigma", np.float64),
        ("evaluations", np.int64),
        ("successes", np.int64),
        ("recent_successes", np.int64),
        ("reached_at", np.int64),
    ]
)


class Rule(NamedTuple):
    """How σ adapts, and what ends a search. c = 1 keeps σ fixed."""

    c: float
    period: int
    grow: float  # if above 1, σ's factor after each success, in place of the 1/5 rule
    shrink: float  # and after each failure
    least_sigma: float
    epsilon: float
    unit: float  # distances are counted in this, so that no square overflows or vanishes


@vector_inner
def _distance(
    columns: np.ndarray, child: np.ndarray, optimum: np.ndarray, unit: float, outputs: np.ndarray
) -> float:
    """‖GC − O*‖, always from the coefficients, so that their rounding is felt."""
    outputs[:] = 0.0
    for j in range(len(child)):
        coefficient = child[j]
        for i in range(len(outputs)):
            outputs[i] += coefficient * columns[j, i]
    total = 0.0
    for i in range(len(outputs)):
        gap = (outputs[i] - optimum[i]) / unit
        total += gap * gap
    return np.sqrt(total)


@inner
def _adapt(state: np.void, rule: Rule) -> None:
    """The 1/5 rule: σ/c if more than a fifth of the period's children improved, σ·c if fewer."""
    if 5 * state["recent_successes"] > rule.period:
        state["sigma"] /= rule.c
    elif 5 * state["recent_successes"] < rule.period:
        state["sigma"] = max(state["sigma"] * rule.c, min(state["sigma"], rule.least_sigma))
    state["recent_successes"] = 0


@inner
def _admit(members: np.ndarray, distances: np.ndarray, child: np.ndarray, distance: float) -> None:
    """Put the child in the worst member's place, and keep the members ranked."""
    place = len(members) - 1
    while place > 0 and distance < distances[place - 1]:
        distances[place] = distances[place - 1]
        for j in range(len(child)):
            members[place, j] = members[place - 1, j]
        place -= 1
    distances[place] = distance
    for j in range(len(child)):
        members[place, j] = child[j]


@kernel
def blend(first: np.ndarray, second: np.ndarray, share: float, child: np.ndarray) -> None:
    """Geometric semantic crossover: C = (1 − α)C₁ + αC₂."""
    for j in range(len(child)):
        child[j] = first[j] + share * (second[j] - first[j])


@kernel
def judge(
    columns: np.ndarray,
    optimum: np.ndarray,
    members: np.ndarray,
    distances: np.ndarray,
    states: np.ndarray,
    rule: Rule,
    child: np.ndarray,
    first: int,
    second: int,
    outputs: np.ndarray,
) -> None:
    """Evaluate a child of members `first` and `second`, keep it if it is better, and adapt σ."""
    state = states[0]
    distance = _distance(columns, child, optimum, rule.unit, outputs)
    state["evaluations"] += 1
    success = distance < distances[first] and distance < distances[second]
    if success:
        state["successes"] += 1
        state["recent_successes"] += 1
    if distance < distances[len(members) - 1]:
        _admit(members, distances, child, distance)
    if distance <= rule.epsilon and state["reached_at"] == NOT_YET:
        state["reached_at"] = state["evaluations"]
    if rule.grow > 1:
        sigma = state["sigma"]
        state["sigma"] = max(
            sigma * (rule.grow if success else rule.shrink), min(sigma, rule.least_sigma)
        )
    elif state["evaluations"] % rule.period == 0:
        _adapt(state, rule)


@allocating_kernel
def evolve(
    rng: np.random.Generator,
    columns: np.ndarray,
    optimum: np.ndarray,
    directions: np.ndarray,
    members: np.ndarray,
    distances: np.ndarray,
    states: np.ndarray,
    rule: Rule,
    child: np.ndarray,
    count: int,
    halt: bool,
) -> None:
    """Make `count` children; with `halt`, stop early at ε or when σ has nothing left to give."""
    state, size = states[0], len(members)
    step = np.empty(len(columns))
    outputs = np.empty(len(optimum))
    for _ in range(count):
        if halt and (state["reached_at"] != NOT_YET or state["sigma"] <= rule.least_sigma):
            return
        first, second, share = 0, 0, 0.0
        if size > 1:
            first = int(rng.random() * size)
            second = (first + 1 + int(rng.random() * (size - 1))) % size
            share = rng.random()
        blend(members[first], members[second], share, child)
        step[:] = 0.0
        for direction in range(len(directions)):
            z = state["sigma"] * rng.standard_normal()
            for j in range(len(step)):
                step[j] += z * directions[direction, j]
        for j in range(len(step)):
            child[j] += step[j]

        judge(columns, optimum, members, distances, states, rule, child, first, second, outputs)
