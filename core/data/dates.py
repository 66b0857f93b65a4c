"""Dates, as far as they put the rows of a series in order."""

import re
import warnings

import numpy as np

_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE = re.compile(
    rf"(\w{{3,9}},? )?(\d{{1,4}}([-/.])\d\d?\3\d{{1,4}}|\d{{4}}[-/]\d\d?|\d\d?[-/]\d{{4}}|"
    rf"\d\d?\.?[- ]{_MONTH}[- ,]+\d{{2,4}}|{_MONTH}[- ](\d\d?,? )?\d{{2,4}})([T ,]+\d\d?:\d\d.*)?",
    re.IGNORECASE,
)
_SHORT_YEAR = re.compile(r"\d\d?([-/.])\d\d?\1\d\d\b")
_SECONDS_A_YEAR = 365.2425 * 86_400


def looks_like_date(text: str) -> bool:
    return bool(_DATE.fullmatch(text))


def read_dates(texts: np.ndarray, day_first: bool) -> np.ndarray:
    """Years with a fraction; NaN where a text is not spelt like the first date."""
    import pandas as pd
    from pandas.tseries.api import guess_datetime_format

    cells = texts.tolist()
    first = next(filter(looks_like_date, cells), "")
    day_first = day_first and not first[:4].isdigit()
    with warnings.catch_warnings(action="ignore"):  # pandas warns when the day must come first
        if re.match(r"\d{4}-\d\d", first):
            spelling = "ISO8601"
        else:
            padded = _SHORT_YEAR.sub(lambda date: f"{date[0][:-2]}20{date[0][-2:]}", first)
            spelling = guess_datetime_format(padded, dayfirst=day_first) or "mixed"
            spelling = spelling if padded == first else spelling.replace("%Y", "%y")
        dates = pd.to_datetime(
            cells, format=spelling, errors="coerce", utc=True, dayfirst=day_first
        )
    seconds = (dates - pd.Timestamp(0, tz="UTC")).total_seconds()
    return 1970 + np.asarray(seconds, dtype=float) / _SECONDS_A_YEAR


def serial_dates(days: np.ndarray) -> np.ndarray:
    """Years with a fraction, from a spreadsheet's count of days."""
    return 1970 + (days - 25_569) * 86_400 / _SECONDS_A_YEAR
