import numpy as np
import pytest

from core import Settings
from core.analysis.births.ancestry import belongs, own_birth
from core.analysis.births.phases import PHASES
from core.data.problems import ProblemChoice
from core.kernels.records import NEW
from tests.workbench.settling import settle
from workbench.cards.convergence import Convergence
from workbench.cards.timeline.changes import Changes
from workbench.cards.timeline.phases import BIRTH, ClickedTree, Phases
from workbench.cards.timeline.repeats import REPEAT, RepeatsCard
from workbench.cards.timeline.runs import Runs
from workbench.state.options import Options
from workbench.state.repeats import RunRepeats
from workbench.state.timeline import Timeline
from workbench.state.workspace import Workspace


def started(generations, population=24, options=None):
    workspace = Workspace(options)
    settings = Settings(population=population, mu=0.002)
    workspace.controller.choose(ProblemChoice("friedman", rows=100), settings, 0)
    for _ in range(generations):
        workspace.controller.step()
    return workspace, workspace.controller


def shown(workspace, kind):
    card = workspace.get(kind)
    settle(workspace, card.refresh)
    return card


def test_phases_go_round_and_show_the_engines_population():
    workspace, controller = started(0)
    timeline, seen = workspace.get(Timeline), []
    for by in [-1] + [1] * 7 + [-1] * 2:
        timeline.move(by)
        shown(workspace, Phases)
        seen.append((controller.position, timeline.phase))
    round_ = [(1, phase) for phase in PHASES]
    assert seen == [(0, "rank"), *round_, (2, "select"), (1, "rank"), (1, "replace")]
    table = shown(workspace, Phases).table()
    discarded = table["fitness"][table["group"] == "discarded"]
    assert list(discarded) == list(controller.run.at(0).members["fitness"][12:])

    controller.choose(ProblemChoice("curve"))
    table = shown(workspace, Phases).table()
    assert list(table["fitness"]) == list(controller.generation.members["fitness"])
    assert timeline.link() == []


def test_an_unchanged_child_has_a_birth_that_can_be_opened():
    workspace, controller = started(1)
    pages, generation = [], controller.generation
    workspace.actions.open = pages.append
    slot = int(np.flatnonzero(generation.birth_records["outcome"] != NEW)[0])
    shown(workspace, ClickedTree)
    workspace.get(Timeline).click(True, generation.birth(slot).child)
    card = shown(workspace, ClickedTree)
    assert "born in generation 1 as an unchanged copy" in card._about.state["text"]
    card._birth.receive(BIRTH)
    assert (controller.picked.born, controller.picked.slot, pages) == (1, slot, ["operators"])
    assert belongs(controller.picked, controller.run)


@pytest.mark.parametrize("population", [24, 25])
def test_every_member_has_a_birth_of_its_own(population):
    run = started(6, population)[1].run
    births = [own_birth(run, run.current, rank) for rank in range(population)]
    assert len(set(births)) == population
    for (born, slot), member in zip(births, run.population, strict=True):
        if born and run.at(born).birth_records["outcome"][slot] != NEW:
            assert born > member.born
            assert run.at(born).individual(run.at(born).birth(slot).child) == member
        else:
            assert (born, slot) == (member.born, member.slot)


def forked(options=None):
    workspace, controller = started(14, options=options)
    controller.seek(2)
    controller.update(kappa=3.0)
    shown(workspace, RepeatsCard)._buttons.receive(REPEAT)
    return workspace, controller


def test_the_list_and_the_plots_name_a_run_by_what_differs():
    workspace, _ = forked()
    runs = shown(workspace, Runs).table()
    assert runs["settings that differ"] == ["κ = 3 from 3", "κ = 1"]
    assert runs["generations"] == [2, 14]
    errors = started(14)[1].run.validation_errors()
    assert runs["validation error"][1] == errors[-1]
    assert shown(workspace, Convergence).table()["κ = 1: validation"] == list(errors)
    assert shown(workspace, Changes).table()["From"] == [3]


def test_a_verdict_follows_its_runs_and_goes_with_a_change_of_settings():
    workspace, controller = forked()
    before = shown(workspace, RepeatsCard).table()
    mine, other = (f"κ = {k}: median of validation error" for k in ("3 from 3", "1"))
    assert before[mine][0] == before[other][0] and before[mine][-1] != before[other][-1]

    controller.step()
    controller.return_to(controller.runs.kept[1])
    card = shown(workspace, RepeatsCard)
    assert list(card.table()[other]) == list(before[other])
    assert "12 runs" in card._verdict.state["text"]

    controller.seek(14)
    controller.update(mu=0.5)
    assert shown(workspace, RepeatsCard).table() == {}
    assert card._verdict.state["text"] == ""


def test_too_few_repeats_in_the_time_allowed_are_refused():
    workspace, _ = forked(Options(job_seconds=0))
    assert shown(workspace, RepeatsCard).table() == {}
    assert "Too few repeats" in workspace.actions.notices[0][1]
    assert workspace.get(RunRepeats).task.stopped
