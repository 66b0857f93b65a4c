"""The colours of a split's three parts, on the Data and Model pages."""

from workbench.plots import palette

COLOURS = {"train": palette.TRAINING, "validation": palette.VALIDATION, "test": palette.TEST}
