"""Tests and effect sizes, as a table."""

from collections.abc import Mapping

from core.tuning.statistics import Difference

READING_TESTS = (
    "A ratio of 0.8 means a fifth less error. p is from Wilcoxon's signed-rank test, and Wins is "
    "the share of the seeds on which the first did better."
)


def tabulate(differences: Mapping[str, Difference], heading: str = "") -> dict[str, list[str]]:
    found = differences.values()
    return {
        heading: list(differences),
        "Error ratio (95%)": [_ratio(one) for one in found],
        "p": [f"{one.p_value:.2g}" if one.p_value >= 0.001 else "<0.001" for one in found],
        "Wins": [f"{one.a12:.0%}" for one in found],
    }


def _ratio(found: Difference) -> str:
    """Three digits near 1, where they tell which side is better."""
    ratio, *ends = (
        f"{value:.2g}" if value < 0.5 else f"{value:.3g}"
        for value in (found.ratio, *(found.interval or ()))
    )
    return f"{ratio} ({'–'.join(ends)})" if ends else ratio
