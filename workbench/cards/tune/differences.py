"""Tests and effect sizes, as a table."""

from collections.abc import Mapping

from core.tuning.statistics import Difference


def tabulate(differences: Mapping[str, Difference], heading: str = "") -> dict[str, list[str]]:
    found = differences.values()
    return {
        heading: list(differences),
        "Error ratio (95%)": [_ratio(one) for one in found],
        "p": [f"{one.p_value:.2g}" if one.p_value >= 0.001 else "<0.001" for one in found],
        "A₁₂": [f"{one.a12:.2f}" for one in found],
    }


def _ratio(found: Difference) -> str:
    within = " ({:.3g}–{:.3g})".format(*found.interval) if found.interval else ""
    return f"{found.ratio:.3g}{within}"
