"""The list of a visitor's runs. One that is not on show is kept as its file and its curves."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import takewhile
from typing import TYPE_CHECKING, Any

import numpy as np

from core.data.dataset import Dataset
from core.data.problems import ProblemChoice
from core.evolve import run_file
from core.evolve.loop import Change
from core.evolve.run import Run
from core.evolve.settings import Settings
from core.support.fields import specs
from workbench.state.blobs import Blob
from workbench.state.options import Options

if TYPE_CHECKING:
    from core.data.preparing.preparation import Prepared

MOST_OVERLAID, LONGEST_NAME = 4, 60
SYMBOLS = {"mu": "μ", "kappa": "κ"}
CURVES = np.dtype(
    [("evaluations", "i8"), ("training", "f8"), ("validation", "f8"), ("best_size", "i4")]
)


@dataclass(frozen=True, eq=False)
class Source:
    """A dataset, and where it came from: a built-in problem, a table, or only a saved run."""

    data: Dataset
    choice: ProblemChoice | None = None
    table: "Prepared | None" = None

    @cached_property
    def blob(self) -> Blob:
        return Blob(lambda: run_file.dataset_to_bytes(self.data))

    @cached_property
    def rows(self) -> Blob | None:
        """The table's own numbers of its rows."""
        return Blob.of_arrays({"rows": self.table.rows}) if self.table else None


@dataclass(frozen=True, eq=False)
class RunRecord:
    """`curves` has a record for each generation, and `position` is the one last looked at."""

    number: int
    name: str
    source: Source
    changes: tuple[Change, ...]
    curves: np.ndarray
    position: int
    file: Blob  # without the data
    size: int = 0  # of `file`, if it is held in memory
    curves_file: Blob | None = field(default=None, repr=False)

    @classmethod
    def of(cls, run: Run, number: int, name: str, source: Source, position: int) -> "RunRecord":
        summaries = run.history.summaries
        curves = np.zeros(len(summaries), CURVES)
        curves["evaluations"], curves["training"] = summaries["evaluations"], summaries["best_mse"]
        curves["validation"], curves["best_size"] = run.validation_errors(), summaries["best_size"]
        file = Blob(lambda: run.to_bytes(with_data=False))
        return cls(number, name, source, tuple(run.changes), curves, position, file)

    def detached(self) -> "RunRecord":
        """It no longer needs the run, whose caches can then be freed."""
        content, curves = self.file.make(), Blob.of_arrays({"curves": self.curves})
        # A change that bred no generation was meant for the run that follows.
        past = tuple(change for change in self.changes if change.generation <= self.length)
        file = Blob.of(content)
        return replace(self, changes=past, file=file, size=len(content), curves_file=curves)

    @property
    def length(self) -> int:
        return len(self.curves) - 1

    def is_start_of(self, other: "RunRecord") -> bool:
        def past(record: RunRecord) -> list[Change]:
            return [change for change in record.changes if change.generation <= self.length]

        same_data = self.source.data is other.source.data
        return same_data and self.length <= other.length and past(self) == past(other)


class RunList:
    """The runs that are not on show, the longest unseen first."""

    def __init__(self, options: Options, tell: Callable[[str], object]) -> None:
        self._options, self._tell = options, tell
        self.kept: dict[int, RunRecord] = {}
        self.overlaid: tuple[int, ...] = ()
        self.last_number = 0  # the highest that a kept run has had

    def lacks(self, record: RunRecord) -> bool:
        """Whether it has a name, or a generation after 0 that no kept run has."""
        known = record.length == 0 or any(map(record.is_start_of, self.kept.values()))
        return bool(record.name) or not known

    def add(self, record: RunRecord, on_show: Source) -> None:
        self.kept[record.number] = record
        self.last_number = max(self.last_number, record.number)
        self._trim(on_show)

    def remove(self, number: int) -> None:
        self.kept.pop(number, None)
        self.overlay(number, False)

    def overlay(self, number: int, shown: bool) -> None:
        others = tuple(other for other in self.overlaid if other != number)
        self.overlaid = (*others, number)[-MOST_OVERLAID:] if shown else others

    def _trim(self, on_show: Source) -> None:
        options = self._options
        while self.kept and (
            len(self.kept) > options.kept_runs or self._bytes(on_show) > options.kept_mb * 10**6
        ):
            oldest = min(self.kept.values(), key=lambda record: bool(record.name))
            self.remove(oldest.number)
            self._tell(
                f"{oldest.name or f'Run {oldest.number}'} was dropped: the list holds "
                f"{options.kept_runs} runs or {options.kept_mb:,g} MB. Named runs go last."
            )

    def _bytes(self, on_show: Source) -> int:
        tables = {record.source.data for record in self.kept.values()} - {on_show.data}
        runs = sum(record.size + record.curves.nbytes for record in self.kept.values())
        return runs + sum(data.X.nbytes for data in tables)


def distinctions(records: Sequence[RunRecord]) -> list[str]:
    """For each run, what sets it apart from the others, as in "μ = 0.05 from 21"."""
    described = [_settings(record) for record in records]
    keys = [key for key in described[0] if len({each[key] for each in described}) > 1]
    if len({each["data"] for each in described}) > 1:  # Those of other data differ anyway.
        keys = [key for key in keys if key not in ("table", "rows", "noise")]
    return [", ".join(filter(None, (each[key] for key in keys))) for each in described]


def labels(records: Sequence[RunRecord]) -> list[str]:
    """Short, and different for different runs."""
    names = [r.name or words for r, words in zip(records, distinctions(records), strict=True)]
    return [
        name if name and names.count(name) == 1 else f"run {r.number}{f': {name}' * bool(name)}"
        for r, name in zip(records, names, strict=True)
    ]


def _settings(record: RunRecord) -> dict[str, str]:
    def told(label: str, values: list[Any]) -> str:
        first = len(values) - len(list(takewhile(values[-1].__eq__, reversed(values))))
        return f"{label} = {values[-1]}" + f" from {changes[first].generation}" * (first > 0)

    changes = [change for change in record.changes if change.generation <= record.length + 1]
    data, choice = record.source.data, record.source.choice
    words = {
        "data": data.title or "Your data",
        "table": "" if choice else f"{data.target} from {data.n_inputs} inputs",
        "rows": f"{len(data.y):,} rows",
        "noise": f"noise {choice.noise:g}" if choice else "",
        "seed": told("seed", [change.seed for change in changes]),
    }
    for name, spec in specs(Settings).items():
        values = [getattr(change.settings, name) for change in changes]
        spelt = [f"{v:g}" if isinstance(v, float) else spec.spell(v) for v in values]
        words[name] = told(SYMBOLS.get(name, spec.label), spelt)
    return words
