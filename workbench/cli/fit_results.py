"""What `pnn-workbench fit` prints and saves."""

import argparse
import os
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from core import fitting
from core.data.preparing.preparation import Prepared
from core.data.reading.cells import counted
from core.evolve.settings import Settings
from core.export import file_content
from core.fitting import summary
from core.fitting.baselines import offered
from core.fitting.choice import Choice, Pick, choose
from core.fitting.cross_validation import CrossValidation
from core.fitting.scores import NAMES, PARTS
from core.fitting.standard_errors import NOTE, Constant
from core.model import model_file
from core.model.calibration import LEVEL
from core.model.formula import TYPED, Formula, leaf_labels, readable
from core.model.guard import guard_notice
from core.support.fields import specs
from core.support.files import write_atomically
from core.support.refusal import Refusal
from workbench.cli.flags import engine_flags
from workbench.cli.output import print_json, print_text
from workbench.cli.table_options import stage, table_flags, tell
from workbench.state.command import fit_command

_REPEATED = (
    *("max_time", "generations", "max_weights", "pick"),
    *("no_guard", "keep_outliers", "no_cross_validation"),
)


def deliver(
    fit: fitting.Fit,
    folds: CrossValidation | None,
    prepared: Prepared,
    notes: Sequence[str],
    exports: Mapping[str, str],
    arguments: argparse.Namespace,
) -> None:
    """`notes` are on the search. `exports` has the language of each file to write."""
    data = fit.data
    if fit.outliers:
        notes = [*notes, fitting.outlier_note(fit, prepared.rows)]
        tell([f"{notes[-1]} See --keep-outliers."])
    with stage("Scoring", data.X.size):
        choice = choose(fit, _pick(fit, arguments), folds, not arguments.no_guard)
        model, report = choice.model, choice.report()
        formula, constants = readable(model, data.part("train")[0]), choice.constants()
    try:
        if arguments.save:
            write_atomically(arguments.save, model_file.to_json(model, prepared.recipe).encode())
        for path, language in exports.items():
            if language == "report":
                content = _report(choice, report, formula, [*prepared.notes, *notes], arguments)
            else:
                content = file_content(model, language)
            write_atomically(path, content)
    finally:  # A full disk must not cost the result of a long search.
        if arguments.json:
            print_json(_numbers(choice, formula, constants, report))
        else:
            print_text(_text(choice, formula, constants, report, arguments.generations is None))
        if any(report.touched.values()):
            touched = model.predict_with_flags(data.X)[1]
            tell([guard_notice(sorted(prepared.rows[touched].tolist()))])


def _pick(fit: fitting.Fit, arguments: argparse.Namespace) -> Pick:
    """A row that does not exist is refused with the front, so that the search was not in vain."""
    if isinstance(arguments.pick, str):
        return arguments.pick
    try:
        return fit.choose(arguments.pick, arguments.max_weights)
    except Refusal:
        tell(_front(fit, fit.pick))
        raise


def _report(
    choice: Choice,
    report: fitting.Report,
    formula: Formula,
    notes: Sequence[str],
    arguments: argparse.Namespace,
) -> bytes:
    """It will be passed on, so it names files without their folders."""
    from workbench.plots.report import html_report, repeating  # Matplotlib is slow to import.

    given = vars(arguments)
    engine = {name: given[name] for name in specs(Settings) if given[name] is not None}
    flags = table_flags(arguments, choice.fit.data.target) | {n: given[n] for n in _REPEATED}
    flags |= engine_flags(engine, [*map(os.path.basename, arguments.plugin)])
    timed = arguments.generations is None or arguments.max_time is not None
    repeat = repeating(fit_command(os.path.basename(arguments.file), flags), timed)
    return html_report(choice, report, formula, notes, repeat).encode()


def _numbers(
    choice: Choice, formula: Formula, constants: Sequence[Constant], report: fitting.Report
) -> dict[str, Any]:
    """Nothing here depends on how the file was laid out."""
    fit, data, model, held = choice.fit, choice.fit.data, choice.model, choice.held_out
    ranges = model.input_ranges() if model.clips else {}
    r2 = {part: score.r2 for part, score in report.scores["model"].items()}
    scores, halves = asdict(report), summary.half_width(choice)
    return {
        "target": data.target,
        "inputs": data.names,
        "rows": len(data.y),
        "split": {part: len(getattr(data, part)) for part in PARTS},
        "formula": formula.written(TYPED),
        "valid_ranges": {data.names[at]: ends for at, ends in ranges.items()},
        "formula_error": formula.error,
        "tree": None if model.expression else str(model.tree),
        "derived": leaf_labels(model, TYPED)[data.n_inputs :],
        "n_weights": formula.n_weights,
        "constants": [asdict(constant) for constant in constants],
        **{f"{part}_r2": r2.get(part) for part in PARTS},
        "scores": scores["scores"],
        "cross_validation": held
        and {
            "folds": int(held.folds.max()) + 1,
            "rows": len(held.rows),
            "scores": scores["cross_validation"],
        },
        "interval": halves and {"level": LEVEL, "half_width": halves},
        "beats_mean": report.beats_mean,
        "better_baseline": report.winner,
        "verdict": report.verdict,
        "guard": model.guard,
        "law": model.law,
        "guarded_rows": sum(report.touched.values()),
        "front": [
            {
                "row": row.row,
                "n_weights": row.n_weights,
                "validation_r2": row.r2,
                "validation_rmse": row.rmse,
                "formula": row.formula.written(TYPED),
            }
            for row in summary.front_rows(fit, choice.pick, None)
        ],
        "pick": choice.pick if isinstance(choice.pick, str) else choice.pick + 1,
        "generations": fit.generations,
        "interrupted": fit.interrupted,
    }


def _text(
    choice: Choice,
    formula: Formula,
    constants: Sequence[Constant],
    report: fitting.Report,
    timed: bool,
) -> str:
    lines = [f"{formula.text}\n{formula.validity}".strip(), "", formula.note, ""]
    if constants:
        lines += [*(f"  {c.role:13}{c.text}" for c in constants), NOTE, ""]
    again = ", and --generations to get the same front again" * timed
    lines += [*_front(choice.fit, choice.pick), f"Use --pick ROW for another{again}.", ""]
    lines += [*_scores(choice, formula, report), "", summary.interval_note(choice), report.verdict]
    if report.winner and report.winner in offered(choice.fit.data):
        lines.append(f"To take {NAMES[report.winner]} as the model, add --pick {report.winner}.")
    return "\n".join(lines) + "\n"


def _front(fit: fitting.Fit, pick: Pick) -> list[str]:
    part = PARTS[fit.data.choosing_part]
    lines = [f"  Row  Size {f'{part} R²':>14} {'RMSE':>10}  Formula"]
    for row in summary.front_rows(fit, pick):
        scores = f"{summary.spell_r2(row.r2):>14} {row.rmse:10.4g}"
        lines.append(
            f"{'>' if row.chosen else ' '}{row.row:4}{row.n_weights:6} {scores}  {row.text()}"
        )
    return lines


def _scores(choice: Choice, formula: Formula, report: fitting.Report) -> list[str]:
    data, model, judged = choice.fit.data, choice.model, report.judged_on
    kind = model.kind.capitalize() if model.expression else "Network"
    kind = "Model" if isinstance(choice.pick, str) else kind
    labels = fitting.LABELS | {"model": f"{kind}, {counted(formula.n_weights, 'weight')}"}
    counts = {name: f"{len(getattr(data, part)):,}" for part, name in PARTS.items()}
    crossed = f"{len(choice.held_out.rows):,}" if choice.held_out else ""
    columns = [
        [f"{name} R²", counts.get(name, crossed), *cells]
        for name, cells in summary.score_columns(report).items()
    ]
    errors = (f"{report.scores[who][judged].rmse:.4g}" for who in labels)
    columns.insert(len(report.scores["model"]), [f"{PARTS[judged]} RMSE", "", *errors])
    widths = [max(13, *(len(cell) + 2 for cell in column)) for column in columns]
    return [
        (f"{label:22}" + "".join(map(str.rjust, cells, widths))).rstrip()
        for label, *cells in zip(["", "Rows", *labels.values()], *columns, strict=True)
    ]
