import csv
import io

import numpy as np
import pytest

from core.export.csv import to_csv


def rows(columns):
    return list(csv.reader(io.StringIO(to_csv(columns), newline="")))


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-A1", "@SUM(A1)", " =1", "\tx", "-1+1"])
def test_formula_like_text_stays_text(text):
    assert rows({text: [text]}) == [[f"'{text}"], [f"'{text}"]]


def test_numbers_keep_their_sign_and_every_digit():
    written = rows({"a": np.array([-0.1 - 0.2, np.nan]), "b": [-3, None], "c": ["-2.5", "x"]})
    assert written[1:] == [["-0.30000000000000004", "-3", "-2.5"], ["", "", "x"]]


def test_separators_quotes_and_line_ends_survive():
    assert rows({'a,"b"': ["c\rd", "e\nf"]}) == [['a,"b"'], ["c\rd"], ["e\nf"]]


def test_unequal_columns_are_refused():
    with pytest.raises(ValueError, match="equally long"):
        to_csv({"a": [1], "b": [1, 2]})
