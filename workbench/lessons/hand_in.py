"""The file that a student hands in: format 1 of docs/programmer.md#a-handed-in-file."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from core.export import document
from core.support.refusal import Refusal
from workbench.lessons import markup
from workbench.lessons.lab import RunResult, asked_runs, checked_name, link_of, own_seeds
from workbench.lessons.lesson import LONGEST_REPLY, MEASURES, Lesson, Step
from workbench.lessons.replies import Reply
from workbench.state.links import MOST_CHANGES
from workbench.state.runs import RunRecord

KIND, FORMAT = "pnn-workbench hand-in", 1
MOST_MB, MOST_RUNS, MOST_REPLIES = 30, 500, 500


@dataclass(frozen=True)
class HandIn:
    """`replies` has the question and the reply, by the step's index."""

    lab: str
    student: str
    replies: Mapping[int, tuple[str, str]]
    runs: tuple[RunResult, ...]


def write(
    name: str,
    lab: Lesson,
    student: str,
    replies: Mapping[int, Reply],
    records: Iterable[RunRecord],
    address: str,
) -> str:
    """Of `records`, those on the student's own seeds go in. Links start with `address`."""
    given = {index: replies[index] for index in range(len(lab.steps)) if index in replies}
    runs = {run.link: run for reply in given.values() for run in reply.runs}
    seeds = own_seeds(lab, student)
    for record in records:
        if record.source.choice and record.length and {c.seed for c in record.changes} <= seeds:
            beyond = record.changes[MOST_CHANGES + 1 :][:1]  # A link holds no more.
            end = min([record.length, *(change.generation - 1 for change in beyond)])
            if (link := link_of(record, end)) not in runs:
                runs[link] = RunResult.of_record(record, end)
    asked = sum(bool(step.ask) for step in lab.steps)
    blocks = [document.paragraph(f"{student}\n{len(given)} of {asked} questions answered")]
    for index, step in enumerate(lab.steps):
        if step.ask:
            blocks += [document.heading(f"Step {index + 1}", 3)]
            blocks += _step(step, student, given.get(index))
    blocks += _runs(list(runs.values()), address)
    data = {
        "kind": KIND,
        "format": FORMAT,
        "lab": name,
        "student": student,
        "replies": [
            {"step": index + 1, "ask": lab.steps[index].ask, "text": reply.text}
            for index, reply in given.items()
        ],
        "runs": [vars(run) for run in runs.values()],
    }
    return document.document(lab.title, blocks, data)


def _step(step: Step, student: str, reply: Reply | None) -> Iterator[document.Block]:
    yield document.Block(markup.to_html(markup.parse(step.ask)))
    if reply is None:
        yield document.paragraph("Not answered.")
        return
    typed: markup.Nodes = [markup.Element("p", {"dir": "auto"}, [reply.text])]
    nodes = markup.parse(reply.text) if reply.text in step.choices else typed
    yield document.Block(f"<blockquote><b>{markup.to_html(nodes)}</b></blockquote>")
    labels = {link: label for label, link in asked_runs(step, student).items()}
    if step.compare and (runs := [run for run in reply.runs if run.link in labels]):
        values = [getattr(run, step.measure) for run in runs]
        choices = [labels[run.link] for run in runs]
        yield document.table({step.compared: choices, MEASURES[step.measure]: values})
    for figure in reply.figures:
        yield document.figure(
            figure.make().decode(errors="replace"), description="The student's run"
        )


def _runs(runs: list[RunResult], address: str) -> Iterator[document.Block]:
    yield document.heading("Runs")
    columns: dict[str, Any] = {"Run": range(1, len(runs) + 1)}
    for name, label in ({"evaluations": "Evaluations"} | MEASURES).items():
        columns[label] = [getattr(run, name) for run in runs]
    yield document.table(columns)
    for number, run in enumerate(runs, 1):
        yield document.link(f"{address}?{run.link}", f"Run {number}: {run.link}")


def read(path: Path) -> HandIn:
    """Only the file's data are read, and nothing in them is taken on trust."""
    try:
        with open(path, "rb") as file:
            content = file.read(MOST_MB * 10**6 + 1)
    except OSError as error:
        raise Refusal(f"the file cannot be read: {error.strerror}") from None
    if len(content) > MOST_MB * 10**6:
        raise Refusal(f"the file is over {MOST_MB} MB")
    data = document.read_data(content.decode(errors="replace"))
    if not isinstance(data, dict) or data.get("kind") != KIND:
        raise Refusal("the file is not one that Hand in saved")
    try:
        if data["format"] > FORMAT:
            raise Refusal("the file was saved by a newer pnn-workbench: mark it with that")
        return _checked(data)
    except Refusal:
        raise
    except Exception as error:  # Any part may be missing, or hold a value of any type.
        raise Refusal(f"the file's data are damaged: {error!s:.100}") from None


def _checked(data: dict[str, Any]) -> HandIn:
    if len(data["runs"]) > MOST_RUNS or len(data["replies"]) > MOST_REPLIES:
        raise Refusal(f"the file has over {MOST_RUNS} runs or {MOST_REPLIES} replies")
    replies = {
        int(entry["step"]) - 1: (entry["ask"].strip(), entry["text"].strip()[:LONGEST_REPLY])
        for entry in data["replies"]
    }
    try:
        student = checked_name(data["student"])
    except Refusal:
        raise Refusal("the file names no student") from None
    return HandIn(data["lab"].strip(), student, replies, tuple(map(RunResult.read, data["runs"])))
