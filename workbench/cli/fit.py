"""`pnn-workbench fit`: from a table to a formula."""

import argparse
from dataclasses import asdict
from pathlib import Path
from typing import Any

from core import fitting
from core.data.dataset import Dataset
from core.data.reading.cells import counted
from core.export import LANGUAGES, file_content
from core.model import model_file
from core.model.formula import TYPED, Formula, readable
from core.model.prediction import guard_notice
from core.support.fields import Spec
from core.support.files import write_atomically
from core.support.refusal import Refusal
from workbench.cli import INTERRUPTED
from workbench.cli.flags import add_flag
from workbench.cli.output import add_overwrite_flag, check_outputs, print_json, print_text
from workbench.cli.progress import progress_bar
from workbench.cli.table_options import add_table_arguments, prepared_from, tell

_SEARCH = {
    "max_time": Spec(
        2.0, "", "Seconds to search for, unless only --generations is given.", low=0.01, high=1e6
    ),
    "generations": Spec(
        0, "", "Search this long instead; the same seed then gives the same model.", low=1, high=1e9
    ),
    "max_weights": Spec(0, "", "Pick a model with at most so many weights.", low=1, high=1e6),
}
_SUFFIXES = {language.suffix: name for name, language in LANGUAGES.items()}
_PARTS = {"train": "training", "validation": "validation", "test": "test"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_table_arguments(parser)
    search = parser.add_argument_group("the search")
    for name, spec in _SEARCH.items():
        add_flag(search, name, spec, **({} if spec.default else {"help": spec.help}))
    search.add_argument(
        "--no-guard", action="store_true", help="let the model extrapolate, and risk a blow-up"
    )
    search.add_argument(
        "--keep-outliers", action="store_true", help="also fit rows that look like typing errors"
    )
    results = parser.add_argument_group("results")
    results.add_argument("--save", metavar="MODEL", help="write a JSON file for `predict`")
    results.add_argument(
        "--export",
        metavar="FILE",
        action="append",
        default=[],
        help=f"write the model as {', '.join(_SUFFIXES)}, by the file's ending; may be repeated",
    )
    add_overwrite_flag(results)
    results.add_argument("--json", action="store_true", help="print one JSON object")


def run(arguments: argparse.Namespace) -> int:
    exports = {path: _language(path) for path in arguments.export}
    outputs = [(arguments.save, "model"), *exports.items()]
    check_outputs(outputs, [arguments.file], arguments.overwrite)
    prepared = prepared_from(arguments)
    fit = _search(prepared.data, arguments)
    data, pick = fit.data, fit.pick
    if fit.outliers:
        tell([f"{fitting.outlier_note(fit, prepared.rows)} See --keep-outliers."])
    while pick and fit.front[pick].n_weights > (arguments.max_weights or float("inf")):
        pick -= 1
    model = fit.front[pick].model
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
    return INTERRUPTED if fit.interrupted else 0


def _language(path: str) -> str:
    if (suffix := Path(path).suffix.lower()) not in _SUFFIXES:
        raise Refusal(f"Cannot export to {path}: the name must end in {', '.join(_SUFFIXES)}.")
    return _SUFFIXES[suffix]


def _search(data: Dataset, arguments: argparse.Namespace) -> fitting.Fit:
    with progress_bar("Fitting") as show:
        show(0, "loading the engine, which is compiled on first use")

        def progress(now: fitting.Progress) -> None:
            best = f"{counted(now.n_weights, 'weight')}, validation R² {now.validation_r2:.3f}"
            show(now.share, f"generation {now.generation}, {best}")

        fit = fitting.fit(
            data,
            max_time=arguments.max_time,
            generations=arguments.generations,
            seed=arguments.seed,
            guard=not arguments.no_guard,
            progress=progress,
            keep_outliers=arguments.keep_outliers,
        )
        if not fit.interrupted:
            show(1, counted(fit.generations, "generation"))
    if fit.interrupted:
        tell([f"Stopped after {counted(fit.generations, 'generation')}; this is the best so far."])
    return fit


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
        "tree": str(model.tree),
        "n_weights": model.n_weights,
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
    labels = fitting.LABELS | {"model": f"Network, {counted(model.n_weights, 'weight')}"}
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
