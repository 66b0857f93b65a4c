from dataclasses import replace

import pytest

from core import Dataset, plugins
from core.tuning.journal import Journal


@pytest.fixture
def path(tmp_path, sweep, data, expected):
    journal = Journal(tmp_path / "runs.jsonl", sweep, data)
    for trial, outcome in expected.items():
        journal.add(trial, outcome)
    return journal.path


def test_every_bit_comes_back(path, sweep, data, expected):
    assert Journal(path, sweep, data).results == expected


@pytest.mark.parametrize(("cut", "lost"), [(1, 0), (20, 1)])
def test_a_line_cut_off_costs_only_its_run(path, sweep, data, expected, cut, lost):
    path.write_bytes(path.read_bytes()[:-cut])
    journal = Journal(path, sweep, data)
    assert len(journal.results) == len(expected) - lost
    journal.add(*list(expected.items())[-1])
    assert Journal(path, sweep, data).results == expected


def test_a_wider_map_from_other_sliders_reuses_the_runs(path, sweep, data, expected):
    wider = replace(sweep, settings=replace(sweep.settings, mu=0.3), mus=(0, *sweep.mus), seeds=6)
    results = Journal(path, wider, data).results
    assert sum(trial in results for trial in wider.trials(results)) == 4 * 5


def test_a_journal_removed_meanwhile_starts_again(path, sweep, data, expected):
    journal, (trial, outcome) = Journal(path, sweep, data), next(iter(expected.items()))
    path.unlink()
    journal.add(trial, outcome)
    assert Journal(path, sweep, data).results == {trial: outcome}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (b"{", b"a,b\n{", "is not a tuning journal"),
        (b'"format": 1', b'"format": 2', "needs a newer release"),
        (b'"population": 40', b'"population": 44', "with population 44, not 40"),
        (b'"evaluations": 300', b'"evaluations": 301', "with evaluations 301, not 300"),
        (b'"curve": [', b'"curve": [-', "damaged at line 2"),
        (b'"outcome"', b'"result"', "damaged at line 2"),
    ],
)
def test_a_journal_that_does_not_fit_is_refused_and_kept(path, sweep, data, old, new, message):
    path.write_bytes(content := path.read_bytes().replace(old, new, 1))
    with pytest.raises(ValueError, match=message):
        Journal(path, sweep, data)
    assert path.read_bytes() == content


def test_other_data_is_refused(path, sweep, data):
    with pytest.raises(ValueError, match="other data"):
        Journal(path, sweep, Dataset.from_arrays(data.X, data.y, validation=0.25, seed=1))


def test_an_edited_plugin_is_refused(tmp_path, sweep, data, monkeypatch):
    (source := tmp_path / "mine.py").write_text("RATE = 1")
    monkeypatch.setattr(plugins, "loaded", [str(source)])
    Journal(tmp_path / "runs.jsonl", sweep, data)
    source.write_text("RATE = 2")
    with pytest.raises(ValueError, match="before one was edited"):
        Journal(tmp_path / "runs.jsonl", sweep, data)
