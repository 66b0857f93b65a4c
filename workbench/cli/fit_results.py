"""What `pnn-workbench fit` prints and saves."""

import argparse
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from core import fitting
from core.data.dataset import Dataset
from core.data.preparing.preparation import Prepared
from core.data.reading.cells import counted
from core.export import file_content
from core.model import model_file
from core.model.formula import TYPED, Formula, readable
from core.model.guard import guard_notice
from core.support.files import write_atomically
from workbench.cli.output import print_json, print_text
from workbench.cli.table_options import stage, tell

_PARTS = {"train": "training", "validation": "validation", "test": "test"}


def deliver(
    fit: fitting.Fit, prepared: Prepared, exports: Mapping[str, str], arguments: argparse.Namespace
) -> None:
    """`exports` has the language of each file to write."""
    data, pick = fit.data, fit.pick
    if fit.outliers:
        tell([f"{fitting.outlier_note(fit, prepared.rows)} See --keep-outliers."])
    while pick and fit.front[pick].n_weights > (arguments.max_weights or float("inf")):
        pick -= 1
    model = fit.front[pick].model
    with stage("Scoring", data.X.size):
        formula, report = readable(model, data.part("train")[0]), fitting.report(model, data)
    try:
        if arguments.save:
            write_atomically(arguments.save, model_file.to_json(model, prepared.recipe).encode())
        for path, language in exports.items():
            write_atomically(path, file_content(model, language))
    finally:  # A full disk must not cost the result of a long search.
        if arguments.json:
            print_json(_numbers(data, fit, formula, report))
        else:
            print_text(_text(data, formula, report))
        if any(report.touched.values()):
            touched = model.predict_with_flags(data.X)[1]
            tell([guard_notice(sorted(prepared.rows[touched].tolist()))])


def _numbers(
    data: Dataset, fit: fitting.Fit, formula: Formula, report: fitting.Report
) -> dict[str, Any]:
    """Nothing here depends on how the file was laid out."""
    model = formula.model
    ranges = model.input_ranges() if model.clips else {}
    r2 = {part: score.r2 for part, score in report.scores["model"].items()}
    return {
        "target": data.target,
        "inputs": data.names,
        "rows": len(data.y),
        "split": {part: len(getattr(data, part)) for part in _PARTS},
        "formula": formula.written(TYPED),
        "valid_ranges": {data.names[at]: ends for at, ends in ranges.items()},
        "formula_error": formula.error,
        "tree": None if model.expression else str(model.tree),
        "n_weights": formula.n_weights,
        **{f"{part}_r2": r2.get(part) for part in _PARTS},
        "scores": asdict(report)["scores"],
        "beats_mean": report.beats_mean,
        "verdict": report.verdict,
        "guard": model.guard,
        "law": model.law,
        "guarded_rows": sum(report.touched.values()),
        "front": [{"n_weights": e.n_weights, "validation_r2": e.validation_r2} for e in fit.front],
        "generations": fit.generations,
        "interrupted": fit.interrupted,
    }


def _text(data: Dataset, formula: Formula, report: fitting.Report) -> str:
    parts, model = list(report.scores["model"]), formula.model
    kind = model.kind.capitalize() if model.expression else "Network"
    labels = fitting.LABELS | {"model": f"{kind}, {counted(formula.n_weights, 'weight')}"}
    table = [
        ["", *(f"{_PARTS[part]} R²" for part in parts), f"{_PARTS[report.judged_on]} RMSE"],
        ["Rows", *(f"{len(getattr(data, part)):,}" for part in parts), ""],
    ]
    for who, scores in report.scores.items():
        r2 = (f"{s.r2:.4f}" if s.r2 > -1000 else f"{s.r2:.2g}" for s in scores.values())
        table.append([labels[who], *r2, f"{scores[report.judged_on].rmse:.4g}"])
    lines = [f"{formula.text}\n{formula.validity}".strip(), "", formula.note, ""]
    lines += [(f"{row[0]:22}" + "".join(f"{c:>16}" for c in row[1:])).rstrip() for row in table]
    lines += ["", report.verdict]
    return "\n".join(lines) + "\n"
