from contextlib import closing

import pytest

from core import Dataset, Settings
from core.data.problems import ProblemChoice
from core.tuning.pool import LocalPool
from core.tuning.study import carry_out
from core.tuning.sweep import Sweep
from core.tuning.trial import run_trial


class InThisProcess:
    def run(self, data, trials, poll):
        for trial in trials:
            yield trial, run_trial(data, trial)


@pytest.fixture(scope="session")
def data():
    return Dataset.builtin(ProblemChoice("friedman", rows=120, noise=0.1))


@pytest.fixture(scope="session")
def settings():
    return Settings(
        population=40,
        mu=0.004,
        kappa=1.5,
        max_size=31,
        fitness="gcv",
        creation="ramped",
        initial_depth=3,
    )


@pytest.fixture(scope="session")
def finish(data):
    """Carry a study out, by default without workers, and give its results."""

    def finish(study, backend=None, data=data):
        return dict(carry_out(study, data, backend or InThisProcess(), {}))

    return finish


@pytest.fixture(scope="session")
def sweep(settings):
    return Sweep(settings, (0.001, 0.5), (0.5, 2), seeds=5, evaluations=300, seed=7)


@pytest.fixture(scope="session")
def expected(finish, sweep):
    return finish(sweep)


@pytest.fixture(scope="session")
def pool():
    with closing(LocalPool(2)) as pool:
        yield pool
