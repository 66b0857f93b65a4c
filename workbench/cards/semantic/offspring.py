"""Two mutations' offspring, each in coefficient space and in output space, on one plot."""

from collections.abc import Iterable

import numpy as np

from workbench.cards.card import Columns
from workbench.cards.semantic.race_card import COLOURS, RaceCard
from workbench.plots import palette
from workbench.plots.chart import Chart, Key
from workbench.state.race.clouds import BROOD, Cloud, Planes
from workbench.state.race.player import RacePlayer
from workbench.state.race.race import LANES, Race
from workbench.state.race.settings import RaceSettings
from workbench.state.race.words import amount
from workbench.widgets import Text

SPACES = {-1.7: "Coefficients C", 1.7: "Outputs O = GC"}  # by where their clouds are centred
ROWS = (1.03, -1.03)
CENTRES = [np.array([x, y]) for y in ROWS for x in SPACES]
BREAK = np.full((1, 2), np.nan)
CROSS = np.array([[-1, 0], [1, 0], *BREAK, [0, -1], [0, 1]])
ARROW = np.array([[-0.4, 0], [0.4, 0], [0.28, 0.08], *BREAK, [0.4, 0], [0.28, -0.08]])
KEYS = [
    Key("Mutation ball", palette.GREY, "ring"),
    Key("Beats parent", COLOURS["semantic"], "dot"),
    Key("Crossover", palette.CROSSOVER, "line"),
]
MEMBERS = Key("Members", palette.GREY, "box")


class Offspring(RaceCard):
    title = "Offspring"
    help = (
        "150 mutants of the first run's parent, before and after G turns coefficients into "
        "outputs. They are seen along two singular directions of G, each cloud on its own "
        "scale, and the ball is 2σ.\n\n"
        "Coefficient mutation draws a circle, which G flattens: the outputs barely move in "
        "some directions. Semantic mutation draws the ellipse that G turns into a circle.\n\n"
        "The children of crossover lie between the parent and its mate in both spaces."
    )

    def __init__(self, player: RacePlayer) -> None:
        self._chart = chart = Chart("", "", equal=True, grid=False)
        self._draw_frame()
        self._mutants = [
            chart.add("Scatter", "x y alpha", size=4.5, fill_alpha="alpha", line_color=None)
            for _ in ROWS
        ]
        self._balls = chart.line(palette.GREY, width=1.5)
        self._members = chart.dots(palette.GREY, size=5, marker="square")
        self._segments = chart.line(palette.CROSSOVER)
        self._children = chart.dots(palette.CROSSOVER, size="size", alpha=1)
        self._caption = Text(kind="caption")
        super().__init__(player, chart, self._caption)

    def begin(self, race: Race, settings: RaceSettings) -> None:
        self._planes = Planes(race.problem, settings.direction)
        self._lanes = (
            "population" if "population" in race.lanes else "semantic",
            settings.rival if settings.rival in race.lanes else "coefficient",
        )
        for mutants, kind in zip(self._mutants, ("semantic", self._lanes[1]), strict=True):
            mutants.restyle(fill_color=COLOURS[kind])
        names = ("Semantic\nmutation", f"{LANES[self._lanes[1]]}\nmutation")
        self._chart.ticks("y", dict(zip(ROWS, names, strict=True)))
        self.relabel(keys=KEYS + [MEMBERS] * ("population" in race.lanes))

    def show(self, race: Race) -> None:
        rows = [self._planes.clouds(race.lanes[lane], race.tick) for lane in self._lanes]
        self._clouds: list[Cloud] = [cloud for row in rows for cloud in row]
        mutants = _placed(cloud.offspring for cloud in self._clouds)
        for row, series in enumerate(self._mutants):
            alpha = np.where(np.tile(rows[row][0].better, 2), 1, 0.33)
            series.show(**_xy(mutants[2 * row : 2 * row + 2]), alpha=alpha)
        self._balls.show(**_xy(_placed(np.vstack([cloud.ball, BREAK]) for cloud in self._clouds)))
        self._members.show(**_xy(_placed(cloud.members for cloud in self._clouds)))
        segments = _placed(cloud.segment for cloud in self._clouds)
        self._segments.show(**_xy([np.vstack([segment, BREAK]) for segment in segments]))
        sizes = [8, *[5] * (len(segments[0]) - 2), 8]
        self._children.show(**_xy(segments), size=sizes * len(segments))
        self._caption.show(self._describe(race))

    def _describe(self, race: Race) -> str:
        if race.now(self._lanes[0]).stalled:
            return "Rounding now moves the semantic offspring more than σ does."
        if race.problem.rank == 1:
            return "G has only one direction, so the offspring lie on a line."
        upper, lower = (amount(race.lanes[lane].mutation.distortion) for lane in self._lanes)
        return (
            f"Directions 1 and {self._planes.direction} of {race.problem.rank}. In all of them, "
            f"output steps are {upper} (above) and {lower} (below) times as long as wide."
        )

    def _draw_frame(self) -> None:
        chart = self._chart
        crosses = chart.line(palette.GREY, width=1, line_alpha=0.3)
        crosses.show(**_xy(_placed([np.vstack([CROSS, BREAK])] * len(CENTRES))))
        arrows = [np.vstack([ARROW, BREAK]) + np.array([0, y]) for y in ROWS]
        chart.line(palette.GREY, width=1.5).show(**_xy(arrows))
        chart.words(text_baseline="bottom", y_offset=-4).show(x=0, y=ROWS, text="G")
        # Only the crosses set the view, so that a stray mutant does not shake it.
        chart.fit_to(crosses, padding=0.02)
        chart.ticks("x", SPACES)
        chart.axis("x", bare=True)
        chart.axis("y", bare=True, angle=90)

    def table(self) -> Columns:
        """Each cloud about its parent, on a scale of its own."""
        x, y = np.vstack([cloud.offspring for cloud in self._clouds]).T
        return {
            "mutation": np.repeat([LANES[lane] for lane in self._lanes], 2 * BROOD),
            "space": np.repeat([*SPACES.values()] * 2, BROOD),
            "first direction": x,
            "second direction": y,
            "beats the parent": np.concatenate([c.better for c in self._clouds]).astype(int),
        }


def _placed(shapes: Iterable[np.ndarray]) -> list[np.ndarray]:
    return [shape + centre for shape, centre in zip(shapes, CENTRES, strict=True)]


def _xy(shapes: list[np.ndarray]) -> dict[str, np.ndarray]:
    """Rounded far below a pixel, so that a shape that has not changed is not sent again."""
    x, y = np.vstack(shapes).round(4).T + 0.0
    return {"x": x, "y": y}
