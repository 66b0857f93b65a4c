"""A model against the data: as a series, a curve, a surface, or predicted against actual."""

import numpy as np
from bokeh.transform import linear_cmap

from core.dataset import Dataset
from core.model import Model
from workbench.plots import palette
from workbench.plots.chart import Chart, Key
from workbench.widgets import Card, Text

ROWS, CURVE_POINTS, GRID = 500, 200, 36
HELP = (
    "The tree on show, or the node you clicked, beside the rows it was fitted to and those held "
    "out to validate it. Of a long table, a sample is drawn. Test rows are never shown here."
)


class Fit:
    def __init__(self, span: int = 4) -> None:
        self._chart = chart = Chart("x", "y")
        self._surface = chart.image()
        self._samples = chart.dots(
            linear_cmap("level", palette.RAMP[::8], 0, 1),
            size=6,
            alpha=1,
            line_color="#ffffff",
            line_width=0.6,
        )
        self._samples.source.data["level"] = []
        self._ideal = chart.line(palette.REFERENCE, "exact", "dashed", 1.5)
        self._training = chart.dots(palette.TRAINING, "training", size=4)
        self._validation = chart.dots(palette.VALIDATION, "validation", size=4)
        self._model = chart.line(palette.BEST, "model", width=1.5)
        self._caption = Text(kind="caption")
        self.card = Card("Model and data", chart, self._caption, span=span, help=HELP)
        self._data: Dataset | None = None

    def show(self, model: Model, data: Dataset, title: str) -> None:
        if data is not self._data:
            self._data, self._rows = data, _sample(data)
            self._held = np.isin(self._rows, data.validation)
            for series in self._chart.series:
                series.clear()
        X, y = data.X[self._rows], data.y[self._rows]
        predicted, touched = model.predict_with_flags(X)
        if data.time is not None:
            self._chart.label("time", data.target)
            self._dots(data.time[self._rows], y)
            self._model.show(x=data.time[self._rows], y=predicted)
        elif data.n_inputs == 1:
            self._chart.label(data.names[0], data.target)
            self._dots(X[:, 0], y)
            x = np.linspace(X.min(), X.max(), CURVE_POINTS)
            self._model.show(x=x, y=model.predict(x))
        elif data.n_inputs == 2 and np.ptp(X, axis=0).all():
            self._show_surface(model, X, y)
        else:
            self._chart.label(f"actual {data.target}", "predicted")
            self._dots(y, predicted)
            self._ideal.show(x=[y.min(), y.max()], y=[y.min(), y.max()])
        drawn = [s for s in self._chart.series if s.label and len(s.columns["x"])]
        keys = [Key(s.label, s.colour, s.shape) for s in drawn]
        self.card.relabel(
            title, keys or [Key(f"{data.target}, low to high; dots are rows", "", "ramp")]
        )
        count = int(touched.sum())
        self._caption.show(f"The guard clipped {count} of these {len(y)} rows." if count else "")

    def _dots(self, x: np.ndarray, y: np.ndarray) -> None:
        self._training.show(x=x[~self._held], y=y[~self._held])
        self._validation.show(x=x[self._held], y=y[self._held])

    def _show_surface(self, model: Model, X: np.ndarray, y: np.ndarray) -> None:
        low, size, span = X.min(0), np.ptp(X, axis=0), np.ptp(y) or 1
        centres = low + size * (np.arange(GRID)[:, None] + 0.5) / GRID
        grid = np.stack(np.meshgrid(*centres.T), axis=-1).reshape(-1, 2)
        self._chart.label(*model.names)
        self._surface.show_image(
            (model.predict(grid).reshape(GRID, GRID) - y.min()) / span, *low, *size
        )
        self._samples.show(x=X[::3, 0], y=X[::3, 1], level=(y[::3] - y.min()) / span)


def _sample(data: Dataset) -> np.ndarray:
    """Of a series, an unbroken stretch around the end of training."""
    rows = np.union1d(data.train, data.validation)
    if data.time is None:
        return rows[:: -(-len(rows) // ROWS)]
    end = min(len(rows), max(ROWS, len(data.train) + ROWS // 4))
    return rows[max(0, end - ROWS) : end]
