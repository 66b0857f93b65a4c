"""What a lesson is made of."""

import math
from dataclasses import dataclass
from urllib.parse import parse_qs

from core.evolve.settings import Settings
from core.support.fields import specs
from core.support.refusal import Refusal

LONGEST_REPLY = 2000
MEASURES = {"validation": "Validation error", "training": "Training error", "size": "Size"}
Values = dict[str, list[str]]


@dataclass(frozen=True)
class Step:
    """Its texts are Markdown. With `ask`, `then` and `answer` wait for the student's reply.

    `preset` is that of the last step that had one, which is the step `origin`.
    None in `cards` or `controls` shows all.

    In a lab, the reply is checked against the `measure` of the student's run at `stop`. With
    `compare`, there is a run for each choice, which is a value of that setting.
    """

    text: str = ""
    ask: str = ""
    reply: str = "sentence"  # or "number", or "choice"
    choices: tuple[str, ...] = ()
    then: str = ""
    answer: str = ""
    preset: str = ""
    origin: int = 0
    stop: int | None = None
    cards: tuple[str, ...] | None = None
    controls: tuple[str, ...] | None = None
    verdict: bool = False  # whether verdicts are shown before the reply
    measure: str = ""
    compare: str = ""
    figures: tuple[str, ...] = ()

    @property
    def compared(self) -> str:
        return specs(Settings)[self.compare].label

    @property
    def values(self) -> Values:
        return preset_values(self.preset)

    @property
    def page(self) -> str:
        return self.values.get("page", ["evolve"])[-1].strip().lower()

    @property
    def fields(self) -> tuple[str, ...] | None:
        """`controls` as the page's forms name them: `semantic.k` is `k`."""
        names = self.controls
        return names and tuple(name.removeprefix(f"{self.page}.") for name in names)

    def checked(self, typed: str) -> str:
        """A student's reply as it is kept."""
        text = typed.strip()
        if self.reply == "choice" and text not in self.choices:
            raise Refusal("Choose one of the answers first.")
        if self.reply == "number" and not math.isfinite(number(text)):
            raise Refusal("Type a number, such as 0.05.")
        if not 0 < len(text) <= LONGEST_REPLY:
            raise Refusal(f"Write an answer first, of up to {LONGEST_REPLY:,} characters.")
        return text


@dataclass(frozen=True)
class Lesson:
    """One that is not `stepped` was written as a single paragraph."""

    title: str
    question: str
    steps: tuple[Step, ...]
    stepped: bool = True
    is_lab: bool = False
    file: str = ""


def preset_values(preset: str) -> Values:
    """A preset may be a whole pasted address."""
    values = parse_qs(preset.rpartition("?")[2])
    return {key: words for key, words in values.items() if key not in ("lesson", "step", "theme")}


def number(text: str) -> float:
    """NaN if it is none."""
    try:
        return float(text.replace("−", "-").replace(",", "."))
    except ValueError:
        return math.nan
