"""Reading lesson files."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path
from urllib.parse import parse_qs

from core.support.refusal import Refusal
from workbench.state.links import Link

TEXTS = ("title", "question", "do", "look")


@dataclass(frozen=True)
class Lesson:
    """`preset` is the query of a link. `controls` names the fields to show; None shows all."""

    title: str
    question: str
    do: str
    look: str
    preset: str = ""
    answer: str = ""
    controls: tuple[str, ...] | None = None

    def link(self, name: str) -> Link:
        values = parse_qs(self.preset.rpartition("?")[2])
        return Link(values | {"lesson": [name]})


def read(path: Path) -> Lesson:
    try:
        values = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise Refusal(f"cannot read the lesson {path}: {error.strerror}") from None
    except ValueError as error:
        raise Refusal(f"the lesson {path} is not TOML in UTF-8: {error}") from None
    values = {key.lower(): value for key, value in values.items()}
    known = [field.name for field in fields(Lesson)]
    for key in (*TEXTS, *values):
        value = values.get(key)
        if key not in known:
            raise Refusal(f"the lesson {path} has {key!r}, but may only have {', '.join(known)}")
        if key == "controls":
            if not (isinstance(value, list) and all(isinstance(name, str) for name in value)):
                raise Refusal(f'the lesson {path} needs controls as a list, like ["mu"]')
            values[key] = tuple(name.lower() for name in value)
        elif isinstance(value, str) and (value.strip() or key not in TEXTS):
            values[key] = value.strip()
        else:
            raise Refusal(f'the lesson {path} needs {key} = "some text"')
    return Lesson(**values)


@cache
def catalogue(own: Sequence[Path] = ()) -> dict[str, Lesson]:
    """By file name without its leading number. `own` are further files, or folders of them."""
    lessons = {}
    for place in (Path(__file__).parent, *own):
        files = (
            [p for p in place.iterdir() if p.suffix.lower() == ".toml"]
            if place.is_dir()
            else [place]
        )
        if not files:
            raise Refusal(f"there is no .toml file in {place}")
        for path in sorted(files):
            lessons[path.stem.lstrip("0123456789-_ ") or path.stem] = read(path)
    return lessons
