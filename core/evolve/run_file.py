"""A run as one versioned file. docs/programmer.md#saved-runs describes the format."""

import json
from dataclasses import asdict, replace
from itertools import pairwise
from typing import Any, BinaryIO, NamedTuple

import numpy as np

from core.data.dataset import MIN_TRAINING_ROWS, Dataset
from core.evolve.evaluator import Evaluator
from core.evolve.generation import Generation
from core.evolve.history import BestSoFar, History
from core.evolve.loop import ORDER, Change, change_at
from core.evolve.operators import within_caps
from core.evolve.registry import MUTATIONS, SELECTIONS
from core.evolve.settings import Settings
from core.evolve.soundness import check_generation, check_orders, require, within
from core.kernels import records
from core.model.tree import Tree, pack
from core.support import archive
from core.support.archive import Archive
from core.support.fields import SEED
from core.support.refusal import Refusal

KIND = "pnn-workbench run"
FORMAT = 1
MOST_BYTES = 8 * 10**9  # room for a million rows of 500 columns
MOST_MANIFEST_BYTES = 64 * 10**6  # Parsed JSON takes many times its size.
MOST_KEYFRAMES = 32
PARTS = ("train", "validation", "test")
# A value for each row, if the data has them.
OPTIONAL = {"time": np.float64, "groups": np.int64, "weights": np.float64}

# What a file means by leaving a setting out. These never follow the defaults of `Settings`: a new
# setting is entered here with the value under which the engine behaved before it had one.
ABSENT_SETTINGS = {
    "population": 200,
    "mu": 0.002,
    "kappa": 1.5,
    "max_size": 63,
    "max_depth": 12,
    "fitness": "gcv",
    "ridge": 1e-5,
    "selection": "tournament",
    "tournament": 2,
    "truncation": 0.5,
    "mutation": "context",
    "replacement_rate": 0.1,
    "replace_after_crossover": False,
    "kappa_cuts": False,
    "polynomials": tuple(range(1, 17)),
    "creation": "ramped",
    "initial_depth": 3,
    "initial_size": 9,
    "branch_probability": 0.7,
}


class Contents(NamedTuple):
    """All that is needed to go on from `current`, or to replay any generation before it."""

    current: Generation
    history: History
    changes: list[Change]
    notes: dict[str, Any]


class _Refusal(Refusal):
    """The file may be sound, but it cannot be opened here."""


def to_bytes(run: Contents, with_data: bool = True) -> bytes:
    """The run up to its present generation, even while another thread steps it.

    Without its data, it can be read only by someone who has that.
    """
    try:
        require(isinstance(run.notes, dict), "they are not a dict")
        json.dumps(run.notes)
    except (TypeError, ValueError) as error:
        raise Refusal(f"a run's notes must be plain JSON values: {error}") from None
    current, data = run.current, run.current.evaluator.data
    history = run.history.until(current.number)
    stride = 1 << (current.number // MOST_KEYFRAMES).bit_length()
    keyframes = {n: kept for n, kept in history.keyframes.items() if n % stride == 0}
    keyframes[current.number] = current
    manifest = {
        "kind": KIND,
        "format": FORMAT,
        "data": _labels(data),
        "changes": [change_to_dict(change) for change in run.changes],
        "champions": [[best.generation, str(best.tree)] for best in history.best_trees],
        "keyframes": sorted(keyframes),
        "notes": run.notes,
    }
    _check_size("this run's notes and changes take", len(json.dumps(manifest)), MOST_MANIFEST_BYTES)
    arrays = _arrays(data) if with_data else {}
    for name in ("summaries", "size_counts", "orders"):
        arrays[f"history/{name}"] = getattr(history, name)
    for number, kept in sorted(keyframes.items()):
        arrays[f"{number}/genes"], arrays[f"{number}/members"] = kept.genes, kept.members
        arrays[f"{number}/births"] = kept.birth_records
    return archive.write(manifest, arrays)


def change_to_dict(change: Change) -> dict[str, Any]:
    return {
        "generation": change.generation,
        "settings": asdict(change.settings),
        "seed": change.seed,
        "injected": [str(tree) for tree in change.injected],
    }


def dataset_to_bytes(data: Dataset) -> bytes:
    return archive.write(_labels(data), _arrays(data))


def read_dataset(source: Archive) -> Dataset:
    return _dataset(source, source.manifest())


def _labels(data: Dataset) -> dict[str, Any]:
    return {name: getattr(data, name) for name in ("names", "target", "title", "credit")}


def _arrays(data: Dataset) -> dict[str, np.ndarray]:
    columns = ("X", "y", *PARTS, *(name for name in OPTIONAL if getattr(data, name) is not None))
    return {f"data/{name}": getattr(data, name) for name in columns}


def read(
    file: BinaryIO,
    most_bytes: int = MOST_BYTES,
    cache_mb: float | None = None,
    data: Dataset | None = None,
) -> Contents:
    """Open a saved run of at most `most_bytes` unpacked. A Refusal says why not."""
    try:
        source = Archive(file)
    except Exception:  # zipfile has a handful of ways to say so.
        raise Refusal("this file is not a saved run, or it was cut off") from None
    try:
        manifest = _manifest(source, most_bytes)
        return _run(source, manifest, data or _dataset(source, manifest["data"]), cache_mb)
    except _Refusal as refusal:
        raise Refusal(*refusal.args) from None
    except MemoryError:
        raise Refusal("this saved run does not fit in this computer's memory") from None
    except Exception as error:  # Any part may be missing, or hold a value of any type.
        raise Refusal(f"this saved run is damaged: {error!s:.200}") from error


def _manifest(source: Archive, most_bytes: int) -> dict[str, Any]:
    if archive.MANIFEST not in source.names:
        raise _Refusal("this file is not a saved run")
    _check_size("this saved run unpacks to", source.unpacked_bytes, most_bytes)
    _check_size("this saved run's manifest is", source.size(archive.MANIFEST), MOST_MANIFEST_BYTES)
    manifest = source.manifest()
    if not isinstance(manifest, dict) or manifest.get("kind") != KIND:
        raise _Refusal("this file is not a saved run")
    if (version := _whole(manifest["format"])) > FORMAT:
        raise _newer(f"has format {version}, and this release reads up to {FORMAT}")
    return manifest


def _check_size(subject: str, size: int, most: int) -> None:
    if size > most:
        raise _Refusal(f"{subject} {size / 1e6:,.1f} MB, over the limit of {most / 1e6:,.1f} MB")


def _newer(reason: str) -> _Refusal:
    return _Refusal(f"this saved run {reason}: open it with a newer pnn-workbench")


def _whole(value: Any) -> int:
    require(type(value) is int and 0 <= value < 2**31, f"{value!r:.40} is not a count")
    return value


def _check_timeline(numbers: list[int], name: str) -> None:
    ordered = all(earlier < later for earlier, later in pairwise(map(_whole, numbers)))
    require(numbers[:1] == [0] and ordered, f"its {name} are not in order from generation 0")


def _run(
    source: Archive, manifest: dict[str, Any], data: Dataset, cache_mb: float | None
) -> Contents:
    changes = [change_from_dict(entry) for entry in manifest["changes"]]
    _check_timeline([change.generation for change in changes], "changes")
    _check_timeline(manifest["keyframes"], "keyframes")
    population, length = changes[0].settings.population, manifest["keyframes"][-1] + 1
    evaluator = Evaluator(data, population, cache_mb)
    for change in changes:
        require(change.settings.population == population, "its population changes in size")
        require(len(change.injected) <= population // 2, "too many trees are injected")
        for tree in change.injected:
            require(
                within_caps(evaluator.checked(tree), change.settings), "a tree is over the caps"
            )

    history = History(
        source.array("history/summaries", records.SUMMARY, length),
        source.array("history/size_counts", np.uint16, length, None),
        source.array("history/orders", ORDER, length, population),
    )
    check_orders(history.orders)
    require(np.all(history.size_counts.sum(axis=1) == population), "its size counts do not add up")
    history.best_trees = [
        BestSoFar(number, pack([evaluator.checked(Tree.parse(text))])[0])
        for number, text in manifest["champions"]
    ]
    _check_timeline([*(best.generation for best in history.best_trees), length], "champions")

    for number in manifest["keyframes"]:
        settings = change_at(changes, number).settings
        current = Generation(
            number,
            int(history.summaries["evaluations"][number]),
            settings,
            source.array(f"{number}/genes", records.GENE, population, settings.max_size),
            source.array(f"{number}/members", records.MEMBER, population),
            source.array(f"{number}/births", records.BIRTH, population // 2 if number else 0),
            history.orders[number].copy(),
            evaluator,
        )
        check_generation(current)
        history.keep(current)
    require(isinstance(manifest["notes"], dict), "its notes are not an object")
    return Contents(current, history, changes, manifest["notes"])


def change_from_dict(entry: dict[str, Any]) -> Change:
    settings, seed = settings_from_dict(entry["settings"]), SEED.check("seed", entry["seed"])
    return Change(entry["generation"], settings, seed, tuple(map(Tree.parse, entry["injected"])))


def settings_from_dict(saved: dict[str, Any]) -> Settings:
    values: dict[str, Any] = ABSENT_SETTINGS | saved
    if unknown := values.keys() - ABSENT_SETTINGS.keys():
        raise _newer(f"has the unknown setting {min(unknown)!r:.40}")
    for kind, known in (("mutation", MUTATIONS), ("selection", SELECTIONS)):
        if isinstance(values[kind], str) and values[kind] not in known:
            raise _Refusal(
                f"this saved run uses the plug-in {kind} {values[kind]!r:.50}: load the module "
                "that defines it, then open the run again"
            )
    return Settings(**values)


def _dataset(source: Archive, labels: dict[str, Any]) -> Dataset:
    names, texts = labels["names"], {key: labels[key] for key in ("target", "title", "credit")}
    textual = all(isinstance(text, str) for text in [*names, *texts.values()])
    require(textual and isinstance(names, list), "a name is not text")
    y = source.array("data/y", np.float64, None)
    optional: dict[str, Any] = {
        name: source.array(f"data/{name}", dtype, len(y))
        for name, dtype in OPTIONAL.items()
        if f"data/{name}.npy" in source.names
    }
    data = Dataset.from_arrays(
        source.array("data/X", np.float64, len(y), len(names)),
        y,
        names=names,
        **optional,
        **texts,
    )
    parts: dict[str, Any] = {name: source.array(f"data/{name}", np.int64, None) for name in PARTS}
    for name, rows in parts.items():
        require(
            len(rows) <= len(y) and within(rows, 0, len(y) - 1), f"its {name} rows do not exist"
        )
        rows.flags.writeable = False
    require(len(parts["train"]) >= MIN_TRAINING_ROWS, "it has too few training rows")
    return replace(data, **parts)
