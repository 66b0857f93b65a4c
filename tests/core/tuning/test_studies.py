from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import binom

from core import Dataset
from core.data.problems import ProblemChoice
from core.tuning import report
from core.tuning.comparison import Comparison, contrast
from core.tuning.findings import Findings
from core.tuning.statistics import ALPHA, typical
from core.tuning.sweep import Sweep


@pytest.fixture(scope="module")
def needs_mutation(settings):
    """Four first trees of one node read at most eight inputs, and crossover adds none."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(150, 30))
    data = Dataset.from_arrays(X, X[:, 4] + X[:, 11] + X[:, 23], validation=0.3)
    return data, replace(settings, population=8, initial_depth=1, kappa=1)


def test_a_sweep_confirms_its_best_cell_on_seeds_it_has_not_seen(sweep, expected):
    found, arms = Findings.of(sweep, expected), sweep.confirmation(expected)
    assert len(expected) == sweep.total == 4 * 5 + 3 * 10
    assert found.best.error == min(typical(cell.errors) for cell in found.cells)
    assert {(t.settings.mu, t.settings.kappa) for t in arms["recommended"]} == {
        (found.best.mu, found.best.kappa)
    }
    [fresh] = {tuple(trial.seed for trial in arm) for arm in arms.values()}
    assert len(set(fresh) - {trial.seed for trial in sweep.grid[0]}) == 10
    assert [name for name, arm in arms.items() if arm[0].random] == ["random"]
    assert {outcome.evaluations for outcome in expected.values()} == {sweep.evaluations}


def test_saturation_is_marked_where_every_tree_mutates(sweep, expected):
    cells = sweep.cells(expected)
    assert [cell.mu for cell in cells if cell.saturated] == [0.5, 0.5]


def test_a_part_of_the_map_shows_but_is_not_confirmed(sweep, expected):
    first = {trial: expected[trial] for trial in sweep.trials({})[:5]}
    assert [len(cell.errors) for cell in sweep.cells(first)] == [2, 1, 1, 1]
    assert sweep.confirmation(first) == {}
    assert sweep.columns(first)["seed"] == [7, 8, 7, 7, 7]


def test_it_says_so_when_it_makes_no_difference(finish, settings):
    saturated = Sweep(settings, (0.2, 0.5, 1), (1,), seeds=4, evaluations=100)
    found = Findings.of(saturated, finish(saturated))
    assert found.ranking.tied.all() and not found.switch
    assert found.recommendation.startswith("It makes no difference here")


def test_a_tied_map_whose_cells_all_beat_the_start_gives_one_advice(finish, needs_mutation):
    data, settings = needs_mutation
    sweep = Sweep(replace(settings, mu=0), (0.5, 1), (1,), seeds=3, evaluations=600)
    found = Findings.of(sweep, results := finish(sweep, data=data))
    assert found.ranking.tied.all() and found.recommendation.startswith("Switch to")
    assert found.makes_a_difference and "no difference" not in report.text(sweep, results)


def test_a_map_finds_that_mutation_is_needed(finish, needs_mutation):
    data, settings = needs_mutation
    sweep = Sweep(settings, (0, 0.2), (1,), seeds=8, evaluations=600)
    found = Findings.of(sweep, finish(sweep, data=data))
    assert found.best.mu == 0.2 and found.ranking.tied.tolist() == [False, True]
    assert "clearly ahead" in found.verdict


@pytest.mark.parametrize(
    ("factor", "advice"),
    [
        (9, "about 9 times less error than μ = 0.004, κ = 1.5."),
        (1.25, "about 20% less error than μ = 0.004, κ = 1.5."),
        (1 / 9, "the map's best cell loses to it."),
    ],
)
def test_the_advice_follows_the_fresh_seeds_and_not_the_map(sweep, expected, factor, advice):
    arms, results = sweep.confirmation(expected), dict(expected)
    for ours, theirs in zip(arms["recommended"], arms["current"], strict=True):
        results[theirs] = replace(results[ours], curve=(factor * results[ours].error,))
    found = Findings.of(sweep, results)
    assert found.recommendation.endswith(advice)
    assert found.recommended == ((found.best.mu, found.best.kappa) if factor > 1 else (0.004, 1.5))


def test_a_sure_but_tiny_gain_is_no_reason_to_switch(sweep, expected):
    arms, results = sweep.confirmation(expected), dict(expected)
    for name, error in (("recommended", 0.5), ("current", 0.5001)):
        results |= {trial: replace(results[trial], curve=(error,)) for trial in arms[name]}
    found = Findings.of(sweep, results)
    assert found.against["current"].significant
    assert not found.switch and "keep μ = 0.004, κ = 1.5" in found.recommendation.lower()


def test_a_comparison_finds_that_mutation_is_needed(finish, needs_mutation):
    data, settings = needs_mutation
    study = Comparison(replace(settings, mu=0), replace(settings, mu=0.2), 10, 600)
    results = finish(study, data=data)
    found = study.difference(results)
    assert found.significant and found.a12 < 0.2 and found.interval[0] > 1
    assert study.verdict(results)[0].startswith("B is better than A")
    assert contrast(study.a, study.b) == "Mutation μ: 0 in A, 0.2 in B."
    low, median, high = study.quartiles(results, "B")
    assert median[-1] == pytest.approx(np.median(study.errors(results, "B")))
    assert np.all(low <= median) and np.all(median <= high)


def test_pairing_by_seed_finds_a_steady_gain_that_the_seeds_scatter_hides(finish, settings):
    study = Comparison(settings, replace(settings, mu=0), 6, 60)
    results = finish(study)
    for n, (a, b) in enumerate(zip(*study.arms.values(), strict=True)):
        assert a.seed == b.seed
        results[a] = replace(results[a], curve=(0.8 * 2**n,))
        results[b] = replace(results[b], curve=(2**n,))
    found = study.difference(results)
    assert (found.p_value, found.ratio) == pytest.approx((2 / 2**6, 0.8))
    assert "A is better than B after 60 evaluations, on the same 6 seeds." in study.verdict(results)
    assert "(Wilcoxon); wins 100% of the seeds" in report.text(study, results)


def test_a_setting_on_the_same_seeds_never_differs_from_itself(finish, settings):
    study = Comparison(settings, settings, 6, 60)
    assert study.difference(finish(study)).p_value == 1


@pytest.mark.slow
def test_on_too_few_seeds_to_pair_it_differs_no_more_than_the_stated_rate(finish, settings):
    studies = [Comparison(settings, settings, 5, 60, seed=5 * n) for n in range(60)]
    found = [study.difference(finish(study)) for study in studies]
    assert sum(one.significant for one in found) <= binom.ppf(0.99, len(found), ALPHA)
    assert len({one.p_value for one in found}) > 5  # The two sides really had other seeds.


@pytest.mark.parametrize("target", ["constant", "exact", "noise"])
@pytest.mark.parametrize("seeds", [1, 2])
def test_degenerate_data_gives_a_report_without_nan(finish, settings, target, seeds):
    X = Dataset.builtin(ProblemChoice("surface", rows=40)).X
    y = {"constant": 0 * X[:, 0], "exact": X[:, 0], "noise": np.sin(1e6 * X[:, 0])}[target]
    sweep = Sweep(replace(settings, ridge=0), (0, 0.1), (1,), seeds, evaluations=50)
    results = finish(sweep, data=Dataset.from_arrays(X, y, validation=0.3))
    assert "nan" not in report.text(sweep, results)
    assert all(np.isfinite(cell["error"]) for cell in report.numbers(sweep, results)["cells"])


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"mus": (2,)}, "mu must be a number from 0 to 1"),
        ({"kappas": (np.nan,)}, "kappa must be"),
        ({"mus": ()}, "from 1 to 16 values"),
        ({"kappas": range(17)}, "from 1 to 16 values"),
        ({"seeds": 0}, "seeds must be"),
        ({"evaluations": 40}, "above the population of 40"),
    ],
)
def test_a_bad_sweep_is_refused_by_name(sweep, changes, message):
    with pytest.raises(ValueError, match=message):
        replace(sweep, **changes)


def test_values_are_sorted_and_count_once(settings):
    assert Sweep(settings, (0.1, 0, -0.0, 0.1)).mus == (0, 0.1)
