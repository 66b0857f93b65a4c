"""The three parts of a split, as the Data and Model pages name and colour them."""

from core.data.dataset import Dataset
from workbench.plots import palette

PARTS = {"train": "training", "validation": "validation", "test": "test"}
COLOURS = {"train": palette.TRAINING, "validation": palette.VALIDATION, "test": palette.TEST}


def part_sizes(data: Dataset) -> str:
    return ", ".join(f"{len(getattr(data, part)):,} {name}" for part, name in PARTS.items())
