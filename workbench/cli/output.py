"""What the commands write: one JSON object, and files."""

import argparse
import json
import math
import os
import select
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from core.support.files import check_writable
from core.support.refusal import Refusal
from workbench.cli.own_files import is_own


def print_text(text: str) -> None:
    """In UTF-8: redirected on Windows, `print` would fail on a minus sign or a Greek name."""
    sys.stdout.flush()
    # Past the buffer, where the rest of a failed write would fail once more at exit.
    stream, rest = getattr(sys.stdout.buffer, "raw", sys.stdout.buffer), memoryview(text.encode())
    while rest:
        if (written := stream.write(rest)) is None:  # A non-blocking pipe is full.
            select.select([], [stream], [])
        rest = rest[written:]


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
    taken = {Path(os.path.realpath(name)) for name in inputs}
    for name, kind in outputs:
        if name is None:
            continue
        path = Path(os.path.realpath(name))
        if path in taken:
            raise Refusal(f"Cannot write {name}: this command also uses it for something else.")
        if not (path.parent.is_dir() and os.access(path.parent, os.W_OK)):
            raise Refusal(f"Cannot write {name}: its folder is missing or read-only.")
        try:
            old = check_writable(path)
        except OSError as error:
            raise Refusal(f"Cannot write {name or repr(name)}: {error.strerror}.") from None
        if old and old.st_size and not (overwrite or is_own(path, kind)):
            raise Refusal(
                f"{name} exists, and holds something that this option did not write. "
                "Choose another name, or replace it with --overwrite."
            )
        taken.add(path)
