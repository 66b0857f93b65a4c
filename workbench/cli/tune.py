"""`pnn-workbench tune`: a μ × κ map, or two sets of settings against each other."""

import argparse
from contextlib import ExitStack, closing
from dataclasses import replace
from typing import Any

from core.data.dataset import Dataset
from core.evolve.settings import Settings
from core.export.csv import to_csv
from core.support.fields import specs
from core.support.files import write_atomically
from core.support.refusal import Refusal
from core.tuning import report
from core.tuning.cluster import Cluster
from core.tuning.comparison import Comparison
from core.tuning.findings import Findings
from core.tuning.journal import Journal, cached_path
from core.tuning.pool import JOBS, LocalPool
from core.tuning.study import Backend, Study, carry_out, count_done
from core.tuning.sweep import EVALUATIONS, KAPPAS, MUS, SEEDS, Results, Sweep
from core.tuning.trial import require_validation, warm_up
from workbench.cli.flags import add_engine_flags, add_flag, engine_flags, engine_settings
from workbench.cli.output import add_overwrite_flag, check_outputs, print_json, print_text
from workbench.cli.progress import progress_bar
from workbench.cli.table_options import add_table_arguments, prepared_from, table_flags, tell
from workbench.state.command import changed, fit_command, spell_flags

AXES = {"mu": MUS, "kappa": KAPPAS}
HARDLY = (
    "In a fit these settings steer only the first networks, and hardly change its accuracy. "
    "To fit with the best cell:"
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_table_arguments(parser)
    study = parser.add_argument_group("what to compare")
    for name, values in AXES.items():
        listed = " ".join(f"{value:g}" for value in values)
        add_flag(study, name, specs(Settings)[name], nargs="+", help=f"default: {listed}")
    add_flag(study, "seeds", SEEDS, default=SEEDS.default)
    add_flag(study, "evaluations", EVALUATIONS, default=EVALUATIONS.default)
    study.add_argument(
        "--against",
        metavar="NAME=VALUE",
        nargs="+",
        help="instead of a map, compare the settings with a copy that has these changes",
    )

    work = parser.add_argument_group("work and results")
    where = work.add_mutually_exclusive_group()
    add_flag(where, "jobs", JOBS)
    where.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster instead")
    work.add_argument(
        "--journal", metavar="FILE", help="keep finished runs here, and reuse those already in it"
    )
    work.add_argument("--csv", metavar="FILE", help="write a row for each run")
    add_overwrite_flag(work)
    work.add_argument("--json", action="store_true", help="print one JSON object")

    add_engine_flags(parser.add_argument_group("settings of every run"), without=AXES)


def run(arguments: argparse.Namespace) -> int:
    outputs = [(arguments.csv, "runs"), (arguments.journal, "journal")]
    check_outputs(outputs, [arguments.file, *arguments.plugin], arguments.overwrite)
    study, data = _study(arguments), prepared_from(arguments).data
    require_validation(data)
    with ExitStack() as stack:
        backend: Backend = (
            stack.enter_context(closing(LocalPool(arguments.jobs or JOBS.default)))
            if arguments.scheduler is None
            else Cluster(arguments.scheduler)
        )
        journal = Journal(arguments.journal or cached_path(study, data), study, data)
        _complete(study, data, backend, journal)

    results = journal.results
    if arguments.csv:
        write_atomically(arguments.csv, to_csv(study.columns(results)).encode())
    best = _recommended(study, results)
    if arguments.json:
        numbers = {"target": data.target, "rows": len(data.y), **report.numbers(study, results)}
        print_json(numbers | ({"fit_flags": spell_flags(engine_flags(best, []))} if best else {}))
    else:
        print_text(report.text(study, results) + "\n")
    if best:
        flags = table_flags(arguments, data.target) | engine_flags(best, arguments.plugin)
        advice = f"{HARDLY}\n  {fit_command(arguments.file, flags)}"
        if arguments.json:
            tell([advice])
        else:
            print_text(f"\n{advice}\n")
    if not arguments.journal:
        journal.path.unlink(missing_ok=True)
    return 0


def _recommended(study: Study, results: Results) -> dict[str, Any]:
    """A map's best cell, with the other settings that were changed. A comparison has none."""
    if not isinstance(study, Sweep):
        return {}
    best = Findings.of(study, results).best
    return changed(study.settings) | {"mu": best.mu, "kappa": best.kappa}


def _study(arguments: argparse.Namespace) -> Study:
    given = engine_settings(arguments)
    axes = {name: given.pop(name) for name in AXES if name in given}
    effort = arguments.seeds, arguments.evaluations, arguments.seed
    if not arguments.against:
        return Sweep(Settings(**given), axes.get("mu", MUS), axes.get("kappa", KAPPAS), *effort)
    for name, listed in axes.items():
        if len(listed) > 1:
            raise Refusal(f"with --against, --{name} takes one value, not {len(listed)}")
        given[name] = listed[0]
    first = Settings(**given)
    return Comparison(first, replace(first, **dict(map(_change, arguments.against))), *effort)


def _change(word: str) -> tuple[str, Any]:
    spelt, equals, text = word.partition("=")
    name, fields = spelt.strip().lower().replace("-", "_"), specs(Settings)
    if not equals or name not in fields:
        raise Refusal(
            f"--against takes NAME=VALUE, not {word!r:.60}; the names are {', '.join(fields)}"
        )
    return name, fields[name].parse(name, text)


def _complete(study: Study, data: Dataset, backend: Backend, journal: Journal) -> None:
    done = count_done(study, journal.results)
    if done:
        tell([f"Resuming with {done:,} of {study.total:,} runs already finished."])
    try:
        with (
            progress_bar("Tuning") as show,
            closing(carry_out(study, data, backend, journal.results)) as finished,
        ):
            if done < study.total and not isinstance(backend, Cluster):
                show(done / study.total, "compiling; later runs reuse the result")
                warm_up()
            for trial, outcome in finished:
                journal.add(trial, outcome)
                done += 1
                show(done / study.total, f"{done:,} of {study.total:,} runs")
    except (KeyboardInterrupt, OSError):
        if done:
            tell([f"Stopped after {done:,} of {study.total:,} runs. The same command resumes."])
        raise
