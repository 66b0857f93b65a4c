"""Mutation and selection operators from a user's own Python module."""

import importlib
import inspect
import re
import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import module_from_spec
from pathlib import Path
from typing import TypeVar

from core.evolve.registry import MUTATIONS, SELECTIONS, Operator, Registry
from core.kernels import records
from core.support.refusal import Refusal

__all__ = ["mutation", "selection"]

F = TypeVar("F", bound=Callable[..., object])

loaded: list[str] = []  # what `load` was given, for worker processes to load in turn


def mutation(name: str) -> Callable[[F], F]:
    """Offer `function(tree, rng, n_inputs, settings) -> Tree` as `Settings(mutation=name)`.

    It is called with probability p_m, and must take all its randomness from `rng`.
    """
    return _registrar(name, MUTATIONS, records.CUSTOM_MUTATION)


def selection(name: str) -> Callable[[F], F]:
    """Offer `function(fitness, count, rng) -> ranks` as `Settings(selection=name)`.

    `fitness` is sorted, best first; the function returns `count` indices into it.
    """
    return _registrar(name, SELECTIONS, records.CUSTOM_SELECTION)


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
        raise Refusal(f"there is no plug-in file {path}")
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


def _registrar(name: str, registry: Registry, code: int) -> Callable[[F], F]:
    if not (isinstance(name, str) and re.fullmatch(r"[A-Za-z][A-Za-z0-9_-]{0,39}", name)):
        raise Refusal(f"an operator's name is up to 40 letters, digits, _ or -, not {name!r}")
    if name in registry and registry.entries[name].function is None:
        raise Refusal(f"{name!r} is a built-in operator; choose another name")

    def register(function: F) -> F:
        summary = " ".join((inspect.getdoc(function) or "A plug-in.").split("\n\n")[0].split())
        registry.entries[name] = Operator(name, name, summary, code, function)
        return function

    return register
