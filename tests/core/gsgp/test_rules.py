import numpy as np
import pytest

from core.gsgp import Problem, Search, sphere_rate


@pytest.mark.slow
@pytest.mark.parametrize("r", [10, 20])
def test_adapting_at_every_mutation_comes_near_the_bound(r):
    searches = [Search(Problem.builtin(k=r, m=r), seed=seed, rule="each") for seed in range(51)]
    for search in searches:
        search.run()
    assert 1 < np.median([s.reached_at for s in searches]) * sphere_rate(r) / np.log(1e6) < 1.3


def test_ones_own_mutation_is_judged_as_a_built_in_one_is():
    problem = Problem.builtin(k=4, m=4)
    own = Search(problem, lambda c, sigma, rng: c + sigma * rng.standard_normal(4), sigma=0.1)
    built_in = Search(problem, "coefficient", sigma=0.1)
    own.step(200)
    built_in.step(200)
    assert own.coefficients == pytest.approx(built_in.coefficients)
    assert own.offspring(3) == pytest.approx(built_in.offspring(3))
    with pytest.raises(ValueError, match="4 coefficients"):
        Search(problem, lambda c, sigma, rng: c[:2]).step()
