"""Geometric semantic GP, racing against the sphere bound."""

from core.gsgp.warm import warm_up
from workbench.cards.semantic.controls import RaceControls
from workbench.cards.semantic.distance import Distance
from workbench.cards.semantic.fit import Function, Outputs
from workbench.cards.semantic.offspring import Offspring
from workbench.cards.semantic.plane import CoefficientPlane, OutputPlane, TreeToOutputs
from workbench.cards.semantic.runtime import RuntimeExperiment
from workbench.cards.semantic.step_size import StepSize, Successes
from workbench.cards.semantic.verdict import Verdict
from workbench.pages.page import Page, Place, Section
from workbench.state.race.player import PLANE, RacePlayer

# With the verdict, these rows leave the title of the experiment on the first screen.
UPPER_ROW, LOWER_ROW = 1.14, 0.62

PAGE = Page(
    [
        Place(Verdict),
        Place(Distance, 7, UPPER_ROW),
        Place(Offspring, 5, UPPER_ROW),
        *(Place(card, 3, LOWER_ROW) for card in (Function, Outputs, StepSize, Successes)),
        Place(RuntimeExperiment, 12, 1.2),
    ],
    sections={
        PLANE: Section(
            [
                Place(TreeToOutputs, 12, 0.68),
                *(Place(card, 4, 1.25) for card in (CoefficientPlane, OutputPlane, Distance)),
            ]
        )
    },
    sidebar=[RaceControls],
    one_screen=True,
    state=RacePlayer,
    player=RacePlayer,
    origin=lambda workspace: workspace.get(RacePlayer).origin(),
    warm_up=warm_up,
)
