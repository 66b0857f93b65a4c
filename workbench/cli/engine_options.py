"""The flags for the engine's settings, shared by `fit` and `tune`."""

import argparse
from collections.abc import Collection
from typing import Any

from core.evolve.settings import Settings
from core.support.fields import specs
from workbench.cli.flags import add_flag

OPERATORS = ("mutation", "selection")  # Their choices are known once the plug-ins have loaded.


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
