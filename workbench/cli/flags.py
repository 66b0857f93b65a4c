"""Flags made from the declarations of settings."""

import argparse
from collections.abc import Collection
from typing import Any, TypeVar

from core.evolve.settings import Settings
from core.support.fields import Spec, specs

T = TypeVar("T")
OPERATORS = ("mutation", "selection")  # Their choices are known once the plug-ins have loaded.


def add_flag(parser: Any, name: str, spec: Spec, **options: Any) -> None:
    """Add `--name`, checked against `spec`. It is None when not given, unless `options` say so."""

    def parse(text: str) -> Any:
        try:
            return spec.parse(name, text)
        except ValueError as error:
            raise argparse.ArgumentTypeError(str(error)) from None

    described = f"{spec.help} ({spec.allowed}; default {spec.spell(spec.default)})"
    options = {"help": described.replace("%", "%%"), "metavar": "VALUE"} | options
    parser.add_argument("--" + name.replace("_", "-"), dest=name, type=parse, **options)


def add_flags(parser: Any, owner: type, without: Collection[str] = ()) -> None:
    """A flag for each setting of the `Checked` class `owner`."""
    for name, spec in specs(owner).items():
        if name not in without:
            add_flag(parser, name, spec)


def from_flags(arguments: argparse.Namespace, owner: type[T], without: Collection[str] = ()) -> T:
    given = {name: getattr(arguments, name, None) for name in specs(owner) if name not in without}
    return owner(**{name: value for name, value in given.items() if value is not None})


def add_engine_flags(group: Any, without: Collection[str] = (), defaults: bool = True) -> None:
    group.add_argument(
        "--plugin",
        metavar="MODULE",
        action="append",
        default=[],
        help="a module or .py file with operators of your own; may be repeated",
    )
    for name, spec in specs(Settings).items():
        plain = f"{spec.help} ({spec.allowed})".replace("%", "%%")
        if name in OPERATORS:
            group.add_argument(f"--{name}", metavar="NAME", help=plain)
        elif name not in without:
            add_flag(group, name, spec, **({} if defaults else {"help": plain}))


def engine_settings(arguments: argparse.Namespace) -> dict[str, Any]:
    """Load the plug-ins, and return the settings that were given."""
    if arguments.plugin:
        from core import plugins

        for source in arguments.plugin:
            plugins.load(source)
    fields, values = specs(Settings), vars(arguments)
    given = {name: values[name] for name in fields if values[name] is not None}
    return given | {n: fields[n].parse(n, given[n]) for n in OPERATORS if n in given}


def engine_flags(settings: dict[str, Any], plugins: list[str]) -> dict[str, Any]:
    """To repeat a command with."""
    fields = specs(Settings)
    return {name: fields[name].spell(value) for name, value in settings.items()} | {
        "plugin": plugins
    }
