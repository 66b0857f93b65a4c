"""How a network's derived inputs are printed, drawn and saved."""

import numpy as np
import pytest
import sympy

from core.export import LANGUAGES, export
from core.export.symbolic import expression_of
from core.model import model_file
from core.model.formula import TYPED, nested


def test_one_with_constants_gets_a_line_and_counts_in_the_size(derived):
    formula = nested(derived[0])
    *nodes, last = formula.written(TYPED).splitlines()
    assert last == "tt2 = tanh(0.086*([Temp (K)] - 301))"
    assert "*ln(age)*tt2 " in nodes[1]
    assert "*([Temp (K)]/t1)^2" in nodes[2]
    assert formula.n_weights == derived[0].n_weights == 3 * 6 + 2
    assert formula.error < 1e-3 * derived[0].y_transform.scale


def test_sympy_reads_only_the_tables_columns(derived):
    model, X = derived[0], derived[1][:20]
    function = sympy.lambdify([*map(sympy.Symbol, model.names)], expression_of(model))
    np.testing.assert_allclose(function(*X.T), model.predict(X), rtol=1e-8)


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_export_shows_them_and_no_unused_input(derived, language):
    text = export(derived[0], language)
    assert "tanh" in text.lower()
    assert "idle" not in text


def test_the_model_file_keeps_every_bit(derived):
    model, X = derived
    loaded = model_file.from_json(model_file.to_json(model))[0]
    assert model.predict_with_flags(X)[1].tolist() == [False] * 20 + [True] * 10
    np.testing.assert_array_equal(loaded.predict_with_flags(X), model.predict_with_flags(X))
