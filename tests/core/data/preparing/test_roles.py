"""Groups, weights, and inputs that are the target in disguise."""

import numpy as np
import pandas as pd
import pytest

from core.data.preparing.preparation import prepare
from core.data.reading.table import read_table

RANDOM = np.random.default_rng(0)
X, Z = RANDOM.uniform(1, 9, (2, 60))
Y = X * Z


def prepared(columns, **roles):
    frame = pd.DataFrame({"x": X, "z": Z, "y": Y} | columns)
    return prepare(read_table(frame.to_csv(index=False).encode()), **roles)


@pytest.mark.parametrize("count", [3, 5, 20])
@pytest.mark.parametrize("spell", [int, "lot {}".format])
def test_a_group_stays_on_one_side_and_is_neither_input_nor_target(count, spell):
    lots = np.arange(60) % count
    data = prepared({"lot": [*map(spell, lots)]}, group="lot").data
    sides = [set(lots[rows]) for rows in (data.train, data.validation, data.test)]
    assert all(sides) and sum(map(len, sides)) == count
    assert (data.names, data.target) == (("x", "z"), "y")


def test_rows_without_weight_are_dropped_with_a_note():
    found = prepared({"w": [0, None, *range(1, 59)]}, weight="w")
    assert found.data.weights.tolist() == list(range(1, 59)) and found.data.names == ("x", "z")
    assert "Dropped 2 rows (2, 3), with no weight above 0" in " ".join(found.notes)


@pytest.mark.parametrize(
    "columns, roles, cause",
    [
        ({"g": np.arange(60) % 2}, {"group": "g"}, "2 groups, too few"),
        ({"w": np.arange(60) - 1}, {"weight": "w"}, "has '-1' in row 2"),
        ({"w": ["a", "b"] * 30}, {"weight": "w"}, "has 'a' in row 2"),
        ({}, {"weight": "y", "target": "y"}, "cannot also"),
    ],
)
def test_a_column_that_cannot_group_or_weigh_is_refused(columns, roles, cause):
    with pytest.raises(ValueError, match=cause):
        prepared(columns, **roles)


@pytest.mark.parametrize(
    "copy, named",
    [((1.8 * Y + 32).round(1), True), (-np.log(Y), True), (Y + RANDOM.normal(0, 3, 60), False)],
)
def test_the_target_in_disguise_is_named(copy, named):
    notes = " ".join(prepared({"other": copy}, target="y").notes)
    assert ("Input 'other' alone gives 'y'" in notes) == named and "Input 'x'" not in notes
