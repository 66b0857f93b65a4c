"""Which of the theorem's assumptions a race breaks, and what follows: one sentence each."""

from collections.abc import Iterator
from math import log

from core.gsgp import sphere_rate
from workbench.semantic.race import Race

POOR_DISTORTION = 3.0
SLOW_RULE = 0.5  # an unhindered 1/5 rule makes a little over half of the bound's progress

ALL_HOLD = (
    "The theorem holds: G has rank k, so semantic steps are isotropic in output space and "
    "the search is a (1+1)-ES on a sphere, whatever the basis."
)


def broken_assumptions(race: Race) -> dict[str, str]:
    """Sentences by the name of what fails. Empty if the theorem holds as the slides state it."""
    return dict([*_of_the_matrix(race), *_of_the_step_size(race), *_of_the_operators(race)])


def ending(race: Race) -> str:
    """Why a finished race is over."""
    if not race.problem.optimum.any():
        return "Nothing to search for: the best fit is zero everywhere, which is where runs start."
    if race.evaluations < race.budget:
        return "Finished: every run has reached ε or stalled."
    if race.shortened:
        return "Finished early, at the limit on work: use fewer runs or samples for a longer race."
    return "Finished: the evaluations are used up."


def _of_the_matrix(race: Race) -> Iterator[tuple[str, str]]:
    problem = race.problem
    k, m, r = problem.k, problem.m, problem.rank
    if r < min(k, m):
        yield "Lost rank", (
            f"the basis functions are so alike on these samples that G has rank {r}, not "
            f"{min(k, m)}, so the search can only close on the least-squares fit in {r} directions."
        )  # fmt: skip
    elif k > m:
        yield "k > m", (
            f"steps reach only {r} of the {k} output directions, so the search is a sphere of "
            f"dimension {r} round the least-squares fit, and the error stops at the floor."
        )  # fmt: skip
    semantic = race.now("semantic")
    if semantic.stalled:
        yield "Stalled", (
            f"at a condition number of {problem.condition:.1e}, rounding swallows every step once "
            f"the distance is near {semantic.median:.0e}, so the descent ends short of ε."
        )  # fmt: skip


def _of_the_step_size(race: Race) -> Iterator[tuple[str, str]]:
    settings, r = race.settings, race.problem.rank
    period = r if settings.period == "rank" else race.problem.k
    if not settings.adapt:
        yield "Fixed σ", (
            "once the distance is down to about one step, nearly every child overshoots, so the "
            "straight descent flattens out, even on the true sphere."
        )  # fmt: skip
    elif log(1 / settings.c) / period < SLOW_RULE * sphere_rate(r) and r > 2:
        yield "Slow 1/5 rule", (
            f"σ can shrink by only c = {settings.c:.3g} every {period} evaluations, so the "
            "distance can fall no faster than that."
        )  # fmt: skip


def _of_the_operators(race: Race) -> Iterator[tuple[str, str]]:
    distortions = {name: lane.mutation.distortion for name, lane in race.lanes.items()}
    if distortions["semantic"] > 1.01:
        yield "Σ not isotropic", (
            f"output steps are {distortions['semantic']:,.1f} times longer than wide, so the "
            "search sees an ellipsoid, not a sphere, and slows down."
        )  # fmt: skip
    if distortions.get("surrogate", 1) == float("inf"):
        yield "Poor surrogate", (
            "its matrix has a lower rank than G, so some output directions are out of its reach."
        )  # fmt: skip
    elif distortions.get("surrogate", 1) > POOR_DISTORTION:
        yield "Poor surrogate", (
            f"its {race.problem.k} points are spread unlike the samples, so its output steps are "
            f"{distortions['surrogate']:,.0f} times longer than wide and it falls behind."
        )  # fmt: skip
    if "population" in race.lanes:
        yield "Population", (
            "the theorem and the bound cover one parent and one child, so for the population "
            "they are only a reference."
        )  # fmt: skip
