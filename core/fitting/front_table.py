"""The front as a short table of size, error and formula."""

from collections.abc import Sequence
from dataclasses import dataclass

from core.fitting.front import Entry, is_gap
from core.model.formula import PRINTED, Formula, Notation


@dataclass(frozen=True)
class FrontRow:
    """`row` counts the whole front from 1. Errors are on the validation rows, if there are any."""

    row: int
    n_weights: int
    r2: float
    rmse: float
    formula: Formula
    recommended: bool
    chosen: bool

    def text(self, width: int = 60, notation: Notation = PRINTED) -> str:
        """The formula on one line. A longer one loses its left side, and then its end."""
        if (nodes := len(self.formula.equations)) > 1:
            return f"a network of {nodes} nodes"
        (left, terms), *others = self.formula.lines(notation)
        right = " ".join(terms) + "".join(f", {name} = {' '.join(own)}" for name, own in others)
        if len(whole := f"{left} = {right}") <= width:
            return whole
        if len(right) <= width:
            return right
        cut = max(right.rfind(sign, 0, width) for sign in (" ", notation.times, "/"))
        return right[: cut + 1 if cut > 0 else width - 1] + "…"


def front_table(front: Sequence[Entry], pick: int, chosen: int, most: int | None) -> list[FrontRow]:
    """The row whose neighbours are nearest in size goes first, so that no gap opens needlessly.

    Below the pick none opens at all, even if more than `most` rows stay.
    """
    kept, sizes = list(range(len(front))), [entry.n_weights for entry in front]
    while most is not None and len(kept) > most:
        inner = zip(kept, kept[1:], kept[2:], strict=False)
        gaps = [
            (sizes[b] / sizes[a], at)
            for a, at, b in inner
            if at not in (pick, chosen) and (at > pick or not is_gap(sizes[a], sizes[b]))
        ]
        if not gaps:
            break
        kept.remove(min(gaps)[1])
    rows = []
    for at in kept:
        entry = front[at]
        rmse = entry.validation_error**0.5 * entry.model.y_transform.scale
        scores = entry.n_weights, entry.validation_r2, rmse
        rows.append(FrontRow(at + 1, *scores, entry.formula, at == pick, at == chosen))
    return rows
