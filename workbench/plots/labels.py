"""Users' names, cut to fit an axis or a vertex."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache
from itertools import takewhile

from workbench.state.names import isolated


def short_labels(names: Iterable[str], most: int = 12) -> dict[str, str]:
    """By name, a label of up to `most` letters that no other name has, isolated for the screen.

    Pass all of a table's names, so that a column keeps its label whichever others are on show.
    """
    return _labels(tuple(dict.fromkeys(names)), most)


@lru_cache(32)
def _labels(names: tuple[str, ...], most: int) -> dict[str, str]:
    alike = defaultdict(list)
    for name in names:  # The end is kept, since that is where lags and levels differ.
        alike[name if len(name) <= most else f"{name[: most - 5]}…{name[-4:]}"].append(name)
    labels: dict[str, str] = {}
    for label, group in alike.items():
        labels |= _by_difference(group, most) if group[1:] else {group[0]: label}
    counts, number = Counter(labels.values()), 0
    for name in names:
        if counts[labels[name]] > 1 and len(name) > most:
            while labels[name] in counts:
                number += 1
                labels[name] = f"{name[: most - len(str(number)) - 2]}…#{number}"
    return {name: isolated(labels[name]) for name in names}


def _by_difference(names: list[str], most: int) -> dict[str, str]:
    """The start of each name, and the word in which they first differ."""
    shared = takewhile(lambda letters: len(set(letters)) == 1, zip(*names, strict=False))
    common, room = "".join(letters[0] for letters in shared), most - 3
    in_word = len(re.split(r"[\W_]", common)[-1])
    start = len(common) - (in_word if in_word < room else 0)
    labels = {}
    for name in names:
        rest = re.split(r"[\W_]", name[len(common) + 1 :])[0]
        word = name[start : len(common) + 1 + len(rest)][:room]
        head = name[: min(start, most - 1 - len(word))]
        labels[name] = name if len(name) <= most else f"{head}…{word}"
    return labels
