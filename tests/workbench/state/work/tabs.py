from urllib.parse import parse_qs, urlencode

from core.data.preparing.preparation import prepare
from core.data.reading.table import read_table
from tests.workbench.settling import settle
from workbench.lessons.course import Course
from workbench.state import links
from workbench.state.options import Options
from workbench.state.repeats import RunRepeats
from workbench.state.work.keeper import Keeper
from workbench.state.work.work_folder import WorkFolder
from workbench.state.workspace import Workspace

KEY = "0123456789abcdef" * 2

TABLE = b"a,b,y\n\n" + b"".join(b"%d,%d,%d\n" % (n % 7, n * n % 11, n * 5 % 13) for n in range(30))


class Tab:
    """A visit without its pages."""

    def __init__(
        self,
        query="problem=curve&rows=40&population=8",
        reloaded=False,
        key=KEY,
        original=None,
        **limits,
    ):
        self.workspace = Workspace(Options(**limits))
        self.controller, self.actions = self.workspace.controller, self.workspace.actions
        self.keeper, self.actions.follow = Keeper(self.workspace), self.follow
        link = links.Link(parse_qs(query))
        folder, original = (k and WorkFolder(k, self.controller.options) for k in (key, original))
        self.keeper.resume(folder, link, reloaded, original)
        self.follow(link)

    def follow(self, link):
        link.restore() if link.restore else links.restore_run(self.controller, link)
        self.workspace.get(Course).restore(link)
        self.rest()

    def rest(self, draw=lambda: None):
        self.actions.address = [
            *self.workspace.get(Course).link(),
            *links.run_query(self.controller),
        ]
        settle(self.workspace, lambda: (draw(), self.keeper.keep(True)))

    def step(self, generations):
        for _ in range(generations):
            self.controller.step()
        self.rest()

    def reloaded(self):
        self.rest()
        return Tab(urlencode(self.actions.address), reloaded=True)

    def successors(self):
        """After a reload, and in another browser that loads the saved file."""
        loaded = Tab(key="f" * 32)
        loaded.keeper.load(self.keeper.save(), "work.pnn")
        loaded.rest()
        return self.reloaded(), loaded

    @property
    def records(self):
        return [self.controller.record, *self.controller.runs.kept.values()]

    @property
    def notices(self):
        return [text for _, text, _ in self.actions.notices]


def busy_tab():
    tab = Tab()
    tab.step(3)
    tab.controller.use_table(prepare(read_table(TABLE, title="Mine")))
    tab.step(9)
    tab.controller.rename(2, "long")
    tab.controller.seek(4)
    tab.controller.update(mu=0.5)
    tab.step(3)
    tab.workspace.get(RunRepeats).start(6)
    tab.controller.seek(5)
    tab.rest()
    return tab


def assert_is_the_busy_tab(tab):
    table = tab.controller.table
    assert (tab.controller.position, tab.controller.length, table.rows.min()) == (5, 7, 3)
    assert [(r.name, r.length) for r in tab.records] == [("", 7), ("", 3), ("long", 9)]
    assert tab.controller.overlaid[0].name == "long"
    assert tab.workspace.get(RunRepeats).task.value.errors.shape[0] == 6
    tab.controller.return_to(tab.records[1])
    assert (tab.controller.choice.problem, tab.controller.position) == ("curve", 3)
