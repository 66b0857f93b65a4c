"""A finished study as plain text, and as numbers for JSON."""

from dataclasses import asdict
from typing import Any

from core.tuning.comparison import Comparison, contrast
from core.tuning.findings import ARMS, Findings
from core.tuning.statistics import Difference, typical
from core.tuning.study import Study
from core.tuning.sweep import Results

LEGEND = "* best   = cannot be told from the best   s p_m saturates   ! ran out of new trees"


def text(study: Study, results: Results) -> str:
    if isinstance(study, Comparison):
        test = f"A against B: {_in_words(study.difference(results), study.paired)}."
        return "\n".join([contrast(study.a, study.b), *study.verdict(results), test])
    found = Findings.of(study, results)
    heading = (
        f"Validation MSE over the target's variance after {study.evaluations:,} evaluations, "
        f"geometric mean of {study.seeds} seed{'s' * (study.seeds > 1)}:"
    )
    tests = [
        f"Best cell against {ARMS[name].lower()} ({typical(found.fresh[name]):.3g}): "
        f"{_in_words(against)}."
        for name, against in found.against.items()
    ]
    return "\n".join([heading, "", *_grid(found), "", LEGEND, "", *found.sentences, "", *tests])


def _in_words(found: Difference, paired: bool = True) -> str:
    within = ", 95%: {:.3g} to {:.3g}".format(*found.interval) if found.interval else ""
    test, of = ("Wilcoxon", "seeds") if paired else ("Mann–Whitney", "pairs of runs")
    return (
        f"error ×{found.ratio:.3g}{within}; p = {found.p_value:.2g} ({test}); "
        f"wins {found.a12:.0%} of the {of}"
    )


def _grid(found: Findings) -> list[str]:
    rows = {mu: [f"{mu:g}"] for mu in found.sweep.mus}
    for cell, tied in zip(found.cells, found.ranking.tied, strict=True):
        standing = "*" if cell is found.best else "=" if tied else ""
        marks = standing + "s" * cell.saturated + "!" * bool(cell.stalled)
        rows[cell.mu].append(f"{cell.error:#.3g} {marks}")
    table = [["μ \\ κ", *(f"{kappa:g}" for kappa in found.sweep.kappas)], *rows.values()]
    width = 2 + max(len(entry) for row in table for entry in row)
    return ["".join(entry.ljust(width) for entry in row).rstrip() for row in table]


def numbers(study: Study, results: Results) -> dict[str, Any]:
    effort = {"seed": study.seed, "seeds": study.seeds, "evaluations": study.evaluations}
    if isinstance(study, Comparison):
        return effort | _comparison(study, results)
    found = Findings.of(study, results)
    fresh = {n: {"error": typical(errors), "errors": errors} for n, errors in found.fresh.items()}
    for name, against in found.against.items():
        fresh[name]["difference"] = _difference(against)
    return effort | {
        "settings": asdict(study.settings),
        "cells": [
            asdict(cell) | {"saturated": cell.saturated, "tied_with_best": bool(tied)}
            for cell, tied in zip(found.cells, found.ranking.tied, strict=True)
        ],
        "recommended": {"mu": found.best.mu, "kappa": found.best.kappa},
        "switch": found.switch,
        "makes_a_difference": found.makes_a_difference,
        "confirmation": fresh,
        "autocorrelation_agreement": found.agreement,
        "summary": found.sentences,
    }


def _comparison(study: Comparison, results: Results) -> dict[str, Any]:
    arms = {}
    for name, settings in (("A", study.a), ("B", study.b)):
        low, median, high = study.quartiles(results, name).tolist()
        arms[name.lower()] = {
            "settings": asdict(settings),
            "errors": study.errors(results, name),
            "lower_quartile": low,
            "median": median,
            "upper_quartile": high,
        }
    return {
        "checkpoints": study.checkpoints,
        **arms,
        "paired": study.paired,
        "difference": _difference(study.difference(results)),
        "summary": [contrast(study.a, study.b), *study.verdict(results)],
    }


def _difference(found: Difference) -> dict[str, Any]:
    return asdict(found) | {"significant": found.significant}
