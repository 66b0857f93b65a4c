from contextlib import suppress
from types import SimpleNamespace
from weakref import WeakSet

import numpy as np
import pytest

from core.support.refusal import Refusal
from workbench.state import tasks
from workbench.state.jobs import report
from workbench.state.tasks import Task, same
from workbench.state.workspace import Workspace


class Squares:
    """A task of `inputs`, and the pool of that task: jobs run only when `work` is called."""

    def __init__(self, during=lambda: None, **options):
        self.workspace, self.inputs, self.computed, self._waiting = Workspace(), ("a", 2), [], []

        def square(subject, number):
            self.computed.append((subject, number))
            during()
            return number**2

        background = self.workspace.background
        self.task = Task(background, square, lambda: self.inputs, pool=self, **options)

    def submit(self, *call):
        self._waiting.append(call)

    def get(self, *inputs):
        self.inputs = inputs or self.inputs
        return self.task.get()

    def work(self, collect=True):
        while self._waiting:
            function, *arguments = self._waiting.pop(0)
            with suppress(SystemExit):  # A real pool keeps it in a future.
                function(*arguments)
        if collect:
            self.workspace.background.collect()

    def finished(self, *inputs):
        self.get(*inputs)
        self.work()
        return self.get()


def test_only_the_latest_inputs_are_computed_and_once():
    taken = []
    squares = Squares(then=taken.append)
    assert [squares.get("a", number) for number in (2, 3, 3)] == [None] * 3
    assert squares.finished() == squares.finished() == 9
    assert (squares.computed, taken) == ([("a", 3)], [9])


def test_a_result_that_arrives_after_the_inputs_changed_is_dropped():
    taken = []
    squares = Squares(then=taken.append)
    squares.get()
    squares.work(collect=False)
    squares.get("a", 3)
    squares.workspace.background.collect()
    assert (squares.get(), taken) == (None, [])


def test_going_back_to_the_inputs_of_the_result_needs_no_work():
    squares = Squares()
    squares.finished()
    assert squares.get("a", 3) is None
    assert squares.get("a", 2) == squares.finished() == 4
    assert squares.computed == [("a", 2)] and not squares.task.stopped


def test_a_result_stays_in_use_for_its_subject_only():
    squares = Squares(subject=1)
    squares.finished()
    assert [squares.get("a", number) for number in (3, 4, 5)] == [4] * 3
    squares.work()
    assert squares.get() == 9  # Work on the same subject is finished, or play would starve it.
    assert squares.finished() == 25
    squares.get("a", 6)
    assert squares.get("b", 7) is None
    assert squares.finished() == 49
    assert [number for _, number in squares.computed] == [2, 3, 5, 7]


def test_value_orders_nothing_and_cancels_work_on_another_subject():
    squares = Squares()
    assert squares.task.value is None and not squares.task.running
    squares.task.start()
    squares.inputs = "b", 2
    assert squares.task.value is None and squares.task.outdated
    squares.work()
    assert squares.computed == [] and not squares.task.stopped


def test_cancelled_work_leaves_no_old_result_and_can_be_resumed():
    squares = Squares()
    squares.finished()
    squares.get("a", 3)
    squares.task.cancel()
    assert squares.finished() is None
    assert squares.task.stopped and not squares.task.running
    squares.task.start()
    assert squares.finished() == 9 and not squares.task.stopped


def test_work_ends_at_its_next_report_and_keeps_its_partial_result():
    def during():
        report(0.5, "half", partial=[1])
        squares.task.cancel()
        report(0.9)

    squares = Squares(during)
    assert squares.finished() is None
    assert squares.task.partial == [1] and squares.task.stopped
    squares.inputs = "b", 2
    assert squares.task.partial is None


@pytest.mark.parametrize(
    "error, notices", [(Refusal("No."), ["No."]), (SystemExit(), []), (KeyError(), ["That went"])]
)
def test_no_error_leaves_a_job_running_or_is_tried_again(error, notices):
    def during():
        raise error

    squares = Squares(during)
    assert squares.finished() is squares.finished() is None
    assert squares.task.stopped and not squares.workspace.background.jobs
    assert len(squares.computed) == 1
    assert [text[:9] for _, text, _ in squares.workspace.actions.notices] == notices


def test_inline_work_takes_a_thread_only_if_the_run_is_heavy():
    squares = Squares(inline=lambda: True)
    squares.workspace.controller.step_seconds = 0
    assert squares.get() == 4
    squares.workspace.controller.step_seconds = 1
    assert squares.get("a", 3) is None
    assert squares.finished() == 9


def test_work_rests_only_while_the_run_plays():
    squares = Squares(lambda: sum(range(10**6)), subject=1, share=1e-9)
    squares.finished()
    squares.workspace.controller.play()
    assert squares.finished("a", 3) == 4
    squares.workspace.controller.pause()
    assert squares.finished() == 9


def test_work_rests_longer_in_a_crowd_but_not_for_long(monkeypatch):
    now = [0.0]

    def spend():
        now[0] += 0.5

    clock = SimpleNamespace(monotonic=lambda: now[0], thread_time=lambda: now[0])
    monkeypatch.setattr(tasks, "time", clock)
    monkeypatch.setattr(tasks, "_visitors", WeakSet())
    crowd = [Squares(spend, subject=1, share=0.5, inline=lambda: True) for _ in range(40)]
    for squares in crowd:
        squares.workspace.controller.step_seconds = 0
    for playing, rest in ((crowd[:4], 0.5), (crowd[:8], 1.5), (crowd, 2)):
        for squares in playing:
            squares.workspace.controller.play()
        last = playing[-1]
        assert last.get("a", 2) == 4
        now[0] += rest - 0.1
        assert last.get("a", 3) == 4
        now[0] += 0.2
        assert last.get() == 9


def test_closing_the_workspace_cancels_its_work():
    squares = Squares()
    squares.get()
    squares.workspace.close()
    squares.work()
    assert squares.computed == []


def test_arrays_are_the_same_inputs_only_if_identical():
    array = np.arange(3)
    assert same((1, array), (1, array)) and not same((1, array), (1, array + 1))
