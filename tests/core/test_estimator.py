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

from core import PNNRegressor
from core.fitting import warm_up
from core.fitting.climb import Climb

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
    far = model.predict(frame * 50)
    np.testing.assert_allclose(module["predict"](X * 50), far, rtol=1e-9)
    assert np.abs(far).max() < 2 * Y.max()


def test_ctrl_c_is_passed_on_and_leaves_the_best_so_far(monkeypatch):
    def interrupted(climb):
        raise KeyboardInterrupt

    warm_up()
    monkeypatch.setattr(Climb, "step", interrupted)
    model = PNNRegressor(max_time=600, random_state=0)
    with pytest.raises(KeyboardInterrupt):
        model.fit(X, Y)
    assert model.score(X, Y) > 0.5
