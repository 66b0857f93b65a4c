"""A row of marks for each handed-in file."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from core.support.fields import SEED
from core.support.refusal import Refusal
from workbench.lessons import hand_in, replay
from workbench.lessons.hand_in import HandIn
from workbench.lessons.lab import RunResult, asked_runs, identity, judge, own_seeds
from workbench.lessons.lesson import Lesson
from workbench.lessons.replay import Finding
from workbench.state import links
from workbench.state.controller import Controller
from workbench.state.options import CLASSROOM

Row = dict[str, Any]
COLUMNS = (
    "row",
    "file",
    "student",
    "lab",
    "answered",
    "questions",
    "runs",
    "genuine",
    "own",
    "conclusions that fit",
    "conclusions",
    "notes",
)
MOST_NOTES = 8


def mark_files(
    folder: Path,
    files: Sequence[Path],
    lessons: Mapping[str, Lesson],
    seconds: float,
    progress: Callable[[float], object] = lambda share: None,
) -> dict[str, list[Any]]:
    """The sheet's columns. Each file's runs are replayed for `seconds` at most."""
    Controller().step()  # Compiling is not counted against the first student.
    rows: list[Row] = []
    for number, path in enumerate(files, 1):
        row: Row = {"row": number, "file": path.relative_to(folder).as_posix(), "notes": []}
        try:
            _mark(row, hand_in.read(path), lessons, time.monotonic() + seconds)
        except Exception as error:  # No file may cost the others their marks.
            reason = error if isinstance(error, Refusal) else f"{type(error).__name__}: {error}"
            row["notes"].insert(0, f"Not marked: {reason!s:.200}")
        rows.append(row)
        progress(number / len(files))
    _note_namesakes(rows)
    for row in rows:
        more = len(row["notes"]) - MOST_NOTES
        row["notes"] = " ".join(
            f"{note}." for note in [*row["notes"][:MOST_NOTES], *[f"And {more} more"] * (more > 0)]
        )
    names = dict.fromkeys([*COLUMNS, *(name for row in rows for name in row)])
    return {name: [row.get(name) for row in rows] for name in names}


def _mark(row: Row, work: HandIn, lessons: Mapping[str, Lesson], deadline: float) -> None:
    row |= {"student": work.student, "lab": work.lab[:100]}
    lab = lessons.get(work.lab)
    if not (lab and lab.is_lab):
        raise Refusal(f"there is no lab {work.lab!r:.60}; give its file with --lessons")
    asked = {link for step in lab.steps for link in asked_runs(step, work.student).values()}
    starts = (links.start_of(links.Link(step.values)) for step in lab.steps)
    population = max(CLASSROOM.population, *(settings.population for _, settings, _ in starts))
    findings: dict[RunResult, Finding] = {}
    # Those that conclusions rest on come first, in case the time runs out.
    for number, run in sorted(enumerate(work.runs, 1), key=lambda pair: pair[1].link not in asked):
        findings[run], reason = replay.examine(run, deadline, population)
        row["notes"] += [f"Run {number}: {reason:.150}"] * bool(reason)
    seeds = own_seeds(lab, work.student)
    foreign = [number for number, run in enumerate(work.runs, 1) if not _is_own(run, seeds)]
    if foreign:
        row["notes"].insert(0, f"{len(foreign)} runs are not on this student's seeds")
    if work.runs:
        row["genuine"] = max(findings.values(), key=list(Finding).index).value
        row["own"] = "no" if foreign else "yes"
    sound = {run.link: run for run, found in findings.items() if found != Finding.ALTERED}
    answers = dict(_answers(lab, work, sound, row["notes"]))
    questions = [index for index, step in enumerate(lab.steps) if step.ask]
    fits = [value for name, value in answers.items() if name.endswith(" fits") and ":" not in name]
    row |= answers | {
        "answered": sum(index in work.replies for index in questions),
        "questions": len(questions),
        "runs": len(work.runs),
        "conclusions that fit": fits.count("yes"),
        "conclusions": len(fits),
    }


def _is_own(run: RunResult, seeds: set[int]) -> bool:
    link = replay.link_of(run)
    reseeded = any("seed:" in change for change in link.values.get("change", ()))
    return link.value("seed", SEED) in seeds and not reseeded


def _answers(
    lab: Lesson, work: HandIn, runs: Mapping[str, RunResult], notes: list[str]
) -> Iterator[tuple[str, Any]]:
    for index, step in enumerate(lab.steps):
        if not step.ask:
            continue
        ask, reply = work.replies.get(index, (step.ask, None))
        if ask != step.ask:
            notes.append(f"Step {index + 1} asked something else: {ask:.100}")
        yield f"step {index + 1}: {' '.join(step.ask.split())}", reply
        if asked := asked_runs(step, work.student):
            fits: str | None = None if reply is None else "no own runs"
            result: str | float | None = None
            if reply is not None and runs.keys() >= set(asked.values()):
                found, result = judge(step, reply, {c: runs[link] for c, link in asked.items()})
                fits = "yes" if found else "no"
            yield f"step {index + 1} by own runs", result
            yield f"step {index + 1} fits", fits


def _note_namesakes(rows: list[Row]) -> None:
    """They had the same seeds."""
    namesakes = defaultdict(list)
    for row in rows:
        if "student" in row:
            namesakes[row["lab"], identity(row["student"])].append(row)
    for group in namesakes.values():
        for row in group if len(group) > 1 else ():
            others = ", ".join(str(other["row"]) for other in group if other is not row)
            row["notes"].insert(0, f"The same student as in row {others}")
