"""Heights as a map shows them: tinted, shaded from the upper left, and with contours."""

from dataclasses import dataclass

import numpy as np
from contourpy import contour_generator

from workbench.plots import palette

TINTS = np.array([list(bytes.fromhex(colour[1:7])) for colour in palette.TERRAIN], np.float32)
LEVELS = np.linspace(0, 1, 9)[1:-1]
SHORE = 0.25  # the cover below which the ground is left blank
HEIGHT_STEP = 0.5  # The scale's top is a multiple of it, so colours seldom shift.
EXAGGERATION = 5


@dataclass(frozen=True, eq=False)
class Relief:
    pixels: np.ndarray  # RGBA
    contours: np.ndarray  # points from 0 to 1, with NaN between the lines
    lowest: float
    highest: float


def relief(heights: np.ndarray, cover: np.ndarray) -> Relief:
    known = cover > SHORE
    ends = heights[known] if known.any() else np.zeros(1)
    lowest = HEIGHT_STEP * np.floor(ends.min() / HEIGHT_STEP)
    highest = max(lowest + HEIGHT_STEP, HEIGHT_STEP * np.ceil(ends.max() / HEIGHT_STEP))
    shares = np.clip((heights - lowest) / (highest - lowest), 0, 1)
    northward, eastward = np.gradient(shares)
    light = 1 + np.clip(EXAGGERATION * (eastward - northward), -0.35, 0.22)
    pixels = np.empty((*heights.shape, 4), np.uint8)
    tints = TINTS[(shares * (len(TINTS) - 1)).astype(int)]
    pixels[..., :3] = np.minimum(tints * light[..., None], 255)
    pixels[..., 3] = 255 * np.clip(cover / SHORE * 2 - 1.2, 0, 1)
    tracer = contour_generator(z=np.where(known, shares, np.nan), line_type="ChunkCombinedNan")
    lines = [line for level in LEVELS if (line := tracer.lines(level)[0][0]) is not None]
    gap = np.full((1, 2), np.nan)
    path = np.concatenate([gap, *(part for line in lines for part in (line, gap))])
    return Relief(pixels.view(np.uint32)[..., 0], (path + 0.5) / len(heights), lowest, highest)
