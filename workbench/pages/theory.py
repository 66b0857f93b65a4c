"""The chapter's theory beside the engine: the search space, schemata and the Markov model."""

from workbench.cards.run_controls import RunControls
from workbench.cards.theory.long_run import Absorption, Stationary
from workbench.cards.theory.markov import SpaceChoice
from workbench.cards.theory.schemata import Instances, SchemaPicker
from workbench.cards.theory.space import DepthAndOrder, ErrorByDepth, TreeCounts
from workbench.cards.theory.theorem import ExperimentMeans, ExperimentSettings
from workbench.cards.theory.transitions import TransitionGraph, TransitionMatrix
from workbench.pages.page import Page, Place, Section
from workbench.state.theory.page import TheoryState

SPACE = Section(
    [Place(TreeCounts, 7, 1.25), Place(DepthAndOrder, 5, 1.25), Place(ErrorByDepth, 12, 0.75)],
    "Space",
    "How many trees there are to search, and how deep this data needs them to be.",
)
SCHEMATA = Section(
    [
        Place(SchemaPicker, 6, 1.08),
        Place(Instances, 6, 1.08),
        Place(ExperimentSettings, 7, 0.92),
        Place(ExperimentMeans, 5, 0.92),
    ],
    "Schemata",
    "A schema is the top of a tree, with wildcards below. Fit schemata spread (eq. 2.6).",
)
MARKOV = Section(
    [
        Place(SpaceChoice, 4),
        Place(TransitionMatrix, 4),
        Place(TransitionGraph, 4),
        Place(Stationary, 6),
        Place(Absorption, 6),
    ],
    "Markov",
    "A tiny population under selection and mutation, worked out exactly and simulated.",
)
PAGE = Page(
    sections={"space": SPACE, "schemata": SCHEMATA, "markov": MARKOV},
    sidebar=[RunControls],
    state=TheoryState,
)
