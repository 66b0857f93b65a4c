"""Finding the names and the first row of data among a file's first rows."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from core.data.cells import Row, is_empty, is_number, label, means_no_value
from core.data.options import Ambiguous, Reading
from core.data.units import UNIT

HEAD_ROWS = 300  # how far down the table may start, unless the header's row is given
_STEADY_ROWS = 3
_UNIT = re.compile(rf"[\[(].*[\])]|-|{UNIT.pattern}")


@dataclass(frozen=True)
class Layout:
    """Positions, from 0, of the header (None if there is none) and of the first row of data."""

    header: int | None
    body: int


class Head:
    """A file's first rows, seen as numbers and words."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self.rows = rows
        self.filled = [at for at, row in enumerate(rows) if not all(map(is_empty, row))]
        self.numbers = [
            frozenset(at for at, cell in enumerate(row) if is_number(cell)) for row in rows
        ]
        patterns = Counter(pattern for pattern in self.numbers if pattern)
        # The columns in which a typical row has numbers.
        self.numeric = max(patterns, key=lambda p: (patterns[p], len(p)), default=frozenset())
        self.typical_rows = patterns[self.numeric]

    def layout(self, reading: Reading) -> Layout:
        if not self.filled:
            raise ValueError("The file is empty.")
        if reading.header_row:
            if reading.header_row - 1 not in self.filled:
                raise Ambiguous(f"Row {reading.header_row} is empty, not a header.", "header_row")
            return self._below(reading.header_row - 1)
        first = next((at for at in self.filled if self.numbers[at]), self.filled[0])
        if reading.no_header:
            return Layout(None, first)
        if (header := self.find_header()) is None:
            raise Ambiguous(
                f"Row {first + 1} holds numbers where column names should stand; say that there "
                "is no header, or give the header row.",
                "no_header",
            )
        return self._below(header)

    def find_header(self) -> int | None:
        """The row above the data that has most words over the columns of numbers."""
        if not self.numeric:
            return max(self.filled, key=lambda at: len(self._labels(at)), default=None)
        start = self._steady_start()
        enough = min(2, len(self.numeric))
        candidates = [
            at
            for at in self.filled
            if at < start and self._words(at) and len(self._labels(at)) >= enough
        ]
        if len(candidates) > 1 and self._holds_units(candidates[-1], candidates[-2]):
            candidates.pop()
        return max(candidates, key=lambda at: (len(self._words(at)), at), default=None)

    def _steady_start(self) -> int:
        """Where typical rows first follow each other: a lone one may be a note such as 'Run,7'."""
        typical = [self.numbers[at] == self.numeric for at in self.filled]
        for place, at in enumerate(self.filled):
            if all(typical[place : place + _STEADY_ROWS]):
                return at
        return self.filled[typical.index(True)]

    def _labels(self, at: int) -> list[str]:
        return [label(cell) for cell in self.rows[at] if not is_empty(cell)]

    def _words(self, at: int) -> list[str]:
        cells = (
            self.rows[at][c] for c in self.numeric - self.numbers[at] if c < len(self.rows[at])
        )
        return [text for text in map(label, cells) if not means_no_value(text)]

    def _holds_units(self, at: int, above: int) -> bool:
        words = self._words(at)
        if at != above + 1 or len(self._words(above)) < len(words):
            return False
        return 2 * sum(bool(_UNIT.fullmatch(word)) for word in words) > len(words)

    def _below(self, header: int) -> Layout:
        """Rows of words under the header, such as units, are not data yet."""
        later = (at for at in self.filled if at > header)
        return Layout(header, next(filter(self._is_data, later), header + 1))

    def _is_data(self, at: int) -> bool:
        if self.numbers[at]:
            return True
        return not self._words(at) and not all(map(means_no_value, self._labels(at)))
