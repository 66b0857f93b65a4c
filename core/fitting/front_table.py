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
        """The formula on one line. A longer one ends in … after the last term that fits."""
        (left, (first, *terms)), *others = self.formula.lines(notation)
        if len(self.formula.equations) > 1:
            return f"a network of {len(self.formula.equations)} nodes"
        text = f"{left} = {first}"
        for term in terms:
            if len(text) + len(term) >= width:
                return f"{text} …"
            text += f" {term}"
        return text + ", …" * bool(others)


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
