"""A student's own seeds, the runs that a lab's step asks for, and whether a reply fits them."""

import hashlib
import io
import math
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from core.evolve.loop import Change
from core.evolve.run import Run
from core.evolve.settings import Settings
from core.support.fields import SEED, specs
from core.support.refusal import Refusal
from workbench.lessons.lesson import Lesson, Step, Values, number
from workbench.state import links
from workbench.state.runs import RunRecord

LONGEST_NAME = 80
SEED_KEYS = ("seed", "semantic.seed")
HUGE = 1e300  # stands for infinity, which JSON lacks
READING_ERROR = 0.05  # The screen shows an error to two digits.


def checked_name(typed: str) -> str:
    name = " ".join("".join(c for c in typed if c.isprintable() or c.isspace()).split())
    if not 0 < len(name) <= LONGEST_NAME:
        raise Refusal(f"Type your name or number, in up to {LONGEST_NAME} characters.")
    return name


def identity(student: str) -> str:
    """Letter case, spaces and the way an accent was typed make no other student."""
    return "".join(unicodedata.normalize("NFKC", student).casefold().split())


def own_seed(student: str, seed: int) -> int:
    """It must never change: handed-in files are marked by it."""
    digest = hashlib.sha256(f"{seed} {identity(student)}".encode()).digest()
    return int.from_bytes(digest[:4], "big")


def own_values(step: Step, student: str) -> Values:
    """The step's preset, with the student's seeds in place of its own."""
    link = links.Link(step.values)
    keys = SEED_KEYS if step.page == "semantic" else SEED_KEYS[:1]
    return step.values | {key: [str(own_seed(student, link.value(key, SEED)))] for key in keys}


def own_seeds(lab: Lesson, student: str) -> set[int]:
    return {int(own_values(step, student)["seed"][0]) for step in lab.steps}


@lru_cache(maxsize=1024)
def asked_runs(step: Step, student: str) -> dict[str, str]:
    """Their links, by the choice that each stands for; a single run stands under ""."""
    if not (step.measure and step.stop):
        return {}
    choice, settings, seed = links.start_of(links.Link(own_values(step, student)))
    variants = {"": settings}
    if name := step.compare:
        values: dict[str, Any] = {c: specs(Settings)[name].parse(name, c) for c in step.choices}
        variants = {label: replace(settings, **{name: value}) for label, value in values.items()}
    return {
        label: links.spelt(links.query_of(choice, [Change(0, variant, seed)], step.stop))
        for label, variant in variants.items()
    }


def link_of(record: RunRecord, generation: int) -> str:
    """Of a run on a built-in problem, without what was changed after `generation`."""
    assert record.source.choice
    past = [change for change in record.changes if change.generation <= generation]
    return links.spelt(links.query_of(record.source.choice, past, generation))


def made_runs(step: Step, student: str, records: Iterable[RunRecord]) -> dict[str, RunRecord]:
    """Those of `asked_runs` that are among `records`."""
    if not (asked := asked_runs(step, student)):
        return {}
    stop = step.stop or 0
    made = {link_of(r, stop): r for r in records if r.source.choice and r.length >= stop}
    return {label: made[link] for label, link in asked.items() if link in made}


@dataclass(frozen=True)
class RunResult:
    """What a run had reached at the end of its `link`, and a checksum of generation 0."""

    link: str
    evaluations: int
    tree: str
    size: int
    training: float
    validation: float
    first_trees: str

    @classmethod
    def of(cls, run: Run, generation: int, link: str) -> "RunResult":
        tree = [best.tree for best in run.history.best_trees if best.generation <= generation][-1]
        last, errors = run.history.summaries[generation], run.validation_errors()
        first = " ".join(sorted(str(member.tree) for member in run.at(0).population))
        return cls(
            link,
            int(last["evaluations"]),
            str(tree),
            tree.size,
            finite(last["best_mse"]),
            finite(errors[generation]),
            hashlib.sha256(first.encode()).hexdigest()[:16],
        )

    @classmethod
    def of_record(cls, record: RunRecord, generation: int) -> "RunResult":
        run = Run.read(io.BytesIO(record.file.make()), data=record.source.data)
        return cls.of(run, generation, link_of(record, generation))

    @classmethod
    def read(cls, entry: Mapping[str, Any]) -> "RunResult":
        """From JSON that anyone may have edited."""
        values = {name: entry[name] for name in cls.__annotations__}
        for name, kind in cls.__annotations__.items():
            allowed = (int, float) if kind is float else (kind,)
            if type(values[name]) not in allowed or not (kind is str or abs(values[name]) <= HUGE):
                raise ValueError(f"a run has no proper {name}")
        return cls(**values)


def finite(value: float) -> float:
    return float(value) if abs(value) < HUGE else HUGE


def judge(step: Step, reply: str, results: Mapping[str, RunResult]) -> tuple[bool, str | float]:
    """Whether `reply` fits the results of all `asked_runs`, and what they say."""
    values = {label: getattr(result, step.measure) for label, result in results.items()}
    least = min(values.values())
    if step.compare:  # Two values that look the same on the screen are a tie.
        best = [label for label, v in values.items() if shown(v) == shown(least)]
        return reply in best, " or ".join(best)
    tolerance = 0 if step.measure == "size" else READING_ERROR
    return math.isclose(number(reply), least, rel_tol=tolerance), least


def shown(value: float) -> str:
    return str(value) if isinstance(value, int) else f"{value:#.2g}".rstrip(".")
