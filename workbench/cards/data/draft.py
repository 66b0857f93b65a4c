"""A file with the choices made about it, and what comes of them. No widget is touched here."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import PurePath
from typing import Any

from core.data.options import Ambiguous, Limits, Preparation, Reading
from core.data.preparing.preparation import Prepared, prepare
from core.data.preparing.roles import default_target, why_unusable, why_unused
from core.data.reading.table import Table, read_table
from core.support.fields import specs


@dataclass(frozen=True, eq=False)
class Draft:
    """An empty name, or `inputs` of None, leaves that choice to the reader."""

    name: str
    content: bytes
    sheet: str = ""
    reading: Reading = field(default_factory=Reading)
    target: str = ""
    inputs: tuple[str, ...] | None = None
    time: str = ""
    preparation: Preparation = field(default_factory=Preparation)

    def changed(self, name: str, value: Any) -> "Draft":
        if name in specs(Preparation):
            return replace(self, preparation=replace(self.preparation, **{name: value}))
        if name in specs(Reading):  # The columns may now have other names.
            reading = replace(self.reading, **{name: value})
            return replace(self, reading=reading, target="", inputs=None, time="")
        if name == "sheet":
            return Draft(self.name, self.content, value, preparation=self.preparation)
        return replace(self, **{name: value})

    def reads_like(self, other: "Draft") -> bool:
        same = (self.sheet, self.reading) == (other.sheet, other.reading)
        return same and self.content is other.content


@dataclass(frozen=True, eq=False)
class Outcome:
    """As far as a draft got. With a `problem`, the setting named `option` may settle it."""

    draft: Draft
    sheets: tuple[str, ...] = ()
    table: Table | None = None
    target: str = ""
    candidates: tuple[str, ...] = ()  # the columns that could be inputs
    inputs: tuple[str, ...] = ()
    prepared: Prepared | None = None
    problem: str = ""
    option: str = ""


def work_out(
    draft: Draft,
    before: Outcome | None,
    limits: Limits,
    report: Callable[[float | None, str], None],
) -> Outcome:
    """The file is read again only if `before` read it in another way."""
    same_file = before is not None and before.draft.content is draft.content
    outcome = Outcome(draft, before.sheets if before and same_file else ())
    try:
        table = before.table if before and draft.reads_like(before.draft) else None
        if table is None:
            report(None, reading := f"Reading {draft.name}")
            table = read_table(
                draft.content,
                draft.reading,
                sheet=draft.sheet or None,
                limits=limits,
                title=PurePath(draft.name).stem,
                progress=lambda share: report(share, reading),
            )
        report(None, "Preparing the rows")
        outcome = replace(outcome, table=table, sheets=table.sheets)
        outcome = _with_columns(outcome, table)
        asked = None if draft.inputs is None else outcome.inputs
        time = draft.time if draft.time in table.names else None
        how = draft.preparation
        prepared = prepare(table, outcome.target, asked, how, time=time, limits=limits)
    except ValueError as error:
        option = error.option if isinstance(error, Ambiguous) else ""
        problem = f"{str(error)[:1].upper()}{str(error)[1:].removesuffix('.')}."
        return replace(outcome, problem=problem, option=option)
    used = {item.column for item in prepared.recipe.inputs}
    inputs = tuple(name for name in outcome.candidates if name in used)
    return replace(outcome, prepared=prepared, inputs=inputs)


def _with_columns(outcome: Outcome, table: Table) -> Outcome:
    draft, most = outcome.draft, outcome.draft.preparation.max_levels
    target = draft.target if draft.target in table.names else default_target(table)
    usable = [c for c in table.columns if c.name != target and not why_unusable(c, most)]
    if draft.inputs is None:
        inputs = tuple(column.name for column in usable if not why_unused(column, most))
    else:
        inputs = tuple(column.name for column in usable if column.name in draft.inputs)
    return replace(outcome, target=target, candidates=tuple(c.name for c in usable), inputs=inputs)
