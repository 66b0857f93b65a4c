"""A model beside its data: as two surfaces, a curve, a series, or predicted against actual."""

from functools import lru_cache

import numpy as np

from core.data.dataset import Dataset
from core.model.formula.nodes import symbol
from core.model.model import Model
from workbench.cards.card import Card, Columns
from workbench.plots import palette
from workbench.plots.chart import Chart, Key
from workbench.plots.labels import short_labels
from workbench.state.inspection import Inspection, Shown, grid, is_surface, shares
from workbench.state.tasks import Inputs

ROWS, CURVE_POINTS, CELLS = 500, 200, 40
GAP = 0.06  # between the two surfaces, each of width 1


class ModelAndData(Card):
    title, period = "Model and data", 2
    help = (
        "The network on show, or the node that you clicked, beside the data. With two inputs, each "
        "point of the data's picture has the colour of the nearest row.\n\nOf a long table, a "
        "sample is drawn, and test rows never are. Beyond its training range, a network's inputs "
        "and nodes are clipped (the guard)."
    )

    def __init__(self, inspection: Inspection) -> None:
        self._inspection = inspection
        self._surfaces = Chart(None, None, x_range=(0, 2 + GAP), y_range=(0, 1.14))
        self._images = [self._surfaces.image(palette.OUTPUT) for _ in range(2)]
        self._names = self._surfaces.words(text_baseline="bottom", text_font_size="12px")
        self._chart = chart = Chart("x", "y")
        self._ideal = chart.line(palette.REFERENCE, "", "dashed", 1.5)
        self._training = chart.dots(palette.TRAINING, "training", size=4)
        self._validation = chart.dots(palette.VALIDATION, "validation", size=4)
        self._model = chart.line(palette.BEST, "model", width=1.5)
        self._chart.visible = False
        super().__init__(self._surfaces, chart)

    def read(self) -> Inputs:
        return self._inspection.shown(), self._inspection.locus()

    def draw(self, shown: Shown | None, locus: int | None) -> None:
        if shown is None:
            for series in (*self._images, *self._chart.series):
                series.clear()
            return
        data, model, node = shown.data, _model(shown, locus), ""
        if model is not shown.individual.model and locus is not None:
            node = symbol(shown.individual.model, locus)
        surface = is_surface(data) and data.time is None
        self._surfaces.visible, self._chart.visible = surface, not surface
        self._model.label = f"node {node}" if node else "model"
        self._names.show(x=[0.5, 1.5 + GAP], y=1.01, text=["data", self._model.label])
        self.relabel(keys=(self._draw_surfaces if surface else self._draw_rows)(model, data))

    def table(self) -> Columns:
        shown, locus = self.read()
        if shown is None:
            return {}
        data, rows = shown.data, _sample(shown.data)
        return {
            "part": np.where(np.isin(rows, data.validation), "validation", "training"),
            **dict(zip(data.names, data.X[rows].T, strict=True)),
            f"{data.target} (actual)": data.y[rows],
            f"{data.target} (model)": _model(shown, locus).predict(data.X[rows]),
        }

    def _draw_surfaces(self, model: Model, data: Dataset) -> list[Key]:
        outputs = shares(model.predict(grid(data, CELLS)), data).reshape(CELLS, CELLS)
        self._images[0].show_image(_nearest_rows(data), 0, 0, 1, 1)
        self._images[1].show_image(outputs, 1 + GAP, 0, 1, 1)
        names = data.target, *data.names
        target, across, up = map(short_labels(names).get, names)
        return [Key(f"{target}; {across} across, {up} up", ", ".join(palette.OUTPUT[::9]), "ramp")]

    def _draw_rows(self, model: Model, data: Dataset) -> list[Key]:
        labels = short_labels((data.target, *data.names), 20)
        rows, target = _sample(data), labels[data.target]
        X, y, held_out = data.X[rows], data.y[rows], np.isin(rows, data.validation)
        if data.time is None and data.n_inputs > 1:
            self._chart.label(f"actual {target}", self._model.label)
            x, y = y, model.predict(X)
            self._ideal.show(x=[x.min(), x.max()], y=[x.min(), x.max()])
            self._model.clear()
        else:
            along = grid(data, CURVE_POINTS) if data.time is None else X
            x = X[:, 0] if data.time is None else data.time[rows]
            self._chart.label(labels[data.names[0]] if data.time is None else "time", target)
            self._model.show(x=along[:, 0] if data.time is None else x, y=model.predict(along))
            self._ideal.clear()
        self._training.show(x=x[~held_out], y=y[~held_out])
        self._validation.show(x=x[held_out], y=y[held_out])
        drawn = [s for s in self._chart.series if s.label and len(s.columns["x"])]
        return [Key(s.label, s.colour, s.shape) for s in drawn]


def _model(shown: Shown, locus: int | None) -> Model:
    model = shown.individual.model
    return model.submodel(locus) if locus and locus in model.tree.nodes else model


def _sample(data: Dataset) -> np.ndarray:
    """Of a series, an unbroken stretch around the end of training."""
    rows = np.sort(np.concatenate((data.train, data.validation)))
    if data.time is None:
        return rows[:: -(-len(rows) // ROWS)]
    end = min(len(rows), max(ROWS, len(data.train) + ROWS // 4))
    return rows[max(0, end - ROWS) : end]


@lru_cache(1)
def _nearest_rows(data: Dataset) -> np.ndarray:
    rows, widths = _sample(data), np.ptp(data.ranges, axis=1)
    cells, points = grid(data, CELLS) / widths, data.X[rows] / widths
    squares = sum(np.subtract.outer(cells[:, axis], points[:, axis]) ** 2 for axis in (0, 1))
    return shares(data.y[rows][np.argmin(squares, axis=1)], data).reshape(CELLS, CELLS)
