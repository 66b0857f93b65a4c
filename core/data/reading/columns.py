"""A table's columns, and how cells become them."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from core.data.dates import looks_like_date
from core.data.options import Ambiguous
from core.data.reading.cells import (
    BLANKS,
    FAILED,
    Cell,
    key,
    label,
    means_no_value,
    other_mark,
    possible_marks,
    quoted,
    read_number,
)
from core.data.reading.units import take_off_unit

TEXT = np.dtypes.StringDType()
_SAMPLE = 1_000
_VOTES = 50
_OPEN = ".,"
_DATE_NAME = re.compile(r"date|day|week|month|quarter|datum|monat|fecha|timestamp|datetime")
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
        """About how many cells hold text, not counting '?', or 'error' among numbers."""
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
        words = (text for text in _sample(self.texts) if not means_no_value(text))
        return [word for word in words if not (self.numbers and FAILED.fullmatch(word))]

    def cell(self, at: int) -> str:
        """What the cell at position `at` says; '' if it is empty."""
        if not np.isnan(self.values[at]):
            return label(float(self.values[at]))
        place = np.searchsorted(self.text_at, at)
        found = place < len(self.text_at) and self.text_at[place] == at
        return label(self.texts[place]) if found else ""

    def levels(self, *, exact: bool = False) -> tuple[list[str], np.ndarray]:
        """The different values and each row's place among them (−1 if empty).

        Spellings with one `key` are one level, unless `exact`.
        """
        numeric = np.flatnonzero(~np.isnan(self.values))
        distinct, inverse = np.unique(self.values[numeric], return_inverse=True)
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
        codes[self.text_at] = [spellings[text] for text in texts]
        return names, codes

    def first(self, rows: int) -> "Column":
        kept = np.searchsorted(self.text_at, rows)
        return replace(
            self, values=self.values[:rows], text_at=self.text_at[:kept], texts=self.texts[:kept]
        )

    def keeping(self, kept: np.ndarray) -> "Column":
        """The column with only the rows where `kept` is true."""
        stays = kept[self.text_at]
        text_at = (np.cumsum(kept) - 1)[self.text_at[stays]]
        return replace(self, values=self.values[kept], text_at=text_at, texts=self.texts[stays])


def _sample(texts: np.ndarray) -> list[str]:
    return texts[:: 1 + len(texts) // _SAMPLE].tolist()


class Block(NamedTuple):
    """Some rows of a file. A column is its cells, or an array of floats read with `mark`."""

    rows: Sequence[int] | np.ndarray
    columns: Sequence[Sequence[Cell] | np.ndarray]
    share_read: float
    mark: str = ""


class Converter:
    """Collects blocks of rows, and then reads the numbers that are still text.

    A column's own cells decide its decimal mark (12,5 or 1,234.5), then the mark that a model
    `expected`, then the other columns, then the `usual` one. A `given` mark overrides them all.
    """

    def __init__(self, names: Sequence[str], usual: str, given: str, expected: str) -> None:
        self._names, self._usual, self._given, self._expected = names, usual, given, expected
        self._parts: list[list[tuple[np.ndarray, ...]]] = [[] for _ in names]
        self._read_with = [""] * len(names)  # the mark of the fractions that came as floats
        self.count = 0
        self.notes: list[str] = []

    def add(self, block: Block) -> None:
        for at, cells in enumerate(block.columns):
            texts = {}
            if isinstance(cells, np.ndarray):
                values = (
                    np.where(np.isinf(cells), np.nan, cells) if np.isinf(cells).any() else cells
                )
                if not self._read_with[at] and (values > np.floor(values)).any():
                    self._read_with[at] = block.mark
            else:
                values = np.array([np.nan if isinstance(c, str) else c for c in cells])
                texts = {
                    row: text
                    for row, cell in enumerate(cells, self.count)
                    if isinstance(cell, str) and (text := cell.strip())
                }
            text_at = np.fromiter(texts, np.int32, len(texts))
            self._parts[at].append((values, text_at, np.array(list(texts.values()), dtype=TEXT)))
        self.count += len(block.rows)

    def likely_mark(self) -> str:
        """The file's decimal mark by its first block; '' if that leaves it open."""
        proven = Counter(_proven_mark(parts[0][2].tolist()) for parts in self._parts)
        shown = max(".,", key=proven.__getitem__) if proven["."] or proven[","] else ""
        return self._given or shown or self._expected or self._usual

    def finish(self, rows: np.ndarray, tick: Callable[[], object]) -> list[Column]:
        columns, proofs = [], []
        for name, parts in zip(self._names, self._parts, strict=True):
            values, text_at, texts = map(np.concatenate, zip(*parts, strict=True))
            parts.clear()
            bare, unit, note = take_off_unit(name, texts, text_at, values)
            self.notes += [note] if note else []
            columns.append((Column(name, values, text_at, texts, unit=unit), bare))
            proofs.append(_proven_mark(bare.tolist()))
            tick()
        proven = set(proofs) & {".", ","}
        if self._expected and proven == {other_mark(self._expected)} and not self._given:
            mark = proven.pop()
            raise Ambiguous(
                f"Column {quoted(self._names[proofs.index(mark)])} has the decimal mark '{mark}', "
                f"but the model was fitted with '{self._expected}'; choose the decimal mark.",
                "decimal",
            )
        finished = []
        for proof, read_with in zip(proofs, self._read_with, strict=True):
            column, bare = columns.pop(0)
            mark, doubt = (proof or read_with) and (self._given or proof or read_with), ""
            if mark == _OPEN:
                mark, doubt = self._settle(column, bare, rows, proven)
            if read_with not in ("", mark):
                doubt = f"Column {quoted(column.name)} has both decimal marks; choose one."
            column = replace(column, decimal=mark, doubt=doubt)
            finished.append(_with_numbers(column, bare, self._given))
            tick()
        return finished

    def _settle(
        self, column: Column, cells: np.ndarray, rows: np.ndarray, proven: set[str]
    ) -> tuple[str, str]:
        """The mark and the doubt of a column whose only marks are like that of 1,234."""
        at, cell = next((n, c) for n, c in enumerate(cells.tolist()) if _marks(c) == _OPEN)
        mark = "," if "," in cell else "."
        if self._expected or mark in (proven or {self._usual}):
            return self._expected or mark, ""
        place = f"{quoted(cell)} in row {rows[column.text_at[at]]}, column {quoted(column.name)},"
        small, large = (label(read_number(cell, m)) for m in (mark, other_mark(mark)))
        if not proven:
            return mark, f"{place} may mean {small} or {large}; choose the decimal mark."
        self.notes.append(f"{place} was read as {large}, by the other columns' decimal mark.")
        return other_mark(mark), ""


def _marks(cell: str) -> str | None:
    return possible_marks(cell) if "." in cell or "," in cell else None


def _proven_mark(cells: list[str]) -> str:
    """'.' or ',' if the cells prove it, _OPEN if they fit either, '' if no number has a mark."""
    votes: Counter[str | None] = Counter()
    for marks in map(_marks, dict.fromkeys(cells)):
        votes[marks] += 1
        if marks in (".", ",", "") and votes[marks] > _VOTES + votes[_OPEN] * (not marks):
            break
    if votes[""] > votes["."] + votes[","] + votes[_OPEN]:  # text: its stops prove nothing
        return ""
    if votes["."] or votes[","]:
        return max(".,", key=votes.__getitem__)
    return _OPEN if votes[_OPEN] else ""


def _with_numbers(column: Column, bare: np.ndarray, given: str) -> Column:
    cells = bare.tolist()
    known = {cell: read_number(cell, column.decimal or given or ".") for cell in set(cells)}
    numbers = np.fromiter(map(known.__getitem__, cells), float, len(cells))
    column.values[column.text_at] = numbers
    left = np.isnan(numbers)
    column = replace(column, text_at=column.text_at[left], texts=column.texts[left])
    if column.numbers and not column.words:  # an n/a stays, for a message to quote
        return column
    left = ~np.isin(column.texts, list(BLANKS))
    return replace(column, text_at=column.text_at[left], texts=column.texts[left])
