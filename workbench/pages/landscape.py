"""How rugged the search is for each operator, and where the population is."""

from importlib import import_module

from workbench.cards.landscape.distance import FitnessAndDistance
from workbench.cards.landscape.diversity import DiversityOverTime, InputsInUse
from workbench.cards.landscape.neighbours import ChosenTree, Neighbours
from workbench.cards.landscape.operators import Autocorrelations, MoveOutcomes, ParentAgainstChild
from workbench.cards.landscape.status import Status
from workbench.cards.population_map import LandscapeMapWithChoice
from workbench.cards.rates import Rates
from workbench.cards.run_controls import RunControls
from workbench.pages.page import Page, Place

PAGE = Page(
    [
        Place(Autocorrelations),
        Place(MoveOutcomes, 4),
        Place(ParentAgainstChild, 4),
        Place(FitnessAndDistance, 4),
        Place(LandscapeMapWithChoice, 6),
        Place(ChosenTree, 6),
        Place(Neighbours, 12, 1.25),
        Place(DiversityOverTime, 6, 1.1),
        Place(InputsInUse, 6, 1.1),
    ],
    sidebar=[Status, RunControls, Rates],
    warm_up=lambda: import_module("networkx"),
)
