"""From a table to a `Dataset`: target, inputs, indicators, lags and the split."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.data.dataset import MIN_TRAINING_ROWS, Dataset
from core.data.options import AUTO, Ambiguous, Limits, Preparation
from core.data.preparing import roles
from core.data.preparing.categories import (
    alike,
    has_failed_readings,
    is_category,
    some_of_each,
    told_apart,
)
from core.data.preparing.dependence import neighbours_depend
from core.data.preparing.evidence import MOST_ROWS, matters
from core.data.preparing.missing import missing_codes
from core.data.preparing.order import date_parts, holds_dates, holds_years, joined_dates, read_times
from core.data.preparing.recipe import Input, Matched, Recipe
from core.data.preparing.series import Spacing, by_series, find_series
from core.data.preparing.split import TEST, find_copies, parts_of
from core.data.reading.cells import counted, key, listed, numbered, quoted
from core.data.reading.columns import Column
from core.data.reading.table import Table
from core.support.refusal import Refusal

_AFFORDABLE = 0.1  # the share of the rows that gaps may cost without question
_FEWEST_TO_JUDGE = 10  # rows


@dataclass(frozen=True, eq=False)
class Prepared:
    """`rows` are the file's numbers of the rows of `data`; `notes` are for the user to read."""

    data: Dataset
    recipe: Recipe
    rows: np.ndarray
    notes: tuple[str, ...]


def prepare(
    table: Table,
    target: str | None = None,
    inputs: Sequence[str] | None = None,
    preparation: Preparation | None = None,
    *,
    time: str | None = None,
    group: str | None = None,
    weight: str | None = None,
    limits: Limits | None = None,
) -> Prepared:
    """Make a split `Dataset` that predicts the column `target` from the columns `inputs`.

    By default the target is the last column of numbers, and the inputs are all other columns
    that can serve. A series is put in order of the column `time`, or of its first date column.
    Rows that agree in the column `group` stay on one side, and `weight` weighs each row's error.
    """
    how = preparation or Preparation()
    grouping, weighing = (None if name is None else table.column(name) for name in (group, weight))
    taken = [column for column in (grouping, weighing) if column]
    target = roles.default_target(table, taken) if target is None else target
    goal = roles.target_column(table, target)
    if goal in taken:
        raise Refusal(f"The target {quoted(goal.name)} cannot also group or weigh the rows.")
    if how.lags_only and not how.lags:
        raise Ambiguous("To use earlier values only, say how many.", "lags")
    series = how.split == "chronological" or how.lags > 0 or time is not None
    clock = None
    if how.dates != "ignore" and (series or how.split == AUTO):
        clock = roles.time_column(table, goal, time)
    named = [table.column(name) for name in inputs or ()]
    free = tuple(column for column in table.columns if column in named or column not in taken)
    chosen, notes = roles.input_columns(
        replace(table, columns=free), goal, inputs, clock if time else None, how.max_levels
    )
    if not chosen and not how.lags:
        problem = f"There is no input to predict {quoted(goal.name)} from."
        hint = "If the rows are a series, lags make inputs of its earlier values."
        raise Ambiguous(" ".join([problem, *notes[:3], hint]), "lags")
    draft = _Draft(table, goal, chosen, how, limits, grouping, weighing)
    parts = date_parts(clock, [c for c in table.columns if c is not goal]) if clock else ()
    clock = clock and joined_dates(clock, parts)
    if series:
        draft.follow(clock, parts)
    elif how.split == AUTO and not grouping and draft.neighbours_depend(clock):
        draft.follow(clock, parts)
        notes.append("Neighbouring rows depend on each other, so the latest are held out.")
    if clock and draft.recipe.time and (note := roles.unused_note(clock, "holds dates")) in notes:
        notes[notes.index(note)] = roles.time_note(clock)
    prepared = draft.finish(optional=inputs is None)
    return replace(prepared, notes=(*table.notes, *notes, *prepared.notes))


class _Draft:
    """A recipe in the making. Whatever the target decides about inputs, test rows do not."""

    def __init__(
        self,
        table: Table,
        goal: Column,
        chosen: Sequence[Column],
        how: Preparation,
        limits: Limits | None,
        grouping: Column | None,
        weighing: Column | None,
    ) -> None:
        self._grouping, self._weighing = grouping, weighing
        self._table, self._goal, self._chosen = table, goal, chosen
        self._how, self._limits = how, limits
        self._chronological = False
        self._notes: list[str] = []
        self._numeric = [column for column in chosen if not is_category(column, how.max_levels)]
        numbers = [goal, *self._numeric]
        self.recipe = Recipe(
            goal.name,
            (),
            dates=how.dates,
            decimal=next((c.decimal for c in (*numbers, *table.columns) if c.decimal), ""),
            units={column.name: column.unit for column in numbers},
            missing={} if how.keep_codes else missing_codes(numbers),
        )
        self._y = self.recipe.values(goal.name, goal)
        self._values = {c: self.recipe.values(c.name, c) for c in self._numeric}
        # Rows without a target, such as a footnote, add no levels.
        self._known = np.flatnonzero(~np.isnan(self._y))
        self._alike = {c: alike(c, self._known) for c in chosen if c not in self._values}

    def neighbours_depend(self, clock: Column | None) -> bool:
        order, dated = np.arange(len(self._y)), False
        if clock:
            times = read_times(clock, self._table.rows, self._how.dates)
            order = times.order()
            dated = holds_dates(clock) or holds_years(clock)
            dated = dated and len(np.unique(times.values)) >= 5
            if within := self._within(times.values):
                order, series = by_series(times, within)
                labels, sizes = np.unique(series, return_counts=True)
                order = order[series == labels[sizes.argmax()]]
            elif dated:  # Among rows of one date, the file's order says nothing.
                order = order[~np.isnan(times.values[order])][-5 * MOST_ROWS :]
                shuffled = np.random.default_rng(0).permutation(order)
                order = shuffled[np.argsort(times.values[shuffled], kind="stable")]
        order = order[~np.isnan(self._y[order])][-MOST_ROWS:]
        inputs = [values[order] for values in self._values.values()]
        return neighbours_depend(inputs, self._y[order], dated)

    def follow(self, clock: Column | None, parts: Sequence[Column]) -> None:
        """Treat the rows as a series, in order of `clock` or else of the file."""
        self._chronological = self._how.split != "random"
        spacing = Spacing() if self._how.lags and self._how.dates != "ignore" else None
        if clock:
            times = read_times(clock, self._table.rows, self._how.dates)
            if times.doubt:
                raise Ambiguous(times.doubt, "dates")
            self.recipe = replace(
                self.recipe,
                time=clock.name,
                date_reading=times.reading,
                date_parts=tuple(part.name for part in parts),
            )
            if spacing:
                spacing = Spacing.of(times, holds_dates(clock), self._within(times.values))
                if spacing.within:
                    names = " and ".join(map(quoted, spacing.within))
                    self._notes.append(f"Lags stay within each {names}.")
                if not spacing.step:
                    name = quoted(clock.name)
                    self._notes.append(f"Column {name} is unevenly spaced, so lags count rows.")
        self.recipe = replace(self.recipe, spacing=spacing)

    def finish(self, optional: bool) -> Prepared:
        """With `optional` inputs, one whose gaps cost many rows must show that it matters."""
        left_out = self._gappy() if optional else []
        recipe, matched = self._match(left_out, {})
        data, parts, copies = self._split(recipe, matched)
        places = np.searchsorted(self._table.rows, matched.rows)
        seen = np.flatnonzero(parts != TEST)
        needed = self._needed(left_out, places, parts, matched)
        apart, failed = self._judge_categories(recipe, places, matched, seen)
        for column in failed:
            self._take_as_numbers(column)
        if needed or apart or failed:
            left_out = [column for column in left_out if column not in needed]
            part_of_row = np.zeros(len(self._y), int)
            part_of_row[places] = parts
            recipe, matched = self._match(left_out, apart)
            data, fresh, copies = self._split(recipe, matched)
            kept = part_of_row[np.searchsorted(self._table.rows, matched.rows)]
            # Only if gaps have emptied a part are the rows dealt again.
            whole = len(np.unique(kept)) == len(np.unique(parts))
            parts = kept if whole and np.sum(kept == 0) >= MIN_TRAINING_ROWS else fresh
        train, validation, test = (np.flatnonzero(parts == part) for part in range(3))
        train.flags.writeable = validation.flags.writeable = test.flags.writeable = False
        data = replace(data, train=train, validation=validation, test=test)
        notes = []
        for column in left_out:
            cost = counted(int(np.isnan(self._values[column][self._known]).sum()), "row")
            reason = f"has gaps in {cost}, and shows no effect on the target"
            notes.append(roles.unused_note(column, reason))
        notes += [
            f"Column {quoted(name)} became indicators for "
            f"{listed([quoted(level) if level else 'a blank' for level in levels])}."
            for name, levels in recipe.levels.items()
        ]
        from core.data.preparing.disguise import disguise_notes  # after the progress bar shows

        present = [at for at, item in enumerate(recipe.inputs) if not item.lag]
        notes += disguise_notes(data, present)
        return Prepared(data, recipe, matched.rows, (*notes, *self._notes, *matched.notes, *copies))

    def _within(self, times: np.ndarray) -> tuple[Column, ...]:
        return find_series(times, [c for c in self._table.columns if c is not self._goal])

    def _gappy(self) -> list[Column]:
        """The columns with the most gaps, without which the others cost few rows."""
        lacks = {c: np.isnan(values) for c, values in self._values.items()}
        lacks = {c: lacking[self._known] for c, lacking in lacks.items() if lacking.any()}
        lost, gappy = np.zeros(len(self._known), bool), []
        for column in sorted(lacks, key=lambda column: lacks[column].sum()):
            more = lost | lacks[column]
            if more.sum() <= _AFFORDABLE * len(more) or np.sum(~lacks[column]) < _FEWEST_TO_JUDGE:
                lost = more
            else:
                gappy.append(column)
        if len(gappy) == len(self._chosen) and not self._how.lags:
            gappy = gappy[1:]
        # A column that lacks only rows that are lost anyway costs nothing.
        return [c for c in self._chosen if c in gappy and np.any(lacks[c] & ~lost)]

    def _needed(
        self, gappy: Sequence[Column], places: np.ndarray, parts: np.ndarray, matched: Matched
    ) -> list[Column]:
        """Those of the `gappy` columns that tell something of the target, or cannot be judged."""
        needed = []
        for column in gappy:
            rows = np.flatnonzero((parts != TEST) & ~np.isnan(self._values[column][places]))
            rows = rows[:: 1 + len(rows) // MOST_ROWS]
            at = places[rows]
            others = [self._values[other][at] for other in gappy if other is not column]
            X = np.column_stack([matched.X[rows], *others])
            if len(rows) < _FEWEST_TO_JUDGE or matters(self._values[column][at], X, self._y[at]):
                needed.append(column)
        return needed

    def _judge_categories(
        self, recipe: Recipe, places: np.ndarray, matched: Matched, seen: np.ndarray
    ) -> tuple[dict[Column, dict[str, str]], list[Column]]:
        """The level of each spelling that the target tells apart, and columns that are numbers."""
        apart: dict[Column, dict[str, str]] = {}
        failed = []
        for column, groups in self._alike.items():
            mixed = [group for group in groups if len(group) > 1]
            if not (mixed or column.kind == "number"):
                continue
            others = [at for at, item in enumerate(recipe.inputs) if item.column != column.name]
            some = seen[some_of_each(column, places[seen])]
            rows, X, y = places[some], matched.X[some][:, others], self._y[places[some]]
            if has_failed_readings(column, rows, X, y):
                failed.append(column)
            for levels in (told_apart(column, group, rows, X, y) for group in mixed):
                if len(set(levels.values())) > 1:
                    apart.setdefault(column, {}).update(levels)
        return apart, failed

    def _take_as_numbers(self, column: Column) -> None:
        del self._alike[column]
        self.recipe = replace(self.recipe, units={**self.recipe.units, column.name: column.unit})

    def _match(
        self, left_out: Sequence[Column], apart: Mapping[Column, Mapping[str, str]]
    ) -> tuple[Recipe, Matched]:
        levels, spellings = {}, {}
        for column, groups in self._alike.items():
            own = apart.get(column, {})
            names = {own.get(name, group[0]) for group in groups for name in group}
            levels[column.name] = tuple(sorted(names, key=lambda name: (key(name), name)))
            if merged := {name: level for name, level in own.items() if name != level}:
                spellings[column.name] = merged
        chosen = [column.name for column in self._chosen if column not in left_out]
        inputs = inputs_for(chosen, self._goal.name, levels, self._how)
        recipe = replace(self.recipe, inputs=inputs, levels=levels, spellings=spellings)
        matched = recipe.apply(self._table, need_target=True, limits=self._limits)
        return recipe, self._with_weight(matched, self._weighing) if self._weighing else matched

    def _with_weight(self, matched: Matched, column: Column) -> Matched:
        """Without the rows whose weight is 0 or missing."""
        kept = self._at(roles.row_weights(column, self._table.rows), matched) > 0
        if kept.all():
            return matched
        assert matched.y is not None
        rows = numbered(sorted(matched.rows[~kept].tolist()))
        note = f"Dropped {rows}, with no weight above 0 in column {quoted(column.name)}."
        if not kept.any():
            raise Refusal(f"No row can be used. {note}")
        time = None if matched.time is None else matched.time[kept]
        X, y = matched.X[kept], matched.y[kept]
        return Matched(X, y, matched.rows[kept], time, (*matched.notes, note))

    def _at(self, values: np.ndarray, matched: Matched) -> np.ndarray:
        return values[np.searchsorted(self._table.rows, matched.rows)]

    def _split(self, recipe: Recipe, matched: Matched) -> tuple[Dataset, np.ndarray, list[str]]:
        """The rows, the part of each, and a note on copies or groups."""
        how, time = self._how, matched.time
        assert matched.y is not None
        if time is not None and np.isnan(time).any():
            time = None
        groups: np.ndarray | None
        together: np.ndarray | None
        named = self._grouping.name if self._grouping else ""
        if self._grouping:  # Blank cells make one group.
            groups = together = self._at(self._grouping.levels()[1], matched)
            count = counted(len(np.unique(together)), "group")
            notes = [f"Column {quoted(named)} has {count}; each stays on one side of the split."]
        else:
            together, notes = (None, []) if how.lags else find_copies(matched.X, matched.y, time)
            groups = time if self._chronological and time is not None else together
        if not recipe.time and (self._chronological or how.lags):
            time = matched.rows
        data = Dataset.from_arrays(
            matched.y,  # in place of X, which is checked already and too large to copy
            matched.y,
            target=recipe.target,
            title=self._table.title,
            validation=how.validation,
            test=how.test,
            seed=how.seed,
            chronological=self._chronological,
            time=time,
            groups=together,
            weights=self._at(self._weighing.values, matched) if self._weighing else None,
        )
        matched.X.flags.writeable = False
        data = replace(data, X=matched.X, names=recipe.names)
        seed = None if self._chronological else how.seed
        return data, parts_of(data, groups, seed, named), notes


def inputs_for(
    chosen: Sequence[str], goal: str, levels: Mapping[str, tuple[str, ...]], how: Preparation
) -> tuple[Input, ...]:
    wanted: list[tuple[str, str, str | None, int]] = []
    for name in chosen:
        if name not in levels:
            wanted += [(name, name, None, 0)] * (not how.lags_only)
            continue
        shown = levels[name][1:] if len(levels[name]) == 2 else levels[name]  # one says it all
        wanted += [(f"{name}={level or '(blank)'}", name, level, 0) for level in shown]
    numeric = [name for name in chosen if name not in levels]
    for name in [goal, *numeric * (how.lag_inputs or how.lags_only)]:
        wanted += [(f"{name}[t−{lag}]", name, None, lag) for lag in range(1, how.lags + 1)]
    inputs: dict[str, Input] = {}
    for name, column, level, lag in wanted:
        while name in inputs:  # a real column may be called what an indicator is
            name += "′"
        inputs[name] = Input(name, column, level, lag)
    return tuple(inputs.values())
