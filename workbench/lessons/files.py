"""Reading lesson files. `pages/lesson_check.py` then checks the names in them."""

import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from itertools import chain, count
from pathlib import Path
from typing import Any

from core.evolve.settings import Settings
from core.support.fields import specs
from core.support.refusal import Refusal
from workbench.lessons import markup
from workbench.lessons.lesson import MEASURES, Lesson, Step, preset_values
from workbench.state.focus import card_names
from workbench.state.links import STOP

BUILT_IN = Path(__file__).parent
SETTING = {"preset": str, "controls": list, "cards": list, "stop": int}  # of a lesson or a step
PARAGRAPH = dict.fromkeys(("title", "question", "do", "look", "answer"), str) | SETTING
STEPPED = {"title": str, "question": str, "lab": bool, "step": dict} | SETTING
MARKDOWN = ("text", "ask", "then", "answer")
STEP = dict.fromkeys((*MARKDOWN, "reply"), str) | {"choices": list, "verdict": bool} | SETTING
MARKED = {"measure": str, "compare": str, "figures": list}  # of a lab's step
REPLIES = ("sentence", "number")
FORMS = {
    str: '{} = "some text"',
    list: '{} as a list, like ["mu"]',
    int: "{} as a whole number",
    bool: "{} = true or false",
    dict: "each {0} under a line [[{0}]]",
}


def read(path: Path) -> Lesson:
    try:
        values = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise Refusal(f"cannot read the lesson {path}: {error.strerror}") from None
    except ValueError as error:
        hint = "; write LaTeX between '''single quotes'''" * ("\\" in str(error))
        raise Refusal(f"the lesson {path} is not TOML in UTF-8: {error}{hint}") from None
    with named(f"the lesson {path}"):
        stepped = "step" in map(str.lower, values)
        return replace((_stepped if stepped else _paragraph)(values), file=str(path))


@contextmanager
def named(subject: str) -> Iterator[None]:
    """Put `subject` before a refusal."""
    try:
        yield
    except Refusal as refusal:
        raise Refusal(f"{subject} {refusal}") from None


@cache
def catalogue(own: Sequence[Path] = (), built_in: bool = True) -> dict[str, Lesson]:
    """`own` are further files, or folders of them, and replace built-in lessons of their names.

    A lesson's name is its file's without the leading number, or with it if that name is taken.
    """
    files = {path.resolve(): path for place in own for path in _files(place)}
    lessons: dict[str, Lesson] = {}
    for path in files.values():
        short = path.stem.lstrip("0123456789-_ ") or path.stem
        names = chain((short, path.stem), (f"{path.stem}-{n}" for n in count(2)))
        lessons[next(name for name in names if name not in lessons)] = read(path)
    return catalogue((BUILT_IN,), False) | lessons if built_in else lessons


def _files(place: Path) -> list[Path]:
    if not place.is_dir():
        return [place]
    files = [p for p in place.iterdir() if p.suffix.lower() == ".toml" and p.name[0] != "."]
    if not files:
        raise Refusal(f"there is no .toml file in {place}")
    return sorted(files, key=lambda p: re.sub(r"\d+", lambda n: n[0].zfill(20), p.stem.lower()))


def _paragraph(table: Mapping[str, Any]) -> Lesson:
    """Its texts are plain."""
    values = _checked(table, PARAGRAPH, ("title", "question", "do", "look"))
    text = "\n\n".join(map(markup.escaped, (f"Do: {values['do']}", f"Look for: {values['look']}")))
    step = Step(text, answer=markup.escaped(values.get("answer", "")), **_setting(values))
    return Lesson(values["title"], values["question"], (step,), stepped=False)


def _stepped(table: Mapping[str, Any]) -> Lesson:
    values = _checked(table, STEPPED, ("title", "question", "step"))
    shared, steps = _setting(values), list[Step]()
    for index, entry in enumerate(values["step"]):
        with named(f"in step {index + 1}"):
            own = _checked(entry, STEP | MARKED, ())
            if not values.get("lab") and (keys := own.keys() & MARKED.keys()):
                raise Refusal(f"has {min(keys)}, which needs lab = true above the steps")
            goes_on = steps and "preset" not in own
            earlier = {"preset": steps[-1].preset, "origin": steps[-1].origin} if goes_on else {}
            steps.append(_step({"origin": index} | shared | earlier | own | _setting(own)))
    return Lesson(
        values["title"], values["question"], tuple(steps), is_lab=values.get("lab", False)
    )


def _step(values: dict[str, Any]) -> Step:
    step = Step(**values)
    if not (step.text or step.ask):
        raise Refusal("needs text or ask")
    for key in ("reply", "choices", "then", *MARKED):
        if key in values and not step.ask:
            raise Refusal(f"has {key}, but no ask")
    if step.reply not in REPLIES or {"reply", "choices"} <= values.keys():
        raise Refusal('needs either choices, or reply = "number" or "sentence"')
    if "choices" in values:
        if len(set(filter(None, step.choices))) < max(2, len(step.choices)):
            raise Refusal("needs two or more choices, all different")
        step = replace(step, reply="choice")
    for text in (*(getattr(step, key) for key in MARKDOWN), *step.choices):
        # Between double quotes, TOML reads \b in \beta and \t in \times as control characters.
        if re.search(r"[\b\f\r]|\$[^$\n]*\t", text):
            raise Refusal("has LaTeX between double quotes: write it between '''single quotes'''")
        with named("has a mistake:"):
            markup.parse(text)
    step = replace(step, figures=card_names(step.figures))
    return _measured(step) if step.measure or step.compare else step


def _measured(step: Step) -> Step:
    name, measure = step.compare.lower(), step.measure.lower() or "validation"
    if measure not in MEASURES:
        raise Refusal(f"needs one of {', '.join(MEASURES)} as its measure")
    if step.reply != ("choice" if name else "number"):
        raise Refusal('needs choices with compare, and reply = "number" with measure alone')
    if not step.stop:
        raise Refusal("needs stop, the generation at which its runs are measured")
    if step.values.keys() & {"change", "data"} or step.page == "semantic":
        raise Refusal("can only measure an IGP run on a built-in problem, without changes")
    if name:
        if name not in specs(Settings):
            raise Refusal(f"can compare one of {', '.join(specs(Settings))}, not {name!r}")
        if name not in (step.controls if step.controls is not None else [name]):
            raise Refusal(f"compares {name}, so it needs that among its controls")
        with named("has a mistake:"):
            values = {specs(Settings)[name].parse(name, choice) for choice in step.choices}
        if len(values) < len(step.choices):
            raise Refusal("has the same value twice among its choices")
    return replace(step, compare=name, measure=measure)


def _setting(values: Mapping[str, Any]) -> dict[str, Any]:
    """The keys of SETTING. A preset's own `cards=` and `stop=` stand in for theirs."""
    linked = preset_values(values.get("preset", ""))
    found = {key: values[key] for key in SETTING if key in values}
    with named("has a mistake:"):
        if "stop" in found:
            STOP.check("stop", found["stop"])
        elif "stop" in linked:
            found["stop"] = STOP.parse("stop", linked["stop"][-1])
    if "cards" in found or "cards" in linked:
        found["cards"] = card_names(found.get("cards", linked.get("cards", [""])[-1].split(",")))
    if "controls" in found:
        found["controls"] = tuple(name.lower() for name in found["controls"])
    return found


def _checked(
    table: Mapping[str, Any], kinds: Mapping[str, type], needed: Sequence[str]
) -> dict[str, Any]:
    values = {key.lower(): value for key, value in table.items()}
    for key in dict.fromkeys((*needed, *values)):
        if key not in kinds:
            raise Refusal(f"has {key!r}, but may only have {', '.join(kinds)}")
        value, kind = values.get(key), kinds[key]
        if kind in (list, dict):
            item = dict if kind is dict else str
            fits = isinstance(value, list) and all(isinstance(each, item) for each in value)
        else:
            fits = type(value) is kind
        if fits and kind is str:
            values[key] = str(value).strip()
        elif fits and kind is list:
            values[key] = tuple(each.strip() for each in values[key])
        if not fits or (key in needed and not values[key]):
            raise Refusal(f"needs {FORMS[kind].format(key)}")
    return values
