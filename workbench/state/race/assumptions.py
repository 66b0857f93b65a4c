"""Which of the theorem's assumptions a race breaks, and what follows: one sentence each."""

from math import inf, log

from workbench.state.race.race import Race
from workbench.state.race.words import amount

POOR_DISTORTION = 3.0
USUAL_COST = 9  # an unhindered 1/5 rule cuts the distance by e within this many times r evaluations

ALL_HOLD = (
    "The theorem holds: G has rank k, so semantic steps are isotropic in the outputs, and the "
    "search is a (1+1)-ES on a sphere."
)


def broken_assumptions(race: Race) -> dict[str, str]:
    """Sentences by the name of what fails. Empty if the theorem holds as the slides state it."""
    if not race.problem.optimum.any():
        return {"Nothing to search for": "the best fit is zero everywhere, where every run starts."}
    return _of_the_matrix(race) | _of_the_step_size(race) | _of_the_operators(race)


def ending(race: Race) -> str:
    """Why a finished race is over."""
    if race.evaluations < race.budget:
        return "Finished: every run has reached ε or stalled."
    if race.shortened:
        return "Finished early, at the limit on work: use fewer runs or samples for a longer race."
    if race.now("semantic").needed == inf and not broken_assumptions(race):
        return "Finished: the evaluations ran out before ε. The race can be longer: see More."
    return "Finished: the evaluations are used up."


def _of_the_matrix(race: Race) -> dict[str, str]:
    broken = {}
    problem = race.problem
    k, m, r = problem.k, problem.m, problem.rank
    if r < min(k, m):
        broken["Lost rank"] = (
            f"the basis functions are so alike here that G has rank {r}, not {min(k, m)}, so the "
            "best within reach is the least-squares fit."
        )
    elif k > m:
        broken["k > m"] = (
            f"steps reach only {r} of the {k:,} output directions, so the search closes on the "
            "least-squares fit, and the error stops at the floor."
        )
    semantic = race.now("semantic")
    if semantic.stalled:
        broken["Stalled"] = (
            f"at a condition number of {amount(problem.condition)}, rounding swallows every step "
            f"near a distance of {amount(semantic.median)}, so the descent ends short of ε."
        )
    return broken


def _of_the_step_size(race: Race) -> dict[str, str]:
    broken = {}
    settings, r = race.settings, race.problem.rank
    period = r if settings.period == "rank" else race.problem.k
    if not settings.adapt:
        broken["Fixed σ"] = (
            "once the distance is about one step, nearly every child overshoots, so the descent "
            "flattens out, even on the true sphere."
        )
    elif settings.rule == "fifth" and period / log(1 / settings.c) > USUAL_COST * r:
        every = "evaluation" if period == 1 else f"{period:,} evaluations"
        broken["Slow 1/5 rule"] = (
            f"σ can shrink only by c = {settings.c:.3g} every {every}, so the distance can fall "
            "no faster than that."
        )
    return broken


def _of_the_operators(race: Race) -> dict[str, str]:
    broken = {}
    distortions = {name: lane.mutation.distortion for name, lane in race.lanes.items()}
    if race.settings.stretch > 1 and distortions["semantic"] >= 1.05:
        broken["Stretched Σ"] = (
            f"output steps are {amount(distortions['semantic'])} times as long as wide, so the "
            "search sees an ellipsoid, and the longer that is the slower it goes."
        )
    if distortions.get("surrogate") == inf:
        broken["Poor surrogate"] = (
            "its matrix has a lower rank than G, so some output directions are out of its reach."
        )
    elif distortions.get("surrogate", 1) > POOR_DISTORTION:
        broken["Poor surrogate"] = (
            f"its {race.problem.k:,} points lie unlike the samples, so its output steps are "
            f"{amount(distortions['surrogate'])} times as long as wide and it falls behind."
        )
    if "population" in race.lanes:
        broken["Population"] = (
            "the theorem and the bound cover one parent and one child, so for the population "
            "they are only a reference."
        )
    return broken
