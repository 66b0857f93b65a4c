"""The run, live."""

from workbench.cards.convergence import Convergence
from workbench.cards.population_map import LandscapeMap
from workbench.cards.run_controls import RunControls
from workbench.cards.sizes import Sizes
from workbench.pages.page import Page, Place

PAGE = Page([Place(Convergence, 4), Place(LandscapeMap, 4), Place(Sizes, 4)], sidebar=[RunControls])
