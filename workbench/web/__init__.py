"""The scripts and styles that every page carries inline, so that nothing is fetched for them."""

from importlib.resources import files

SCRIPTS = ("mount", "ticks", "ranges", "basic", "form", "tree", "upload", "header", "transport")


def read(name: str) -> str:
    return (files(__name__) / name).read_text(encoding="utf-8")


def template_variables() -> dict[str, str]:
    """What `page.html` is filled with."""
    return {
        "theme_css": read("theme.css"),
        "widget_css": "".join(read(f"{name}.css") for name in ("widgets", "form", "shell")),
        "script": "\n".join(read(f"{name}.js") for name in SCRIPTS),
    }
