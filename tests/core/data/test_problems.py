import numpy as np
import pytest

from core import Dataset, Run, Settings
from core.data.problems import PROBLEMS, ProblemChoice
from core.support.fields import specs
from core.tuning.statistics import typical
from core.tuning.trial import Trial, run_trial

SYNTHETIC = [name for name, problem in PROBLEMS.items() if problem.synthetic]


def linear_predictions(data):
    H = np.c_[np.ones(len(data.y)), data.X]
    return H @ np.linalg.lstsq(H[data.train], data.y[data.train])[0]


@pytest.mark.parametrize("name", PROBLEMS)
def test_each_problem_has_a_credit_and_a_split_and_can_be_learnt(name):
    data = Dataset.builtin(ProblemChoice(name, rows=400, noise=0.1))
    assert data.title and data.credit.endswith(".")
    assert len(data.train) > len(data.validation) > 50
    run = Run(data, Settings(population=200, mu=0.005, kappa=1.5, max_size=63, initial_depth=3))
    run.step(40)
    linear = (linear_predictions(data) - data.y)[data.train]
    slack = 1.1 if name == "diabetes" else 1  # That table is linear but for its noise.
    assert run.best.mse < slack * np.mean(linear**2) / data.y_transform.scale**2
    X, y = data.part("validation")
    assert np.mean((run.best.predict(X) - y) ** 2) < 0.75 * y.var()


@pytest.mark.parametrize("name", SYNTHETIC)
def test_rows_and_noise_are_controls(name):
    rows = specs(ProblemChoice)["rows"]
    assert len(Dataset.builtin(ProblemChoice(name, rows.low)).y) == rows.low
    clean, noisy = (Dataset.builtin(ProblemChoice(name, rows.high, noise)) for noise in (0, 0.5))
    assert len(clean.y) == rows.high
    np.testing.assert_array_equal(clean.X, noisy.X)
    assert np.std(noisy.y - clean.y) == pytest.approx(0.5 * clean.y.std(), rel=0.03)


def test_sunspots_give_the_known_errors_of_a_linear_autoregression():
    data = Dataset.builtin(ProblemChoice("sunspots"))
    years, squares = data.time, (linear_predictions(data) - data.y) ** 2 / 1535
    assert (years[0], years[data.train[-1]], years[-1], data.n_inputs) == (1712, 1920, 2008, 12)
    np.testing.assert_array_equal(data.X[12:, 11], data.y[:-12])
    for first, last, error in ((1712, 1920, 0.128), (1921, 1955, 0.126), (1956, 1979, 0.358)):
        assert squares[(years >= first) & (years <= last)].mean() == pytest.approx(error, abs=1e-3)


def test_mackey_glass_follows_its_equation():
    data = Dataset.builtin(ProblemChoice("mackey_glass", noise=0))
    x = data.y
    slope, now, past = (x[18:] - x[16:-2]) / 2, x[17:-1], x[:-18]
    np.testing.assert_allclose(slope, 0.2 * past / (1 + past**10) - 0.1 * now, atol=0.004)
    np.testing.assert_array_equal(data.X[6:, 0], x[:-6])
    assert np.ptp(x) > 0.8


def test_friedman_is_scikit_learns():
    from sklearn.datasets import make_friedman1

    class Given(np.random.RandomState):
        def uniform(self, size):
            return data.X

    data = Dataset.builtin(ProblemChoice("friedman", noise=0))
    np.testing.assert_allclose(data.y, make_friedman1(len(data.y), random_state=Given())[1])


def test_figure_2_1s_target_is_a_network_of_that_tree():
    from scipy.optimize import least_squares

    from tests.reference.network import design

    data = Dataset.builtin(ProblemChoice("figure_2_1", rows=60, noise=0))
    x = dict(enumerate(data.X.T, start=1))

    def residuals(w):
        p4 = design(4, design(2, x[7], x[5]) @ w[:3], x[1]) @ w[3:7]
        return design(8, design(7, x[2], x[3]) @ w[7:11], p4) @ w[11:] - data.y

    assert least_squares(residuals, np.ones(14)).cost < 1e-12


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "worse", "better"),
    [
        ("waves", {"mu": 0.0, "kappa": 5.0}, {}),
        ("pairs", {"kappa": 0.0}, {"kappa": 2.5}),
        ("needle", {"mu": 0.0, "kappa": 5.0}, {"mu": 0.02, "kappa": 5.0}),
    ],
)
def test_the_sliders_matter_fivefold(name, worse, better):
    data = Dataset.builtin(name)
    high, low = (
        typical([run_trial(data, Trial(Settings(**side), seed, 8000)).error for seed in range(8)])
        for side in (worse, better)
    )
    assert high > 5 * low
