"""A table's columns, converted a block of rows at a time."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from core.data.cells import (
    Cell,
    key,
    label,
    means_no_value,
    other_mark,
    possible_marks,
    quoted,
    read_number,
)
from core.data.dates import looks_like_date
from core.data.options import Ambiguous
from core.data.units import find_unit, shown_unit, without_unit

TEXT = np.dtypes.StringDType()
_SAMPLE = 1_000
_DATE_NAME = re.compile(r"date|datum|fecha|timestamp|datetime")
_SERIAL_DATES = (20_000, 80_000)  # 1954 to 2119 as a spreadsheet counts days


@dataclass(frozen=True, eq=False)
class Column:
    """`values` is NaN where a cell is not a number; `texts` are the other cells, at `text_at`."""

    name: str
    values: np.ndarray
    text_at: np.ndarray
    texts: np.ndarray
    doubt: str = ""  # why its numbers cannot be used until the decimal mark is given
    unit: str = ""  # taken off its cells, such as kg, % or $
    decimal: str = ""  # the mark its numbers were read with, if any has a stop or a comma

    @cached_property
    def numbers(self) -> int:
        return int(np.count_nonzero(~np.isnan(self.values)))

    @cached_property
    def words(self) -> int:
        """About how many cells hold text, not counting n/a and the like."""
        return round(len(self.texts) * len(self._some_words) / max(1, len(_sample(self.texts))))

    @cached_property
    def kind(self) -> str:
        """'number', 'date', 'text' or 'empty'."""
        if self.numbers > self.words:
            low, high = _SERIAL_DATES
            dated = _DATE_NAME.fullmatch(key(self.name))
            serial = dated and low < np.nanmin(self.values) and np.nanmax(self.values) < high
            return "date" if serial else "number"
        if not self.words:
            return "empty"
        dates = sum(map(looks_like_date, self._some_words))
        return "date" if 2 * dates > len(self._some_words) else "text"

    @cached_property
    def _some_words(self) -> list[str]:
        return [text for text in _sample(self.texts) if not means_no_value(text)]

    def cell(self, at: int) -> str:
        """What the cell at position `at` says; '' if it is empty."""
        if not np.isnan(self.values[at]):
            return label(float(self.values[at]))
        place = np.searchsorted(self.text_at, at)
        found = place < len(self.text_at) and self.text_at[place] == at
        return label(self.texts[place]) if found else ""

    def levels(
        self, most: int | None = None, *, exact: bool = False
    ) -> tuple[list[str], np.ndarray] | None:
        """The different values and each row's place among them (−1 if empty).

        Spellings with one `key` are one level, unless `exact`. None if there are more than `most`.
        """
        numeric = np.flatnonzero(~np.isnan(self.values))
        distinct, inverse = np.unique(self.values[numeric], return_inverse=True)
        if most is not None and len(distinct) > most:
            return None
        codes = np.full(len(self.values), -1)
        codes[numeric] = inverse
        names = [label(value) for value in distinct.tolist()]
        places: dict[str, int] = {}
        spellings: dict[str, int] = {}
        texts = self.texts.tolist()
        for text, _ in Counter(texts).most_common():
            spellings[text] = places.setdefault(label(text) if exact else key(text), len(names))
            if spellings[text] == len(names):
                names.append(label(text))
            if most is not None and len(names) > most:
                return None
        codes[self.text_at] = [spellings[text] for text in texts]
        return names, codes

    def first(self, rows: int) -> "Column":
        kept = np.searchsorted(self.text_at, rows)
        return replace(
            self, values=self.values[:rows], text_at=self.text_at[:kept], texts=self.texts[:kept]
        )


def _sample(texts: np.ndarray) -> list[str]:
    return texts[:: 1 + len(texts) // _SAMPLE].tolist()


class Converter:
    """Collects blocks of rows as columns, and settles each column's decimal mark on the way.

    A column's own cells decide (12,5 or 1,234.5), then the other columns, then `usual`, the
    mark that goes with the file's separator. A `given` mark overrides them all.
    """

    def __init__(self, names: Sequence[str], usual: str, given: str | None, expected: str) -> None:
        self._expected = expected
        self._shown = [""] * len(names)
        self._marked: set[int] = set()
        self._names, self._usual = names, usual
        self._marks = [given] * len(names)
        self._proven: set[str] = set()
        self._doubts = [""] * len(names)
        self._blocks: list[list[tuple[np.ndarray, ...]]] = [[] for _ in names]
        self._units: dict[int, str] = {}
        self._rows = 0
        self.notes: list[str] = []

    def add(self, numbers: Sequence[int], rows: Sequence[Sequence[Cell]]) -> None:
        columns = list(zip(*rows, strict=True))
        if not self._rows:
            self._find_units(columns)
            self._shown = [self._units.get(at) or shown_unit(c) for at, c in enumerate(columns)]
        for at, unit in self._units.items():
            columns[at] = without_unit(columns[at], unit)
        self._marked |= {
            at
            for at, column in enumerate(columns)
            if at not in self._marked and any(map(possible_marks, _cells_with_marks(column)[:9]))
        }
        marked = {
            at: cells
            for at, column in enumerate(columns)
            if self._marks[at] is None and (cells := _cells_with_marks(column))
        }
        for at, cells in marked.items():
            self._prove_mark(at, cells)
        for at, cells in marked.items():
            if self._marks[at] is None:
                self._infer_mark(at, cells[0], numbers[columns[at].index(cells[0])])
        for blocks, column, mark in zip(self._blocks, columns, self._marks, strict=True):
            blocks.append(_convert(column, mark or ".", self._rows))
        self._rows += len(rows)

    def finish(self) -> list[Column]:
        columns = []
        for at, (name, blocks) in enumerate(zip(self._names, self._blocks, strict=True)):
            mark = (self._marks[at] or "") * (at in self._marked)
            values, text_at, texts = map(np.concatenate, zip(*blocks, strict=True))
            blocks.clear()
            columns.append(
                Column(name, values, text_at, texts, self._doubts[at], self._shown[at], mark)
            )
        return columns

    def _find_units(self, columns: Sequence[Sequence[Cell]]) -> None:
        for at, (unit, note) in enumerate(map(find_unit, self._names, columns)):
            self._units |= {at: unit} if unit else {}
            self.notes += [note] if note else []

    def _prove_mark(self, at: int, cells: list[str]) -> None:
        votes = Counter(map(possible_marks, cells))
        if 2 * votes[""] > len(cells):  # text: its stops and commas prove nothing
            self._marks[at] = self._usual
        elif votes["."] or votes[","]:
            self._marks[at] = mark = max(".,", key=votes.__getitem__)
            self._proven.add(mark)
            if self._expected not in ("", mark):
                raise Ambiguous(
                    f"Column {quoted(self._names[at])} has the decimal mark '{mark}', but the "
                    f"model was fitted with '{self._expected}'; choose the decimal mark.",
                    "decimal",
                )

    def _infer_mark(self, at: int, cell: str, row: int) -> None:
        if self._expected:
            self._marks[at] = self._expected
            return
        mark = self._marks[at] = "," if "," in cell else "."
        if mark in self._proven or (not self._proven and mark == self._usual):
            return
        place = f"{quoted(cell)} in row {row}, column {quoted(self._names[at])},"
        small, large = (label(read_number(cell, m)) for m in (mark, other_mark(mark)))
        if self._proven:
            self._marks[at] = other_mark(mark)
            self.notes.append(f"{place} was read as {large}, by the other columns' decimal mark.")
        else:
            self._doubts[at] = f"{place} may mean {small} or {large}; choose the decimal mark."


def _cells_with_marks(cells: Sequence[Cell]) -> list[str]:
    return [cell for cell in cells if isinstance(cell, str) and ("." in cell or "," in cell)]


def _convert(cells: Sequence[Cell], mark: str, offset: int) -> tuple[np.ndarray, ...]:
    values = _plain_numbers(cells, mark)
    if values is None:
        known = {cell: read_number(cell, mark) for cell in set(cells)}
        values = np.fromiter(map(known.__getitem__, cells), float, len(cells))
    others = np.flatnonzero(~np.isfinite(values))
    values[others] = np.nan
    texts = {at + offset: text for at in others.tolist() if (text := str(cells[at]).strip())}
    return values, np.array(list(texts), dtype=np.int32), np.array(list(texts.values()), dtype=TEXT)


def _plain_numbers(cells: Sequence[Cell], mark: str) -> np.ndarray | None:
    """The fast way, for a block in which every cell is a number without decoration."""
    try:
        joined = "\0".join(cells)  # type: ignore[arg-type]
        if "_" in joined or other_mark(mark) in joined:
            return None
        plain = cells if mark == "." else joined.replace(",", ".").split("\0")
        return np.fromiter(map(float, plain), float) if len(plain) == len(cells) else None
    except (TypeError, ValueError):
        return None
