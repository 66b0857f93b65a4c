import numpy as np
import pytest
from sklearn.linear_model import Ridge
from sklearn.metrics import mean_absolute_error, r2_score
from sklearn.preprocessing import PolynomialFeatures

from core import Dataset, Run
from core.fitting import baselines, report
from core.fitting.rows import Rows


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("degree", [1, 2])
@pytest.mark.parametrize(("rows", "inputs"), [(80, 3), (20, 25)])
def test_the_ridges_agree_with_scikit_learn(monkeypatch, rows, inputs, degree, weighted):
    monkeypatch.setattr(baselines, "_RIDGES", np.array([0.05]))
    X, new = np.random.default_rng(0).normal(size=(2, rows, inputs))
    y = 1 + X[:, 0] * X[:, 1] + np.sin(X[:, 2])
    terms = PolynomialFeatures(degree, include_bias=False).fit(X)
    weights = np.linspace(0.1, 1.9, rows) if weighted else None
    expected = Ridge(0.05 * rows).fit(terms.transform(X), y, weights).predict(terms.transform(new))
    found = baselines.ridge(Rows(X.T, y, weights=weights), degree)
    np.testing.assert_allclose(found(new), expected, atol=1e-8)


def test_the_report_scores_each_part_and_counts_guarded_rows():
    X = np.random.default_rng(0).uniform(-2, 2, (300, 2))
    X[-1, 0] = 2.6
    y = (X[:, 0] * X[:, 1]) ** 2
    data = Dataset.from_arrays(X, y, validation=0.2, test=0.2, chronological=True)
    run = Run(data)
    run.step(20)
    found, predicted = report(run.best.model, data), run.best.predict(X[-60:])
    score = found.scores["model"]["test"]
    assert score.r2 == pytest.approx(r2_score(y[-60:], predicted))
    assert score.mae == pytest.approx(mean_absolute_error(y[-60:], predicted))
    assert found.touched["train"] == 0 < found.touched["test"]
    assert found.verdict == (
        "On the 60 test rows the model beats the mean, the linear baseline and the degree-2 ridge."
    )
