"""One glyph and the numbers that it shows."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from bokeh import models

FLOAT32_SPAN = 1e-4  # Below this share of their size, values would be drawn in steps.


class Series:
    def __init__(
        self, glyph: Any, names: Sequence[str], label: str, colour: str, shape: str
    ) -> None:
        self.label, self.colour, self.shape = label, colour, shape
        self.columns: dict[str, Any] = {name: np.zeros(0) for name in names}
        self.source = models.ColumnDataSource({name: [] for name in names}, syncable=False)
        self.renderer = models.GlyphRenderer(
            data_source=self.source, glyph=glyph, selection_glyph=None, nonselection_glyph=None,
            muted_glyph=None,
        )  # fmt: skip

    def show(self, **columns: Any) -> None:
        """Replace every column; a number stands for a whole one. Equal columns send nothing."""
        arrays = dict(
            zip(columns, np.broadcast_arrays(*map(np.atleast_1d, columns.values())), strict=True)
        )
        if not self._holds(arrays):
            self.columns = {name: array.copy() for name, array in arrays.items()}
            self.source.data = {name: _for_browser(array) for name, array in arrays.items()}

    def show_image(self, values: np.ndarray, x: float, y: float, dw: float, dh: float) -> None:
        """`values[0, 0]` is drawn at the lower left corner (x, y); uint32 values are RGBA."""
        box = {"x": x, "y": y, "dw": dw, "dh": dh}
        arrays = {"image": values, **{name: np.array([float(at)]) for name, at in box.items()}}
        if not self._holds(arrays):
            self.columns = arrays
            image = np.ascontiguousarray(values, None if values.dtype == np.uint32 else np.float32)
            self.source.data = {"image": [image], **{name: [float(at)] for name, at in box.items()}}

    def clear(self) -> None:
        if any(len(values) for values in self.columns.values()):
            self.columns = {name: np.zeros(0) for name in self.columns}
            self.source.data = {name: [] for name in self.columns}

    def numbers(self) -> dict[str, list[Any]]:
        return {name: np.ravel(v).tolist() for name, v in self.columns.items() if len(v)}

    def _holds(self, arrays: dict[str, np.ndarray]) -> bool:
        return arrays.keys() == self.columns.keys() and all(
            array.shape == self.columns[name].shape
            and array.tobytes() == self.columns[name].tobytes()
            for name, array in arrays.items()
        )


def _for_browser(array: np.ndarray) -> Any:
    if array.dtype.kind not in "fiub" or not array.size:  # An empty one may stand for colours.
        return array.tolist()
    finite = array[np.isfinite(array)].astype(float)
    if finite.size:
        low, high = finite.min(), finite.max()
        size = max(-low, high)
        if 0 < high - low < FLOAT32_SPAN * size or not (size == 0 or 1e-30 < size < 1e30):
            return np.where(np.isfinite(array), array, np.nan).astype(np.float64)
    return np.where(np.isfinite(array), array, np.nan).astype(np.float32)
