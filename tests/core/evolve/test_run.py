import copy
import itertools
import pickle
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

from core import Dataset, Run, Settings, Tree, tree_distance
from core.evolve import evaluator
from core.evolve.settings import FITNESSES
from core.model.tree import FIGURE_2_1
from core.plugins import SELECTIONS
from core.support.cancelling import CancelToken
from core.support.fields import specs
from tests.reference.network import Network
from tests.reference.runs import DATA, SETTINGS, X, assert_same_run, bits, y


def stepped(generations, data=DATA, seed=0, **changes):
    run = Run(data, replace(SETTINGS, **changes), seed)
    run.step(generations)
    return run


def test_the_documented_interface(tmp_path):
    tree = Tree.parse("p8(p7(x2,x3),p4(p2(x7,x5),x1))")
    assert (str(tree), tree.size, tree.depth) == ("p8(p7(x2,x3),p4(p2(x7,x5),x1))", 9, 3)
    assert tree_distance(tree, tree) == 0
    data = Dataset.from_arrays(X, y)
    run = Run(data, Settings(population=200, mu=0.002, kappa=1.5, max_size=63), seed=0)
    run.step(50)
    assert run.generation == 50 and 200 < run.evaluations < 200 + 50 * 100
    assert len(run.population) == 200 and run.population[0] == run.best
    assert np.mean((run.best.predict(X) - y) ** 2) < 0.5 * y.var()
    assert run.fork(20).generation == 20
    assert run.fork(20, settings=replace(run.settings, mu=0.5)).settings.mu == 0.5
    run.save(tmp_path / "run")
    assert Run.load(tmp_path / "run").best == run.best


@pytest.mark.parametrize("population", [4, 7, 10, 40])
def test_a_generation_follows_table_2_3(population):
    run = stepped(0, population=population)
    assert run.evaluations == population
    for _ in range(12):
        before, spent = run.population, run.evaluations
        run.step()
        after, births = run.population, run.current.births
        crossed, mutated = population // 4, population // 2 - population // 4
        assert [b.operator for b in births] == ["crossover"] * crossed + ["mutation"] * mutated
        children = {birth.child for birth in births}
        survivors = [member for rank, member in enumerate(after) if rank not in children]
        assert survivors == before[: population - population // 2]
        assert after == sorted(after, key=lambda member: (member.fitness, member.tree.size))
        assert run.evaluations - spent == sum(birth.outcome == "new" for birth in births)
        for birth in births:
            child, parent = after[birth.child], before[birth.parent]
            assert birth == run.current.birth(birth.slot)
            if birth.outcome == "new":
                assert child.tree != parent.tree
                assert (child.born, child.slot) == (run.generation, birth.slot)
            else:
                assert child == parent


@pytest.mark.parametrize(("fitness", "selection"), [*zip(FITNESSES, itertools.cycle(SELECTIONS))])
def test_the_best_fitness_never_worsens_and_is_the_reference_value(fitness, selection):
    run = stepped(40, fitness=fitness, selection=selection, ridge=1e-4)
    best = run.history.summaries["best_fitness"]
    assert np.all(np.diff(best) <= 0) and best[-1] < best[0]
    for member in run.population[::8]:
        expected = Network(member.tree, *DATA.part("train"), 1e-4).fitness(fitness)
        assert member.fitness == pytest.approx(expected, rel=1e-7)


def test_summaries_describe_their_generation():
    run = stepped(10)
    errors, (held_X, held_y) = run.validation_errors(), DATA.part("validation")
    for number, row in enumerate(run.history.summaries):
        generation = run.at(number)
        members, births, best = generation.population, generation.births, generation.best
        sizes = np.array([member.tree.size for member in members])
        mutations = [birth for birth in births if birth.operator == "mutation"]
        crossovers = [birth for birth in births if birth.operator == "crossover"]
        assert row.item() == (
            best.fitness,
            np.median([member.fitness for member in members]),
            best.mse,
            sizes.mean(),
            generation.evaluations,
            best.tree.size,
            len(mutations),
            sum(birth.draw < birth.probability for birth in mutations),
            len(crossovers),
            sum(birth.locus is None for birth in crossovers),
            *(sum(birth.outcome == name for birth in births) for name in ("new", "rejected")),
        )
        assert list(run.history.size_counts[number]) == list(np.bincount(sizes // 2, minlength=16))
        mse = np.mean((best.predict(held_X) - held_y) ** 2)
        assert errors[number] == pytest.approx(mse / DATA.part("train")[1].var())


def test_held_out_rows_do_not_steer_the_search():
    other = np.where(np.isin(np.arange(len(y)), DATA.train), y, 1000)
    changed = Dataset.from_arrays(X, other, validation=0.2, test=0.1)
    assert bits(stepped(10, changed).current) == bits(stepped(10).current)


def test_seeds_and_both_sliders_act_on_the_search():
    runs = stepped(5), stepped(5, seed=1), stepped(5, mu=0.001), stepped(5, kappa=3)
    assert len({run.current.genes.tobytes() for run in runs}) == 4
    sizes = [stepped(3, kappa=k, population=400).current.members["size"].mean() for k in (0, 2, 8)]
    assert sizes == sorted(sizes)


@pytest.mark.parametrize("cache_mb", [0, 0.03, None])
def test_the_same_bits_singly_or_in_bulk_whatever_the_cache_or_is_looked_at(cache_mb):
    run = Run(DATA, SETTINGS, cache_mb=cache_mb)
    for number in range(30):
        run.step()
        run.population[number].predict(X)
        run.validation_errors()
        run.current.evaluator.outputs(run.current.genes, replace(SETTINGS, ridge=number % 2))
        run.fork(number // 2, replace(SETTINGS, mu=1)).step(2)
    assert_same_run(run, stepped(30))


@pytest.mark.parametrize("work", [1, 5000, 10**5])
def test_the_same_bits_however_the_work_is_sliced(monkeypatch, work):
    expected = stepped(30)
    monkeypatch.setattr(evaluator, "SLICE_WORK", work)
    assert_same_run(stepped(30), expected)


def test_planned_changes_come_on_time_in_one_long_step():
    singly = stepped(0)
    for number in range(30):
        singly.update(**{5: {"mu": 0.1}, 6: {"ridge": 0.1}, 19: {"max_size": 41}}.get(number, {}))
        if number == 12:
            singly.inject(FIGURE_2_1)
        singly.step()
    at_once = singly.fork(0)
    at_once.step(30)
    assert_same_run(at_once, singly)


def test_forks_that_share_a_cache_can_step_in_threads():
    start = stepped(0)
    forks = [start.fork() for _ in range(3)]
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda run: run.step(60), forks))
    assert {bits(run.current) for run in forks} == {bits(stepped(60).current)}


class CancelledWhen(CancelToken):
    def __init__(self, condition):
        self.condition = condition

    @property
    def cancelled(self):
        return self.condition()


@pytest.mark.parametrize("patience", [0, 1, 5, 10])
def test_an_abandoned_generation_leaves_the_run_as_it_was(monkeypatch, patience):
    expected, run = stepped(6), stepped(3)
    before, asked = bits(run.current), itertools.count()
    monkeypatch.setattr(evaluator, "SLICE_WORK", 1)
    with CancelledWhen(lambda: next(asked) >= patience):
        run.step(3)
        pytest.fail("the block went on")
    assert bits(run.current) == before and len(run.history.summaries) == 4
    run.step(3)
    assert_same_run(run, expected)


@pytest.mark.parametrize("moment", ["History._reserve", "History.keep"])
def test_ctrl_c_while_a_generation_is_recorded_loses_nothing(monkeypatch, moment):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    run = stepped(0)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(f"core.evolve.history.{moment}", interrupt)
        run.step(10)
    assert len(run.history.summaries) == run.generation + 1
    run.step(10 - run.generation)
    assert_same_run(run, stepped(10))


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda run: pickle.loads(pickle.dumps(run))])
def test_a_copy_of_a_run_goes_on_like_the_original(clone):
    run = stepped(5)
    other = clone(run)
    other.step(5)
    assert run.generation == 5
    assert_same_run(other, stepped(10))


def test_stopping_keeps_the_finished_generations_and_spares_other_threads(monkeypatch):
    monkeypatch.setattr(evaluator, "SLICE_WORK", 1)
    run, other = stepped(0), stepped(0)
    with CancelledWhen(lambda: run.generation == 4):
        run.step(100)
    with CancelledWhen(lambda: True), ThreadPoolExecutor(1) as pool:
        pool.submit(other.step, 4).result()
    assert_same_run(run, other)


def test_a_change_applies_from_the_next_generation():
    run = stepped(5)
    run.update(mu=0)
    run.step(2)
    assert bits(run.at(5)) == bits(stepped(5).current)
    assert [count > 0 for count in run.history.summaries["mutated"][5:]] == [True, False, False]
    run.update(mu=0.5)
    run.update(mu=0)
    assert [change.generation for change in run.changes] == [0, 6]


@pytest.mark.parametrize("change", [{"fitness": "mdl"}, {"ridge": 0.2}])
def test_a_new_fitness_or_ridge_scores_everyone_again(change):
    run = stepped(5)
    run.update(**change)
    run.step()
    for member in run.population:
        expected = Network(member.tree, *DATA.part("train"), run.settings.ridge)
        assert member.fitness == pytest.approx(expected.fitness(run.settings.fitness))
    held_X, held_y = DATA.part("validation")
    mse = np.mean((run.best.predict(held_X) - held_y) ** 2) / DATA.y_transform.scale**2
    assert run.validation_errors()[-1] == pytest.approx(mse)


def test_caps_can_move_but_not_below_a_living_tree():
    run = stepped(0, initial_depth=2)
    run.update(max_size=7)
    run.step(5)
    assert run.current.members["size"].max() == 7
    run.update(max_size=63, kappa=8)
    run.step(5)
    assert run.current.members["size"].max() > 7
    for change in ({"max_size": 7}, {"max_depth": 1}, {"population": 50}):
        with pytest.raises(ValueError, match=next(iter(change))):
            run.update(**change)
    assert run.settings == replace(SETTINGS, initial_depth=2, max_size=63, kappa=8)


def test_an_injected_tree_joins_the_next_generation_only():
    run = stepped(2)
    run.inject(FIGURE_2_1)
    run.update(mu=0.1)
    run.step(2)
    birth = run.at(3).births[-1]
    assert (birth.operator, run.at(3).individual(birth.child).tree) == ("injection", FIGURE_2_1)
    assert "injection" not in {birth.operator for birth in run.current.births}
    with pytest.raises(ValueError, match="over this run's caps"):
        stepped(0, max_size=7).inject(FIGURE_2_1)
    with pytest.raises(TypeError, match=r"Tree\.parse"):
        run.inject(str(FIGURE_2_1))


def assert_no_nan(run):
    for name in ("best_fitness", "median_fitness", "best_mse"):
        assert not np.isnan(run.history.summaries[name]).any()
    assert np.all(run.current.members["mse"] <= 1 + 1e-6)
    for member in run.population[::10]:
        assert np.isfinite(member.predict(run.data.X * 0.5 + 3)).all()


EXTREMES = [
    (name, type(spec.default)(end))
    for name, spec in specs(Settings).items()
    if type(spec.default) in (int, float)
    for end in (spec.low, spec.high)
]


@pytest.mark.parametrize(("name", "value"), EXTREMES)
def test_each_end_of_each_slider_gives_no_nan(name, value):
    huge = name == "population" and value > 1000
    run = stepped(1 if huge else 15, **{name: value})
    if huge:
        assert np.all(np.diff(run.current.members["fitness"]) >= 0)
    else:
        assert_no_nan(run)


AWKWARD = {
    "constant inputs": (np.ones((30, 2)), y[:30]),
    "constant target": (X, np.full(len(X), 0.1)),
    "duplicates": (X[:, [0, 0, 1, 1]], y),
    "two values": (X > 0, y > 0),
    "target among inputs": (np.c_[X, y], y),
    "two rows": (X[:2], y[:2]),
    "huge": (X * 1e149, y * 1e149),
    "tiny": (X * 1e-200, y * 1e-200),
    "far from zero": (X + 1e14, y + 1e14),
    "outlier": (np.r_[X, np.full((1, 7), 1e12)], np.r_[y, 1]),
    "heavy tails": (np.exp(25 * X), y),
}


@pytest.mark.parametrize("table", AWKWARD)
@pytest.mark.parametrize("ridge", [0, 1e-5])
def test_awkward_tables_give_no_nan(table, ridge):
    data = Dataset.from_arrays(*AWKWARD[table])
    for fitness in FITNESSES:
        assert_no_nan(stepped(15, data, ridge=ridge, fitness=fitness, selection="proportionate"))


@pytest.mark.parametrize("unit", [2.0**-600, 2.0**400])
def test_units_do_not_matter(unit):
    plain, scaled = (stepped(5, Dataset.from_arrays(X * u, y * u)) for u in (1, unit))
    assert bits(plain.current) == bits(scaled.current)


@pytest.mark.parametrize(
    ("call", "reason"),
    [
        (lambda: Run(DATA, seed=-1), "seed must be a whole number from 0 to"),
        (lambda: Run(DATA, cache_mb=float("nan")), "cache_mb must be a number from 0 to"),
        (lambda: stepped(-1), "generations must be a whole number from 0"),
        (lambda: stepped(1.5), "generations must be a whole number from 0"),
        (lambda: stepped(2).fork(3), "generation must be a whole number from 0 to 2"),
        (lambda: stepped(0).update(mu=2), "mu must be a number from 0 to 1"),
        (lambda: stepped(0).best.predict(X[:, :3]), "X must be rows × 7 inputs"),
        (lambda: stepped(0).best.predict(X * np.nan), "must be finite"),
    ],
)
def test_bad_arguments_are_refused_by_name(call, reason):
    with pytest.raises(ValueError, match=reason):
        call()


def test_arguments_of_the_wrong_type_are_refused():
    with pytest.raises(TypeError, match="from_arrays"):
        Run(X)
    for settings in ({"mu": 0.1}, {}, 0):
        with pytest.raises(TypeError, match="must be a Settings"):
            Run(DATA, settings)
