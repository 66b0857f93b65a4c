"""A data frame's categories as 0/1 inputs, named as those of a file are."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from core.data.named_columns import folded
from core.data.options import Preparation
from core.data.preparing.categories import BLANK, alike, is_category, level_codes
from core.data.preparing.preparation import inputs_for
from core.data.preparing.recipe import Recipe
from core.data.reading.cells import BLANKS, key, label, listed, quoted
from core.data.reading.columns import TEXT, Column
from core.support.refusal import Refusal

MOST_LEVELS = 200  # of a column whose type says that it is a category
_TIMES = ("datetime64", "datetime", "date", "time", "timedelta64", "timedelta", "period")


def recipe_of(frame: Any, target: str) -> Recipe | None:
    """None if all its columns are numbers. A column that cannot be an input is refused by name."""
    frame, how, levels = _as_pandas(frame), Preparation(), {}
    for name, values in frame.items():
        declared = isinstance(values.dtype, pd.CategoricalDtype)
        if not declared and _holds_numbers(values):
            continue
        column = _column(values)
        dated = pd.api.types.infer_dtype(values) in _TIMES or column.kind == "date"
        if dated and not declared:
            raise Refusal(
                f"Column {quoted(str(name))} holds dates or times, which cannot be an input. "
                "Drop it, or turn it into a number, such as the days since the start."
            )
        groups = alike(column, np.arange(len(values)))
        if len(groups) > MOST_LEVELS or not (declared or is_category(column, how.max_levels)):
            raise Refusal(
                f"Column {quoted(str(name))} has too many different values for a category. Drop "
                f'it, or declare one of up to {MOST_LEVELS} levels with astype("category").'
            )
        levels[str(name)] = tuple(sorted((g[0] for g in groups), key=lambda n: (key(n), n)))
    if not levels:
        return None
    names = [str(name) for name in frame.columns]
    if len(set(names)) < len(names):
        raise Refusal("X has two columns of the same name")
    return Recipe(target, inputs_for(names, target, levels, how), levels)


def with_indicators(frame: Any, recipe: Recipe, needed: Sequence[int]) -> pd.DataFrame:
    """`frame`, and the indicators among the `needed` inputs whose categories it has."""
    frame = _as_pandas(frame).rename(columns=str)
    places = {folded(name): at for at, name in enumerate(frame.columns)}
    places |= {name: at for at, name in enumerate(frame.columns)}
    codes, added = {}, {}
    for item in (recipe.inputs[at] for at in needed):
        at = places.get(item.column, places.get(folded(item.column)))
        if item.level is None or at is None:
            continue
        levels = recipe.levels[item.column]
        if at not in codes:
            column = _column(frame.iloc[:, at])
            codes[at] = level_codes(column, levels, recipe.spellings.get(item.column, {}))
            if np.isnan(codes[at]).any():
                raise Refusal(
                    f"Column {quoted(item.column)} has the level "
                    f"{quoted(column.cell(int(np.isnan(codes[at]).argmax())))}, but the model "
                    f"knows only {listed([quoted(level) for level in levels])}."
                )
        added[item.name] = 1.0 * (codes[at] == levels.index(item.level))
    return frame.assign(**added)


def _as_pandas(frame: Any) -> pd.DataFrame:
    if isinstance(frame, pd.DataFrame):
        return frame
    return pd.DataFrame({name: np.asarray(frame[name]) for name in frame.columns})


def _holds_numbers(values: pd.Series) -> bool:
    """Also as objects or as text."""
    if pd.api.types.is_numeric_dtype(values):
        return True
    if pd.api.types.infer_dtype(values) in _TIMES:
        return False
    return bool(pd.to_numeric(values.dropna(), errors="coerce").notna().all())


def _column(values: pd.Series) -> Column:
    codes, distinct = pd.factorize(values)
    spelt = [BLANK if key(text) in BLANKS else text for text in map(label, distinct.tolist())]
    texts = np.array([*spelt, BLANK], TEXT)[codes]
    at = np.flatnonzero(texts != BLANK)
    return Column(str(values.name), np.full(len(values), np.nan), at, texts[at])
