import re
from dataclasses import replace

import numpy as np
import pytest

from core import Dataset, Tree
from core.model.formula import TYPED, expanded, nested, readable
from core.model.formula.nodes import nested_formula
from core.model.formula.notation import shown_names
from core.model.model import Model

X = np.random.default_rng(0).uniform(1, 5, (200, 4))
a, b, c, d = X.T
FULL = 9  # the polynomial with all six terms


def followed(formula, rows):
    """Work the printed text out, as a reader would."""
    names, _ = shown_names(formula.model)
    lines = [line.split(" = ", 1) for line in formula.written(TYPED).splitlines()]
    values = {"columns": rows.T}
    spelt = {TYPED.name(name): f"columns[{at}]" for at, name in enumerate(names)}
    pattern = "|".join(rf"(?<!\w){re.escape(name)}(?!\w)" for name in spelt)
    for left, right in reversed(lines):
        code = re.sub(pattern, lambda name: spelt[name[0]], right).replace("^", "**")
        values[left] = eval(code, values)
    return values[lines[0][0]]


def test_a_product_comes_back_as_exactly_its_terms(fitted):
    model = fitted("p1(x1,x2)", X, 3 + 2 * a * b, names="abcd")
    assert expanded(model).text == nested(model).text == "y = 3 + 2·a·b"
    assert readable(model).written(TYPED) == "y = 3 + 2*a*b"


def test_two_levels_multiply_out_and_dust_is_dropped():
    data = Dataset.from_arrays(X, a * b + c**2 - d, names="abcd")
    (ma, mb, mc, md), (sa, sb, sc, sd) = data.x_transform.mean, data.x_transform.scale
    weights = np.zeros((7, 6))
    weights[0] = np.array([-data.y_transform.mean, 1, 1, 1e-11, 1e-11, 0]) / data.y_transform.scale
    weights[1] = ma * mb, sa * mb, sb * ma, sa * sb, 0, 1e-10
    weights[4] = mc**2 - md, 2 * mc * sc, -sd, 0, sc**2, 0
    model = Model.from_weights(Tree([FULL, FULL, -1, -2, FULL, -3, -4]), weights, data)
    assert expanded(model).text == readable(model).text == "y = a·b + c² − d"


def test_a_small_weight_on_a_large_column_is_not_dust(fitted):
    model = fitted("p1(x1,x2)", X * 1e6, 3 + 2 * a * b, names="abcd")
    assert expanded(model).text == "y = 3 + 2e-12·a·b"
    model = fitted("p1(x1,x2)", X / 1e6, 3 + 2.5 * a * b, names="abcd")
    assert expanded(model).text == "y = 3 + 2.5e+12·a·b"


@pytest.mark.parametrize("digits", [2, 4, 9, None])
def test_the_stated_error_is_that_of_the_printed_text(awkward, digits):
    model, rows = awkward[0], awkward[1][:20]
    formula = nested(model, digits, rows)
    error = np.abs(followed(formula, rows) - model.predict(rows)).max()
    stated = float(re.search(r"at most (\S+) on 20 rows", formula.note)[1])
    assert 0 < error <= stated * 1.001 < 1.2 * error
    assert digits or error < 1e-3 * model.y_transform.scale


def test_rows_the_guard_touches_are_not_counted_as_rounding(awkward):
    model, rows = awkward
    assert nested(model, 12, rows).error < 1e-8
    assert "leaves out the guard" in nested(model).note
    assert "guard" not in nested(replace(model, guard=False)).note


def test_a_column_far_from_zero_gets_an_origin_or_more_digits(fitted):
    rows = X + np.array([2000, 0, 0, 0])
    model = fitted("p1(p1(x1,x2),x1)", rows, np.sin(a) * b, names=["year", *"bcd"])
    lines, single = nested(model, X=rows), expanded(model, X=rows)
    assert "(year − 2003)" in lines.text
    assert lines.digits < single.digits
    for formula in (lines, single):
        np.testing.assert_allclose(followed(formula, rows), model.predict(rows), atol=0.003)


def test_names_cannot_be_mistaken_for_nodes_or_for_each_other(awkward):
    text = nested(awkward[0]).text
    assert "\nzz1 = " in text
    assert nested_formula(awkward[0])[1][1].startswith(" zz1 = ")
    assert all(name in text for name in ("[a (1)]", "[a (2)]", "[Temp (°C)]", "[=1+1]"))


def test_a_long_expansion_is_declined_before_it_is_begun(awkward, fitted, monkeypatch):
    chain = fitted(Tree([9] * 60 + [-1] * 61), X, np.sin(a))
    monkeypatch.delattr("core.model.formula.equations._variables")
    assert expanded(awkward[0]) is None
    assert expanded(chain) is None


def test_a_constant_target_and_a_bare_leaf(fitted):
    assert readable(fitted("p1(x1,x2)", X, np.full(len(X), -7.0))).text == "y = −7"
    assert nested(fitted("p1(x1,x2)", X, a).submodel(1)).text == "y = x1"
