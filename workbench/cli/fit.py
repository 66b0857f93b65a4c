"""`pnn-workbench fit`: from a table to a formula.

The engine takes a second to load, so it is imported only once a progress bar shows.
"""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from core.data.preparing.preparation import Prepared
from core.data.reading.cells import counted
from core.export import LANGUAGES
from core.support.fields import Spec
from core.support.refusal import Refusal
from workbench.cli import INTERRUPTED
from workbench.cli.flags import add_engine_flags, add_flag, engine_settings
from workbench.cli.output import add_overwrite_flag, check_outputs
from workbench.cli.progress import progress_bar
from workbench.cli.table_options import add_table_arguments, prepared_from, tell

if TYPE_CHECKING:
    from core.fitting import Fit
    from core.fitting.cross_validation import CrossValidation

_SEARCH = {
    "max_time": Spec(
        2.0, "", "Seconds to search for, unless only --generations is given.", low=0.01, high=1e6
    ),
    "generations": Spec(
        0, "", "Search this long instead; the same seed then gives the same model.", low=1, high=1e9
    ),
    "max_weights": Spec(0, "", "Pick a model with at most so many weights.", low=1, high=1e6),
}
_SUFFIXES = {language.suffix: name for name, language in LANGUAGES.items()} | {".html": "report"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_table_arguments(parser, weighs=True)
    search = parser.add_argument_group("the search")
    for name, spec in _SEARCH.items():
        add_flag(search, name, spec, **({} if spec.default else {"help": spec.help}))
    search.add_argument(
        "--no-guard", action="store_true", help="let the model extrapolate, and risk a blow-up"
    )
    search.add_argument(
        "--keep-outliers", action="store_true", help="also fit rows that look like typing errors"
    )
    search.add_argument(
        "--no-cross-validation",
        action="store_true",
        help="score a small table on its test rows alone, in half the time",
    )
    about = "They steer the short runs that give the first networks, and hardly matter to a fit."
    add_engine_flags(parser.add_argument_group("the engine's settings", about), defaults=False)
    results = parser.add_argument_group("results")
    results.add_argument(
        "--pick",
        metavar="ROW",
        type=_pick,
        help="take this row of the front instead, or the baseline linear or quadratic",
    )
    results.add_argument("--save", metavar="MODEL", help="write a JSON file for `predict`")
    results.add_argument(
        "--export",
        metavar="FILE",
        action="append",
        default=[],
        help=f"write the model as {', '.join(_SUFFIXES)} (a report), by the file's ending; "
        "may be repeated",
    )
    add_overwrite_flag(results)
    results.add_argument("--json", action="store_true", help="print one JSON object")


def run(arguments: argparse.Namespace) -> int:
    exports = {path: _language(path) for path in arguments.export}
    outputs = [(arguments.save, "model"), *exports.items()]
    check_outputs(outputs, [arguments.file, *arguments.plugin], arguments.overwrite)
    engine = engine_settings(arguments)
    prepared = prepared_from(arguments)
    if isinstance(arguments.pick, str) and arguments.max_weights:
        raise Refusal("--max-weights cannot shorten a baseline; give it or --pick, not both.")
    fit, folds, notes, stopped = _search(prepared, engine, arguments)
    from workbench.cli.fit_results import deliver

    deliver(fit, folds, prepared, notes, exports, arguments)
    return INTERRUPTED if stopped else 0


def _pick(text: str) -> int | str:
    if (word := text.strip().lower()) in ("linear", "quadratic"):
        return word
    if word.isdecimal() and int(word):
        return int(word)
    raise argparse.ArgumentTypeError(
        f"must be a row's number, linear or quadratic, not {text!r:.60}"
    )


def _language(path: str) -> str:
    if (suffix := Path(path).suffix.lower()) not in _SUFFIXES:
        raise Refusal(f"Cannot export to {path}: the name must end in {', '.join(_SUFFIXES)}.")
    return _SUFFIXES[suffix]


def _search(
    prepared: Prepared, engine: dict[str, Any], arguments: argparse.Namespace
) -> tuple["Fit", "CrossValidation | None", list[str], bool]:
    """Also notes on the search, and whether Ctrl-C came."""
    with progress_bar("Fitting") as show:
        show(0, "loading the engine, which is compiled on first use")
        from core import fitting
        from core.fitting.budget import Budget
        from core.fitting.cross_validation import cross_validate, is_small
        from core.fitting.start import START
        from core.fitting.starvation import Stopwatch
        from core.forecasting.lagged import search_for

        def progress(now: fitting.Progress) -> None:
            best = f"{counted(now.n_weights, 'weight')}, validation R² {now.validation_r2:.3f}"
            show(now.share, f"generation {now.generation}, {best}")

        how = {
            "max_time": arguments.max_time,
            "generations": arguments.generations,
            "seed": arguments.seed,
            "guard": not arguments.no_guard,
            "settings": replace(START, **engine),
        }
        fitting.warm_up()
        stopwatch = Stopwatch()
        search = search_for(data := prepared.data, prepared.recipe)
        fit = search(data, progress=progress, keep_outliers=arguments.keep_outliers, **how)
        notes = [stopwatch.note(Budget(arguments.max_time, arguments.generations).seconds)]
        folds, stopped, length = None, fit.interrupted, counted(fit.generations, "generation")
        if not stopped and is_small(data) and not arguments.no_cross_validation:
            try:
                folds = cross_validate(
                    fit, search=search, progress=lambda _: show(1, "cross-validating"), **how
                )
            except KeyboardInterrupt:
                stopped = True
                notes.append("Stopped before the cross-validation was done.")
        if not stopped:
            show(1, length)
    if fit.interrupted:
        notes = [f"Stopped after {length}; this is the best so far."]
    tell(notes := [note for note in notes if note])
    return fit, folds, notes, stopped
