"""Two samples and two coefficients: the whole search, drawn in both of its spaces."""

from typing import ClassVar

import numpy as np

from workbench.cards.card import Columns
from workbench.cards.semantic.race_card import COLOURS, RaceCard
from workbench.plots import palette
from workbench.plots.chart import Chart, Key
from workbench.state.race.player import RacePlayer
from workbench.state.race.race import LANES, Race
from workbench.state.race.settings import RaceSettings
from workbench.widgets import Stack, Text

SEARCHES = ("coefficient", "semantic")
ANGLES = np.append(np.linspace(0, 2 * np.pi, 73), np.nan)
CIRCLE = np.column_stack([np.cos(ANGLES), np.sin(ANGLES)])
LEVELS = (0.25, 0.5, 0.75, 1.0)  # of the first distance


class TreeToOutputs(RaceCard):
    title = "From tree to outputs"
    help = (
        "The semantic search's function. Only its coefficients C evolve. G holds each basis "
        "function's values on the two samples, so the outputs are O = GC."
    )

    def __init__(self, player: RacePlayer) -> None:
        chart = Chart(None, None, x_range=(0, 100), y_range=(-0.5, 2.5))
        nodes = [(12, 2), (6, 1), (18, 1), (3, 0), (9, 0), (15, 0), (21, 0)]
        self._nodes = np.array(nodes, float)
        for child in range(1, len(nodes)):
            top, bottom = self._nodes[(child - 1) // 2], self._nodes[child]
            ends = [top + share * (bottom - top) for share in (0.3, 0.7)]
            chart.line(palette.GREY, width=1).show(**_xy(np.array(ends)))
        self._tree, self._numbers = (
            chart.words(COLOURS["semantic"], text_font_size="14px") for _ in range(2)
        )
        chart.words(text_font_size="14px").show(
            x=[37, 55, 69, 83, 95, 24, 49, 61, 77],
            y=[2] * 5 + [0.8] * 4,
            text=["Formula", "C", "G", "O = GC", "Target", *"→" * 4],
        )
        super().__init__(player, Stack(chart, look="wide"))

    def show(self, race: Race) -> None:
        problem, (a, b) = race.problem, race.now("semantic").members[0]
        plain = race.settings.basis == "monomial" and problem.x.shape[1] == 1
        first, second = ("1", "x") if plain else ("g₁", "g₂")
        self._tree.show(**_xy(self._nodes), text=[*"+××", _number(a), first, _number(b), second])
        formula = f"{_number(a)}·{first} {'−' if b < 0 else '+'} {_number(abs(b))}·{second}"
        blocks = (np.array([a, b]), problem.matrix, race.outputs("semantic"), problem.y)
        texts = [
            "\n".join("   ".join(map(_number, row)) for row in block.reshape(2, -1))
            for block in blocks
        ]
        self._numbers.show(x=[37, 55, 69, 83, 95], y=0.8, text=[formula, *texts])

    def table(self) -> Columns:
        race = self._player.race
        return {
            "C": race.now("semantic").members[0],
            "G, column 1": race.problem.matrix[:, 0],
            "G, column 2": race.problem.matrix[:, 1],
            "O": race.outputs("semantic"),
            "target": race.problem.y,
        }


class _Plane(RaceCard):
    """Shapes are made among the coefficients, and `_seen` maps them to this card's space."""

    names: ClassVar[tuple[str, str]]

    def __init__(self, player: RacePlayer) -> None:
        self._chart = chart = Chart(*self.names, equal=True)
        self._contours = chart.line(palette.GREY, width=1, line_alpha=0.6)
        self._target = chart.dots(palette.REFERENCE, size=16, marker="star", alpha=1)
        self._series = {
            name: (
                chart.line(COLOURS[name]),
                chart.line(COLOURS[name], dash="dashed", width=1.5),
                chart.line(COLOURS[name], dash="dotted", width=1.5),
                chart.dots(COLOURS[name], size=10, alpha=1),
                chart.dots(None, size=12, marker="x", line_color=COLOURS[name], line_width=3),
            )
            for name in SEARCHES
        }
        # Only the contours set the view, so that a stray child does not shake it.
        chart.fit_to(self._contours, padding=0.2)
        self._caption = Text()
        super().__init__(player, chart, self._caption)

    def _seen(self, coefficients: np.ndarray) -> np.ndarray:
        return coefficients

    def begin(self, race: Race, settings: RaceSettings) -> None:
        inverse, optimum = np.linalg.pinv(race.problem.matrix), race.problem.optimum
        circles = np.vstack([share * np.linalg.norm(optimum) * CIRCLE for share in LEVELS])
        self._contours.show(**_xy(self._seen((optimum + circles) @ inverse.T)))
        self._target.show(**_xy(self._seen(optimum[None] @ inverse.T)))
        keys = [Key(LANES[name], COLOURS[name], "line") for name in reversed(SEARCHES)]
        self.relabel(keys=[*keys, Key("Target", palette.REFERENCE, "dot")])

    def show(self, race: Race) -> None:
        lines: list[str] = []
        for name, (path, ball, trial, parent, rejected) in self._series.items():
            lane = race.lanes[name]
            before, now = lane.at(max(race.tick - 1, 0)), lane.at(race.tick)
            outcome, directions = lane.outcome(race.tick), lane.mutation.directions
            steps = before.lead_sigma * CIRCLE[:, : len(directions)] @ directions
            failed = np.array([before.members[0], now.child])[: 2 * (outcome == "rejected")]
            path.show(**_xy(self._seen(lane.path(race.tick))))
            ball.show(**_xy(self._seen(before.members[0] + steps)))
            trial.show(**_xy(self._seen(failed)))
            parent.show(**_xy(self._seen(now.members[:1])))
            rejected.show(**_xy(self._seen(failed[1:])))
            lines.insert(0, f"{LANES[name]}: {outcome}")
        self._caption.show("\n".join(lines))

    def table(self) -> Columns:
        race = self._player.race
        rows = [
            (LANES[name], tick, race.lanes[name].outcome(tick), *point)
            for name in SEARCHES
            for tick, point in enumerate(self._seen(race.lanes[name].path(race.tick)))
        ]
        headings = ("search", "mutation", "outcome", *self.names)
        return dict(zip(headings, map(list, zip(*rows, strict=True)), strict=True))


class CoefficientPlane(_Plane):
    title, names = "Coefficients C", ("c₁", "c₂")
    help = (
        "Points of equal error lie on ellipses. A dashed curve is a step of length σ: semantic "
        "mutation has the ellipses' shape, and coefficient mutation does not. Step makes one "
        "mutation in each search: a dot is an accepted child, and a cross a rejected one."
    )


class OutputPlane(_Plane):
    title, names = "Outputs O = GC", ("Output on sample 1", "Output on sample 2")
    help = (
        "The same searches after G. The error is the distance to the target, so its contours are "
        "circles, and so are the semantic steps: this is a (1+1)-ES on a sphere."
    )

    def _seen(self, coefficients: np.ndarray) -> np.ndarray:
        return coefficients @ self._player.race.problem.matrix.T


def _xy(points: np.ndarray) -> dict[str, np.ndarray]:
    return {"x": points[:, 0], "y": points[:, 1]}


def _number(value: float) -> str:
    return f"{round(value, 2) + 0.0:.2f}".replace("-", "−")
