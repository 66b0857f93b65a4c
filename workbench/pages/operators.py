"""Every birth explained, a sandbox for the operators, and the generators compared."""

from workbench.cards.operators.ancestry import Ancestry
from workbench.cards.operators.births import BirthTrees, OutputChange
from workbench.cards.operators.generators import (
    DrawnDepths,
    DrawnShapes,
    DrawnSizes,
    GeneratorSettings,
    GeneratorTable,
)
from workbench.cards.operators.sandbox import (
    OperatorChoice,
    SandboxFit,
    SandboxFormula,
    SandboxTrees,
)
from workbench.cards.rates import Rates
from workbench.cards.run_controls import RunControls
from workbench.pages.page import Page, Place, Section
from workbench.state.operators.generators import TREES
from workbench.state.operators.page import OperatorsState

BIRTHS = Section(
    [Place(BirthTrees, 12, 1.15), Place(OutputChange, 5, 0.85), Place(Ancestry, 7, 0.85)],
    "Births",
    "How each child came about, from the generation's best new one to any that you pick.",
)
SANDBOX = Section(
    [
        Place(SandboxTrees, 12, 1.07),
        Place(OperatorChoice, 5, 0.93),
        Place(SandboxFit, 3, 0.93),
        Place(SandboxFormula, 4, 0.93),
    ],
    "Sandbox",
    "Type a tree, choose an operator, and click the vertex where it should act.",
)
GENERATORS = Section(
    [
        Place(GeneratorSettings, 4, 1.1),
        Place(DrawnDepths, 4, 1.1),
        Place(DrawnSizes, 4, 1.1),
        Place(GeneratorTable, 5, 0.9),
        Place(DrawnShapes, 7, 0.9),
    ],
    "Generators",
    f"The ways to draw generation 0 (section 2.4), with {TREES:,} trees from each.",
)
PAGE = Page(
    sections={"births": BIRTHS, "sandbox": SANDBOX, "generators": GENERATORS},
    sidebar=[RunControls, Rates],
    state=OperatorsState,
)
