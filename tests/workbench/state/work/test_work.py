import io
import json
import os
import random
import threading
import zipfile
from pathlib import Path

import numpy as np
import pytest

from core import Run
from core.data.preparing.preparation import prepare
from core.data.problems import ProblemChoice
from core.data.reading.table import read_table
from core.support.refusal import Refusal
from tests.workbench.settling import settle
from tests.workbench.state.work.tabs import KEY, TABLE, Tab, assert_is_the_busy_tab, busy_tab
from workbench.cards.convergence import Convergence
from workbench.cards.population_map import LandscapeMap
from workbench.cards.timeline.repeats import RepeatsCard
from workbench.lessons.course import Course
from workbench.state.options import Options
from workbench.state.repeats import RunRepeats
from workbench.state.work import work_file, work_folder
from workbench.state.work.work_folder import WorkFolder
from workbench.state.workspace import Workspace


def described(tab):
    runs = [(r.number, r.name, r.position, r.changes, r.curves.tobytes()) for r in tab.records]
    return runs, tab.controller.runs.overlaid, tab.controller.generation.genes.tobytes()


def test_a_reload_and_a_saved_file_each_bring_back_everything():
    tab = busy_tab()
    loaded = Tab(key="f" * 32)
    loaded.keeper.load(content := tab.keeper.save(), "work.pnn")
    loaded.rest()
    for other in (tab.reloaded(), loaded):
        assert described(other) == described(tab)
        assert_is_the_busy_tab(other)
    assert Run.read(io.BytesIO(content)).generation == 7


def test_a_run_saved_alone_opens_within_the_servers_cache_limit_and_keeps_what_was_there():
    tab = Tab(cache_mb=0.01)
    tab.step(2)
    tab.keeper.load((Path(__file__).parents[3] / "core/evolve/run-format-1.pnn").read_bytes(), "r")
    tab.rest()
    assert tab.controller.position == tab.controller.length > 2 == tab.records[1].length
    assert tab.controller.generation.evaluator.__reduce__()[1][-1] == 0.01


@pytest.mark.slow
def test_a_damaged_file_is_refused_or_opens_and_never_faults():
    content, rng = busy_tab().keeper.save(), random.Random(0)
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    refused = 0
    for _ in range(150):
        node = manifest = json.loads(members["work.json"])
        while True:
            key = rng.choice(list(node) if isinstance(node, dict) else range(len(node)))
            if not (node[key] and isinstance(node[key], dict | list)) or rng.random() < 0.2:
                break
            node = node[key]
        node[key] = rng.choice([None, -1, 10**30, "../x", [], {}, {"$blob": "../owner"}])
        with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
            for name, member in (members | {"work.json": json.dumps(manifest)}).items():
                archive.writestr(name, member)
        try:
            loaded, _ = work_file.read(file.getvalue(), Options())
        except Refusal:
            refused += 1
            continue
        loaded.add_to(workspace := Workspace())
        workspace.load_parts(loaded.parts)
        workspace.get(RunRepeats)
        work_file.save(workspace)
    assert 50 < refused < 150


def test_a_link_adds_its_run_and_a_playing_run_catches_up():
    tab = Tab()
    tab.step(3)
    tab = Tab("problem=surface&population=8&generation=2")
    assert [r.length for r in tab.records] == [2, 3]
    tab.controller.playing = True
    tab.rest()
    tab = Tab("problem=surface&population=8&generation=6", reloaded=True)
    assert [r.length for r in tab.records] == [6, 3]


def test_only_the_key_reaches_the_work_and_forgetting_leaves_nothing(tmp_path):
    tab = busy_tab()
    assert len(Tab(key="f" * 32).records) == 1
    assert not [path for path in tmp_path.rglob("*") if KEY in str(path)]
    assert (tmp_path / "work").stat().st_mode & 0o077 == 0
    with pytest.raises(Refusal):
        WorkFolder("../" + KEY, Options())
    tab.keeper.forget()
    tab.step(1)
    assert len(list((tmp_path / "work").iterdir())) == len(Tab().records) == 1


def test_a_page_that_was_replaced_cannot_write_over_its_successor():
    old = Tab()
    old.step(2)
    new = old.reloaded()
    new.step(3)
    old.step(1)
    assert "opened in another tab" in old.notices[0]
    assert Tab(reloaded=True).controller.position == 5


def test_a_duplicated_tab_begins_as_a_copy_and_leaves_the_original_its_own():
    tab = Tab()
    tab.step(2)
    copy = Tab(reloaded=True, key="f" * 32, original=KEY)
    copy.step(1)
    tab.step(3)
    assert tab.notices + copy.notices == []
    assert [Tab(reloaded=True, key=key).controller.length for key in (KEY, "f" * 32)] == [5, 3]


def test_work_expires(tmp_path, monkeypatch):
    Tab().step(2)
    monkeypatch.setattr(work_folder, "PRUNING_SECONDS", 0)
    for path in tmp_path.rglob("*"):
        os.utime(path, (0, 0))
    assert Tab(reloaded=True).controller.position == 0


@pytest.mark.parametrize("generations", [0, 4])
@pytest.mark.parametrize("own", [False, True])
def test_leaving_a_lesson_gives_back_what_was_open_even_after_a_reload(own, generations):
    tab = Tab()
    if own:
        tab.controller.use_table(prepare(read_table(TABLE)))
    tab.controller.update(kappa=2.0)
    tab.step(generations)
    before = tab.controller.generation.genes.tobytes()
    for lesson in ("mu", "generation"):
        tab.workspace.get(Course).begin(lesson)
        tab.step(1)
    tab = tab.reloaded()
    tab.workspace.get(Course).leave()
    controller = tab.controller
    assert (controller.generation.genes.tobytes(), controller.settings.kappa) == (before, 2)
    assert (controller.table is not None) == own


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
def test_no_sequence_of_actions_loses_a_run_or_shows_a_result_of_another(seed):
    rng, tab, seen = random.Random(seed), Tab(), set()
    table, kinds = prepare(read_table(TABLE)), (Convergence, LandscapeMap, RepeatsCard)
    for _ in range(50):
        controller, kept = tab.controller, tab.records[1:]
        actions = [
            lambda tab=tab: tab.step(rng.randint(1, 3)),
            lambda tab=tab: tab.step(1),
            lambda c=controller: c.seek(rng.randint(0, c.length)),
            lambda c=controller: c.update(mu=rng.choice([0.0, 0.1, 0.5])),
            lambda c=controller: c.update(population=rng.choice([6, 8])),
            lambda c=controller: c.reset(rng.randrange(2)),
            lambda c=controller: c.choose(ProblemChoice(rng.choice(["curve", "surface"]), 40)),
            lambda c=controller: c.use_table(table),
            lambda c=controller, kept=kept: kept and c.return_to(rng.choice(kept)),
            lambda tab=tab: tab.workspace.get(RunRepeats).start(6),
            controller.fork,
            None,
        ]
        if action := rng.choice(actions):
            action()
        else:
            tab = tab.reloaded()
        seen |= {r.curves.tobytes() for r in tab.records if r.length}
        for curves in seen:
            assert any(record.curves.tobytes().startswith(curves) for record in tab.records)
        assert len({record.number for record in tab.records}) == len(tab.records)

        controller = tab.controller
        convergence, landscape, repeats = cards = [tab.workspace.get(kind) for kind in kinds]
        for _ in range(2):  # before the background work has ended, and after
            for card in cards:
                card.refresh()
            if shown := landscape.table():
                known = [controller.run.at(n).best for n in range(controller.length + 1)]
                assert shown["fitness"][0] in [best.fitness for best in known]
            if found := tab.workspace.get(RunRepeats).task.value:
                pair = tab.workspace.get(RunRepeats).pair
                assert {record.changes for record in pair} == {c for _, c in found.recipes}
            else:
                assert repeats._verdict.state["text"] == ""
            settle(tab.workspace, lambda cards=cards: [card.refresh() for card in cards])
        drawn = convergence.table()["training"][: controller.length + 1]
        np.testing.assert_array_equal(drawn, controller.run.history.summaries["best_mse"])
    assert len(seen) > 3


def test_a_change_during_the_end_of_a_write_needs_no_later_frame(monkeypatch):
    tab, ending, changed = Tab(), threading.Event(), threading.Event()
    with monkeypatch.context() as patch:
        patch.setattr(work_folder, "_prune", lambda options: (ending.set(), changed.wait(60)))
        for event in (ending.wait, changed.set):
            tab.controller.step()
            tab.keeper.keep(True)
            event()
        assert all(job.ended.wait(60) for job in tab.workspace.background.jobs)
    assert Tab(reloaded=True).controller.length == 2


@pytest.mark.slow
@pytest.mark.parametrize("hidden", [False, True])
def test_a_study_is_kept_if_it_ends_while_the_run_plays_or_the_page_is_hidden(hidden):
    tab = Tab()
    tab.step(2)
    tab.controller.fork()
    tab.controller.playing = not hidden
    tab.rest()
    tab.workspace.get(RunRepeats).start(6)
    background = tab.workspace.background
    while background.jobs:
        assert all(job.ended.wait(60) for job in background.jobs)
        if hidden:
            tab.keeper.keep_unseen()
        else:
            background.collect()
            tab.keeper.keep(False)
    assert Tab(reloaded=True).workspace.get(RunRepeats).task.result
