"""Cut-and-splice crossover (section 2.3.2)."""

from typing import Any

import numpy as np

from core.kernels import records as r
from core.kernels.jit import inner
from core.kernels.prefix import START, append, random_polynomial, subtree_end
from core.kernels.streams import below, uniform


@inner
def _cut(size: int, stream: np.ndarray, rules: Any) -> tuple[float, float, int]:
    """Eq. 2.4: p_c = min(1, κ/√|g|), its draw, and the cut (−1 if the tree is kept whole)."""
    probability = min(1.0, rules.kappa / np.sqrt(size))
    draw = uniform(stream)
    locus = 1 + below(stream, size - 1)
    return probability, draw, locus if (draw < probability) == rules.kappa_cuts else -1


@inner
def cross(
    out: np.ndarray,
    own: np.ndarray,
    mate: np.ndarray,
    second: bool,
    birth: Any,
    stream: np.ndarray,
    rules: Any,
) -> int:
    """Write the child of `own`. Both children of a pair read one stream, in the same order."""
    one = _cut(len(mate) if second else len(own), stream, rules)
    two = _cut(len(own) if second else len(mate), stream, rules)
    birth.probability, birth.draw, locus = two if second else one
    birth.mate_probability, birth.mate_draw, mate_locus = one if second else two
    birth.operator, birth.locus, birth.mate_locus = r.CROSSOVER, locus, mate_locus

    start = max(mate_locus, START)
    end = subtree_end(mate, start)
    if locus >= 0:
        birth.edit = r.SWAP if mate_locus >= 0 else r.GRAFT
        size = append(out, START, own, START, locus)
        size = append(out, size, mate, start, end)
        return append(out, size, own, subtree_end(own, locus), len(own))
    if mate_locus >= 0:
        birth.edit = r.PIECE
        return append(out, START, mate, start, end)
    birth.edit = r.SPLICE
    out[0] = random_polynomial(stream, rules)
    return append(out, append(out, START + 1, own, START, len(own)), mate, start, end)
