"""What a search found, and its form in saved work."""

import json
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from core.data.preparing.recipe import Recipe
from core.fitting import Fit
from core.fitting.baselines import BASELINES
from core.fitting.cross_validation import SMALL, CrossValidation
from core.fitting.front import Entry
from core.model import model_file
from core.support.refusal import Refusal
from workbench.state.blobs import Blob
from workbench.state.runs import Source
from workbench.state.words import PARTS

MOST_MODELS = 1000
FLAGS = {"max_time": float, "generations": int, "seed": int, "keep_outliers": bool}


@dataclass(frozen=True, eq=False)
class Found:
    fit: Fit
    origin: str
    source: Source
    folds: CrossValidation | None = None
    flags: dict[str, Any] | None = None  # those of `fit` for this search; None if it was a run's
    warning: str = ""

    @property
    def recipe(self) -> Recipe | None:
        return self.source.table.recipe if self.source.table else None

    @cached_property
    def rows(self) -> np.ndarray:
        """The file's numbers of the data's rows."""
        table = self.source.table
        return table.rows if table else np.arange(len(self.source.data.y)) + 1

    @cached_property
    def saved(self) -> dict[str, Any]:
        """The split is the search's own: it leaves out outliers, and trains on all of few rows."""
        fit = self.fit
        rows = {part: getattr(fit.data, part) for part in PARTS} | {"outliers": fit.outliers}
        return {
            "source": self.source,
            "origin": self.origin,
            "front": Blob(self._front_file),
            "rows": Blob.of_arrays({name: np.asarray(n, np.int64) for name, n in rows.items()}),
            "pick": int(fit.pick),
            "generations": int(fit.generations),
            "interrupted": bool(fit.interrupted),
            "folds": self.folds and Blob.of_arrays(vars(self.folds)),
            "flags": self.flags,
            "warning": self.warning,
        }

    @classmethod
    def load(cls, saved: dict[str, Any]) -> "Found":
        data = (source := saved["source"]).data
        arrays = saved["rows"].arrays(16 * len(data.y) + 10**4)
        rows = {name: arrays.array(name, np.int64, None) for name in (*PARTS, "outliers")}
        if not len(rows["train"]) or any(
            np.any((n < 0) | (n >= len(data.y))) for n in rows.values()
        ):
            raise Refusal("its rows are not the table's")
        entries, pick = json.loads(saved["front"].make()), int(saved["pick"])
        if not 0 <= pick < len(entries) <= MOST_MODELS:
            raise Refusal("its front is incomplete")
        fit = Fit(
            tuple(_entry(entry, source) for entry in entries),
            pick,
            int(saved["generations"]),
            bool(saved["interrupted"]),
            replace(data, train=rows["train"], validation=rows["validation"], test=rows["test"]),
            tuple(rows["outliers"].tolist()),
        )
        folds, flags = saved.get("folds"), saved.get("flags")
        if flags is not None:
            flags = {name: kind(flags[name]) for name, kind in FLAGS.items() if name in flags}
        warning = str(saved.get("warning", ""))
        return cls(fit, str(saved["origin"]), source, folds and _folds(folds, fit), flags, warning)

    def _front_file(self) -> bytes:
        entries = [
            {
                "model": model_file.to_json(entry.model, self.recipe),
                "scores": [entry.train_error, entry.validation_error, entry.validation_r2],
            }
            for entry in self.fit.front
        ]
        return json.dumps(entries, default=float).encode()


def _folds(saved: Blob, fit: Fit) -> CrossValidation:
    arrays = saved.arrays(8 * SMALL * (len(fit.front) + 5) + 10**4)
    rows = arrays.array("rows", np.int64, None)
    folds = arrays.array("folds", np.int64, len(rows))
    if not len(rows) or not np.isin([rows, folds], np.arange(len(fit.data.y))).all():
        raise Refusal("its folds are not the table's")
    models = arrays.array("models", np.float64, len(fit.front), len(rows))
    baselines = arrays.array("baselines", np.float64, len(BASELINES), len(rows))
    return CrossValidation(rows, folds, models, baselines)


def _entry(saved: dict[str, Any], source: Source) -> Entry:
    """A model file names only the inputs that its formula uses."""
    data, (model, _) = source.data, model_file.from_json(saved["model"])
    fits = len(model.names) == data.n_inputs and model.target == data.target
    if not fits or any(model.names[at] != data.names[at] for at in model.input_ranges()):
        raise Refusal("it is for other columns")
    return Entry(replace(model, names=data.names), *map(float, saved["scores"]))
