"""Whether a timed search got the processor for its time."""

import time

_LEAST_SHARE, _SHORTEST = 0.6, 0.25  # of a core; seconds, below which clocks are too coarse


class Stopwatch:
    """Start it and ask it in the thread that searches.

    A search that is timed by `elapsed` makes up for its waits, up to `patience` times its limit.
    """

    def __init__(self, patience: float = 1.0) -> None:
        self._wall, self._cpu, self._patience = time.perf_counter(), time.thread_time(), patience

    def elapsed(self) -> float:
        return max(self._times())

    def _times(self) -> tuple[float, float]:
        return (time.perf_counter() - self._wall) / self._patience, time.thread_time() - self._cpu

    def note(self, limit: float) -> str:
        """Empty, unless the search ran into its `limit` of seconds on a busy machine."""
        wall, cpu = self._times()
        if wall < max(0.8 * limit, _SHORTEST) or cpu >= _LEAST_SHARE * min(wall, limit):
            return ""
        return (
            f"The machine was busy: the search got {cpu:.1f} s of processor time out of "
            f"{limit:g} s, so a better model may exist. Give it more time, or a number of "
            "generations."
        )
