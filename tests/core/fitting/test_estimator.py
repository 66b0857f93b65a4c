import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_friedman1
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks
from threadpoolctl import threadpool_limits

from core import Dataset, PNNRegressor
from core.fitting import warm_up
from core.fitting.grow import LocalSearch

X, Y = make_friedman1(200, 5, noise=0.5, random_state=0)


@pytest.mark.slow
@parametrize_with_checks([PNNRegressor(generations=1)])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.slow
def test_a_pipeline_can_be_searched_and_pickled():
    pipeline = make_pipeline(StandardScaler(), PNNRegressor(random_state=0))
    search = GridSearchCV(pipeline, {"pnnregressor__generations": np.array([1, 5])}, cv=2).fit(X, Y)
    assert search.best_params_ == {"pnnregressor__generations": 5}
    assert search.best_score_ > 0.9
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(search)).predict(X), search.predict(X))


@pytest.mark.slow
def test_generations_and_a_seed_fix_the_model_whatever_the_threads():
    def predictions(seed, threads):
        with threadpool_limits(threads):
            model = PNNRegressor(generations=4, random_state=seed).fit(X, np.tanh((Y - 14) / 2))
        return model.predict(X).tolist()

    assert predictions(1, 1) == predictions(1, 2) != predictions(2, 1)


def test_the_export_has_the_frames_names_and_the_guard():
    frame = pd.DataFrame(X, columns=["flow", "head", "c", "d", "e"])
    model = PNNRegressor(generations=2, random_state=0).fit(frame, pd.Series(Y, name="power"))
    source, module = model.export("python"), {}
    exec(source, module)
    assert "flow" in source
    assert "power" in source
    with pytest.warns(UserWarning, match=r"200 of 200 rows lie far .* 'flow' ran from 0\.0"):
        far = model.predict(frame * 50)
    np.testing.assert_allclose(module["predict"](X * 50), far, rtol=1e-9)
    assert np.abs(far).max() < 2 * Y.max()


@pytest.mark.filterwarnings("error")
def test_a_line_is_followed_beyond_its_data_without_a_warning():
    model = PNNRegressor(generations=2).fit(X, 2 + 3 * X[:, 1])
    np.testing.assert_allclose(model.predict(100 * X), 2 + 300 * X[:, 1])


@pytest.mark.slow
@pytest.mark.parametrize("named", [False, True])
def test_a_saved_estimator_predicts_and_exports_the_same(tmp_path, named):
    wide = np.column_stack((np.ones(len(X)), X))
    wide = pd.DataFrame(wide, columns=["idle", *"abcde"]) if named else wide
    model = PNNRegressor(generations=3, random_state=0).fit(wide, Y)
    model.save(tmp_path / "model.json")
    again = PNNRegressor.load(tmp_path / "model.json")
    for rows in (wide, np.asarray(wide) * 1.3):
        np.testing.assert_array_equal(again.predict(rows), model.model_.predict(rows))
    assert (again.export("c"), again.n_weights_) == (model.export("c"), model.n_weights_)


def test_a_frame_is_matched_by_name_and_needs_only_the_used_inputs():
    frame = pd.DataFrame(X, columns=[*"abcde"])
    model = PNNRegressor(generations=2).fit(frame, frame.a - 2 * frame.d)
    new = pd.DataFrame({"D": [1.0], "A": [5.0]})
    assert model.predict(new) == pytest.approx([3])
    with pytest.raises(ValueError, match=r"lacks the columns \['a'\]"):
        model.predict(new[["D"]])


def test_masked_values_are_refused():
    model, masked = PNNRegressor(generations=1).fit(np.ma.array(X), Y), np.ma.masked_less(X, 0.01)
    for call in (
        lambda: model.predict(masked),
        lambda: model.fit(masked, Y),
        lambda: model.fit(X, np.ma.masked_less(Y, 5)),
        lambda: Dataset.from_arrays(list(masked), Y),
    ):
        with pytest.raises(ValueError, match="masked values"):
            call()


def test_a_typo_is_left_out_with_a_warning_unless_it_is_kept():
    y = 5 + 2 * X[:, 0]
    typed = np.where(np.arange(len(y)) == 7, 100 * y, y)
    with pytest.warns(UserWarning, match=r"positions \[7\]"):
        assert PNNRegressor(generations=2).fit(X, typed).predict(X) == pytest.approx(y)
    kept = PNNRegressor(generations=2, random_state=0, keep_outliers=True).fit(X, typed)
    assert kept.predict(X) != pytest.approx(y, rel=0.1)


def test_ctrl_c_is_passed_on_and_leaves_the_best_so_far(monkeypatch):
    def interrupted(search):
        raise KeyboardInterrupt

    warm_up()
    monkeypatch.setattr(LocalSearch, "step", interrupted)
    model = PNNRegressor(max_time=600, random_state=0)
    with pytest.raises(KeyboardInterrupt):
        model.fit(X, Y)
    assert model.score(X, Y) > 0.5


@pytest.mark.slow
def test_intervals_cover_new_rows_and_survive_saving(tmp_path):
    new, truth = make_friedman1(1_000, 5, noise=0.5, random_state=1)
    model = PNNRegressor(generations=5, random_state=0).fit(X, Y, groups=np.arange(200) // 4)
    low, high = model.predict_interval(new, level=0.8)
    assert np.all(low < high) and 0.72 < np.mean((low <= truth) & (truth <= high)) < 0.97
    model.save(tmp_path / "model.json")
    again = PNNRegressor.load(tmp_path / "model.json").predict_interval(new, 0.8)
    np.testing.assert_array_equal(again, (low, high))


@pytest.mark.slow
def test_each_row_of_the_front_predicts_what_its_text_and_sympy_say():
    import sympy

    frame = pd.DataFrame(X, columns=["E", "flow (l/s)", "lambda", "v1", "__import__('os')"])
    model = PNNRegressor(generations=3, random_state=0, guard=False).fit(frame, Y)
    front = model.front_
    assert front["size"].is_monotonic_increasing and front.chosen.sum() == 1
    for index in (0, 1, len(front) - 1):
        assert model.select(index).score(frame, Y) == pytest.approx(front.r2[index], abs=1e-9)
        assert (model.export("text"), model.n_weights_) == (*front.loc[index, ["formula", "size"]],)
        value = model.sympy().xreplace({sympy.Symbol(n): x for n, x in frame.iloc[0].items()})
        assert float(value) == pytest.approx(model.predict(frame[:1])[0], rel=1e-7)


@pytest.mark.parametrize("kind", ["category", "str", object])
def test_categories_become_indicators_and_are_matched_again(tmp_path, kind):
    site = pd.Series(np.resize(["north", "south", "west", None], 200), dtype=kind)
    frame = pd.DataFrame({"site": site, "x": X[:, 0]})
    model = PNNRegressor(generations=2, random_state=0).fit(frame, X[:, 0] + 5 * (site == "west"))
    assert model.feature_names_in_.tolist() == ["site", "x"] and "site=west" in model.export("text")
    model.save(tmp_path / "model.json")
    new = pd.DataFrame({"x": [0.5, 0.5], "Site": ["West ", "north"]})
    for each in (model, PNNRegressor.load(tmp_path / "model.json")):
        assert each.predict(new) == pytest.approx([5.5, 0.5])
        with pytest.raises(ValueError, match="'site' has the level 'east'"):
            each.predict(new.assign(Site="east"))


@pytest.mark.parametrize(
    "values, cause",
    [
        (pd.date_range("2020-01-01", periods=200), "'odd' holds dates"),
        (pd.date_range("2020-01-01", periods=200).astype(str), "'odd' holds dates"),
        ([f"note {n}" for n in range(200)], "'odd' has too many different values"),
    ],
)
def test_a_column_that_cannot_be_used_is_named(values, cause):
    with pytest.raises(ValueError, match=cause):
        PNNRegressor(generations=1).fit(pd.DataFrame({"x": X[:, 0], "odd": values}), Y)
