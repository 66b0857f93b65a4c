"""The scripts and styles of the widgets. They come inline, so that nothing is fetched for them."""

import json
from importlib.resources import files

SCRIPTS = (
    "elements",
    "channel",
    "chart",
    "basic",
    "form",
    "tree",
    "network",
    "runs",
    "upload",
    "header",
    "print",
    "transport",
    "lesson",
)
WIDGET_STYLES = ("widgets", "form", "network", "shell", "lesson")


def read(name: str) -> str:
    return (files(__name__) / name).read_text(encoding="utf-8")


def script() -> str:
    """One JavaScript module."""
    styles = {
        "boxes": read("layout.css"),
        "widgets": "".join(read(f"{name}.css") for name in (*WIDGET_STYLES, "print")),
    }
    parts = [f"const STYLES = {json.dumps(styles)}", *(read(f"{name}.js") for name in SCRIPTS)]
    return ";\n".join(parts)
