"""Mutation and selection operators from a user's own Python module."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from core.tree import Tree

if TYPE_CHECKING:
    from core.settings import Settings

__all__ = ["mutation", "selection"]

Mutation = Callable[[Tree, np.random.Generator, int, "Settings"], Tree]
Selection = Callable[[np.ndarray, int, np.random.Generator], np.ndarray]
F = TypeVar("F", bound=Callable[..., object])

# Name → label. The built-in ones come first, in the order of their codes in the kernels.
MUTATIONS = {
    "context": "Context-preserving",
    "uniform": "Uniform replacement",
    "replacement": "Replacement",
    "hierarchical": "Hierarchical variable-length",
}
SELECTIONS = {
    "tournament": "Tournament",
    "rank": "Rank",
    "truncation": "Truncation",
    "proportionate": "Fitness-proportionate",
}
custom_mutations: dict[str, Mutation] = {}
custom_selections: dict[str, Selection] = {}


def mutation(name: str) -> Callable[[F], F]:
    """Offer `function(tree, rng, n_inputs, settings) -> Tree` as `Settings(mutation=name)`.

    It is called with probability p_m, and must take all its randomness from `rng`.
    """
    return _registrar(name, MUTATIONS, custom_mutations)


def selection(name: str) -> Callable[[F], F]:
    """Offer `function(fitness, count, rng) -> ranks` as `Settings(selection=name)`.

    `fitness` is sorted, best first; the function returns `count` indices into it.
    """
    return _registrar(name, SELECTIONS, custom_selections)


def _registrar(name: str, labels: dict[str, str], custom: dict) -> Callable[[F], F]:
    if not (isinstance(name, str) and re.fullmatch(r"[A-Za-z][A-Za-z0-9_-]{0,39}", name)):
        raise ValueError(f"an operator's name is up to 40 letters, digits, _ or -, not {name!r}")
    if name in labels and name not in custom:
        raise ValueError(f"{name!r} is a built-in operator; choose another name")

    def register(function: F) -> F:
        labels[name], custom[name] = name, function
        return function

    return register
