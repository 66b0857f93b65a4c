"""A file with the choices made about it, and what comes of them."""

from dataclasses import asdict, dataclass, field, replace
from pathlib import PurePath
from typing import Any

from core.data.options import AUTO, Ambiguous, Limits, Preparation, Reading
from core.data.preparing.preparation import Prepared, prepare
from core.data.preparing.roles import default_target, time_column, why_unusable, why_unused
from core.data.reading.table import Table, read_table
from core.support.fields import specs
from workbench.state.blobs import Blob
from workbench.state.data.summary import Summary, summarise
from workbench.state.jobs import report
from workbench.state.words import sentence

ROLES = ("time", "group", "weight")
USUAL_LAGS, ROWS_A_LAG = 12, 8


@dataclass(frozen=True, eq=False)
class Draft:
    """A choice of columns is automatic while it is unset, or while the table lacks them."""

    name: str
    content: Blob
    sheet: str = ""
    reading: Reading = field(default_factory=Reading)
    target: str = ""
    inputs: tuple[str, ...] | None = None
    time: str = ""
    group: str = ""
    weight: str = ""
    preparation: Preparation = field(default_factory=Preparation)

    def saved(self) -> dict[str, Any]:
        return vars(self) | {
            "reading": asdict(self.reading),
            "preparation": asdict(self.preparation),
        }

    @classmethod
    def load(cls, saved: dict[str, Any]) -> "Draft":
        return cls(
            content=Blob.checked(saved["content"]),
            reading=Reading(**saved["reading"]),
            inputs=None if saved["inputs"] is None else tuple(map(str, saved["inputs"])),
            preparation=Preparation(**saved["preparation"]),
            **{name: str(saved[name]) for name in ("name", "sheet", "target", "time")},
            **{name: str(saved.get(name, "")) for name in ("group", "weight")},
        )

    def changed(self, name: str, value: Any) -> "Draft":
        if name in specs(Preparation):
            return replace(self, preparation=replace(self.preparation, **{name: value}))
        if name in specs(Reading):
            return replace(self, reading=replace(self.reading, **{name: value}))
        if name == "sheet":  # Each sheet has its own header row.
            return replace(self, sheet=value, reading=Reading())
        return replace(self, **{name: value})

    def with_choices_of(self, other: "Draft") -> "Draft":
        """How dates are written is a fact of the other file, not a choice."""
        how = replace(other.preparation, dates=AUTO)
        chosen = {name: getattr(other, name) for name in ("target", "inputs", *ROLES)}
        return replace(self, preparation=how, **chosen)

    def roles_in(self, table: Table) -> dict[str, Any]:
        """The column that has each of ROLES, or None."""
        return {r: name if (name := getattr(self, r)) in table.names else None for r in ROLES}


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
    summary: Summary | None = None

    def is_of(self, draft: Draft) -> bool:
        """Whether it came from the same upload."""
        return self.draft.content is draft.content


def work_out(draft: Draft, before: Outcome | None, limits: Limits) -> Outcome:
    """A new file with the same columns as the one `before`, as after a correction, takes over
    its choices."""
    same_file = before is not None and before.is_of(draft)
    outcome = Outcome(draft, before.sheets if before and same_file else ())
    try:
        table = _read(draft, before if same_file else None, limits)
        if before and before.table and not same_file and before.table.names == table.names:
            draft = draft.with_choices_of(before.draft)
        report(None, "Preparing the rows")
        outcome = Outcome(draft, table.sheets, table)
        outcome = _with_columns(outcome, table)
        asked = outcome.inputs if _names_inputs(draft, table) else None
        how, roles = draft.preparation, draft.roles_in(table)
        prepared = prepare(table, outcome.target, asked, how, limits=limits, **roles)
        used = {item.column for item in prepared.recipe.inputs}
        inputs = tuple(name for name in outcome.candidates if name in used)
        outcome = replace(outcome, prepared=prepared, inputs=inputs)
    except ValueError as error:
        option = error.option if isinstance(error, Ambiguous) else ""
        if option == "lags" and not same_file and (lags := _usual_lags(outcome)):
            return work_out(draft.changed("lags", lags), outcome, limits)
        outcome = replace(outcome, problem=sentence(error), option=option)
    if outcome.table:
        summary = summarise(outcome.table, outcome.prepared, draft.group, draft.weight)
        outcome = replace(outcome, summary=summary)
    report()
    return outcome


def _usual_lags(outcome: Outcome) -> int:
    """Of a file with only times and values, which can be nothing but a series."""
    table = outcome.table
    if not (table and time_column(table, table.column(outcome.target), None)):
        return 0
    return min(USUAL_LAGS, len(table.rows) // ROWS_A_LAG)


def _read(draft: Draft, before: Outcome | None, limits: Limits) -> Table:
    """The file is read again only if `before` read it in another way."""
    way = draft.sheet, draft.reading
    if before and before.table and way == (before.draft.sheet, before.draft.reading):
        return before.table
    report(None, f"Reading {draft.name}")
    return read_table(
        draft.content.make(),
        draft.reading,
        sheet=draft.sheet or None,
        limits=limits,
        title=PurePath(draft.name).stem,
        progress=report,
    )


def _names_inputs(draft: Draft, table: Table) -> bool:
    return draft.inputs == () or not set(draft.inputs or ()).isdisjoint(table.names)


def _with_columns(outcome: Outcome, table: Table) -> Outcome:
    draft, most = outcome.draft, outcome.draft.preparation.max_levels
    taken = [c for c in table.columns if c.name in (draft.group, draft.weight)]
    target = draft.target if draft.target in table.names else default_target(table, taken)
    free = (c for c in table.columns if c.name != target and c not in taken)
    usable = [c for c in free if not why_unusable(c, most)]
    if _names_inputs(draft, table):
        inputs = tuple(column.name for column in usable if column.name in (draft.inputs or ()))
    else:
        inputs = tuple(column.name for column in usable if not why_unused(column, most))
    return replace(outcome, target=target, candidates=tuple(c.name for c in usable), inputs=inputs)
