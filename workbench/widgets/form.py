"""Controls made from the declarations of settings."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Any

from core.support.fields import Spec
from workbench.web.widget import Widget

LONGEST_SLIDER = 100_000  # A whole number with a wider linear range is only typed.


@dataclass(frozen=True)
class Words:
    """A line of typed text, sent on Enter or on leaving the field."""

    default: str
    label: str
    help: str = ""


@dataclass(frozen=True)
class Several:
    """Any number of `choices` (value → label), as a tuple."""

    default: tuple[str, ...]
    label: str
    help: str
    choices: Mapping[str, str]


Field = Spec | Words | Several


class Form(Widget):
    """Calls `on_change(name, value)` with checked values; a bad one is refused by its label.

    `inline` sets the fields side by side. With `on_drag`, a slider calls that while it is held,
    and `on_change` only when it is let go. The `look` "axis" sets a menu as an axis's name.
    """

    def __init__(
        self,
        fields: Mapping[str, Field],
        on_change: Callable[[str, Any], object] | None = None,
        inline: bool = False,
        on_drag: Callable[[str, Any], object] | None = None,
        look: str = "",
    ) -> None:
        super().__init__("form", fields=[], values={}, hidden=[], notes={}, only=None)
        self.put(inline=inline, on_release=bool(on_drag))
        if look:
            self.css_classes = [*self.css_classes, look]
        self._on_change, self._on_drag = on_change, on_drag
        self.values: dict[str, Any] = {}
        self.set_fields(fields)

    def set_fields(self, fields: Mapping[str, Field]) -> None:
        """Replace the fields. One that stays keeps its value."""
        self._fields = dict(fields)
        self.values = {name: self.values.get(name, f.default) for name, f in fields.items()}
        described = [_describe(name, field) for name, field in fields.items()]
        self.put(fields=described, values=dict(self.values))

    def show(self, values: Any, hidden: Collection[str] | None = None) -> None:
        """Display a mapping's or a settings object's values, without calling `on_change`."""
        given = values if isinstance(values, Mapping) else vars(values)
        self.values |= {name: given[name] for name in self._fields if name in given}
        hidden = self.state["hidden"] if hidden is None else sorted(hidden)
        self.put(values=dict(self.values), hidden=hidden)

    def only(self, names: Collection[str] | None) -> None:
        """A lesson's choice of controls; None shows all."""
        self.put(only=None if names is None else sorted(names))

    def has_any(self, names: Collection[str]) -> bool:
        return not self._fields.keys().isdisjoint(names)

    def receive(self, message: Any) -> None:
        name, text = message["name"], message["value"]
        field = self._fields[name]
        value: Any
        if isinstance(field, Several):
            value = tuple(choice for choice in field.choices if choice in text)
        elif isinstance(field, Words):
            value = str(text)
        elif field.choices is not None:
            value = field.check(field.label, text)
        else:
            value = field.parse(field.label, _number(text, field))
        if message["held"] and self._on_drag:
            self._on_drag(name, value)
            return
        self.show({name: value})
        if self._on_change:
            self._on_change(name, value)


def _number(typed: Any, spec: Spec) -> str:
    if isinstance(typed, list):
        return ",".join(typed)
    text = str(typed).replace("−", "-")
    return text.replace(",", ".") if isinstance(spec.default, float) else text


def _describe(name: str, field: Field) -> dict[str, Any]:
    common = {"name": name, "label": field.label, "help": field.help}
    if isinstance(field, Words):
        return common | {"kind": "words"}
    if field.choices is not None:
        kind = "several" if isinstance(field, Several) else "choice"
        return common | {"kind": kind, "choices": list(field.choices.items())}
    assert isinstance(field, Spec)
    if isinstance(field.default, bool):
        return common | {"kind": "switch"}
    if isinstance(field.default, tuple):
        numbers = map(str, range(int(field.low), int(field.high) + 1))
        return common | {"kind": "several", "choices": [(n, n) for n in numbers]}
    low, high = field.track or (field.low, field.high)
    slides = field.track or field.log_from is not None or high - low <= LONGEST_SLIDER
    return common | {
        "kind": "slider" if slides else "number",
        "low": low,
        "high": high,
        "log_from": field.log_from,
        "whole": isinstance(field.default, int),
    }
