"""The fitness landscape: the population on a map, coloured by fitness."""

from bisect import bisect_right

import numpy as np
from bokeh import models
from bokeh.transform import linear_cmap
from contourpy import contour_generator

from core.analysis.population_map import Placement, PopulationMap, smoothed
from core.fields import Spec
from core.generation import Generation
from core.run import Run
from workbench.cards.card import Card, Columns
from workbench.plots import palette
from workbench.plots.chart import Chart, Key
from workbench.state.controller import Controller
from workbench.state.tasks import Background, Inputs, Task
from workbench.widgets import Form, Text

GRID, TRAIL = 56, 8
THIN_COVER, FIELD_ALPHA = 0.2, 100
SHADES = np.array([list(bytes.fromhex(f"{colour[1:]}00")) for colour in palette.RAMP], np.uint8)
LEVELS = (0.2, 0.4, 0.6, 0.8)
PLAYING_SHARE = 0.04  # of the time, at most, goes to the map while the run plays
BY = Spec("tree", "Map by", "", choices={"tree": "Tree distance", "outputs": "Outputs"})
HELP = (
    "Each point is a distinct tree, placed so that distances on the map follow true ones as well "
    "as a plane allows. Colour runs through the ranks of fitness; the contours smooth it between "
    "the trees. The line joins the last best trees. Click a point to see its tree."
)


class LandscapeMap(Card):
    """A click sets `controller.picked`."""

    title, help = "Fitness landscape", HELP

    def __init__(self, controller: Controller, background: Background) -> None:
        self._controller = controller
        self._chart = chart = Chart("edits", "edits", equal=True)
        self._field = chart.add(models.ImageRGBA(), "image x y dw dh")
        self._contours = chart.line(palette.GREY, width=0.8, line_alpha=0.7)
        self._trees = chart.dots(
            linear_cmap("quality", palette.RAMP[::8], 0, 1),
            size=6,
            alpha=0.95,
            line_color=palette.GREY,
            line_width=0.5,
        )
        self._trail = chart.line(palette.BEST, "best's trail", width=1.5)
        self._best = chart.dots(None, size=13, line_color=palette.BEST, line_width=2.5)
        self._picked = chart.dots(None, size=15, line_color=palette.PICKED, line_width=2.5)
        chart.on_pick(self._trees, self._pick)
        self._caption, self._form = Text(kind="caption"), Form({"by": BY})
        super().__init__(self._form, chart, self._caption)
        self.relabel(keys=[Key("worse to better", "", "ramp"), *chart.keys])
        self._map, self._mapped = PopulationMap(), object()
        self._placement: Placement | None = None
        self._window = np.zeros((2, 2))
        self._task = Task(
            background,
            self._place,
            lambda: (controller.run, controller.generation, self._form.values["by"] == "outputs"),
            subject=1,
            share=PLAYING_SHARE,
        )

    def read(self) -> Inputs:
        return (self._task.get(),)

    def draw(self, placement: Placement | None) -> None:
        if placement:
            self._show(placement)

    def _place(self, run: Run, generation: Generation, by_outputs: bool) -> Placement:
        if self._mapped != (mapped := (generation.fitter, by_outputs)):
            self._map, self._mapped, self._window = (
                PopulationMap(by_outputs),
                mapped,
                np.zeros((2, 2)),
            )
        champions = run.history.champions
        end = bisect_right(champions, generation.number, key=lambda best: best.generation)
        placement = self._map.place(
            generation, [c.tree for c in champions[max(0, end - TRAIL) : end]]
        )
        return placement

    def _show(self, placement: Placement) -> None:
        self._placement, points = placement, placement.points
        fitness = placement.generation.members["fitness"][placement.ranks]
        quality = 1 - np.searchsorted(fitness, fitness) / max(1, len(fitness) - 1)
        low, high = self._frame(np.concatenate((points, placement.trail)))
        x, y = (np.linspace(low[axis], high[axis], GRID) for axis in (0, 1))
        field, cover = smoothed(points, quality, x, y)
        cell = (high - low) / (GRID - 1)
        self._field.show_image(_tinted(field, cover), *(low - cell / 2), *(cell * GRID))
        covered = np.where(cover > THIN_COVER, field, np.nan)
        tracer = contour_generator(x, y, covered, line_type="ChunkCombinedNan")
        lines = [line for level in LEVELS if (line := tracer.lines(level)[0][0]) is not None]
        path = np.concatenate(
            [np.zeros((0, 2)), *(np.vstack((line, [np.nan] * 2)) for line in lines)]
        )
        self._contours.show(x=path[:, 0], y=path[:, 1])
        self._trees.show(x=points[::-1, 0], y=points[::-1, 1], quality=quality[::-1])
        self._trail.show(x=placement.trail[:, 0], y=placement.trail[:, 1])
        self._best.show(x=points[0, 0], y=points[0, 1])
        unit = "output gap" if self._map.by_outputs else "edits"
        self._chart.label(unit, unit)
        fidelity = placement.fidelity
        faithful = (
            "too few trees differ to judge it"
            if np.isnan(fidelity)
            else f"r = {fidelity:.2f} with the true ones"
        )
        self._caption.show(f"Only distances mean anything on these axes: {faithful}.")

    def _frame(self, points: np.ndarray) -> np.ndarray:
        """The window moves only when points leave it, or huddle in a small part of it."""
        low, high = points.min(0), points.max(0)
        size = max(float((high - low).max()), 1e-6 if self._map.by_outputs else 2)
        inside = np.all(low > self._window[0]) and np.all(high < self._window[1])
        if not inside or np.ptp(self._window, axis=0).max() > 2.2 * size:
            self._window = np.array([low - 0.18 * size, high + 0.18 * size])
        return self._window

    def _pick(self, index: int) -> None:
        if placement := self._placement:
            picked = placement.generation.individual(int(placement.ranks[::-1][index]))
            if placement.generation.fitter is self._controller.generation.fitter:
                self._controller.picked = picked
                x, y = placement.points[::-1][index]
                self._picked.show(x=x, y=y)

    def table(self) -> Columns:
        if not (placement := self._placement):
            return {}
        (x, y), ranks = placement.points.T, placement.ranks
        trees = np.array([str(placement.generation.individual(rank).tree) for rank in ranks])
        fitness = placement.generation.members["fitness"][ranks]
        return {"rank": ranks + 1, "tree": trees, "fitness": fitness, "x": x, "y": y}


def _tinted(field: np.ndarray, cover: np.ndarray) -> np.ndarray:
    """Pixels that fade out where there are no trees to go by."""
    pixels = SHADES[(field * (len(SHADES) - 1)).astype(int)]
    pixels[..., 3] = FIELD_ALPHA * cover**0.7
    return pixels.view(np.uint32)[..., 0]
