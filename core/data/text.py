"""The rows of a CSV or TSV file."""

import csv
import io
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import cast

from charset_normalizer import from_bytes

from core.data.cells import Row, is_number
from core.data.header import HEAD_ROWS, Head
from core.data.options import AUTO, SEPARATORS, Ambiguous, Limits, Reading

_USUAL_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_SAMPLE_CHARACTERS = 200_000
_NOT_TEXT = "The file is not CSV, TSV or xlsx, or it has another encoding."


class TextFile:
    """Delimited text, its separator found from the first lines."""

    def __init__(self, content: bytes, reading: Reading, limits: Limits) -> None:
        self._utf8, self.encoding = _decode(content, reading.encoding)
        sample = self._lines().read(_SAMPLE_CHARACTERS)
        if sum(map(sample.count, "\0\1\2\3\4\5\6\7\x08")) > len(sample) / 50 + 2:
            raise Ambiguous(_NOT_TEXT, "encoding")
        lines = sample.split("\n")[:HEAD_ROWS]
        self.separator = SEPARATORS.get(reading.separator) or max(
            SEPARATORS.values(), key=lambda separator: _plausibility(lines, separator)
        )
        self.usual_decimal_mark = "," if self.separator == ";" else "."
        limits.check_shape(1, 1 + max(_separators_in(line, self.separator) for line in lines))

    def rows(self) -> Iterator[Row]:
        self._reading = self._lines()
        reader = csv.reader(self._reading, delimiter=self.separator, skipinitialspace=True)
        number = line = width = 0
        try:
            for row in reader:
                if reader.line_num > line + 1 and self._swallowed_rows(row, width):
                    raise csv.Error
                number, line, width = number + 1, reader.line_num, len(row) or width
                yield row  # type: ignore[misc]
        except csv.Error:
            raise ValueError(
                f'Row {number + 1} opens a quotation mark (") that it does not close, or has a '
                f"cell of more than {csv.field_size_limit():,} characters."
            ) from None

    @property
    def share_read(self) -> float:
        return cast(io.BytesIO, self._reading.buffer).tell() / len(self._utf8)

    def check_length(self, body: int, limits: Limits) -> None:
        """Refuse too many rows by counting lines, before any cell is converted."""
        if self._utf8.count(b"\n") + self._utf8.count(b"\r") < limits.rows:
            return
        rows = quotes = 0
        for line in islice(self._lines(), body, None):
            quotes += line.count('"')
            rows += quotes % 2 == 0 and bool(line.strip(',;|" \t\n'))
            if rows > limits.rows:
                limits.check_shape(rows, 1)

    def _lines(self) -> io.TextIOWrapper:
        return io.TextIOWrapper(io.BytesIO(self._utf8), encoding="utf-8")

    def _swallowed_rows(self, row: list[str], width: int) -> bool:
        """Whether a cell of several lines holds what are really further rows."""
        inner = (line.split(self.separator) for cell in row for line in cell.split("\n")[1:])
        return any(len(cells) == width > 1 and any(map(is_number, cells)) for cells in inner)


def _decode(content: bytes, encoding: str) -> tuple[bytes, str]:
    # A table is not prose: by its statistics of language the library reads "°C" as Chinese, so
    # those are switched off and it takes the first listed encoding that fits every byte.
    text = from_bytes(
        content,
        cp_isolation=_USUAL_ENCODINGS if encoding == AUTO else [encoding],
        steps=1,
        chunk_size=1,
        threshold=10,
        language_threshold=2,
        preemptive_behaviour=False,
    ).best()
    if text is None:
        raise Ambiguous(_NOT_TEXT, "encoding")
    return text.output(), text.encoding


def _split(lines: Iterable[str], separator: str) -> list[Row]:
    short = (line[: csv.field_size_limit()] for line in lines)
    return [list(next(csv.reader([s], delimiter=separator, skipinitialspace=True))) for s in short]


def _separators_in(line: str, separator: str) -> int:
    cells = _split([line.rstrip(separator + " ")], separator)[0]
    return len(cells) - 1


def _plausibility(lines: list[str], separator: str) -> tuple[bool, bool, int, bool, int]:
    """The right separator leaves most digits in whole numbers, under a header as wide."""
    head = Head(_split(lines, separator))
    digits = sum(
        sum(map(str.isdigit, str(head.rows[at][column])))
        for at in head.filled
        for column in head.numbers[at]
    )
    header = head.find_header()
    width = max((len(head.rows[at]) for at in head.filled[-3:]), default=0)
    fits = header is not None and len(head.rows[header]) >= width
    return (head.typical_rows > 0, separator != " ", digits, fits, width)
