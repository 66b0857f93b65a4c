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


@parametrize_with_checks([PNNRegressor(generations=1)])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def test_a_pipeline_can_be_searched_and_pickled():
    pipeline = make_pipeline(StandardScaler(), PNNRegressor(random_state=0))
    search = GridSearchCV(pipeline, {"pnnregressor__generations": np.array([1, 5])}, cv=2).fit(X, Y)
    assert search.best_params_ == {"pnnregressor__generations": 5}
    assert search.best_score_ > 0.9
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(search)).predict(X), search.predict(X))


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
