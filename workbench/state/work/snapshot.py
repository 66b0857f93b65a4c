"""A workspace as JSON with blobs beside it: format 1 of docs/programmer.md#all-your-work."""

import io
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from core.data.dataset import Dataset
from core.data.problems import ProblemChoice
from core.evolve import run_file
from core.evolve.loop import Change
from core.evolve.run import Run
from core.support.refusal import Refusal
from workbench.state.blobs import Blob
from workbench.state.options import Options
from workbench.state.runs import CURVES, LONGEST_NAME, RunRecord, Source
from workbench.state.workspace import Workspace

FORMAT = 1


@dataclass(frozen=True)
class Snapshot:
    """Equal while nothing has changed. It may be encoded on a worker while the run goes on."""

    on_show: RunRecord
    kept: tuple[RunRecord, ...]
    overlaid: tuple[int, ...]
    parts: dict[str, Any]
    playing: bool

    @classmethod
    def of(cls, workspace: Workspace) -> "Snapshot":
        controller, runs = workspace.controller, workspace.controller.runs
        kept, parts = tuple(runs.kept.values()), workspace.saved_parts()
        return cls(controller.record, kept, runs.overlaid, parts, controller.playing)

    def encoded(self, beside_run: bool = False) -> tuple[dict[str, Any], dict[str, Blob]]:
        """With `beside_run`, the run on show and its data are left to a run's file."""
        blobs: dict[str, Blob] = {}
        sources = [self.on_show.source]

        def encode(value: Any) -> Any:
            if isinstance(value, Blob):
                return {"$blob": blobs.setdefault(value.name, value).name}
            if isinstance(value, Source):
                sources.extend([value] * all(value.data is not known.data for known in sources))
                return {"$source": [known.data for known in sources].index(value.data)}
            if isinstance(value, dict):
                return {name: encode(item) for name, item in value.items()}
            return list(map(encode, value)) if isinstance(value, list | tuple) else value

        shown = self.on_show
        content = {
            "format": FORMAT,
            "on_show": _identity(shown) | {"file": None if beside_run else shown.file},
            "playing": self.playing,
            "kept": [
                _identity(record)
                | {
                    "source": record.source,
                    "file": record.file,
                    "curves": record.curves_file,
                    "changes": list(map(run_file.change_to_dict, record.changes)),
                }
                for record in self.kept
            ],
            "overlaid": self.overlaid,
            "parts": self.parts,
        }
        manifest = encode(content)
        manifest["sources"] = [
            encode(origin(source) | {"rows": source.rows, "data": None if own else source.blob})
            for source in sources
            for own in [beside_run and source is shown.source]
        ]
        return manifest, blobs


@dataclass(frozen=True, eq=False)
class Loaded:
    """Saved work that has been checked, and has changed nothing yet."""

    run: Run
    source: Source
    number: int
    name: str
    position: int
    playing: bool = False
    kept: tuple[RunRecord, ...] = ()
    overlaid: tuple[int, ...] = ()
    parts: dict[str, Any] | None = None

    def add_to(self, workspace: Workspace) -> None:
        """The runs that are there stay, and the loaded ones are numbered on from them."""
        controller, runs = workspace.controller, workspace.controller.runs
        controller.adopt(self.run, self.source, self.position)
        offset = runs.last_number
        controller.number, controller.name = offset + self.number, self.name
        for record in self.kept:
            runs.add(replace(record, number=offset + record.number), self.source)
        runs.overlaid = ()
        for number in self.overlaid:
            runs.overlay(offset + number, offset + number in runs.kept)


def decoded(
    manifest: Any, read: Callable[[str], bytes], options: Options, run: Run | None = None
) -> Loaded:
    """`read` gives a blob by its name, and `run` is the file that `manifest` stood beside."""
    try:
        if manifest["format"] > FORMAT:
            raise Refusal("this work was saved by a newer pnn-workbench: open it with that")
        return _Decoder(read, options).loaded(manifest, run)
    except Refusal:
        raise
    except Exception as error:  # Any part may be missing, or hold a value of any type.
        raise Refusal(f"this saved work is damaged: {error!s:.200}") from error


def origin(source: Source) -> dict[str, Any]:
    """Where the data came from, as the notes of a run's file have it."""
    if source.choice:
        return {"problem": asdict(source.choice)}
    table = source.table
    return {"table": {"recipe": table.recipe.to_dict(), "notes": table.notes}} if table else {}


def source_of(data: Dataset, notes: dict[str, Any], rows: np.ndarray | None = None) -> Source:
    """The inverse of `origin`. Notes are free-form, so they may hold anything."""
    with suppress(KeyError, TypeError, ValueError):
        choice = ProblemChoice(**notes["problem"])
        builtin = Dataset.builtin(choice)
        parts = ("X", "y", "train", "validation")
        if all(np.array_equal(getattr(builtin, n), getattr(data, n)) for n in parts):
            return Source(builtin, choice)  # Only then can a link repeat a run on it.
    if "table" in notes:
        from core.data.preparing.preparation import Prepared
        from core.data.preparing.recipe import Recipe

        with suppress(KeyError, TypeError, ValueError):
            recipe, told = Recipe.from_dict(notes["table"]["recipe"]), notes["table"]["notes"]
            if recipe.names == data.names:
                rows = np.arange(len(data.y)) + 1 if rows is None else rows
                return Source(data, table=Prepared(data, recipe, rows, tuple(map(str, told))))
    return Source(data)


def _identity(record: RunRecord) -> dict[str, Any]:
    return {"number": record.number, "name": record.name, "position": record.position}


def _read_identity(entry: dict[str, Any]) -> tuple[int, str, int]:
    number, position = int(entry["number"]), int(entry["position"])
    if not 0 < number < 10**6:
        raise ValueError(f"there is no run {number}")
    return number, str(entry["name"])[:LONGEST_NAME], position


class _Decoder:
    def __init__(self, read: Callable[[str], bytes], options: Options) -> None:
        self._read, self._options = read, options
        self._most = self._room = options.saved_run_mb * 10**6
        self._blobs: dict[str, Blob] = {}
        self._sources: list[Source] = []

    def loaded(self, manifest: dict[str, Any], run: Run | None) -> Loaded:
        if max(len(manifest["kept"]), len(manifest["sources"])) > 10 * self._options.kept_runs:
            raise Refusal("this saved work has more runs than this server keeps")
        self._sources = [self._source(self._decode(entry), run) for entry in manifest["sources"]]
        shown, source = self._decode(manifest["on_show"]), self._sources[0]
        if run is None or run.data is not source.data:
            content = run.to_bytes(with_data=False) if run else shown["file"].make()
            run = Run.read(io.BytesIO(content), self._most, self._options.cache_mb, source.data)
        kept = tuple(self._record(self._decode(entry)) for entry in manifest["kept"])
        identity = _read_identity(shown)
        if len({identity[0], *(record.number for record in kept)}) <= len(kept):
            raise ValueError("two runs have the same number")
        overlaid, parts = tuple(map(int, manifest["overlaid"])), self._decode(manifest["parts"])
        return Loaded(
            run, source, *identity, bool(manifest["playing"]), kept, overlaid, dict(parts)
        )

    def _decode(self, value: Any) -> Any:
        if isinstance(value, list):
            return list(map(self._decode, value))
        if not isinstance(value, dict):
            return value
        if "$source" in value:
            return self._sources[value["$source"]]
        if "$blob" not in value:
            return {name: self._decode(item) for name, item in value.items()}
        name = value["$blob"]
        if not (name.isascii() and name.isalnum()):
            raise ValueError("a part has a wrong name")
        if name not in self._blobs:
            self._blobs[name] = Blob.of(self._read(name))
        return self._blobs[name]

    def _arrays(self, blob: Blob) -> Any:
        arrays = blob.arrays(self._room)
        self._room -= arrays.unpacked_bytes
        return arrays

    def _source(self, entry: dict[str, Any], run: Run | None) -> Source:
        if entry["data"] is None and run is not None:
            data = run.data
        else:
            data = run_file.read_dataset(self._arrays(entry["data"]))
        self._options.table.check_shape(len(data.y), data.n_inputs, "The saved work's table")
        rows = entry["rows"] and self._arrays(entry["rows"]).array("rows", np.int64, len(data.y))
        return source_of(data, entry, rows)

    def _record(self, entry: dict[str, Any]) -> RunRecord:
        number, name, position = _read_identity(entry)
        changes: tuple[Change, ...] = tuple(map(run_file.change_from_dict, entry["changes"]))
        curves = self._arrays(entry["curves"]).array("curves", CURVES, None)
        starts = [int(change.generation) for change in changes]
        sound = len(curves) and starts[:1] == [0] and starts == [c.generation for c in changes]
        if not (sound and starts == sorted(starts) and isinstance(entry["source"], Source)):
            raise ValueError(f"run {number} has no beginning")
        file, size = entry["file"], len(entry["file"].make())
        return RunRecord(
            number, name, entry["source"], changes, curves, position, file, size, entry["curves"]
        )
