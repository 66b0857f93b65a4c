"""`pnn-workbench fit`: from a table to a formula.

The engine takes a second to load, so it is imported only once a progress bar shows.
"""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from core.data.dataset import Dataset
from core.data.reading.cells import counted
from core.export import LANGUAGES
from core.support.fields import Spec
from core.support.refusal import Refusal
from workbench.cli import INTERRUPTED
from workbench.cli.flags import add_flag
from workbench.cli.output import add_overwrite_flag, check_outputs
from workbench.cli.progress import progress_bar
from workbench.cli.table_options import add_table_arguments, prepared_from, tell

if TYPE_CHECKING:
    from core.fitting import Fit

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
    from workbench.cli.fit_results import deliver

    deliver(fit, prepared, exports, arguments)
    return INTERRUPTED if fit.interrupted else 0


def _language(path: str) -> str:
    if (suffix := Path(path).suffix.lower()) not in _SUFFIXES:
        raise Refusal(f"Cannot export to {path}: the name must end in {', '.join(_SUFFIXES)}.")
    return _SUFFIXES[suffix]


def _search(data: Dataset, arguments: argparse.Namespace) -> "Fit":
    with progress_bar("Fitting") as show:
        show(0, "loading the engine, which is compiled on first use")
        from core import fitting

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
