"""One glyph and the numbers that it shows. They reach the browser in a frame's one message."""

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
        self.changed = False
        self.source = models.ColumnDataSource({name: [] for name in names}, syncable=False)
        self.renderer = models.GlyphRenderer(
            data_source=self.source,
            glyph=glyph,
            selection_glyph=None,
            nonselection_glyph=None,
            muted_glyph=None,
        )

    def show(self, **columns: Any) -> None:
        """Replace every column; a number stands for a whole one. Equal columns send nothing."""
        arrays = [np.array(values, ndmin=1) for values in columns.values()]
        if len({array.shape for array in arrays}) > 1:
            arrays = list(np.broadcast_arrays(*arrays))
        self._replace(dict(zip(columns, arrays, strict=True)))

    def show_image(self, values: np.ndarray, x: float, y: float, dw: float, dh: float) -> None:
        """`values[0, 0]` is drawn at the lower left corner (x, y); uint32 values are RGBA."""
        box = {"x": x, "y": y, "dw": dw, "dh": dh}
        self._replace(
            {"image": values, **{name: np.array([at], float) for name, at in box.items()}}
        )

    def clear(self) -> None:
        if any(len(values) for values in self.columns.values()):
            self._replace({name: np.zeros(0) for name in self.columns})

    def for_browser(self) -> dict[str, Any]:
        self.changed = False
        return {name: _compact(array) for name, array in self.columns.items()}

    def _replace(self, arrays: dict[str, np.ndarray]) -> None:
        equal = arrays.keys() == self.columns.keys() and all(
            array.shape == self.columns[name].shape
            and array.tobytes() == self.columns[name].tobytes()
            for name, array in arrays.items()
        )
        if not equal:
            self.columns, self.changed = arrays, True


def _compact(array: np.ndarray) -> Any:
    if array.dtype.kind not in "fiub" or not array.size:  # An empty one may stand for colours.
        return array.tolist()
    if array.ndim == 2:  # an image, of which a series holds one
        return [array if array.dtype == np.uint32 else array.astype(np.float32)]
    low, high = float(array.min()), float(array.max())
    if not np.isfinite(high - low):
        array = np.where(np.isfinite(array), array, np.nan)
        low, high = float(np.fmin.reduce(array)), float(np.fmax.reduce(array))
    size = max(-low, high)
    precise = 0 < high - low < FLOAT32_SPAN * size or 0 < size < 1e-30 or size > 1e30
    return array.astype(np.float64 if precise else np.float32)
