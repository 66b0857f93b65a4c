"""run-format-1.pnn was saved by release 0.1.0. It is never made again: every release opens it.

Whole numbers and stored values must match exactly. What is fitted again may differ in its last
digits on another processor.
"""

import hashlib
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from core import Run, Settings
from tests.reference.network import Network

FILE = Path(__file__).with_name("run-format-1.pnn")
ROWS = np.arange(80)
X = np.column_stack([ROWS * step % 83 - 41 for step in (7, 19, 31)]) / 16
y = X[:, 0] * X[:, 1] - np.abs(X[:, 2]) + ROWS * 53 % 17 / 32
FIRST = Settings(
    population=12,
    mu=0.02,
    kappa=1.25,
    max_size=15,
    max_depth=5,
    fitness="gcv",
    ridge=1e-4,
    selection="tournament",
    tournament=3,
    truncation=0.4,
    mutation="context",
    replacement_rate=0.2,
    replace_after_crossover=False,
    kappa_cuts=False,
    polynomials=tuple(range(1, 17)),
    creation="ramped",
    initial_depth=2,
    initial_size=7,
    branch_probability=0.6,
)
CHANGES = {
    10: {"max_size": 21, "selection": "rank"},
    18: {"mutation": "hierarchical", "ridge": 0.01},
    30: {"mutation": "uniform", "selection": "truncation", "kappa_cuts": True},
    42: {"mutation": "replacement", "replace_after_crossover": True, "polynomials": (1, 9, 14)},
    54: {"mutation": "context", "fitness": "mdl", "selection": "tournament"},
    75: {"mu": 0.0},
}


@pytest.fixture
def run():
    return Run.load(FILE)


def test_the_file_is_the_one_first_saved():
    assert hashlib.sha256(FILE.read_bytes()).hexdigest()[:16] == "6eb1a595b613ce7d"


def test_its_data_and_notes_come_back(run):
    data = run.data
    for found, expected in (
        (data.X, X),
        (data.y, y),
        (data.time, 1900 + ROWS),
        (data.train, ROWS[:56]),
        (data.validation, ROWS[56:72]),
        (data.test, ROWS[72:]),
    ):
        np.testing.assert_array_equal(found, expected)
    assert (data.names, data.target) == (("Temp (°C)", "<b>x</b>", "=1+1"), "λ")
    assert (data.title, data.credit, run.notes) == ("Format 1", "Made up", {"marks": [1, "two"]})


def test_its_settings_and_their_changes_come_back(run):
    expected = {0: FIRST}
    for number, changes in CHANGES.items():
        expected[number] = replace(expected[max(expected)], **changes)
    assert {change.generation: change.settings for change in run.changes} == expected
    assert {change.seed for change in run.changes} == {7}
    assert [str(tree) for tree in run.change_at(18).injected] == ["p1(x1,p5(x2,x3))"]


def test_every_generation_comes_back_whether_stored_or_replayed(run):
    assert (run.generation, run.evaluations) == (70, 316)
    assert (str(run.best.tree), run.best.fitness) == (
        "p5(p1(x1,x2),x3)",
        -114.669517923803,
    )
    assert len(run.history.keyframes) < 20
    story = hashlib.sha256()
    for number, summary in enumerate(run.history.summaries):
        generation = run.at(number)
        trees = [str(member.tree) for member in generation.population]
        births = [(b.edit, b.outcome, b.parent, b.mate, b.locus, b.draw) for b in generation.births]
        story.update(repr((trees, births)).encode())
        assert summary["evaluations"] == generation.evaluations
        assert summary["best_fitness"] == pytest.approx(generation.best.fitness, rel=1e-6)
    assert story.hexdigest()[:16] == "d52a68356f8adb71"


def test_its_trees_still_mean_the_same_models(run):
    for member in run.population:
        expected = Network(member.tree, X[:56], y[:56], 0.01, new=X)
        assert member.fitness == pytest.approx(expected.fitness("mdl"), rel=1e-7)
        np.testing.assert_allclose(member.predict(X), expected.predictions, atol=1e-7)


def test_it_can_be_continued_and_saved_again(run, tmp_path):
    best = run.best.fitness
    run.step(10)
    assert run.best.fitness <= best and run.evaluations > 316
    mutated = run.history.summaries["mutated"]
    assert mutated[71:75].any() and not mutated[75:].any()
    run.save(tmp_path / "later.pnn")
    assert Run.load(tmp_path / "later.pnn").population == run.population
