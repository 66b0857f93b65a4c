"""The rows of a CSV or TSV file."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from itertools import accumulate, compress, islice

import numpy as np
from charset_normalizer import from_bytes

from core.data.options import AUTO, SEPARATORS, Ambiguous, Limits, Reading
from core.data.reading.cells import BLANKS, Row, is_number
from core.data.reading.columns import Block
from core.data.reading.header import HEAD_ROWS, Head
from core.support.refusal import Refusal

_USUAL_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_SAMPLE_CHARACTERS = 200_000
_FIRST_CELLS, _BLOCK_CELLS, _BLOCK_ROWS = 10_000, 400_000, 20_000
_NOT_TEXT = "The file is not CSV, TSV or xlsx, or it has another encoding."
_UNUSUAL_STARTS = frozenset(b' \t\n\xc2"#%,;|')  # of a row that may be blank or a comment


class TextFile:
    """Delimited text, its separator found from the first lines."""

    def __init__(self, content: bytes, reading: Reading, limits: Limits) -> None:
        self._utf8, self.encoding = _decode(content, reading.encoding)
        self._limits = limits
        text = io.TextIOWrapper(io.BytesIO(self._utf8), encoding="utf-8")
        for _ in range(reading.header_row - 1):
            text.readline()
        sample = text.read(_SAMPLE_CHARACTERS)
        if sum(map(sample.count, "\0\1\2\3\4\5\6\7\x08")) > len(sample) / 50 + 2:
            raise Ambiguous(_NOT_TEXT, "encoding")
        lines = sample.split("\n")[:HEAD_ROWS]
        self._quoted = 2 * sum(line.startswith('"') for line in lines) > len(lines)
        self.separator = SEPARATORS.get(reading.separator) or _find_separator(lines)
        # Semicolons are written with either mark, so they settle nothing.
        self.usual_decimal_mark = "" if self.separator == ";" else "."
        for line in lines:
            limits.check_shape(1, len(_split(line.rstrip(self.separator + " "), self.separator)))

    def head(self, rows: int) -> Head:
        return Head(
            list(map(self._cells, islice(self._records(), rows))), self.separator, self._quoted
        )

    def blocks(
        self, start: int, width: int, is_data: Callable[[int, Row], bool], mark: Callable[[], str]
    ) -> Iterator[Block]:
        """The first block as text, which shows the decimal `mark`; pandas converts the others."""
        if self._utf8.count(b"\n") >= self._limits.rows:
            for count in accumulate(len(rows) for rows, _ in self._data(start, width, is_data)):
                self._limits.check_shape(count, 1)  # before any cell is converted
        data = self._data(start, width, is_data)
        for rows, texts in islice(data, 1):
            cells = ((self._cells(text) + [""] * width)[:width] for text in texts)
            first = list(zip(*cells, strict=True))
            yield Block(rows, first, self._lines.tell() / len(self._utf8))
            words = [at for at, column in enumerate(first) if not any(map(is_number, column))]
            decimal = mark()
        for rows, texts in data:
            columns = _parse(texts, self.separator, width, decimal, words)
            yield Block(rows, columns, self._lines.tell() / len(self._utf8), decimal)

    def _data(
        self, start: int, width: int, is_data: Callable[[int, Row], bool]
    ) -> Iterator[tuple[np.ndarray, list[bytes]]]:
        """The rows of data with their numbers. Only unusual ones are split and asked about."""
        records, size = islice(self._records(), start, None), max(100, _FIRST_CELLS // width)
        while texts := list(islice(records, size)):
            rows = start + 1 + np.arange(len(texts))
            start += len(texts)
            kept = np.ones(len(texts), dtype=bool)
            for at in _unusual(texts, self.separator, width):
                kept[at] = is_data(int(rows[at]), self._cells(texts[at]))
            if kept.any():
                yield rows[kept], list(compress(texts, kept.tolist()))
                size = min(_BLOCK_ROWS, _BLOCK_CELLS // width)

    def _records(self) -> Iterator[bytes]:
        """The text of each row."""
        self._lines = lines = io.BytesIO(self._utf8)
        return self._with_quoted_cells(lines) if b'"' in self._utf8 else lines

    def _with_quoted_cells(self, lines: Iterator[bytes]) -> Iterator[bytes]:
        """A quoted cell may take several lines, but not lines that are rows themselves."""
        gap = r" \t" if self.separator == " " else re.escape(self.separator)
        inner = r'(?:[^"]++|"")*+'
        cells = rf'(?: *+(?:"{inner}"|(?!"))[^{gap}]*+[{gap}])*+'
        opens = re.compile(rf'(?!\s*[#%]\s){cells} *"{inner}').fullmatch
        ends = re.compile(rf'{inner}" *(?:[{gap}]|$)').match
        for number, text in enumerate(map(bytes.decode, lines), 1):
            if '"' in text and opens(text):
                first = self._shape(text)
                line = text
                while '"' not in line or opens(text):
                    line = next(lines, b"").decode()
                    stray = '"' in line.replace('""', "") and not ends(line)
                    swallowed = any(first) and self._shape(line) == first
                    if not line or stray or swallowed or text.count("\n") > 1_000:
                        raise Refusal(
                            f'Row {number} opens a quotation mark (") that it does not close.'
                        )
                    text += line
            yield text.encode()

    def _shape(self, line: str) -> list[bool]:
        return [is_number(cell) for cell in _split(line.replace('"', "'"), self.separator)]

    def _cells(self, record: bytes) -> Row:
        return _split(record.decode(), self.separator)


def _decode(content: bytes, encoding: str) -> tuple[bytes, str]:
    """The text in UTF-8 with \\n for each line end, and the encoding that it had."""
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
    utf8 = content if content.isascii() and text.encoding == "utf_8" else text.output()
    if b"\r" in utf8:
        utf8 = utf8.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return utf8, text.encoding


def _split(text: str, separator: str) -> Row:
    """A space stands for any run of spaces and tabs."""
    text = text.replace("\t", " ").strip() if separator == " " else text
    try:
        return list(next(csv.reader([text], delimiter=separator, skipinitialspace=True)))
    except csv.Error:
        most = csv.field_size_limit()
        raise Refusal(f"A cell has more than {most:,} characters.") from None


def _unusual(texts: list[bytes], separator: str, width: int) -> list[int]:
    """The rows that may be blank, a comment, or not as wide as the header."""
    if separator == " ":
        plain = (
            len(t.split()) == width and t.lstrip()[0] not in b"#%\xc2" and b'"' not in t
            for t in texts
        )
        return [at for at, usual in enumerate(plain) if not usual]
    byte = ord(separator)
    return [
        at
        for at, text in enumerate(texts)
        if text[0] in _UNUSUAL_STARTS or text.count(byte) != width - 1
    ]


def _parse(texts: list[bytes], separator: str, width: int, mark: str, words: list[int]) -> list:
    """Columns of floats where every cell is a plain number or blank, and else of strings."""
    import pandas as pd

    header = f"{separator.join(map(str, range(width)))}\n".encode()
    frame = pd.read_csv(
        io.BytesIO(b"".join([header, *texts]).replace(b"\0", "\ufffd".encode())),
        sep=r"\s+" if separator == " " else separator,
        decimal=mark or "\1",  # while the mark is open, only whole numbers are converted
        usecols=range(width),
        index_col=False,
        dtype={str(at): object for at in words},
        na_values=BLANKS,
        keep_default_na=False,
        skipinitialspace=True,
        skip_blank_lines=False,
        low_memory=False,
    )
    return [
        cells.to_numpy(float)
        if cells.dtype.kind in "iuf"
        else list(map(str, cells.to_numpy(object, na_value="")))
        for _, cells in frame.items()
    ]


def _find_separator(lines: list[str]) -> str:
    """The right one leaves most digits in whole numbers, under a header as wide as the rows."""
    short = [line[: csv.field_size_limit()] for line in lines]
    heads = {s: Head([_split(line, s) for line in short], s) for s in SEPARATORS.values()}

    def plausibility(head: Head) -> tuple[bool, bool, int, bool, int]:
        numbers = (str(head.rows[at][c]) for at in head.filled for c in head.numbers[at])
        width = max((len(head.rows[at]) for at in head.filled[-3:]), default=0)
        fits = head.header is not None and len(head.rows[head.header]) >= width
        digits = sum(map(str.isdigit, "".join(numbers)))
        return bool(head.typical), head.separator != " ", digits, fits, width

    best = max(heads.values(), key=plausibility)
    mixed = best.separator == "\t" and _regularity(heads[" "]) > _regularity(best)
    return " " if mixed else best.separator


def _regularity(head: Head) -> int:
    """1 if the rows are equally wide and no cell holds several numbers; 2 if names fit too."""
    if not head.typical:
        return 0
    start = head.typical[0] if head.header is None else head.header + 1
    rows = [row for at, row in enumerate(head.rows) if at >= start and head.numbers[at]]
    widths = set() if head.header is None else {len(head.names(head.header))}
    parts = (str(cell).split() for row in rows for cell in row if not is_number(cell))
    several = any(len(words) > 1 and all(map(is_number, words)) for words in parts)
    return 0 if several or len(widths | set(map(len, rows))) > 1 else 1 + len(widths)
