"""What a server allows each of its visitors."""

from dataclasses import dataclass, field
from pathlib import Path

from core.data.options import Limits


@dataclass(frozen=True)
class Options:
    population: int = 50_000
    history_mb: int = 1000  # the log of one run; play stops when it is full
    cache_mb: float | None = None
    table: Limits = field(default_factory=Limits)
    saved_run_mb: int = 2000  # a loaded run, unpacked
    kept_runs: int = 40  # besides the one on show
    kept_mb: float = 2000  # for those runs, and their tables
    job_seconds: int = 600  # the longest search that may be ordered
    sweep_evaluations: int = 500_000_000
    link_seconds: float = 20  # replay on behalf of one link
    scheduler: str | None = None
    shared: bool = False  # whether strangers use the server, and perhaps one browser in turn
    lessons: tuple[Path, ...] = ()
    built_in_lessons: bool = True


CLASSROOM = Options(
    population=1000,
    history_mb=20,
    cache_mb=32,
    table=Limits(50_000, 100, 10),
    saved_run_mb=80,
    kept_runs=20,
    kept_mb=20,
    shared=True,
    job_seconds=10,
    sweep_evaluations=2_000_000,
    link_seconds=10,
)

current = Options()  # `pnn-workbench serve` replaces it before the first visitor comes
