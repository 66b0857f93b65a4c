import json
from types import SimpleNamespace

from core.analysis.typed import read_tree
from core.tree import FIGURE_2_1
from workbench.pages.sections import RESUME, Study, Typed
from workbench.session.jobs import Job
from workbench.widgets import Words


class Bench:
    """Stands in for a visit, whose jobs run only when `work` is called."""

    def __init__(self):
        self.job_bars, self.jobs, self.shown = [], [], []
        self.study = Study(self, lambda job, n: n * n, self.shown.append, self.shown.clear)
        self.bar, self.resume = self.study.box

    def start(self, work, then, waits):
        self.jobs.append(Job(work, then))
        return self.jobs[-1]

    def work(self):
        while self.jobs:
            at_once = SimpleNamespace(submit=lambda run, *values: run(*values))
            self.jobs.pop(0).start(at_once, lambda: None).finish()

    @property
    def offered(self):
        return json.loads(self.resume.state)["labels"]


def test_a_study_works_on_the_latest_inputs_only_and_once():
    bench = Bench()
    for n in (2, 3, 3):
        bench.study.update(n)
    bench.work()
    bench.study.update(3)
    assert (bench.shown, bench.jobs, bench.offered) == ([9], [], [])


def test_a_cancelled_study_clears_the_stale_result_and_can_be_taken_up_again():
    bench = Bench()
    bench.study.update(2)
    bench.work()
    bench.study.update(3)
    bench.bar.cancel()
    bench.work()
    bench.study.update(3)
    assert (bench.shown, bench.jobs, bench.offered) == ([], [], [RESUME])
    bench.resume.receive(RESUME)
    bench.work()
    assert (bench.shown, bench.offered) == ([9], [])


def test_the_mark_stands_under_the_fault_of_a_long_text():
    typed = Typed(
        {"a": "p1(x1,\t" * 20 + "?" + ")" * 50}, "a", Words("", "A"), read_tree, FIGURE_2_1
    )
    assert typed.read() == FIGURE_2_1
    _, text, mark = json.loads(typed.error.state)["text"].splitlines()
    assert text[mark.index("^")] == "?" and len(text) < 50 and "\t" not in text
