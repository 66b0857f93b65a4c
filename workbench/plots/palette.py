"""Okabe and Ito's colour-blind-safe colours, with fixed meanings, for both themes."""

from bokeh.palettes import Viridis256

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
OTHER = PURPLE  # the other future, or the second of two things compared
PICKED = ORANGE

RAMP = Viridis256  # low to high; for fitness, brighter is better
FITNESS = RAMP[::-1]
CROWD = tuple(f"{POPULATION}{opacity:02x}" for opacity in range(15, 256, 16))  # few trees to many
