"""The length of a season, from the calendar or from the values."""

from collections.abc import Sequence

import numpy as np
from scipy.signal import correlate, find_peaks

from core.data.reading.cells import counted
from core.support.refusal import Refusal

FEWEST_VALUES = 12
_LONGEST = 400
_TRIED = 8  # peaks of the autocorrelation
_CHARGE = 3.0  # for each seasonal mean, on N·ln MSE


def choose_period(y: np.ndarray, usual: Sequence[int], asked: int) -> tuple[int, list[str]]:
    """With notes. `usual` are the calendar's periods, shortest first, and `asked` may be 0."""
    if len(y) < FEWEST_VALUES:
        raise Refusal(f"A forecast needs {FEWEST_VALUES} values, and the series has {len(y)}.")
    first = asked or (usual[0] if usual else 1)
    if len(y) >= 2 * first and (asked or first in (4, 12)):
        return first, []
    notes = []
    if len(y) < 2 * first:
        problem = (
            f"The series is too short for its season of {first} steps: it has "
            f"{counted(len(y), 'value')}, and two seasons are {2 * first}."
        )
        if asked or first <= 12:
            raise Refusal(f"{problem} A period of 1 forecasts without a season.")
        notes.append(f"{problem} The forecast leaves that season out.")
    scaled = np.log(y) if y.min() > 0 else y
    scaled = (scaled - scaled.mean()) / (np.ptp(scaled) or 1)
    possible = [period for period in usual if 2 * period <= len(y)]
    for periods, chance in ((possible, 0.0), (_peaks(scaled), 2 * np.log(len(y)))):
        evidence = {period: _evidence(scaled, period) for period in periods}
        if evidence and max(evidence.values()) > chance:
            return max(evidence, key=evidence.__getitem__), notes
    return next(iter(possible), 1), notes


def _peaks(y: np.ndarray) -> list[int]:
    """Of the autocorrelation of the changes, and of what a parabola leaves."""
    times, found = np.linspace(-1, 1, len(y)), set()
    for x in (np.diff(y), y - np.polyval(np.polyfit(times, y, 2), times)):
        x = x - x.mean()
        sums = correlate(x, x)[len(x) - 1 :][: min(len(y) // 3, _LONGEST) + 2]
        peaks = find_peaks(sums)[0]
        found |= set(peaks[np.argsort(-sums[peaks])[:_TRIED]].tolist())
    return sorted(found)


def _evidence(y: np.ndarray, period: int) -> float:
    """How far seasonal means lower N·ln MSE beyond their charge, once y[t−1] and t are allowed
    for. Without those, any wandering series would seem to have a season."""
    rows = np.column_stack((y[1:], y[:-1], np.linspace(-1, 1, len(y) - 1)))

    def squares(phases: np.ndarray) -> float:
        means = np.array([np.bincount(phases, x) for x in rows.T]) / np.bincount(phases)
        rest = rows - means.T[phases]
        errors = rest[:, 0] - rest[:, 1:] @ np.linalg.lstsq(rest[:, 1:], rest[:, 0])[0]
        return float(errors @ errors) + 1e-18

    phases = np.arange(len(rows)) % period
    return float(len(rows) * np.log(squares(0 * phases) / squares(phases)) - _CHARGE * (period - 1))
