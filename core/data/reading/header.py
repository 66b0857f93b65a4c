"""Finding the names and the rows of data from a file's first rows."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from core.data.dates import looks_like_date
from core.data.options import Ambiguous, Reading
from core.data.reading.cells import FAILED, Row, is_empty, is_number, label, means_no_value
from core.data.reading.units import UNIT
from core.support.refusal import Refusal

HEAD_ROWS = 300  # how far down the table may start, unless the header's row is given
_STEADY_ROWS = 3
_MARKED = re.compile(r"(?!#(N/A|[A-Z/0]+[!?])$)[#%]")  # but not a spreadsheet's #DIV/0!
_NOT_A_NAME = re.compile(
    rf"[\[(].*[\])]|{UNIT.pattern}|(?i:{FAILED.pattern}|f(oo|ee)t|ft|inch(es)?|lbs?|[gm]p[mh]|"
    r"(sec(ond)?|minute|hour|day|year|met(er|re)|gram|volt|watt|degree)s|sec|celsius|kelvin|"
    r"continuous|discrete|numeric|string|double|(float|int)\d*|integer)"
)
_PROSE = re.compile(r"the|of|on|at|by|for|from|with|and|is|are|was|this|.*[:.]", re.IGNORECASE)


class Head:
    """A file's first rows, seen as numbers and words. Positions count from 0.

    `separator` is '' for a workbook; `quoted` says that the rows begin with a quotation mark.
    """

    def __init__(self, rows: Sequence[Row], separator: str = "", quoted: bool = False) -> None:
        self.rows, self.separator, self._quoted = rows, separator, quoted
        self.filled = [at for at, row in enumerate(rows) if not all(map(is_empty, row))]
        self.numbers = [frozenset() if self._is_remark(row) else _numbers(row) for row in rows]
        patterns = Counter(filter(None, self.numbers))
        # The columns in which a typical row has numbers.
        self.numeric = max(patterns, key=lambda p: (patterns[p], len(p)), default=frozenset())
        self.typical = [at for at in self.filled if self.numeric == self.numbers[at] != set()]
        self.widths = Counter(_width(rows[at]) for at in self.typical)
        self.width = max(self.widths, key=self.widths.__getitem__, default=0)
        self.comments = {at for at in self.filled if self.is_comment(rows[at])}

    def is_comment(self, row: Row) -> bool:
        """A row that starts with # or %, unless that is part of a label, as in #12 or #ff0000."""
        if not _MARKED.match(str(row[0]).strip()):
            return False
        labelled = 0 not in self.numeric and len(row) >= self.width and _numbers(row) & self.numeric
        return self._is_remark(row) or not labelled

    def _is_remark(self, row: Row) -> bool:
        first = "".join(map(str, row[:1])) + " " * (self.separator == " ")
        return bool(re.match(r"\s*[#%]+\s", first))

    def layout(self, reading: Reading) -> tuple[int | None, int]:
        """The header, or None if there is none, and the first row of data."""
        if not self.filled:
            raise Refusal("The file is empty.")
        plain = [at for at in self.filled if at not in self.comments]
        first = next((at for at in plain if self.numbers[at]), (plain or self.filled)[0])
        if reading.header_row:
            header = reading.header_row - 1
            if header not in self.filled:
                raise Ambiguous(f"Row {header + 1} is empty, not a header.", "header_row")
        elif reading.no_header:
            return None, first
        elif self.header is None:
            raise Ambiguous(
                f"Row {first + 1} holds numbers where column names should stand; say that there "
                "is no header, or give the header row.",
                "no_header",
            )
        else:
            header = self.header
            self._refuse_rival_comment(header)
        if self.separator == " " and self.widths and len(self.names(header)) not in self.widths:
            raise Ambiguous(
                f"The header in row {header + 1} has {len(self.names(header))} words but the rows "
                f"have {self.width} cells; put quotation marks around names with spaces, or give "
                "the header row.",
                "header_row",
            )
        return header, next((at for at in plain if at > header and self._is_data(at)), header + 1)

    @cached_property
    def header(self) -> int | None:
        """The row above the data that has most different words over the columns of numbers."""
        if not self.numeric:
            return max(
                self.filled,
                key=lambda at: (_width(self.rows[at]), at not in self.comments),
                default=None,
            )
        best = None
        for at in self._candidates:
            if best is None or self._replaces(at, best):
                best = at
        return best

    def names(self, at: int) -> list[str]:
        """The row's cells, each over its column: without a comment mark or a label before them."""
        names = [label(cell) for cell in self.rows[at]]
        if self.separator == " ":  # a unit in brackets belongs to the name before it
            joined = re.sub(r"\n(?=[\[(])", " ", "\n".join(names)).split("\n")
            names = joined if len(names) > self.width <= len(joined) else names
        extra = _width(names) - max(self.widths, default=len(names))
        if extra > 0 and self.separator and re.fullmatch(r"[#%]+|.*[:=]", names[extra - 1]):
            return names[extra:]
        if at in self.comments and (self.separator == " " or names[0][0] == "#"):
            names[0] = re.sub(r"^[#%]+ ?(?![ #%]|of |$)", "", names[0])
        return [""] * self.has_row_names(at) + names

    def has_row_names(self, header: int) -> bool:
        """R writes no name over its row names, so the header is one cell short."""
        if set(self.widths) != {len(self.rows[header]) + 1} or header in self.comments:
            return False
        first = [self.rows[at][0] for at in self.typical]
        counter = all(cell == str(n) for n, cell in enumerate(first, first[0] == "1"))
        unquoted = self.separator in (" ", "\t") and (counter or 0 not in self.numeric)
        return len(set(first)) == len(first) and (self._quoted or unquoted)

    @cached_property
    def _candidates(self) -> list[int]:
        # The data start where typical rows follow each other: a lone one may be a note, 'Run,7'.
        typical = [at in self.typical for at in self.filled]
        steady = (at for n, at in enumerate(self.filled) if all(typical[n : n + _STEADY_ROWS]))
        start = next(steady, self.typical[0])
        return [at for at in self.filled if at < start and self._may_be_header(at)]

    def _may_be_header(self, at: int) -> bool:
        names, words = self.names(at), self._words(at)
        if at in self.comments and names[0] != "#":
            prose = self.separator == " " and any(map(_PROSE.fullmatch, names))
            too_long = self.separator == " " and len(names) > self.width
            if prose or too_long or _width(names) < self.width:
                return False
        if at > self.typical[0] and len(set(words)) == 1 < len(words):  # offline, offline, …
            return False
        return bool(words) and sum(map(bool, names)) >= min(2, len(self.numeric))

    def _replaces(self, at: int, best: int) -> bool:
        """Of two rows as good, the lower is the header, unless it is units or among the data."""
        if self._describes(at, best):
            return False
        if lead := len(set(self._words(at))) - len(set(self._words(best))):
            return lead > 0
        if at in self.comments and best not in self.comments:
            return _width(self.names(best)) != self.width
        if at - 1 in self.filled and any(best < row < at for row in self.typical):
            return False
        labels = {(c, text) for c, text in enumerate(self.rows[at]) if c not in self.numeric}
        below = {cell for row in self.typical if row > at for cell in enumerate(self.rows[row])}
        return not any(c[1] and (c in below or looks_like_date(str(c[1]))) for c in labels)

    def _describes(self, at: int, above: int) -> bool:
        """Whether the row gives units or types for the names `above`."""
        words = self._words(at)
        if len(self._words(above)) < len(words) or not set(range(above, at)) <= set(self.filled):
            return False
        known = list(filter(_NOT_A_NAME.fullmatch, words))
        # A lone V, or a column called 'error' or 'rpm', proves little.
        return 2 * len(known) > len(words) or sum(len(word) > 1 for word in known) > 1

    def _refuse_rival_comment(self, header: int) -> None:
        """Between spaces, any comment with as many words as there are columns may be the names."""
        if self.separator != " " or not self.numeric or header not in self.comments:
            return
        if rivals := [at for at in self._candidates if at < header and at in self.comments]:
            raise Ambiguous(
                f"The names may be in the comment in row {rivals[0] + 1} or in row {header + 1}; "
                "give the header row, or say that there is no header.",
                "header_row",
            )

    def _words(self, at: int) -> list[str]:
        """What stands over the columns of numbers and is not one."""
        cells = (name for column, name in enumerate(self.names(at)) if column in self.numeric)
        return [cell for cell in cells if not (is_number(cell) or means_no_value(cell))]

    def _is_data(self, at: int) -> bool:
        """Rows of words under the header, such as units, are not data yet."""
        if self.numbers[at] or not self.numeric:
            return True
        return not self._words(at) and not all(map(means_no_value, self.names(at)))


def _numbers(row: Row) -> frozenset[int]:
    return frozenset(at for at, cell in enumerate(row) if is_number(cell))


def _width(row: Sequence[str | float]) -> int:
    return max((at + 1 for at, cell in enumerate(row) if not is_empty(cell)), default=0)
