"""What happened in a birth, in sentences."""

from collections.abc import Sequence

from core.analysis.births.effect import EditScript, Fit
from core.analysis.births.variation import Variation
from core.analysis.named_text import input_name
from core.evolve.generation import Birth
from core.evolve.settings import Settings
from core.model.tree import Tree
from workbench.state.names import isolated

MOST_NAMED = 4
EDITS = {
    "none": "The child is a copy.",
    "insert": "Insert: a new node goes above the subtree at locus {locus}, with a new branch.",
    "delete": "Delete: the node at locus {locus} goes, and its larger child moves up.",
    "substitute": "Substitute: locus {locus} gets another allele.",
    "redraw": "Uniform replacement: every allele is drawn again.",
    "replace": "Replacement: each allele changes at the replacement rate.",
    "custom": "A plug-in made the child; its colours follow a shortest edit.",
    "swap": "Swap: the mate's subtree takes the place of the parent's.",
    "graft": "Graft: the whole mate goes in at the parent's cut.",
    "piece": "The child is the piece cut from the mate, where the whole parent was grafted.",
    "splice": "Splice: both go under a new root.",
}


def edit(variation: Variation) -> str:
    return EDITS[variation.edit].format(locus=variation.locus)


def story(birth: Birth, settings: Settings) -> str:
    """The probability, the draw and what followed."""
    if birth.operator == "mutation":
        parts = [f"Mutation: {_chance('p_m', birth.probability, birth.draw)}."]
    else:
        own = _chance("p_c", birth.probability, birth.draw)
        mates = _chance("p_c", birth.mate_probability or 0, birth.mate_draw or 0)
        parts = [f"Crossover. Parent: {own}, so {_cut(birth.locus)}."]
        parts.append(f"Mate: {mates}, so {_cut(birth.mate_locus)}.")
    parts.append(EDITS[birth.edit].format(locus=birth.locus))
    if birth.operator == "crossover" and settings.replace_after_crossover:
        parts.append("Replacement mutation followed.")
    if birth.outcome == "rejected":
        parts.append("That broke a cap or left a bare input, so the parent stands in.")
    elif birth.outcome == "copy" and birth.edit != "none":
        parts.append("That gave the parent again.")
    return " ".join(parts)


def caption(role: str, tree: Tree, fit: Fit | None, rank: int | None = None) -> str:
    ranked = "" if rank is None else f"rank {rank + 1}, "
    return f"{role}: {ranked}size {tree.size}" + (f", fitness {number(fit.fitness)}" if fit else "")


def change(before: Fit, after: Fit) -> str:
    verdict = "unchanged"
    if after.fitness != before.fitness:
        verdict = "better" if after.fitness < before.fitness else "worse"
    return (
        f"Fitness {number(before.fitness)} → {number(after.fitness)} ({verdict}).\n"
        f"Output distance {after.distance(before):.3g}."
    )


def script(edits: EditScript, names: Sequence[str]) -> str:
    a, b = edits.a, edits.b
    last = -min(*a.genes, *b.genes)
    names = [isolated(input_name(number, names)) for number in range(1, last + 1)]
    kinds = {
        "relabelled": [f"{a.label(i, names)} → {b.label(j, names)}" for i, j in edits.relabelled],
        "deleted": [a.label(locus, names) for locus in edits.deleted],
        "inserted": [b.label(locus, names) for locus in edits.inserted],
    }
    parts = [
        f"{len(found)} {kind} ({', '.join(found[:MOST_NAMED] + ['…'] * (len(found) > MOST_NAMED))})"
        for kind, found in kinds.items()
        if found
    ]
    distance = sum(map(len, kinds.values()))
    return f"Tree distance {distance} = {' + '.join(parts)}." if parts else "The trees are equal."


def number(value: float) -> str:
    return f"{value:.4g}".replace("-", "−").replace("inf", "∞")


def _chance(name: str, probability: float, draw: float) -> str:
    """With as many digits as it takes to tell the two apart."""
    digits = next((n for n in range(3, 9) if f"{draw:.{n}g}" != f"{probability:.{n}g}"), 9)
    sign = "<" if draw < probability else "≥"
    return f"draw {draw:.{digits}g} {sign} {name} = {probability:.{digits}g}"


def _cut(locus: int | None) -> str:
    return "kept whole" if locus is None else f"cut at locus {locus}"
