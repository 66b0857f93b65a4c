import numpy as np
import pandas as pd
import pytest

from core.data.options import Preparation
from core.data.preparing.preparation import prepare
from core.data.reading.table import read_table
from tests.reference.tables import INPUTS, holds_out_the_last, table

ROWS = 200
DATES = pd.date_range("2020-01-01", periods=ROWS).date
SEEDS = pytest.mark.parametrize("seed", range(5))


def draws(seed, columns=4):
    return np.random.default_rng(seed).normal(size=(columns, ROWS)).round(4)


def test_the_latest_rows_of_unrelated_random_walks_are_held_out():
    source = read_table(INPUTS / "random-walks.csv")
    prepared = prepare(source)
    assert holds_out_the_last(prepared.data)
    assert "latest are held out" in prepared.notes[-1]
    assert not holds_out_the_last(prepare(source, preparation=Preparation(split="random")).data)


@SEEDS
def test_walks_are_recognised_without_dates_and_in_any_order_with_them(seed):
    a, b, c, y = draws(seed).cumsum(axis=1)
    assert holds_out_the_last(prepare(table(a=a, b=b, c=c, y=y)).data)
    assert holds_out_the_last(prepare(table(t=range(ROWS), a=a, b=b, c=c, y=y)).data)
    order = np.argsort(y)
    data = prepare(table(date=DATES[order], a=a[order], y=y[order])).data
    assert data.y[data.test].tolist() == y[-40:].tolist()


@SEEDS
def test_a_table_that_is_merely_sorted_is_split_at_random(seed):
    a, b, c, noise = draws(seed)
    b, y = a + 0.2 * b, np.sin(3 * a) + 2 * a + 0.1 * c + 0.05 * noise
    for order in (np.argsort(a), np.argsort(-y), np.lexsort((y, c > 0)), np.arange(ROWS)):
        assert not holds_out_the_last(prepare(table(a=a[order], b=b[order], y=y[order])).data)
    assert not holds_out_the_last(prepare(table(date=DATES, a=a, y=y)).data)
    x = np.linspace(0, 5, ROWS)
    assert not holds_out_the_last(prepare(table(time=x, y=np.sin(9 * x) + 0.1 * noise)).data)
    assert not holds_out_the_last(prepare(table(date=DATES, x=x, y=x**2 + noise)).data)
    p, q, r = np.indices((5, 5, 8)).reshape(3, -1)
    assert not holds_out_the_last(prepare(table(p=p, q=q, r=r, y=np.sin(p * q) + r / 9)).data)


@pytest.mark.parametrize("split", ["auto", "chronological"])
def test_copies_of_a_row_stay_on_one_side(split):
    source = read_table(INPUTS / "repeated-rows.csv")
    prepared = prepare(source, preparation=Preparation(split=split, test=0.25))
    data = prepared.data
    sides = [set(data.y[rows]) for rows in (data.train, data.validation, data.test)]
    assert [len(side) for side in sides] == [14, 5, 6]
    assert len(set.union(*sides)) == len(set(data.groups)) == 25
    assert "copies of earlier rows in 175 rows" in prepared.notes[-1]


def test_a_row_copied_very_often_leaves_no_part_empty():
    a = [*range(10), *[3] * 200]
    for seed in range(20):
        data = prepare(table(a=a, y=np.square(a)), preparation=Preparation(seed=seed)).data
        sides = [set(data.y[rows]) for rows in (data.train, data.validation, data.test)]
        assert all(sides)
        assert sum(map(len, sides)) == 10


def test_trials_that_agree_by_chance_are_no_copies():
    a, b, y = np.random.default_rng(0).integers(0, 4, (3, ROWS))
    assert prepare(table(a=a, b=b, y=y)).data.groups is None


@pytest.mark.slow
@SEEDS
@pytest.mark.parametrize("name", ["n", "Rank", "plot"])
def test_a_counter_in_a_table_sorted_by_its_target_is_no_input(seed, name):
    a, noise = draws(seed, 2)
    order = np.argsort(y := a + noise)
    for counter in (range(1, ROWS + 1), range(ROWS, 0, -1), np.delete(range(7, ROWS + 9), [5, 50])):
        assert prepare(table(**{name: counter}, a=a[order], y=y[order])).data.names == ("a",)
    assert prepare(table(**{name: np.argsort(order)}, a=a, y=y)).data.names == ("a",)


@SEEDS
def test_an_input_that_goes_1_2_3_is_kept(seed):
    a, noise = draws(seed, 2)
    n = np.arange(1, ROWS + 1)
    for y in (3 * n + 0.2 * noise, 1.05**n, n + 5 * a, np.sqrt(n).round(2)):
        assert prepare(table(n=n, a=a, y=y)).data.names == ("n", "a")


@pytest.mark.slow
@SEEDS
@pytest.mark.parametrize("name", ["number", "Index", "run"])
def test_a_name_makes_no_counter_of_an_input_that_the_target_follows(seed, name):
    a, noise = draws(seed, 2)
    n = np.arange(1, ROWS + 1)
    assert prepare(table(**{name: n}, a=a, y=3 * n + 5 * a + noise)).data.names == (name, "a")
    assert prepare(table(**{name: n}, y=n**2)).data.names == (name,)
    for y in (2 * a, a + noise, np.sort(noise), np.sort(noise % 1)):
        assert prepare(table(**{name: n}, a=a, y=y)).data.names == ("a",)
