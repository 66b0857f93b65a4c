"""The run, live, on one screen."""

from workbench.cards.convergence import Convergence
from workbench.cards.model_and_data import ModelAndData
from workbench.cards.network import BestNetwork
from workbench.cards.parent_to_child import ParentToChild
from workbench.cards.population_map import LandscapeMap
from workbench.cards.run_controls import RunControls
from workbench.cards.sizes import Sizes
from workbench.pages.page import Page, Place

UPPER, LOWER = 1.16, 0.84

PAGE = Page(
    [
        Place(BestNetwork, 7, UPPER),
        Place(Convergence, 5, UPPER),
        Place(ModelAndData, 3, LOWER),
        Place(LandscapeMap, 3, LOWER),
        Place(Sizes, 3, LOWER),
        Place(ParentToChild, 3, LOWER),
    ],
    sidebar=[RunControls],
    one_screen=True,
)
