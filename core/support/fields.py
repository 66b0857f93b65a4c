"""Settings whose bounds and help stand once, and feed checks, sliders, flags and links."""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any, TypeVar

import numpy as np

from core.support.refusal import Refusal

T = TypeVar("T")


@dataclass(frozen=True)
class Spec:
    """What one setting may hold. Its type is that of `default`; a tuple is a set of integers."""

    default: Any
    label: str
    help: str
    low: float = 0
    high: float = 0
    choices: Mapping[str, str] | None = None  # value → label
    log_from: float | None = None  # the smallest positive stop of a logarithmic slider
    track: tuple[float, float] | None = None  # a slider's ends, if values beyond may be typed

    @property
    def allowed(self) -> str:
        if self.choices is not None:
            return "one of " + ", ".join(self.choices)
        if isinstance(self.default, bool):
            return "true or false"
        if isinstance(self.default, float):
            return f"a number from {self.low:g} to {self.high:g}"
        amount = "one or more whole numbers" if type(self.default) is tuple else "a whole number"
        return f"{amount} from {self.low:.0f} to {self.high:.0f}"

    def check(self, name: str, value: Any) -> Any:
        """Return `value` as a plain Python value, or refuse it by name."""
        if self.choices is not None:
            if isinstance(value, str) and value in self.choices:
                return str(value)
        elif isinstance(self.default, bool):
            if isinstance(value, bool | np.bool_):
                return bool(value)
        elif isinstance(self.default, tuple):
            listed = isinstance(value, tuple | list | set | range) and len(value) > 0
            if listed and all(self._within(item, Integral) for item in value):
                return tuple(sorted({int(item) for item in value}))
        elif self._within(value, Real if isinstance(self.default, float) else Integral):
            return type(self.default)(value)
        raise self._refusal(name, value)

    def parse(self, name: str, text: str) -> Any:
        """Read a value as a link or a flag spells it."""
        word = text.strip()
        try:
            if self.choices is not None:  # A plug-in `Uniform` may stand beside `uniform`.
                alike = {key.lower(): key for key in reversed([*self.choices])}
                value: Any = word if word in self.choices else alike[word.lower()]
            elif isinstance(self.default, bool):
                value = {"true": True, "false": False}[word.lower()]
            elif isinstance(self.default, tuple):
                value = [int(item) for item in word.split(",")]
            else:
                value = type(self.default)(word)
        except (KeyError, ValueError):
            raise self._refusal(name, text) from None
        return self.check(name, value)

    def spell(self, value: Any) -> str:
        """The inverse of `parse`."""
        if isinstance(value, tuple):
            return ",".join(map(str, value))
        return str(value).lower() if isinstance(value, bool) else str(value)

    def _within(self, value: Any, kind: type) -> bool:
        if isinstance(value, bool) or not isinstance(value, kind):
            return False
        number: Any = value
        return bool(self.low <= number <= self.high)

    def _refusal(self, name: str, value: Any) -> ValueError:
        return Refusal(f"{name} must be {self.allowed}, not {value!r:.60}")


def setting(default: T, label: str, help: str, **limits: Any) -> T:
    """Declare a field of a `Checked` dataclass; `limits` are those of `Spec`."""
    spec = Spec(default, label, help, **limits)
    return dataclasses.field(default=default, metadata={"spec": spec})


def specs(owner: Any) -> dict[str, Spec]:
    """The settings of a `Checked` class or instance, by name."""
    return {field.name: field.metadata["spec"] for field in dataclasses.fields(owner)}


def labelled(refusal: Refusal, fields: Mapping[str, Spec]) -> str:
    """A refusal of a setting opens with its name. This has the label on screen in its place."""
    name, space, rest = str(refusal).partition(" ")
    return f"{fields[name].label if name in fields else name}{space}{rest}"


class Checked:
    """Base of frozen dataclasses whose fields are all declared with `setting`."""

    def __post_init__(self) -> None:
        for name, spec in specs(self).items():
            object.__setattr__(self, name, spec.check(name, getattr(self, name)))


SEED = Spec(0, "Seed", "The same seed and settings give the same run.", low=0, high=2**32 - 1)
