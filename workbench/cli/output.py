"""What the commands write: one JSON object, and files."""

import argparse
import json
import math
import os
import stat
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from workbench.cli.own_files import is_own


def print_text(text: str) -> None:
    """In UTF-8: redirected on Windows, `print` would fail on a minus sign or a Greek name."""
    sys.stdout.buffer.write(text.encode())
    sys.stdout.flush()


def print_json(result: Mapping[str, Any]) -> None:
    print_text(json.dumps(_finite(result), indent=2, allow_nan=False) + "\n")


def _finite(value: Any) -> Any:
    """JSON has no NaN and no infinity: they become null."""
    if isinstance(value, Mapping):
        return {name: _finite(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def add_overwrite_flag(parser: argparse._ActionsContainer) -> None:
    parser.add_argument(
        "--overwrite", action="store_true", help="replace a file even if it is not our own output"
    )


def check_outputs(
    outputs: Iterable[tuple[str | None, str]], inputs: Iterable[str], overwrite: bool
) -> None:
    """Refuse, before any work is done, a file that cannot be written or must not be lost.

    Each output is a name, or None if it was not asked for, and a kind that `is_own` knows.
    """
    taken = {Path(name).resolve() for name in inputs}
    for name, kind in outputs:
        if name is None:
            continue
        path = Path(name).resolve()
        if path in taken:
            raise ValueError(f"Cannot write {name}: this command also uses it for something else.")
        if path.exists() and not path.is_file():
            raise ValueError(f"Cannot write {name or repr(name)}: it is not an ordinary file.")
        if not (path.parent.is_dir() and os.access(path.parent, os.W_OK)):
            raise ValueError(f"Cannot write {name}: its folder is missing or read-only.")
        if path.exists() and not (path.stat().st_mode & stat.S_IWUSR and os.access(path, os.W_OK)):
            raise ValueError(f"Cannot write {name}: it is read-only.")
        if path.exists() and path.stat().st_size and not (overwrite or is_own(path, kind)):
            raise ValueError(
                f"{name} exists, and is not as this option would have left it. "
                "Choose another name, or replace it with --overwrite."
            )
        taken.add(path)
