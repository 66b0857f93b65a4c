"""What each phase of a generation did, in a sentence."""

import numpy as np

from core.evolve.generation import Generation
from core.kernels import records


def tell(before: Generation | None, after: Generation, phase: str) -> str:
    count, births = len(after.members), after.birth_records
    if before is None:
        return f"The run starts with {count} random trees, evaluated and ranked, best first."
    crossed, mutated, injected = (births[births["operator"] == code] for code in range(3))
    if phase == "select":
        parents = np.concatenate((crossed["parent"], mutated["parent"]))
        return (
            f"Select: {len(parents)} parents are drawn by {after.settings.selection} selection, "
            f"which favours the fit. They are {len(np.unique(parents))} different members."
        )
    if phase == "cross":
        whole = int(np.sum(crossed["locus"] < 0))
        return (
            f"Cross: {len(crossed)} parents pair up; {whole} stay whole and "
            f"{len(crossed) - whole} are cut (eq. 2.4). {_outcomes(crossed)}"
        )
    if phase == "mutate":
        edited = int(np.sum(mutated["edit"] != records.NO_EDIT))
        return (
            f"Mutate: of the other {len(mutated)} parents, {edited} mutate (eq. 2.3). "
            f"{_outcomes(mutated)}"
        )
    if phase == "evaluate":
        yours = f", {len(injected)} of them put in by you," if len(injected) else ""
        return (
            f"Evaluate: {int(np.sum(births['outcome'] == records.NEW))} new trees{yours} get their "
            "weights by least squares, and a fitness. The others keep their parents'."
        )
    if phase == "replace":
        return f"Replace: the worst {len(births)} trees go, and the children take their places."
    risen = int(np.sum(after.child_ranks < count - len(births)))
    best = "A child is the new best." if after.order[0] >= count - len(births) else ""
    return f"Rank: sorted by fitness, {risen} children rise into the better half. {best}"


def _outcomes(births: np.ndarray) -> str:
    new, copies, rejected = np.bincount(births["outcome"], minlength=3)
    return f"Children: {new} new, {copies} unchanged, {rejected} rejected for their size or depth."
