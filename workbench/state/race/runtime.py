"""The visitor's runtime experiment. It runs only when started."""

from dataclasses import asdict
from typing import Any

from core.data.dataset import Dataset
from core.support.cancelling import CancelToken
from workbench.state.controller import Controller
from workbench.state.jobs import LONG, report
from workbench.state.race.experiment import TOTAL_RUNS, Point, Results, experiment
from workbench.state.race.player import RacePlayer
from workbench.state.race.settings import RaceSettings
from workbench.state.runs import Source
from workbench.state.tasks import Background, Task
from workbench.state.workspace import SavedPart

PLOTS = ("by_rank", "by_precision", "slowdown")


class RuntimeStudy(SavedPart):
    saved_as = "runtime experiment"

    def __init__(self, player: RacePlayer, controller: Controller, background: Background) -> None:
        self._player, self._controller = player, controller
        self._source: Source | None = None  # of the data of the latest experiment
        self.task = Task(
            background, self._run, lambda: (player.settings.of_search, player.data), pool=LONG
        )

    @property
    def results(self) -> Results | None:
        finished = self.task.value
        return self.task.partial or finished

    def start(self) -> None:
        self._source = self._controller.source if self._player.data else None
        self.task.start()

    def saved(self) -> Any:
        if not (latest := self.task.latest):
            return None
        results, source = latest.value, self._source
        points = {name: [list(map(float, p)) for p in getattr(results, name)] for name in PLOTS}
        return {
            "settings": asdict(latest.inputs[0]),
            "source": source,
            "runs": results.runs,
        } | points

    def load(self, saved: Any) -> None:
        source, settings = saved["source"], RaceSettings(**saved["settings"])
        plots = (tuple(_point(*map(float, p)) for p in saved[name][:TOTAL_RUNS]) for name in PLOTS)
        results = Results(int(saved["runs"]), *plots)
        self.task.adopt((settings, None if source is None else source.data), results)
        self._source = source

    def _run(self, settings: RaceSettings, data: Dataset | None) -> Results:
        results = Results()
        with CancelToken(self._controller.options.job_seconds):
            for results in experiment(settings, data):
                report(results.runs / TOTAL_RUNS, f"Run {results.runs} of {TOTAL_RUNS}", results)
        return results


def _point(x: float, y: float, reached: float, unit: float, bound: float) -> Point:
    return Point(int(x) if x.is_integer() else x, y, bool(reached), unit, bound)
