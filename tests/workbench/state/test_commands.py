import pytest

from core.support.refusal import Refusal
from tests.workbench.settling import settle
from workbench.state.commands import MOST_REPEATS
from workbench.state.workspace import Workspace


@pytest.fixture
def workspace():
    workspace = Workspace()
    workspace.controller.step_seconds = 0  # light, whatever the first compile took
    return workspace


def order(workspace, done, name, **options):
    workspace.actions.do(lambda: done.append(name), **options)


def finish(workspace):
    """As `settle`, but a fault is allowed."""
    commands = workspace.actions.commands
    while not commands.idle:
        commands.start_next()
        assert commands.job.ended.wait(60)
        commands.collect()


def test_a_quick_command_runs_at_once_unless_others_wait(workspace):
    done = []
    order(workspace, done, "first")
    order(workspace, done, "slow", slow=True)
    order(workspace, done, "quick")
    assert done == ["first"]
    settle(workspace)
    assert done == ["first", "slow", "quick"]


def test_only_repeated_steps_are_dropped(workspace):
    done = []
    for number in range(3 * MOST_REPEATS):
        order(workspace, done, number, slow=True, repeats=True)
    saves = [f"save {number}" for number in range(3 * MOST_REPEATS)]
    for name in saves:
        order(workspace, done, name)
    settle(workspace)
    assert done == [*range(MOST_REPEATS), *saves]


def test_a_newer_value_replaces_the_waiting_one_and_goes_last(workspace):
    done = []
    order(workspace, done, "old μ", slow=True, key="mu")
    order(workspace, done, "κ", key="kappa")
    order(workspace, done, "new μ", key="mu")
    settle(workspace)
    assert done == ["κ", "new μ"]


def test_actions_wait_for_the_running_command_and_its_result(workspace):
    done, commands = [], workspace.actions.commands
    workspace.actions.do(lambda: "result", done.append, slow=True)
    commands.start_next()
    for name in "ab":
        commands.act(lambda name=name: done.append(name))
    assert done == []
    settle(workspace)
    assert done == ["result", "a", "b"]


@pytest.mark.parametrize("slow", [False, True])
@pytest.mark.parametrize(
    "error, notice, is_fault",
    [
        (Refusal("Too large."), "Too large.", False),
        (
            ValueError("bad shape"),
            "That went wrong (ValueError: bad shape). Your run is kept.",
            True,
        ),
    ],
)
def test_a_refusal_is_a_plain_notice_and_another_error_a_fault(
    workspace, caplog, slow, error, notice, is_fault
):
    def fail():
        raise error

    done, actions = [], workspace.actions
    workspace.controller.play()
    actions.commands.act(lambda: actions.do(fail, done.append, slow=slow))
    order(workspace, done, "next")
    finish(workspace)
    assert (actions.notices, done) == ([(1, notice, "error")], ["next"])
    assert bool(caplog.records) == is_fault == (not workspace.controller.playing)


def test_a_command_that_exits_does_not_block_the_next(workspace):
    def leave():
        raise SystemExit

    done = []
    workspace.actions.do(leave, done.append, slow=True)
    order(workspace, done, "next")
    finish(workspace)
    assert done == ["next"]


def test_an_earlier_pause_does_not_cancel_a_step(workspace):
    workspace.actions.pause()
    workspace.actions.do(workspace.controller.step, slow=True)
    settle(workspace)
    assert workspace.controller.position == 1


def test_closing_drops_what_waits(workspace):
    done = []
    order(workspace, done, "slow", slow=True)
    workspace.close()
    settle(workspace)
    assert done == []
