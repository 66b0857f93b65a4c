"""What the commands write: one JSON object, and files."""

import json
import math
import os
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any


def print_text(text: str) -> None:
    """In UTF-8: redirected on Windows, `print` would fail on a minus sign or a Greek name."""
    sys.stdout.buffer.write(text.encode())
    sys.stdout.flush()


def print_json(result: Mapping[str, Any]) -> None:
    print(json.dumps(_finite(result), indent=2, allow_nan=False))


def _finite(value: Any) -> Any:
    """JSON has no NaN and no infinity: they become null."""
    if isinstance(value, Mapping):
        return {name: _finite(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def check_outputs(outputs: Iterable[str | None], inputs: Iterable[str]) -> None:
    """Refuse, before any work is done, a file that cannot be written or that is needed."""
    taken = {Path(name).resolve() for name in inputs}
    for name in outputs:
        if name is None:
            continue
        path = Path(name).resolve()
        if path in taken:
            raise ValueError(f"Cannot write {name}: this command also uses it for something else.")
        if path.exists() and not path.is_file():
            raise ValueError(f"Cannot write {name or repr(name)}: it is not an ordinary file.")
        if not (path.parent.is_dir() and os.access(path.parent, os.W_OK)):
            raise ValueError(f"Cannot write {name}: its folder is missing or read-only.")
        taken.add(path)
