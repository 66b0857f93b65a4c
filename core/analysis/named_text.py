"""A tree or schema as text, with the columns' names in place of x1, x2, …

A name that is not one plain word stands in square brackets, and a ] in it is doubled.
"""

import re
from collections.abc import Callable, Sequence

BRACKETED = r"\[(?:[^\]]|\]\])*\]?"
_NUMBERED = re.compile(r"[xX]([0-9]{1,5})")
_RESERVED = re.compile(r"[pP][0-9]+|[#*]")
_DIRECTION_MARKS = dict.fromkeys(range(0x2066, 0x206A))


def input_name(number: int, names: Sequence[str]) -> str:
    """Of x`number`, also if the data has no such input."""
    if number <= len(names):
        return names[number - 1]
    return f"input {number}" if _numbers_mislead(names) else f"x{number}"


def with_names(text: str, names: Sequence[str], wrap: Callable[[str], str] = str) -> str:
    """`text` with each of x1, x2, … spelt as its name, and passed through `wrap`."""

    def spell(found: re.Match[str]) -> str:
        if not int(found[1] or 0):
            return found[0]
        name = input_name(int(found[1]), names)
        plain = name.isidentifier() and not _RESERVED.fullmatch(name)
        return wrap(name if plain else f"[{name.replace(']', ']]')}]")

    return re.sub(rf"{BRACKETED}|\b{_NUMBERED.pattern}\b", spell, text)


def with_numbers(text: str, names: Sequence[str]) -> str:
    """The inverse of `with_names`. An unknown name is left for the parser to refuse.

    A typed x3 stays the third input, unless the names themselves count in another way.
    """
    exact = {name.translate(_DIRECTION_MARKS): f"x{at}" for at, name in enumerate(names, 1)}
    folded = {name.casefold(): number for name, number in exact.items()}
    known = folded | exact if len(folded) == len(exact) else exact
    misleading = _numbers_mislead(names)

    def number(name: str) -> str | None:
        return known.get(name) or (known.get(name.casefold()) if known is not exact else None)

    def word(found: re.Match[str]) -> str:
        if _RESERVED.fullmatch(found[0]):
            return found[0]
        unknown = misleading and _NUMBERED.fullmatch(found[0])
        return number(found[0]) or (f"[{found[0]}]" if unknown else found[0])

    def part(found: re.Match[str]) -> str:
        typed = found[0]
        if typed.startswith("["):
            return number(typed[1:].removesuffix("]").replace("]]", "]")) or typed
        whole = None if _RESERVED.fullmatch(typed.strip()) else number(typed.strip())
        return whole or re.sub(r"\S+", word, typed)

    return re.sub(rf"{BRACKETED}|[^(),\[]+", part, text.translate(_DIRECTION_MARKS))


def _numbers_mislead(names: Sequence[str]) -> bool:
    numbered = ((_NUMBERED.fullmatch(name), at) for at, name in enumerate(names, 1))
    return any(found and int(found[1]) != at for found, at in numbered)
