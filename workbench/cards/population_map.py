"""The fitness landscape: terrain where trees have been, with the population on it."""

from bisect import bisect_right
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from core.analysis.landscape.population_map import Placement, fidelity, placement, places, terrain
from core.analysis.named_text import with_names
from core.evolve.generation import Generation
from core.evolve.run import Run
from core.model.tree import pack
from core.support.fields import Spec
from workbench.cards.card import Card, Columns
from workbench.cards.time_axis import spread
from workbench.plots import palette
from workbench.plots.chart import Chart, Key
from workbench.plots.relief import Relief, relief
from workbench.state.controller import Controller
from workbench.state.tasks import Background, Inputs, Task
from workbench.widgets import Form, Text

CELLS, GENERATIONS, TRAIL = 112, 40, 12
PLAYING_SHARE = 0.01  # of the time, at most, goes to the terrain while the run plays
BY = Spec("tree", "Map by", "", choices={"tree": "by structure", "outputs": "by outputs"})


@dataclass(frozen=True, eq=False)
class _Dots:
    generation: Generation
    population: Placement
    trail: np.ndarray


@dataclass(frozen=True, eq=False)
class _Map:
    dots: _Dots
    window: np.ndarray
    relief: Relief
    fidelity: float


class LandscapeMap(Card):
    """A click sets `controller.picked`."""

    title, period = "Fitness landscape", 3
    help = (
        "Each dot is a tree of the population; click one to see it. Similar trees stand close "
        "together, and larger ones further right. The ground is as high as the better trees that "
        "have stood near there, and stays blank where none has been. The star is the best tree, "
        "and the line its trail.\n\nA plane cannot hold all distances between trees. "
        "The match is the correlation of distances on the map with true tree distances; 1 is exact."
    )
    offers_outputs = False

    def __init__(self, controller: Controller, background: Background) -> None:
        self._controller = controller
        self._chart = chart = Chart(None, None, x_range=(0, 1), y_range=(0, 1))
        self._ground = chart.add("ImageRGBA", "image x y dw dh")
        self._contours = chart.line("#20303c", width=0.7, line_alpha=0.45)
        self._trees = chart.dots(
            "#14202b", size=4.5, alpha=0.85, line_color="#ffffff", line_width=0.5
        )
        self._trail = chart.line(palette.MUTATION, width=1.8)
        self._best = chart.dots(
            palette.MUTATION, size=13, alpha=1, marker="star", line_color="#ffffff"
        )
        self._picked = chart.dots(None, size=15, line_color=palette.PICKED, line_width=2.5)
        chart.on_pick(self._trees, self._pick)
        self._caption, self._form = Text(kind="caption"), Form({"by": BY}, look="axis")
        self._placed: dict[bool, WeakKeyDictionary[Generation, Placement]] = {
            by_outputs: WeakKeyDictionary() for by_outputs in (False, True)
        }
        self._shown_map: _Map | None = None
        self._shown_dots: _Dots | None = None
        self._task = Task(
            background,
            self._map,
            lambda: (controller.run, self._form.values["by"] == "outputs", controller.generation),
            subject=2,
            share=PLAYING_SHARE,
        )
        super().__init__(chart, *[self._form] * self.offers_outputs, self._caption)

    def read(self) -> Inputs:
        controller, found = self._controller, self._task.get()
        dots = found and found.dots
        if dots and dots.generation is not controller.generation and self._dots_are_quick:
            dots = self._dots_of(controller.run, False, controller.generation)
        return found, dots, controller.picked is not None

    @property
    def _dots_are_quick(self) -> bool:
        """Then they follow a playing run, ahead of the ground."""
        return self._controller.playing and self._form.values["by"] == "tree"

    def draw(self, found: _Map | None, dots: _Dots | None, picked: bool) -> None:
        if not picked:
            self._picked.clear()
        if found is None or dots is None:
            self._chart.clear()
            self._caption.show("")
        else:
            if found is not self._shown_map:
                self._draw_ground(found)
            for series, points in (
                (self._trees, dots.population.points),
                (self._trail, dots.trail),
                (self._best, dots.trail[-1:]),
            ):
                series.show(x=points[:, 0], y=points[:, 1])
        self._shown_map, self._shown_dots = found, dots

    def _draw_ground(self, found: _Map) -> None:
        (low, high), ground = found.window, found.relief
        self._chart.limits(*map(tuple, found.window.T))
        self._ground.show_image(ground.pixels, *low, *(high - low))
        x, y = (low + ground.contours * (high - low)).T
        self._contours.show(x=x, y=y)
        scale = f"error {10**-ground.lowest:.1g} to {10**-ground.highest:.1g}"
        self.relabel(keys=[Key(scale, ", ".join(palette.TERRAIN[::9]), "ramp")])
        match = "no match yet" if np.isnan(found.fidelity) else f"match {found.fidelity:.1f}"
        self._caption.show(f"Only nearness counts ({match}).")

    def table(self) -> Columns:
        if not (found := self._shown_dots):
            return {}
        ranks, (x, y) = found.population.ranks, found.population.points.T
        names = found.generation.evaluator.data.names
        trees = [with_names(str(found.generation.individual(rank).tree), names) for rank in ranks]
        fitness = found.generation.members["fitness"][ranks]
        return {"rank": ranks + 1, "tree": trees, "fitness": fitness, "x": x, "y": y}

    def _placement(self, generation: Generation, by_outputs: bool) -> Placement:
        known = self._placed[by_outputs]
        if generation not in known:
            known[generation] = placement(generation, by_outputs)
        return known[generation]

    def _dots_of(self, run: Run, by_outputs: bool, now: Generation) -> _Dots:
        best_trees = run.history.best_trees
        end = bisect_right(best_trees, now.number, key=lambda best: best.generation)
        trail = places(pack(c.tree for c in best_trees[max(0, end - TRAIL) : end]), now, by_outputs)
        return _Dots(now, self._placement(now, by_outputs), trail)

    def _map(self, run: Run, by_outputs: bool, now: Generation) -> _Map:
        kept, dots = run.history.keyframes.copy(), self._dots_of(run, by_outputs, now)
        past = [kept[n] for n in spread(now.number, GENERATIONS)[:-1].tolist() if n in kept]
        placements = [self._placement(generation, by_outputs) for generation in (*past, now)]
        points = np.concatenate([dots.trail, *(each.points for each in placements)])
        window = _window(points, by_outputs)
        ground = relief(*terrain(placements, window, CELLS))
        return _Map(dots, window, ground, fidelity(now, dots.population, by_outputs))

    def _pick(self, index: int) -> None:
        if (found := self._shown_dots) and index < len(found.population.ranks):
            self._controller.picked = found.generation.individual(
                int(found.population.ranks[index])
            )
            x, y = found.population.points[index]
            self._picked.show(x=x, y=y)


class LandscapeMapWithChoice(LandscapeMap):
    help = LandscapeMap.help + (
        "\n\nBy outputs, the target is in the middle, and distance from it shows the error. "
        "That landscape is always a cone, which is the idea of semantic GP."
    )
    offers_outputs = True


def _window(points: np.ndarray, by_outputs: bool) -> np.ndarray:
    """Its corners are round numbers, so it moves seldom."""
    if by_outputs:
        return np.array([[-1.1, -1.1], [1.1, 1.1]])
    step = 8
    return step * np.array(
        [np.floor(points.min(0) / step - 0.3), np.ceil(points.max(0) / step + 0.3)]
    )
