"""Laws beyond polynomials: which are found, which are trusted, and how they read."""

from itertools import count
from pathlib import Path

import numpy as np
import pytest

from core import Dataset
from core.data.preparing.preparation import prepare
from core.data.reading.table import read_table
from core.fitting import budget, fit, warm_up
from core.fitting.closed_forms.sums import SumSearch
from core.model.formula import TYPED, readable
from core.support.cancelling import CancelToken

INPUTS = Path(__file__).parents[2] / "inputs"


def table(law, rows=120, noise=0.0, low=1.0, high=4.0, seed=0, **options):
    random, inputs = np.random.default_rng(seed), law.__code__.co_argcount
    X = random.uniform(low, high, (rows, inputs))
    y = law(*X.T) * (1 + noise * random.normal(size=rows))
    return Dataset.from_arrays(X, y, names="abcd"[:inputs], **options)


def typed(model):
    return readable(model).written(TYPED)


EXACT = {
    "y = a^2*c/(4*pi*b)": lambda a, b, c: a**2 * c / (4 * np.pi * b),
    "y = a*b/(a*c + b)": lambda a, b, c: 1 / (1 / a + c / b),
    "y = 7.3*a*exp(-b/c)": lambda a, b, c: 7.3 * a * np.exp(-b / c),
    "y = a*tanh(0.37*b/c)": lambda a, b, c: a * np.tanh(0.37 * b / c),
    "y = a*cos(b) + 2*ln(c)": lambda a, b, c: a * np.cos(b) + 2 * np.log(c),
    "y = 12 + 5.5*exp(-0.83*a)": lambda a: 12 + 5.5 * np.exp(-0.83 * a),
    "y = 4 + 2*a + 3*b - c + 0.5*d": lambda a, b, c, d: 4 + 2 * a + 3 * b - c + d / 2,
    "y = a*exp(-0.4*b) + c": lambda a, b, c: a * np.exp(-0.4 * b) + c,
    "y = sin(3*a)*cos(2*b) + 0.6*b": lambda a, b: np.sin(3 * a) * np.cos(2 * b) + 0.6 * b,
    "y = b*cos(5*a + 0.7)*exp(-0.3*a)": lambda a, b: b * np.cos(5 * a + 0.7) * np.exp(-0.3 * a),
    "y = sin(2.2*a + 1.3*b)": lambda a, b: np.sin(2.2 * a + 1.3 * b),
    "y = 4.84*a^(2/3)": lambda a: 4.84 * a ** (2 / 3),
}


@pytest.mark.parametrize("text", EXACT)
def test_an_exact_law_is_found_with_its_simple_constants(text):
    found = fit(table(EXACT[text]), generations=50)
    assert (typed(found.model), found.model.law, found.generations) == (text, True, 0)
    assert not found.front[0].model.input_ranges()


def test_the_noisy_waves_give_their_law():
    model = fit(Dataset.builtin("waves"), generations=15).model
    assert model.law
    assert model.predict([[5, 7]]) == pytest.approx([np.sin(15) * np.cos(14) + 4.2], abs=0.05)


def test_a_noisy_law_at_a_physical_scale_holds_far_beyond_its_data():
    data = table(lambda a, b: 2.3e-28 * a / b**2, noise=0.02, low=1e-10, high=5e-10, test=0.2)
    model = fit(data, generations=3).model
    assert model.predict([[1e-7, 1e-8]]) / 2.3e-19 == pytest.approx([1], rel=0.01)
    assert model.expression.constants / 2.3e-28 == pytest.approx([1], rel=0.01)


@pytest.mark.parametrize(
    ("name", "text"), [("power-curve", "y = 0.5 + 3*x^(-0.4)"), ("cubic", "y = 1 + 2*x + x^3")]
)
def test_a_small_input_gives_its_law(name, text):
    model = fit(prepare(read_table(INPUTS / f"{name}.csv")).data, generations=5).model
    assert (typed(model), model.law) == (text, True)


@pytest.mark.slow
@pytest.mark.parametrize("formulas", [False, True])
def test_what_only_imitates_a_sine_is_not_extrapolated(formulas):
    data = table(lambda a: np.sin(a / 3), rows=200, low=0, high=6)
    model = fit(data, generations=15, formulas=formulas).model
    assert np.abs(model.predict(data.X) - data.y).max() < 1e-4
    assert model.law == formulas
    if formulas:
        assert model.predict([[100]]) == pytest.approx([np.sin(100 / 3)])
    else:
        assert model.far_outside([[100]]).all()
        assert abs(model.predict([[100]])[0]) < 1.2


@pytest.mark.slow
@pytest.mark.parametrize("shape", [lambda a: np.arctan(3 * a - 6), lambda a: np.abs(a - 2) + 1])
def test_a_formula_that_only_imitates_a_curve_is_no_law(shape):
    assert not any(entry.model.law for entry in fit(table(shape), generations=4).front)


@pytest.mark.slow
@pytest.mark.parametrize("rows", [9, 16, 60])
def test_noise_gives_no_formula(rows):
    for values in np.random.default_rng(rows).lognormal(0, 0.7, (6, rows, 3)):
        model = fit(Dataset.from_arrays(values[:, 1:], values[:, 0]), generations=1).model
        assert not (model.expression and model.law)


@pytest.mark.slow
def test_a_product_and_a_sine_are_found_among_999_inputs():
    X = np.random.default_rng(0).normal(size=(1_000, 999))
    data = Dataset.from_arrays(X, X[:, 400] * X[:, 77] + np.sin(X[:, 900]))
    assert typed(fit(data, generations=10).model) == "y = x78*x401 + sin(x901)"


def test_generations_bound_the_search_whatever_the_clock_says(monkeypatch):
    data = table(lambda a, b: a / (1 + b**2), noise=0.02)
    first = fit(data, generations=2).model
    monkeypatch.setattr(budget, "clock", count(0, 1_000).__next__)
    assert fit(data, generations=2).model.expression == first.expression is not None


def test_cancelling_ends_the_search_at_once(monkeypatch):
    warm_up()
    sweeps, token = [], CancelToken()
    monkeypatch.setattr(SumSearch, "sweep", lambda search: sweeps.append(token.cancel()))
    with token:
        assert fit(table(lambda a, b: a / b, noise=0.1), generations=50).interrupted
    assert len(sweeps) == 1


def test_the_jacobian_is_the_slope_by_each_constant():
    data = table(lambda a: 0.71 + 3.3 * a**-0.43)
    model = fit(data, generations=2).model
    constants, X = model.expression.constants, data.X[:5]
    moved = [model.with_constants(constants + step).predict(X) for step in 1e-7 * np.eye(3)]
    slopes = (np.array(moved) - model.predict(X)).T / 1e-7
    np.testing.assert_allclose(model.expression.jacobian(X), slopes, rtol=1e-4)


def test_a_level_is_never_squared_or_multiplied_by_another():
    random = np.random.default_rng(0)
    x, site = random.uniform(1, 5, 200), random.integers(3, size=200)
    y = np.choose(site, [x, 3 - x**2, 2 * x + 5]) + random.normal(0, 0.3, 200)
    X = np.column_stack((x, site == 1, site == 2))
    data = Dataset.from_arrays(X, y, names=["x", "site=south", "site=west"], validation=0.2)
    for entry in fit(data, generations=4, formulas=False).front:
        terms = [term for _, line in entry.formula.lines(TYPED) for term in line]
        assert all(term.count("site=") <= 1 and "]^" not in term for term in terms)
        assert entry.n_weights == len(terms)
        assert readable(entry.model, X).error < 0.01


def test_the_front_is_a_short_table_of_which_any_row_can_be_chosen():
    data = table(lambda a, b, c: 3 * np.abs(a - 2) + 1.3 * b + 0.6 * c, noise=0.02, validation=0.2)
    found = fit(data, generations=6)
    rows = found.table(most=4)
    assert [rows[0].row, rows[-1].row] == [1, len(found.front)]
    assert 4 <= len(rows) < len(found.front)
    assert [row.row for row in rows if row.recommended] == [found.choose() + 1]
    assert rows[1].rmse == pytest.approx(
        found.front[found.choose(rows[1].row)].validation_mse ** 0.5
    )
    assert found.front[found.choose(max_weights=4)].n_weights in (2, 3, 4)
    with pytest.raises(ValueError, match="no row 99"):
        found.choose(99)
    assert all(len(row.text(24)) <= 24 for row in found.table())
