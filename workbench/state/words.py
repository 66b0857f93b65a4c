"""Phrases that several pages share."""

from core.data.dataset import Dataset
from core.evolve.settings import Settings, differing

PARTS = {"train": "training", "validation": "validation", "test": "test"}
TREE_DISTANCE = (
    "Tree distance counts the nodes that are relabelled, added or removed. It is not eq. 2.5's "
    "count of mutations, which is at least half of it."
)


def sentence(error: ValueError) -> str:
    text = str(error).removesuffix(".")
    return f"{text[:1].upper() if text[:1].isascii() else text[:1]}{text[1:]}."


def differences(a: Settings, b: Settings, joint: str) -> list[str]:
    return [
        f"{spec.label} {spec.spell(getattr(a, name))} {joint} {spec.spell(getattr(b, name))}"
        for name, spec in differing(a, b).items()
    ]


def part_sizes(data: Dataset) -> str:
    return ", ".join(f"{len(getattr(data, part)):,} {name}" for part, name in PARTS.items())
