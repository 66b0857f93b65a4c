"""Mutation and selection operators from a user's own Python module."""

import importlib
import re
import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import module_from_spec
from pathlib import Path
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
loaded: list[str] = []  # what `load` was given, for worker processes to load in turn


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


def load(source: str) -> None:
    """Import a module by name, or a file that ends in .py, once, for the operators it offers.

    This runs the code: `source` must come from the command line, never from a browser or a file
    of settings. An error in the module itself passes through, with its traceback.
    """
    is_file = source.lower().endswith(".py")
    source = str(Path(source).expanduser().resolve()) if is_file else source
    if source in loaded:
        return
    if is_file:
        _import_file(Path(source))
    else:
        _import_module(source)
    loaded.append(source)


def _import_file(path: Path) -> None:
    if not path.is_file():
        raise ValueError(f"there is no plug-in file {path}")
    # Under a name of its own, so that a student's `random.py` hides nothing.
    name = f"pnn_plugin_{len(loaded)}_{path.stem}"
    loader = SourceFileLoader(name, str(path))
    sys.modules[name] = module_from_spec(ModuleSpec(name, loader, origin=str(path)))
    sys.modules[name].__file__ = str(path)
    loader.exec_module(sys.modules[name])


def _import_module(name: str) -> None:
    missing = ValueError(f"there is no module {name!r}; a plug-in file's name ends in .py")
    if not all(part.isidentifier() for part in name.split(".")):
        raise missing
    try:
        importlib.import_module(name)
    except ModuleNotFoundError as error:
        if f"{name}.".startswith(f"{error.name}."):
            raise missing from None
        raise


def _registrar(name: str, labels: dict[str, str], custom: dict) -> Callable[[F], F]:
    if not (isinstance(name, str) and re.fullmatch(r"[A-Za-z][A-Za-z0-9_-]{0,39}", name)):
        raise ValueError(f"an operator's name is up to 40 letters, digits, _ or -, not {name!r}")
    if name in labels and name not in custom:
        raise ValueError(f"{name!r} is a built-in operator; choose another name")

    def register(function: F) -> F:
        labels[name], custom[name] = name, function
        return function

    return register
