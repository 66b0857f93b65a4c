"""Finished runs, a line of JSON each, so that an interrupted study can resume."""

import hashlib
import json
import os
import sys
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
from platformdirs import user_cache_path

from core import plugins
from core.data.dataset import Dataset
from core.evolve.settings import Settings
from core.support.files import write_atomically
from core.support.refusal import Refusal
from core.tuning.comparison import Comparison
from core.tuning.study import Study
from core.tuning.trial import Outcome, Trial

KIND = "pnn-workbench tuning journal"
FORMAT = 1
_HEADER_BYTES = 100_000


def _header(study: Study, data: Dataset) -> dict[str, Any]:
    """What must match to resume. μ, κ and seeds may differ: each line names its own."""
    digest = hashlib.sha256()
    for values in (*data.part("train"), *data.part("validation")):
        digest.update(repr(values.shape).encode())
        digest.update(np.ascontiguousarray(values, "<f8").data)
    return {
        "kind": KIND,
        "format": FORMAT,
        "data": digest.hexdigest(),
        "plugins": _plugin_digests(),
        "evaluations": study.evaluations,
        "settings": asdict(study.a if isinstance(study, Comparison) else study.settings),
    }


def _plugin_digests() -> list[str]:
    """An edited operator keeps its name, but its earlier runs no longer count."""
    files = [getattr(sys.modules.get(name), "__file__", name) for name in plugins.loaded]
    return sorted(hashlib.sha256(Path(file).read_bytes()).hexdigest() for file in files if file)


def cached_path(study: Study, data: Dataset) -> Path:
    """Where the very same study finds its journal again, without being told."""
    folder = user_cache_path("pnn-workbench") / "journals"
    folder.mkdir(parents=True, exist_ok=True)
    identity = [version("pnn-workbench"), _header(study, data), asdict(study)]
    return folder / f"{hashlib.sha256(json.dumps(identity).encode()).hexdigest()[:16]}.jsonl"


class Journal:
    """Opens or starts the file. One that does not fit is refused, and left as it was."""

    def __init__(self, path: str | os.PathLike[str], study: Study, data: Dataset) -> None:
        self.path = Path(path)
        self.results: dict[Trial, Outcome] = {}
        expected = _header(study, data)
        self._base, self._first = expected["settings"], _line(expected)
        if self.path.exists() and self.path.stat().st_size:
            self._read(expected)
        else:
            write_atomically(self.path, self._first)

    def add(self, trial: Trial, outcome: Outcome) -> None:
        fields, found = asdict(trial), outcome_to_dict(outcome)
        fields["settings"] = {k: v for k, v in fields["settings"].items() if v != self._base.get(k)}
        with open(self.path, "ab") as file:
            if not file.tell():  # Someone removed the file meanwhile.
                file.write(self._first)
            file.write(_line({"trial": fields, "outcome": found}))

    def _read(self, expected: dict[str, Any]) -> None:
        with open(self.path, "rb") as file:
            first = file.readline(_HEADER_BYTES)
            self._check(first, expected)
            self._first, lines = first.rstrip() + b"\n", [first, *file]
        for number, line in enumerate(lines[1:], start=2):
            try:
                if line.strip():
                    self._enter(json.loads(line))
            except (ValueError, TypeError, KeyError, OverflowError, RecursionError) as error:
                if line.endswith(b"\n"):
                    raise self._refusal(f"is damaged at line {number}: {error}") from None
                lines.pop()  # The interruption cut it off, so that run is done again.
                write_atomically(self.path, b"".join(lines))
        if not lines[-1].endswith(b"\n"):
            write_atomically(self.path, b"".join(lines) + b"\n")

    def _check(self, line: bytes, expected: dict[str, Any]) -> None:
        try:
            found = json.loads(line)
            ours, newer = found["kind"] == KIND, found["format"] > FORMAT
        except (ValueError, TypeError, KeyError, RecursionError):
            ours = False
        if not ours:
            raise self._refusal("is not a tuning journal")
        if newer:
            raise self._refusal(f"has format {found['format']}, which needs a newer release")
        if found.get("data") != expected["data"]:
            raise self._refusal("was written for other data, or another split of it")
        if found.get("plugins") != expected["plugins"]:
            raise self._refusal("was written with other plug-ins, or before one was edited")
        try:
            self._base = asdict(Settings(**found["settings"]))
        except (ValueError, TypeError, KeyError) as error:
            raise self._refusal(f"holds settings that cannot be used: {error}") from None
        was = self._base | {"evaluations": found.get("evaluations")}
        now = expected["settings"] | {"evaluations": expected["evaluations"]}
        for name, value in now.items():
            if name not in ("mu", "kappa") and was[name] != value:
                raise self._refusal(f"was written with {name} {was[name]}, not {value}")

    def _enter(self, record: dict[str, Any]) -> None:
        fields, got = record["trial"], record["outcome"]
        trial = Trial(**fields | {"settings": Settings(**self._base | fields["settings"])})
        self.results[trial] = outcome_from_dict(got, trial)

    def _refusal(self, problem: str) -> ValueError:
        return Refusal(f"{self.path} {problem}; name another journal to start afresh")


def outcome_to_dict(outcome: Outcome) -> dict[str, Any]:
    found = asdict(outcome)
    del found["generations"]  # Only the sliders' bands read them.
    return found


def outcome_from_dict(got: dict[str, Any], trial: Trial) -> Outcome:
    curve = tuple(map(float, got["curve"]))
    if len(curve) != trial.points or not all(error >= 0 for error in curve):
        raise Refusal("its errors are not those of a run")
    rate, length = (
        None if got[name] is None else float(got[name])
        for name in ("mutation_rate", "correlation_length")
    )
    return Outcome(curve, int(got["size"]), int(got["evaluations"]), rate, length)


def _line(record: dict[str, Any]) -> bytes:
    return json.dumps(record).encode() + b"\n"
