"""Names for populations, and for numbers too large to write out."""

import math
from collections import Counter
from collections.abc import Collection, Iterable
from string import ascii_uppercase

import numpy as np

from core.analysis.theory.markov import Chain

MOST_NAMED, LONGEST_SPELT = 20, 4  # states on a plot; trees in a name
RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def power(log10: float) -> str:
    """The number with this logarithm, as 1,610 or 4.1×10⁷."""
    if log10 < 6:
        return f"{10**log10:,.0f}"
    exponent = math.floor(log10 - math.log10(0.995))  # 9.96 would round to 10.0
    return f"{10 ** (log10 - exponent):.1f}×10{str(exponent).translate(RAISED)}"


def letters(trees: Iterable[int]) -> str:
    return "".join(ascii_uppercase[tree] for tree in trees)


def state_name(trees: Collection[int]) -> str:
    """AAB, or for a larger population 5A+2C."""
    if len(trees) <= LONGEST_SPELT:
        return letters(trees)
    return "+".join(f"{count}{letter}" for letter, count in Counter(letters(trees)).items())


def uniform_ticks(chain: Chain) -> dict[float, str]:
    """A few of the uniform states, named and far enough apart to be read."""
    ticks: dict[float, str] = {}
    for state in np.flatnonzero(chain.uniform).tolist():
        if state - max(ticks, default=-np.inf) >= len(chain.uniform) / 7:
            ticks[state] = state_name(chain.members[state])
    return ticks


def state_names(chain: Chain) -> list[str]:
    return list(map(state_name, chain.members))
