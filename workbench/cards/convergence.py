"""Fitness and error against generations."""

import numpy as np

from core.analysis.progress import fitness_curve, linear_error
from core.run import Run
from workbench.cards.card import Card, Columns
from workbench.cards.time_axis import TimeAxis, spread
from workbench.plots import palette
from workbench.plots.chart import LOG_FLOOR, Chart, Key
from workbench.state.controller import Controller
from workbench.state.tasks import Background, Task

POINTS = 300
CEILING = 1e6  # what a logarithmic axis can usefully hold
HELP = (
    "Lower is better. Training and validation are the best tree's mean squared error over the "
    "target's variance, so 1 is no better than the mean. Linear is least squares' validation "
    "error. Dotted upright lines mark changes of settings. MDL is drawn as exp(2·MDL/N)."
)


class Convergence(Card):
    title, help = "Convergence", HELP

    def __init__(self, controller: Controller, background: Background) -> None:
        self._controller = controller
        chart = Chart("generation", "error ÷ variance", y_log=True, x_range=(0, 10))
        self._axis = TimeAxis(chart, controller)
        self._linear = chart.line(palette.REFERENCE, "linear", "dashed", 1.5)
        self._others = [
            chart.line(palette.OTHER, dash=dash, width=1.5) for dash in ("solid", "dotted")
        ]
        looks = [
            (palette.POPULATION, "median fitness", 1.5), (palette.TRAINING, "training", 1.5),
            (palette.VALIDATION, "validation", 2), (palette.BEST, "best fitness", 2.5),
        ]  # fmt: skip
        self._curves = [chart.line(colour, label, width=width) for colour, label, width in looks]
        self._now = chart.dots("colour", size=6, alpha=1)
        self._keys = chart.keys[::-1]
        self._level = np.nan
        self._baseline = Task(background, linear_error, lambda: (controller.data,))
        super().__init__(chart)

    def draw(self) -> None:
        controller, other = self._controller, self._controller.other
        self._level = self._baseline.get() or np.nan
        self._axis.draw()
        x = np.union1d(spread(controller.length, POINTS), [controller.position])
        values = _drawable(_curves(controller.run, x))
        for curve, y in zip(self._curves, values, strict=True):
            curve.show(x=x, y=y)
        now = values[:, np.searchsorted(x, controller.position)]
        self._now.show(x=controller.position, y=now, colour=[c.colour for c in self._curves])
        self._linear.show(x=[0, 10**7], y=_drawable(np.array(self._level)))
        keys = list(self._keys)
        if other:
            x = spread(other.generation, POINTS)
            x = np.append(controller.forked_at, x[x > controller.forked_at])
            for curve, y in zip(self._others, _drawable(_curves(other, x))[[3, 2]], strict=True):
                curve.show(x=x, y=y)
            keys += [
                Key("other future", palette.OTHER, "line"),
                Key("its validation", palette.OTHER, "dotted"),
            ]
        else:
            for curve in self._others:
                curve.clear()
        self.relabel(keys=keys)

    def table(self) -> Columns:
        run = self._controller.run
        x = np.arange(run.generation + 1)
        curves = dict(zip((curve.label for curve in self._curves), _curves(run, x), strict=True))
        evaluations = run.history.summaries["evaluations"][x]
        return {
            "generation": x,
            "evaluations": evaluations,
            **curves,
            "linear": np.full(len(x), self._level),
        }


def _curves(run: Run, x: np.ndarray) -> np.ndarray:
    median, best = (fitness_curve(run, name, x) for name in ("median_fitness", "best_fitness"))
    return np.array(
        [median, run.history.summaries["best_mse"][x], run.validation_errors()[x], best]
    )


def _drawable(values: np.ndarray) -> np.ndarray:
    return np.where(values > CEILING, np.nan, np.maximum(values, LOG_FLOOR))
