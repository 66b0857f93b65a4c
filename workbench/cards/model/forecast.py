"""A series' history and forecast, with the evidence and the formula. Other tables lack it."""

import numpy as np

from core.forecasting.result import LABELS, Forecast, columns_of
from core.forecasting.settings import ForecastSettings
from core.support.fields import Spec, specs
from workbench.cards.card import Card, Columns, csv_file
from workbench.plots import palette
from workbench.plots.chart import Chart
from workbench.state.links import Query
from workbench.state.model.forecast import Attempt, Forecasts
from workbench.state.tasks import Inputs
from workbench.widgets import Buttons, Form, JobBar, Row, Stack, Table, Text

SAVE = "Save forecast"
FIELDS = {name: specs(ForecastSettings)[name] for name in ("horizon", "period")}
FEWEST_SHOWN, SHOWN_A_STEP = 80, 4  # values of the history: in any case, and for each step ahead
TICKS = 4  # dates that fit side by side in large type


class ForecastCard(Card):
    title = "Forecast"
    help = (
        "The same search, on the series' differences, with lags of its own choice. Back-tests "
        "forecast the known past from earlier and earlier points: they weigh the network against "
        "three simple methods, and give the interval. MAE is their mean absolute error."
    )

    def __init__(self, state: Forecasts) -> None:
        self._state, self._chart = state, Chart("", "")
        self._band = self._chart.band(palette.BEST, "interval")
        self._history = self._chart.line(palette.GREY, "history", width=1.5)
        self._line = self._chart.line(palette.BEST, "forecast")
        self._dots = self._chart.dots(palette.BEST, size=4)
        self._chart.hover(self._dots, Time="time", Forecast="about")
        self._form, self._scores = Form(FIELDS, state.change, inline=True), Table()
        self._verdict, self._notes = Text(), Text(kind="caption")
        self._formula, self._method = Text(kind="equations"), Text(kind="caption")
        self._save_all = Buttons({SAVE: self._download}, primary=SAVE)
        words = Stack(self._verdict, self._scores, self._formula, self._method, self._notes)
        super().__init__(
            Row(self._form, self._save_all),
            JobBar(state.task, resume="Forecast"),
            Row(Stack(self._chart), words, look="grows"),
        )
        self.box.visible = False

    def read(self) -> Inputs:
        state = self._state
        return state.table is not None, state.attempt, state.settings, state.shown

    def draw(
        self, is_series: bool, attempt: Attempt | None, settings: ForecastSettings, at: int
    ) -> None:
        self.box.visible = is_series
        forecasts = attempt.forecasts if attempt else ()
        at = at if at < len(forecasts) else 0
        names = {str(n): ", ".join(each.series.key.values()) for n, each in enumerate(forecasts)}
        menu = {"series": Spec("0", "Series", "", choices=names)} if len(names) > 1 else {}
        self._form.set_fields(menu | FIELDS)
        self._form.show(vars(settings) | {"series": str(at)})
        self._save_all.enable(SAVE, bool(forecasts))
        if not forecasts:
            self._chart.clear()
            self._scores.show({})
            if attempt:
                self._verdict.show(attempt.problem, "warning")
            else:
                self._verdict.show("The forecast will appear here.", "caption")
            for text in (self._formula, self._method, self._notes):
                text.show("")
            return
        shown = forecasts[at]
        self._form.show({"horizon": len(shown.values), "period": shown.period})
        self._plot(shown)
        self._verdict.show(shown.verdict, "body")
        self._scores.show(
            {
                "Method": [LABELS[name].capitalize() for name in shown.errors],
                "Back-test MAE": list(shown.errors.values()),
            }
        )
        self._formula.show(shown.equations)
        self._method.show(shown.method)
        self._notes.show(" ".join(shown.notes))

    def _plot(self, forecast: Forecast) -> None:
        series, steps = forecast.series, len(forecast.values)
        y, count = series.values[0], len(series.filled)
        past = np.arange(max(count - max(FEWEST_SHOWN, SHOWN_A_STEP * steps), 0), count)
        self._history.show(x=past, y=np.where(series.filled, np.nan, y)[past])
        x = np.arange(count - 1, count + steps)
        middle, low, high = (
            np.append(y[-1], values) for values in (forecast.values, forecast.low, forecast.high)
        )
        self._line.show(x=x, y=middle)
        self._band.show(x=x, low=low, high=high)
        about = [f"{v:.5g} ({a:.5g} to {b:.5g})" for v, a, b in zip(middle, low, high, strict=True)]
        self._dots.show(x=x[1:], y=middle[1:], time=list(map(str, forecast.dates)), about=about[1:])
        # Whole seasons apart, from the first step ahead.
        span = len(past) + steps
        unit = forecast.period if 2 * forecast.period < span else 1
        apart = unit * -(-span // (TICKS * unit))
        ticks = np.arange(past[0] + (count - past[0]) % apart, count + steps - apart // 3, apart)
        labels = (str(time)[:16] for time in series.times(ticks))
        self._chart.ticks("x", dict(zip(ticks.tolist(), labels, strict=True)))
        self._chart.label(series.time_name, series.names[0])
        self._band.label = f"{forecast.level:.0%} interval"
        self.relabel()

    def origin(self) -> Query:
        return [(key, text) for key, text in super().origin() if key != "model"]

    def table(self) -> Columns:
        attempt = self._state.attempt
        return columns_of(attempt.forecasts) if attempt and attempt.forecasts else {}

    def _download(self) -> None:
        if columns := self.table():
            csv_file(self.title, self.origin(), columns).send(self._save_all)
