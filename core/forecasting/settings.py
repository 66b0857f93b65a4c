"""What a user can say about a forecast."""

from dataclasses import dataclass

from core.support.fields import SEED, Checked, setting


@dataclass(frozen=True)
class ForecastSettings(Checked):
    horizon: int = setting(
        0,
        "Horizon",
        "Steps to forecast, at most as many as the series has. 0 takes two seasons.",
        high=1_000,
        log_from=1,
    )
    period: int = setting(
        0,
        "Period",
        "Steps in a season. 0 finds it from the dates or the values, and 1 means no season.",
        high=1_000,
        log_from=1,
    )
    level: float = setting(
        0.9, "Interval", "The share of values that the interval should hold.", low=0.5, high=0.99
    )
    generations: int = setting(
        10, "Generations", "The length of each of a series' three searches.", low=1, high=100_000
    )
    seed: int = setting(0, SEED.label, SEED.help, low=SEED.low, high=SEED.high)
