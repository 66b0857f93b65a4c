"""What of a card goes into its figure: all that is on show, without what only works on a screen."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from workbench.plots.chart import Chart
from workbench.plots.picture import Part, picture_of
from workbench.state.links import Query
from workbench.state.origin import UNNAMED
from workbench.web.widget import Widget
from workbench.widgets import Form, Row, Stack

SYMBOLS = {"mu": "μ", "kappa": "κ"}
# By kind of widget, the state without which it shows nothing.
CONTENT = {"text": "text", "table": "head", "tree": "vertices", "network": "parents"}
INSTRUCTION = re.compile(r"(^|(?<=\.) )(Click|Drag|Move|Press|Tick) [^.]*\.")


def parts_of(children: Iterable[Widget]) -> list[Part]:
    parts: list[Part] = []
    for child in children:
        if not child.visible:
            continue
        chart = parts[-1].content if parts and parts[-1].kind == "chart" else None
        if (
            isinstance(child, Form)
            and "axis" in child.css_classes
            and chart
            and chart.x.label == ""
        ):
            named = chart.x._replace(label=" ".join(_choices(child).values()))
            parts[-1] = Part("chart", replace(chart, x=named))
        else:
            parts += _parts(child)
    return parts


def settings_line(origin: Query) -> str:
    return " · ".join(
        text
        if key in UNNAMED
        else f"{SYMBOLS.get(key, key.replace('_', ' '))} = {text.removesuffix('.0')}"
        for key, text in origin
    )


def _parts(child: Widget) -> list[Part]:
    if isinstance(child, Stack):
        parts = parts_of(child.objects)
        return [Part("row" if isinstance(child, Row) else "stack", parts)] if parts else []
    if isinstance(child, Form):
        chosen = (f"{label}: {value}" for label, value in _choices(child).items() if value)
        return _text(" · ".join(chosen), "caption")
    if isinstance(child, Chart):
        return [Part("chart", picture_of(child))]
    kind, state = child.kind, dict(child.state)
    if kind == "runs":
        return [Part("table", _runs_table(state))]
    if kind not in CONTENT or not state[CONTENT[kind]]:
        return []
    if kind == "text":
        return _text(state["text"], state["kind"], child.styles.get("text-align") == "center")
    return [Part(kind, state), *_text(state.get("note", ""), "caption")]


def _runs_table(state: dict[str, Any]) -> dict[str, Any]:
    runs = state["rows"]
    return {
        "head": ["Run", *state["head"]],
        "rows": [[run["name"] or str(run["number"]), *run["cells"]] for run in runs],
        "numeric": [False, False, *[True] * (len(state["head"]) - 1)],
        "marked": [row for row, run in enumerate(runs) if run["on_show"]],
    }


def _text(text: str, kind: str, centred: bool = False) -> list[Part]:
    text = INSTRUCTION.sub("", text).strip() if kind == "caption" else text
    return [Part("text", {"text": text, "kind": kind, "centred": centred})] if text else []


def _choices(form: Form) -> dict[str, str]:
    """They say what is plotted. Those that a lesson hides are in force all the same."""
    chosen = {}
    for field in form.state["fields"]:
        if field["name"] not in form.state["hidden"]:
            value, labels = form.values[field["name"]], dict(field.get("choices", ()))
            each = value if isinstance(value, tuple) else [value]
            chosen[field["label"]] = ", ".join(_spelt(labels.get(one, one)) for one in each)
    return chosen


def _spelt(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"{value:g}" if isinstance(value, float) else str(value)
