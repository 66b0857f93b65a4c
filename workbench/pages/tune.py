"""A μ × κ map, or two sets of settings compared, from repeated runs."""

from workbench.cards.run_controls import RunControls
from workbench.cards.tune.comparison_cards import (
    ComparisonVerdict,
    ErrorCurves,
    FinalErrors,
    SettingsA,
    SettingsB,
)
from workbench.cards.tune.controls import PlanControls
from workbench.cards.tune.map_cards import FreshSeeds, Recommendation, Smoothness, SweepMap
from workbench.pages.page import Page, Place, Section
from workbench.state.tune.plan import Plan

MAP = [
    Place(SweepMap, 6, 1.3),
    Place(Recommendation, 6, 1.3),
    Place(Smoothness, 6, 0.7),
    Place(FreshSeeds, 6, 0.7),
]
COMPARISON = [
    Place(ErrorCurves, 6, 1.15),
    Place(ComparisonVerdict, 6, 1.15),
    *(Place(card, 4, 0.85) for card in (SettingsA, SettingsB, FinalErrors)),
]
PAGE = Page(
    sections={"map": Section(MAP), "compare": Section(COMPARISON)},
    sidebar=[PlanControls, RunControls],
    state=Plan,
)
