"""The `fit` command that repeats a fit."""

import shlex
from collections.abc import Mapping
from typing import Any

from core.support.fields import specs


def changed(settings: Any) -> dict[str, Any]:
    """Those of a `Checked` object's settings that are not at their defaults."""
    values = vars(settings)
    return {n: values[n] for n, spec in specs(settings).items() if values[n] != spec.default}


def spell_flags(flags: Mapping[str, Any]) -> list[str]:
    """True is a switch, a list gives several values, and None, False and '' are left out."""
    words = []
    for name, value in flags.items():
        if value is None or value is False or value in ("", []):
            continue
        flag = "--" + name.replace("_", "-")
        values = [] if value is True else value if isinstance(value, list) else [value]
        spelt = [f"{each:.15g}" if isinstance(each, float) else str(each) for each in values]
        if name == "plugin" or (len(spelt) == 1 and spelt[0].startswith("-")):
            words += [f"{flag}={text}" for text in spelt]
        else:  # A name may have a space in front, and is then not taken for a flag.
            words += [flag, *(" " * text.startswith("-") + text for text in spelt)]
    return words


def fit_command(file: str, flags: Mapping[str, Any]) -> str:
    file = "./" * file.startswith("-") + file
    return shlex.join(["pnn-workbench", "fit", file, *spell_flags(flags)])
