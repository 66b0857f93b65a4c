"""Whether a handed-in run is what its link gives."""

import math
import time
from enum import StrEnum
from urllib.parse import parse_qs

from core.evolve.operators import within_caps
from core.evolve.run import Run
from core.model.tree import Tree
from core.support.cancelling import CancelToken
from workbench.lessons.lab import RunResult, finite
from workbench.state import links
from workbench.state.controller import Controller
from workbench.state.options import Options

SAME = 1e-6
ROUNDING = 0.01  # Far more than another processor moves one fit: a breach is an accusation.
EXACT = 1e-12  # an error that is all rounding
LONGEST_LINK = 100_000


class Finding(StrEnum):
    """As the sheet answers "genuine?", from the best to the worst."""

    GENUINE = "yes"
    UNREPLAYED = "could not be replayed here"
    ALTERED = "no"


def link_of(claim: RunResult) -> links.Link:
    return links.Link(parse_qs(claim.link[:LONGEST_LINK]))


def examine(claim: RunResult, deadline: float, population: int) -> tuple[Finding, str]:
    """With the reason. No work is done after `deadline`, or for more than `population` trees."""
    if (seconds := deadline - time.monotonic()) > 0:
        options = Options(population, history_mb=100, cache_mb=200, link_seconds=seconds)
        with CancelToken(seconds):
            return _examine(claim, Controller(options))
    return Finding.UNREPLAYED, "the time for this file ran out"


def _examine(claim: RunResult, controller: Controller) -> tuple[Finding, str]:
    """Rounding can swap two trees' ranks and lead a run elsewhere. It cannot change generation 0,
    which the seed alone draws, or the errors of a given tree."""
    link = link_of(claim)
    if not link.values.keys() >= {"problem", "seed", "generation"} or "data" in link.values:
        return Finding.ALTERED, "its link names no run"
    links.restore_run(controller, link)
    if link.problems:
        return Finding.UNREPLAYED, link.problems[0]
    run, generation = controller.run, controller.position
    found = RunResult.of(run, generation, claim.link)
    if claim.first_trees != found.first_trees:
        return Finding.ALTERED, "its seed gives another generation 0"
    measured = ("evaluations", "size", "training", "validation")
    if all(_near(getattr(claim, name), getattr(found, name), SAME) for name in measured):
        return Finding.GENUINE, ""
    if not _is_true_of_its_tree(claim, run, generation):
        return Finding.ALTERED, "its best tree does not give the figures that it states"
    return Finding.UNREPLAYED, "it starts alike but ends otherwise, as on another processor"


def _is_true_of_its_tree(claim: RunResult, run: Run, generation: int) -> bool:
    evaluator, settings = run.current.evaluator, run.change_at(generation).settings
    try:
        tree = evaluator.checked(Tree.parse(claim.tree))
    except ValueError:
        return False
    if tree.size != claim.size or not within_caps(tree, settings):
        return False
    training = evaluator.score([tree], settings)["mse"][0]
    validation = evaluator.model(tree, settings).squared_errors(*run.data.part("validation")).mean()
    pairs = (claim.training, training), (claim.validation, validation)
    return all(_near(stated, finite(true), ROUNDING) for stated, true in pairs)


def _near(a: float, b: float, tolerance: float) -> bool:
    return math.isclose(a, b, rel_tol=tolerance, abs_tol=EXACT)
