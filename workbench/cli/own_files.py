"""Telling a file that a command wrote, and may replace, from one of the user's."""

import re
from pathlib import Path

# How each kind of text file begins, in this release and in earlier ones.
_OPENINGS = {
    "model": r'\{\s*"kind": "pnn-workbench model"',
    "python": r'"""[^\n]* from PNN Workbench',
    "c": r"/\* [^\n]* from PNN Workbench",
}


def is_own(path: Path, kind: str) -> bool:
    """`kind` is "model", "predictions", "runs", "journal", or a language of `core.export`."""
    if kind == "journal":  # It is added to, never replaced, and refuses a strange file itself.
        return True
    with open(path, encoding="utf-8-sig", errors="replace") as file:
        return kind in _OPENINGS and bool(re.match(_OPENINGS[kind], file.read(4096)))
