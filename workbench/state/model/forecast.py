"""The forecast of the visitor's table, if that is a series."""

from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Any

from core.forecasting.pipeline import forecast_series
from core.forecasting.reading import read_series
from core.forecasting.result import Forecast
from core.forecasting.settings import ForecastSettings
from core.support.cancelling import CancelToken
from core.support.refusal import Refusal
from workbench.state.controller import Controller
from workbench.state.data.draft import Outcome
from workbench.state.data.own_table import OwnTable
from workbench.state.jobs import LONG, report
from workbench.state.model.search import Search
from workbench.state.tasks import Background, Task
from workbench.state.workspace import SavedPart

_SHORT = 5  # seconds


@dataclass(frozen=True, eq=False)
class Attempt:
    forecasts: tuple[Forecast, ...] = ()
    problem: str = ""


class Forecasts(SavedPart):
    """Only the settings are saved: with the table, they give the same forecast again."""

    saved_as = "forecast"

    def __init__(
        self, controller: Controller, own: OwnTable, search: Search, background: Background
    ) -> None:
        self._controller, self._own, self._search = controller, own, search
        self.settings, self.shown = ForecastSettings(), 0  # the place of the series on show
        self.task: Task[Attempt] = Task(
            background,
            partial(_attempt, controller.options.job_seconds),
            lambda: (self.table, self.settings),
            pool=LONG,
        )

    @property
    def table(self) -> Outcome | None:
        """The one that the run is on, if its rows are taken in order of time."""
        prepared, outcome = self._controller.table, self._own.usable
        if not (prepared and outcome and outcome.prepared is prepared):
            return None
        how = outcome.draft.preparation
        return outcome if prepared.recipe.time or how.lags or how.split == "chronological" else None

    @property
    def attempt(self) -> Attempt | None:
        """It waits for a table's first search, if that is short: it would take half its time."""
        search = self._search
        waits = not search.found and search.task.running and search.settings.seconds <= _SHORT
        return self.task.get() if self.table and not waits else self.task.value

    def change(self, name: str, value: Any) -> None:
        if name == "series":
            self.shown = int(value)
        else:
            self.settings = replace(self.settings, **{name: value})

    def saved(self) -> Any:
        untouched = self.settings == ForecastSettings() and not self.shown
        return None if untouched else {"settings": asdict(self.settings), "shown": self.shown}

    def load(self, saved: Any) -> None:
        self.settings, self.shown = ForecastSettings(**saved["settings"]), abs(int(saved["shown"]))


def _attempt(seconds: float, outcome: Outcome, settings: ForecastSettings) -> Attempt:
    assert outcome.table
    assert outcome.prepared
    how, table = outcome.draft.preparation, outcome.table
    # The Data page's inputs are on offer; a forecast keeps those whose earlier values help.
    time, unticked = outcome.prepared.recipe.time, set(outcome.candidates) - set(outcome.inputs)
    limit = CancelToken(seconds)
    try:
        with limit:
            report(0.0, "Forecasting")
            every = read_series(
                table, outcome.target, None, time, how.dates, how.keep_codes, without=unticked
            )
            return Attempt(tuple(forecast_series(every, settings, report)))
    except Refusal as problem:
        return Attempt(problem=str(problem))
    except KeyboardInterrupt:  # from a search that a token has ended
        if not limit.cancelled:
            raise
    return Attempt(problem=f"No forecast was made within this server's limit of {seconds:g} s.")
