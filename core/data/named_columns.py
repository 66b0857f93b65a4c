"""Finding a model's inputs among a data frame's columns."""

from collections import Counter
from collections.abc import Sequence

from core.support.refusal import Refusal


def default_names(count: int) -> tuple[str, ...]:
    return tuple(f"x{number}" for number in range(1, count + 1))


def folded(name: object) -> str:
    """Without letter case and spaces."""
    return "".join(str(name).casefold().split())


def unlike(names: Sequence[str]) -> set[str]:
    """The names that stay unlike all others when folded, so that any spelling finds them."""
    counts = Counter(map(folded, names))
    return {name for name in names if counts[folded(name)] == 1}


def places_of(
    columns: Sequence[object], names: Sequence[str], needed: Sequence[int]
) -> list[int] | None:
    """Where the `needed` ones of `names` stand in `columns`; None if only position can tell.

    The Python export spells out the same rule.
    """
    given, loose = [str(column) for column in columns], unlike(names)
    unnamed = tuple(names) == default_names(len(names))
    # scikit-learn's transformers count their columns from x0.
    if given == list(names) or (unnamed and given == ["x0", *names[:-1]]):
        return None
    found = [
        [at for at, column in enumerate(given) if column == name]
        or [
            at
            for at, column in enumerate(given)
            if name in loose and folded(column) == folded(name)
        ]
        for name in (names[column] for column in needed)
    ]
    lacking = [
        names[column]
        for column, places in zip(needed, found, strict=True)
        if len(places) != 1 or names.count(names[column]) > 1
    ]
    if not lacking:
        return [places[0] for places in found]
    named = any(isinstance(column, str) for column in columns)
    if any(found) or (named and not unnamed):
        raise Refusal(f"X lacks the columns {lacking}, or has them twice")
    return None
