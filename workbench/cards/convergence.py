"""The best network's error over time, beside its rivals and the last slider's repeats."""

import math
from itertools import zip_longest
from weakref import WeakKeyDictionary

import numpy as np

from core.analysis.gmdh import gmdh
from core.analysis.progress import fitness_curve, linear_error
from core.data.dataset import Dataset
from core.evolve.run import Run
from core.support.fields import Spec
from workbench.cards.card import Card, Columns
from workbench.cards.time_axis import (
    SHORTEST,
    TimeMarks,
    last_generation,
    over_generations,
    overlay_keys,
    reach,
    spread,
)
from workbench.plots import palette
from workbench.plots.chart import LOG_FLOOR, Chart, Key
from workbench.state.controller import Controller
from workbench.state.slider_trial import Answer, SliderTrial
from workbench.state.tasks import Background, Inputs, Task, same
from workbench.widgets import Buttons, Form, JobBar, Text

POINTS = 300
CEILING = 1e6  # what a logarithmic axis can usefully hold
CURVES = {
    "median fitness": palette.POPULATION,
    "best fitness": palette.BEST,
    "training": palette.TRAINING,
    "validation": palette.VALIDATION,
}
RIVALS = {"classic GMDH": "dashed", "straight line": "dotted"}
ON_REQUEST, MORE = ("straight line", "best fitness", "median fitness"), "more curves"
BANDS = (palette.CROSSOVER, palette.OTHER)  # the present setting, and the previous
AXIS = Spec(
    "generation", "Axis", "", choices={"generation": "generations", "evaluations": "evaluations"}
)
COMPARE = "Did that matter? Repeat both settings"
INVITATION = "Move μ or κ to see whether it matters."

_rivals: WeakKeyDictionary[Dataset, dict[str, float]] = WeakKeyDictionary()  # for all visitors


class Convergence(Card):
    title = "Convergence"
    help = (
        "Error is the best network's mean squared error over the target's variance: 1 is no "
        "better than guessing the mean. Validation rows play no part in the search. GMDH is the "
        "classical network, built layer by layer on the same rows; its line is its validation "
        "error, as are those of ticked runs. Click the legend to hide a curve."
        "\n\nWhen you let go of μ or κ, the new and the "
        "old setting each run from generation 0 on the same seeds, for the same number of "
        "evaluations. A band holds 80% of the validation errors. The verdict is Wilcoxon's paired "
        "test at 5%.\n\nDotted upright lines mark changes of settings. Fitness is what the search "
        "lowers, by default GCV; MDL is drawn as exp(2·MDL/N)."
    )

    def __init__(self, controller: Controller, background: Background, trial: SliderTrial) -> None:
        self._controller, self._trial = controller, trial
        self._rivals = Task(background, _rival_errors, lambda: (controller.data,))
        self._backdrop: Inputs | None = None  # what the bands and the other runs were drawn for
        self._ends = 0.0, 0.0
        self._hidden = {*ON_REQUEST, MORE}
        self._chart = chart = Chart(
            "", "error", y_log=True, x_range=(0, SHORTEST), y_range=(0.01, 1)
        )
        self._bands = [(chart.band(c, alpha=0.22), chart.line(c, width=1)) for c in BANDS]
        self._marks = TimeMarks(chart, controller)
        self._levels = {
            n: chart.line(palette.REFERENCE, n, dash, 1.5) for n, dash in RIVALS.items()
        }
        self._others = [chart.line(colour, "", "dashed", 1.8) for colour in palette.OVERLAID]
        self._curves = {n: chart.line(colour, n, width=2.2) for n, colour in CURVES.items()}
        self._now = chart.dots("colour", size=7, alpha=1)
        self._axis, self._verdict = Form({"axis": AXIS}, look="axis"), Text()
        self._compare, self._toggles = Buttons({COMPARE: trial.task.start}), list[str]()
        super().__init__(self._verdict, self._compare, JobBar(trial.task, 1.5), chart, self._axis)

    def draw(self) -> None:
        controller, run = self._controller, self._controller.run
        by_generation = self._axis.values["axis"] == "generation"
        numbers = spread(controller.length, POINTS)
        if controller.position < controller.length:
            numbers = np.union1d(numbers, [controller.position])
        evaluations = run.history.summaries["evaluations"]
        x = numbers if by_generation else evaluations[numbers]
        now = np.searchsorted(numbers, controller.position)
        curves = _curves(run, numbers, with_fitness=MORE not in self._hidden)
        for name, series in self._curves.items():
            if name in curves and name not in self._hidden:
                series.show(x=x, y=_drawable(curves[name]))
            else:
                series.clear()
        shown = [name for name in curves if name not in self._hidden]
        present = {name: float(values[now]) for name, values in curves.items()}
        heights = _drawable(np.array([present[name] for name in shown]))
        self._now.show(x=x[now], y=heights, colour=[CURVES[name] for name in shown])
        self._marks.draw(None if by_generation else evaluations)

        answer, rivals = self._trial.answer(), self._rivals.get() or {}
        backdrop = answer, controller.overlaid, by_generation, set(self._hidden), self._measure
        if not same(backdrop, self._backdrop):
            self._backdrop = backdrop
            self._ends = self._draw_bands(answer, by_generation), self._draw_others(by_generation)
        least = SHORTEST * (1 if by_generation else controller.settings.population // 2)
        last = reach(
            max(*self._ends, least, last_generation(controller) if by_generation else x[-1])
        )
        self._chart.limits(x=(-0.02 * last, 1.02 * last))
        for name, series in self._levels.items():
            level = np.nan if name in self._hidden else rivals.get(name, np.nan)
            series.show(x=[0, last], y=_drawable(np.array(level)))
        self._chart.limits(y=self._decades())
        self._draw_verdict(answer)
        self._draw_legend(present | rivals, answer)

    def toggle(self, index: int) -> None:
        if index < len(self._toggles):
            name = self._toggles[index]
            self._hidden ^= {name}
            if name == MORE:
                more = set(ON_REQUEST)
                self._hidden = self._hidden | more if MORE in self._hidden else self._hidden - more

    def table(self) -> Columns:
        run, measure = self._controller.run, self._measure
        numbers = np.arange(run.generation + 1)
        rivals = {n: np.full(len(numbers), e) for n, e in (self._rivals.value or {}).items()}
        own = {"evaluations": run.history.summaries["evaluations"], **_curves(run, numbers)}
        return over_generations(self._controller, own | rivals, measure, measure)

    @property
    def _measure(self) -> str:
        """The error by which other runs are drawn."""
        return "validation" if len(self._controller.data.validation) else "training"

    def _decades(self) -> tuple[float, float]:
        """Round ends for the error axis, which then seldom moves."""
        columns = (series.columns for series in self._chart.series)
        drawn = np.concatenate([c[n] for c in columns for n in ("y", "low", "high") if n in c])
        least, most = np.fmin.reduce(drawn, initial=0.05), np.fmax.reduce(drawn, initial=0.5)
        low, high = math.floor(2 * math.log10(least) - 0.1), math.ceil(2 * math.log10(most))
        return 10 ** (low / 2), 1.1 * 10 ** (high / 2)

    def _draw_bands(self, answer: Answer | None, by_generation: bool) -> float:
        """Gives how far they reach."""
        ends = [0.0]
        for side, (area, line) in enumerate(self._bands):
            if answer is None or answer.bands[side].label in self._hidden:
                area.clear()
                line.clear()
                continue
            band = answer.bands[side]
            x = band.generations if by_generation else band.evaluations
            area.show(x=x, low=_drawable(band.low), high=np.minimum(band.high, CEILING))
            line.show(x=x, y=_drawable(band.median))
            ends.append(x[-1])
        # A setting that makes few new trees takes very many generations over its evaluations.
        return min(ends[1:], default=0) if by_generation else max(ends)

    def _draw_others(self, by_generation: bool) -> float:
        ends, measure = [0.0], self._measure
        for series, record in zip_longest(self._others, self._controller.overlaid):
            if record is None:
                series.clear()
                continue
            numbers = spread(record.length, POINTS)
            x = numbers if by_generation else record.curves["evaluations"][numbers]
            series.show(x=x, y=_drawable(record.curves[measure][numbers]))
            ends.append(x[-1])
        return max(ends)

    def _draw_verdict(self, answer: Answer | None) -> None:
        task = self._trial.task
        offered = answer is None and not task.running and (task.stopped or self._trial.needs_asking)
        self._compare.put(labels=[COMPARE] if offered else [])
        if answer:
            self._verdict.show(answer.verdict, "info")
        elif task.running:
            self._verdict.show("Repeating the new and the old setting…", "info")
        else:
            judged = len(self._controller.data.validation) > 0 and not offered
            invites = judged and self._trial.is_invited
            self._verdict.show(INVITATION if invites else "", "caption")

    def _draw_legend(self, values: dict[str, float], answer: Answer | None) -> None:
        names = [
            "training",
            "validation",
            "classic GMDH",
            *(() if MORE in self._hidden else ON_REQUEST),
        ]
        entries = {
            name: Key(
                f"{name} {values[name]:.2g}",
                CURVES.get(name, palette.REFERENCE),
                RIVALS.get(name, "line"),
            )
            for name in names
            if name in values
        }
        for band, colour in zip(answer.bands if answer else (), BANDS, strict=False):
            entries[band.label] = Key(f"runs at {band.label}", f"{colour}88")
        keys = [key._replace(shown=name not in self._hidden) for name, key in entries.items()]
        keys.append(Key("more…" if MORE in self._hidden else "fewer", "", "none", True))
        keys += overlay_keys(self._controller)
        self._toggles = [*entries, MORE]
        self.relabel(keys=keys)


def _curves(run: Run, numbers: np.ndarray, with_fitness: bool = True) -> dict[str, np.ndarray]:
    curves = {}
    if with_fitness:
        for name in ("median fitness", "best fitness"):
            curves[name] = fitness_curve(run, name.replace(" ", "_"), numbers)
    curves["training"] = run.history.summaries["best_mse"][numbers]
    if len(run.data.validation):
        curves["validation"] = run.validation_errors()[numbers]
    return curves


def _rival_errors(data: Dataset) -> dict[str, float]:
    if data not in _rivals:
        _rivals[data] = {"classic GMDH": gmdh(data).error, "straight line": linear_error(data)}
    return _rivals[data]


def _drawable(values: np.ndarray) -> np.ndarray:
    return np.where(values > CEILING, np.nan, np.maximum(values, LOG_FLOOR))
