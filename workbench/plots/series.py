"""One glyph and the numbers that it shows. They reach the browser in a frame's one message."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

SHADES = 254  # An image goes as bytes up to this, and its NaN as the next; so too in web/chart.js.
FLOAT32_SPAN = 1e-4  # Below this share of their size, values would be drawn in steps.


class Series:
    """`glyph` names one of Bokeh's, and `looks` are its properties: values, or names of columns.

    With a `palette`, its image or its fill is a number from 0 to 1, and NaN is clear.
    """

    def __init__(
        self, glyph: str, names: Sequence[str], looks: dict[str, Any], palette: Sequence[str] = ()
    ) -> None:
        self.glyph, self.names, self.looks, self.palette = glyph, names, looks, palette
        self.label = self.colour = ""  # in the legend
        self.shape = "box"
        self.tooltip: list[tuple[str, str]] = []  # labels and columns
        self.columns: dict[str, Any] = {name: np.zeros(0) for name in names}
        self._new_looks, self._new_columns = True, False

    def restyle(self, **looks: Any) -> None:
        self.looks, self._new_looks = self.looks | looks, True

    def show(self, **columns: Any) -> None:
        """Replace every column; a number stands for a whole one. Equal columns send nothing."""
        arrays = [np.array(values, ndmin=1) for values in columns.values()]
        length = next((len(array) for array in arrays if len(array) != 1), 1)
        arrays = [a if len(a) == length else a.reshape(1).repeat(length) for a in arrays]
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

    def changes(self) -> dict[str, Any]:
        """What the browser lacks."""
        changed: dict[str, Any] = {}
        if self._new_looks:
            lasting = "glyph", "names", "looks", "palette", "tooltip"
            changed = {name: getattr(self, name) for name in lasting}
        if self._new_columns:
            changed["data"] = {name: _compact(array) for name, array in self.columns.items()}
        self._new_looks = self._new_columns = False
        return changed

    def _replace(self, arrays: dict[str, np.ndarray]) -> None:
        equal = arrays.keys() == self.columns.keys() and all(
            array.shape == self.columns[name].shape
            and array.tobytes() == self.columns[name].tobytes()
            for name, array in arrays.items()
        )
        if not equal:
            self.columns, self._new_columns = arrays, True


def _compact(array: np.ndarray) -> Any:
    if array.dtype.kind not in "fiub" or not array.size:  # An empty one may stand for colours.
        return array.tolist()
    if array.ndim == 2:  # an image, of which a series holds one
        if array.dtype != np.uint32:
            array = np.fmin(np.rint(SHADES * array.clip(0, 1)), SHADES + 1).astype(np.uint8)
        return [array]
    low, high = float(np.minimum.reduce(array)), float(np.maximum.reduce(array))
    if not math.isfinite(high - low):
        array = np.where(np.isfinite(array), array, np.nan)
        low, high = float(np.fmin.reduce(array)), float(np.fmax.reduce(array))
    size = max(-low, high)
    precise = 0 < high - low < FLOAT32_SPAN * size or 0 < size < 1e-30 or size > 1e30
    return array.astype(np.float64 if precise else np.float32)
