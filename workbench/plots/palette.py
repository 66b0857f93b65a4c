"""Okabe and Ito's colour-blind-safe colours, with fixed meanings, for both themes."""

from bokeh.palettes import Viridis256, interp_palette

BLUE, SKY, ORANGE, VERMILION = "#1f83c4", "#56b4e9", "#e69f00", "#d55e00"
GREEN, PURPLE, YELLOW, GREY = "#009e73", "#cc79a7", "#f0e442", "#868e99"

BEST = BLUE  # the best tree, and any model's output
TRAINING = SKY
VALIDATION = ORANGE
TEST = PURPLE
MUTATION = VERMILION
CROSSOVER = GREEN
POPULATION = GREY
REFERENCE = GREY  # baselines and bounds, always dashed
OTHER = PURPLE  # the second of two things compared
OVERLAID = (PURPLE, GREEN, VERMILION, GREY)  # other runs, always dashed
PICKED = ORANGE

# A model's output, from low to high.
OUTPUT = interp_palette(("#1565a8", "#7db8dc", "#f4f1ea", "#f2b45c", "#c85a00"), 64)
TERRAIN = interp_palette(("#3a5fa0", "#3f9fa8", "#7cc47f", "#e3dc8c", "#c98f52", "#fdf6ee"), 64)
RAMP = Viridis256  # low to high; for fitness, brighter is better
FITNESS = RAMP[::-1]
CROWD = tuple(f"{POPULATION}{opacity:02x}" for opacity in range(45, 256, 14))  # few trees to many
