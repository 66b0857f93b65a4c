"""What a user can say about a file and its use, and how large a file may be."""

from dataclasses import dataclass

from core.support.fields import SEED, Checked, setting
from core.support.refusal import Refusal

AUTO = "auto"
ENCODINGS = {
    AUTO: "Automatic",
    "utf-8": "UTF-8",
    "utf-16-le": "UTF-16 without a byte-order mark",
    "utf-16-be": "UTF-16, big-endian, without one",
    "cp1252": "Western Windows",
    "cp1250": "Central European Windows",
    "cp1251": "Cyrillic Windows",
    "cp1253": "Greek Windows",
    "cp1254": "Turkish Windows",
    "cp1255": "Hebrew Windows",
    "cp1256": "Arabic Windows",
    "cp1257": "Baltic Windows",
    "cp1258": "Vietnamese Windows",
    "cp874": "Thai Windows",
    "cp932": "Japanese Windows",
    "gb18030": "Simplified Chinese Windows",
    "cp949": "Korean Windows",
    "cp950": "Traditional Chinese Windows",
    "mac-roman": "Western Macintosh",
}
SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "space": " "}
DECIMAL_MARKS = {"point": ".", "comma": ","}


class Ambiguous(Refusal):
    """The file can be read in more than one way; the setting named `option` settles it."""

    def __init__(self, message: str, option: str = "") -> None:
        super().__init__(message)
        self.option = option


@dataclass(frozen=True)
class Limits(Checked):
    """The largest table that is read. A shared server lowers these."""

    rows: int = setting(2_000_000, "Rows", "Rows below the header.", low=1, high=10**9)
    columns: int = setting(
        1_000, "Columns", "Columns of a file, and inputs made from them.", low=1, high=10_000
    )
    megabytes: float = setting(
        400.0, "Megabytes", "Size of a file; a workbook counts unpacked.", low=0.001, high=1e6
    )

    @property
    def bytes(self) -> int:
        return round(self.megabytes * 1e6)

    @property
    def cells(self) -> int:
        """As many as the largest file can hold: a digit and a separator each."""
        return self.bytes // 2

    def check_size(self, size: int, what: str = "The file") -> None:
        if size > self.bytes:
            raise Refusal(f"{what} is larger than the limit of {self.megabytes:g} MB.")

    def check_shape(self, rows: int, columns: int, what: str = "The table") -> None:
        for count, limit, unit in (
            (rows, self.rows, "rows"),
            (columns, self.columns, "columns"),
            (rows * columns, self.cells, "cells"),
        ):
            if count > limit:
                raise Refusal(f"{what} has more than the limit of {limit:,} {unit}.")


def _choices(*names: str) -> dict[str, str]:
    return {AUTO: "Automatic"} | {name: name.replace("-", " ").capitalize() for name in names}


@dataclass(frozen=True)
class Reading(Checked):
    """How a file is written. Each setting is needed only where the file leaves it open."""

    separator: str = setting(
        AUTO, "Separator", "What stands between cells.", choices=_choices(*SEPARATORS)
    )
    decimal: str = setting(
        AUTO,
        "Decimal mark",
        "Decides whether 1,234 is about one or about a thousand.",
        choices=_choices(*DECIMAL_MARKS),
    )
    encoding: str = setting(
        AUTO,
        "Encoding",
        "UTF-8, UTF-16 and Western Windows are recognised. Choose another if letters look wrong.",
        choices=ENCODINGS,
    )
    header_row: int = setting(
        0,
        "Header row",
        "The row that holds the names; 0 finds it.",
        low=0,
        high=10_000,
        log_from=1,
    )
    no_header: bool = setting(False, "No header", "The file has no names; call them x1, x2, …")


@dataclass(frozen=True)
class Preparation(Checked):
    """How a table's rows and columns become a `Dataset`."""

    split: str = setting(
        AUTO,
        "Split",
        "Hold out random rows or the latest ones. Automatic holds out the latest if there are "
        "lags, a time column is named, or neighbouring rows depend on each other.",
        choices=_choices("random", "chronological"),
    )
    validation: float = setting(
        0.2, "Validation share", "Share of the rows that chooses among models.", low=0, high=0.45
    )
    test: float = setting(
        0.2, "Test share", "Share of the rows that no choice ever sees.", low=0, high=0.45
    )
    seed: int = setting(0, SEED.label, SEED.help, low=SEED.low, high=SEED.high)
    lags: int = setting(
        0,
        "Lags",
        "How many earlier values of the target become inputs.",
        low=0,
        high=500,
        log_from=1,
    )
    lag_inputs: bool = setting(False, "Lag the inputs too", "Also add earlier values of inputs.")
    dates: str = setting(
        AUTO,
        "Dates",
        "How to read 01/02/2024 when ordering a series. Ignore keeps the file's order, and "
        "lags then count rows.",
        choices=_choices("day-first", "month-first", "ignore"),
    )
    max_levels: int = setting(
        12, "Most levels", "Text with more different values is not a category.", low=2, high=200
    )
    keep_codes: bool = setting(
        False, "Keep codes such as −999", "Take them as measurements, not as missing values."
    )
    lags_only: bool = setting(
        False,
        "Earlier values only",
        "Use other columns of numbers by their lags alone, so that the next row can be predicted.",
    )
