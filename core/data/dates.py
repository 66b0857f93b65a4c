"""Dates as years with a fraction, under each way of reading them."""

import re
from collections.abc import Sequence

import numpy as np

DAYS_A_YEAR = 365.2425
DAY_FIRST, MONTH_FIRST, RARE = "day-first", "month-first", "rare"
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"({'|'.join(_MONTHS)})[a-z]*\.?"
_DAY = r"\d\d?(st|nd|rd|th|\.)?"
_DATE = re.compile(
    rf"(\w{{3,9}},? )?(\d{{1,4}}([-/.])\d\d?\3\d{{1,4}}|\d{{4}}[-/]\d\d?|\d\d?[-/]\d{{4}}|"
    rf"{_DAY}[-/ ]?{_MONTH}[-/ ,]*\d{{2,4}}|{_MONTH}[-/ ]({_DAY}[-/, ]+)?'?\d{{2,4}}|"
    rf"\d{{2,4}}[-/ ]{_MONTH}([-/ ]\d\d?)?|\d{{4}}[-/ ]?[QMW]\d\d?|Q[1-4][-/ ]'?\d{{2,4}})"
    r"([T ,]+\d\d?:\d\d.*)?",
    re.IGNORECASE,
)
_OFFSET = re.compile(r":\d\d(?:\.\d+)? ?(?:Z|UTC|([+-])(\d\d):?(\d\d)?)$")
_LAST_SHORT_YEAR = 2049
_Fields = tuple[int, int, int, bool]  # year, month, day, and whether the year has two digits
_UNREAD, _NO_YEAR = (0, 0, 0, False), -1


def looks_like_date(text: str) -> bool:
    return bool(_DATE.fullmatch(text))


def read_dates(texts: np.ndarray) -> dict[str, np.ndarray]:
    """The times under each reading, with NaN for a text that is no date under it.

    The `RARE` reading takes 20-01-15 as year first, and Jan-20 as a day.
    """
    import pandas as pd

    cells = texts.tolist()
    if re.match(r"\d{4}-\d\d-\d\d", next(filter(looks_like_date, cells), "")):
        stamps = pd.to_datetime(cells, format="ISO8601", errors="coerce", utc=True)
        if not stamps.hasnans:
            return {DAY_FIRST: _years(_days_since_1970(stamps))}
    # Days and times of day repeat, so each is read once.
    cuts = (np.strings.find(texts, ":") - 2).tolist()
    day_at, days = pd.factorize(
        np.array([c[:at] if at > 0 else c for c, at in zip(cells, cuts, strict=True)], object)
    )
    hour_at, hours = pd.factorize(
        np.array([c[at:] if at > 0 else "" for c, at in zip(cells, cuts, strict=True)], object)
    )
    hours = [f"1970-01-01 {hour.lstrip('T ,')}".strip() for hour in hours]
    stamps = pd.to_datetime(hours, format="mixed", errors="coerce", utc=True)
    within_day = _days_since_1970(stamps)[hour_at]
    readings = zip(*map(_readings, days), strict=True)
    return {
        name: _years(_dated(fields)[day_at] + within_day)
        for name, fields in zip((DAY_FIRST, MONTH_FIRST, RARE), readings, strict=False)
    }


def serial_dates(days: np.ndarray) -> np.ndarray:
    """From a spreadsheet's count of days."""
    return _years(days - 25_569)


def packed_dates(numbers: np.ndarray) -> np.ndarray:
    """From numbers such as 202401, 20240131 or 202401311200; NaN where one is no date."""
    digits = len(f"{np.nanmax(numbers):.0f}")
    if digits not in (6, 8, 10, 12, 14):
        return np.full(len(numbers), np.nan)
    whole = np.where((numbers % 1 == 0) & (numbers > 0), numbers, 0).astype(np.int64)
    whole = whole * 10 ** (14 - digits) + 10**6 * (digits == 6)
    month, day, hour, minute, second = (whole // 10**power % 100 for power in (8, 6, 4, 2, 0))
    year = whole // 10**10
    days = _days(year, month, day) + (hour + (minute + second / 60) / 60) / 24
    valid = (year >= 1800) & (year <= 2100) & (hour <= 24) & (minute < 60) & (second < 60)
    return np.where(valid, _years(days), np.nan)


def month_number(text: str, quarterly: bool = False) -> float:
    """Of a month's name or number, or of a quarter's first month; NaN for anything else."""
    if number := re.fullmatch(r"[QM]?(\d\d?)", text, re.IGNORECASE):
        return 3 * int(number[1]) - 2 if quarterly else int(number[1])
    named = re.fullmatch(_MONTH, text.lower())
    return _MONTHS.index(named[1]) + 1 if named else np.nan


def as_days(years: np.ndarray) -> np.ndarray:
    """Days since 1970, rounded so that midnight is a whole number."""
    return np.round((years - 1970) * DAYS_A_YEAR, 9)


def as_instants(years: np.ndarray) -> np.ndarray:
    """To the millisecond, which is about as fine as a year with a fraction can be."""
    return np.round((years - 1970) * DAYS_A_YEAR * 86_400_000).astype("datetime64[ms]")


def utc_offset(text: str) -> float:
    """In minutes, of a time such as 12:00+01:00 or 12:00Z; NaN if it states none."""
    if not (found := _OFFSET.search(text)):
        return np.nan
    sign, hours, minutes = found.groups("0")
    return (60 * int(hours) + int(minutes)) * (-1 if sign == "-" else 1)


def _years(days: np.ndarray) -> np.ndarray:
    return 1970 + days / DAYS_A_YEAR


def _days_since_1970(stamps: np.ndarray) -> np.ndarray:
    instants = np.asarray(stamps, "datetime64[us]")
    return (instants - np.datetime64("1970-01-01")) / np.timedelta64(1, "D")


def _days(year: np.ndarray, month: np.ndarray, day: np.ndarray) -> np.ndarray:
    """Days since 1970; NaN for a day that the calendar lacks."""
    months = (12 * (year - 1970) + month - 1).astype("datetime64[M]")
    first, after = (start.astype("datetime64[D]").astype(float) for start in (months, months + 1))
    valid = (month >= 1) & (month <= 12) & (day >= 1) & (day <= after - first)
    return np.where(valid, first + day - 1, np.nan)


def _readings(text: str) -> tuple[_Fields, _Fields, _Fields]:
    """The date with the day first, with the month first, and under the rare reading."""
    if not looks_like_date(text := re.sub(r"(?<=\d)[T ,]+$", "", text).lower()):
        return _UNREAD, _UNREAD, _UNREAD
    numbers, words = re.findall(r"\d+", text), re.findall(r"[a-z]+", text)

    def date(year: str, month: int | str, day: int | str = 1) -> _Fields:
        return int(year), int(month), int(day), len(year) < 3

    first, last = numbers[0], numbers[-1]
    year, other = (first, last) if len(first) == 4 else (last, first)
    named = [_MONTHS.index(word[:3]) + 1 for word in words if word[:3] in _MONTHS]
    if named and len(numbers) == 1:
        usual = date(year, named[-1])
        return usual, usual, (_NO_YEAR, named[-1], usual[0], False)
    if named:
        usual = date(year, named[-1], other)
        return usual, usual, date(first, named[-1], last)
    if len(numbers) == 3 and len(first) < 4:
        middle = numbers[1]
        return date(last, middle, first), date(last, first, middle), date(first, middle, last)
    if len(numbers) == 3:
        usual = date(*numbers)
    elif "w" in words:  # the Monday of an ISO week
        monday = np.busday_offset(f"{year}-01-04", int(other) - 1, "backward", "Mon")
        usual = date(*str(monday).rsplit("-", 2))
    else:
        usual = date(year, 3 * int(other) - 2 if "q" in words else other)
    return usual, usual, usual


def _dated(fields: Sequence[_Fields]) -> np.ndarray:
    """Days since 1970, for dates in the order in which the file first has them."""
    year, month, day, short = np.array(fields).T
    if short.any():
        year[short == 1] = _with_century(year[short == 1])
    if (unknown := year == _NO_YEAR).any():  # The year turns between December and January.
        turns = np.unwrap(month[unknown], period=12) - month[unknown]
        leap = turns[(month[unknown] == 2) & (day[unknown] == 29)]
        year[unknown] = turns // 12 + (2000 - leap[0] // 12 if len(leap) else 2001)
    return _days(year, month, day)


def _with_century(short: np.ndarray) -> np.ndarray:
    """Years of two digits, placed so that they span the shortest time."""
    present = np.unique(short)
    if len(present) == 100:
        years = np.unwrap(short, period=100)
    else:
        start = present[np.diff(present, prepend=present[-1] - 100).argmax()]
        years = start + (short - start) % 100
    return years + (_LAST_SHORT_YEAR - years.max()) // 100 * 100
