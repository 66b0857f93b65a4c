"""Flags made from the declarations of settings."""

import argparse
from collections.abc import Collection
from typing import Any, TypeVar

from core.support.fields import Spec, specs

T = TypeVar("T")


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
