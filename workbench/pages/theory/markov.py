"""The Markov model of section 2.6.2 on a space small enough to list."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from core.analysis.chain_graph import ChainGraph
from core.analysis.chain_study import ChainStudy
from core.analysis.markov import LARGEST_POPULATION, MOST_STATES, Chain
from core.analysis.proportionate import FITNESS_FORMULA
from core.dataset import Dataset
from core.fields import Spec
from core.fitter import Fitter
from core.settings import Settings
from workbench.pages.sections import Section, Study, sentence
from workbench.pages.theory.settling import Absorption, Settling
from workbench.pages.theory.transitions import Transitions, letters
from workbench.session.jobs import Job
from workbench.widgets import Card, Form, Grid, Table, Text

if TYPE_CHECKING:
    from workbench.session.visit import Visit

# Label, polynomials, inputs and size cap.
SPACES = {
    "two": ("2 trees: p2 or p9 on x1", (2, 9), 1, 3),
    "three": ("3 trees: p9 on x1, size ≤ 5", (9,), 1, 5),
    "four": ("4 trees: p4 on x1 and x2", (4,), 2, 3),
    "eight": ("8 trees: p9 on x1, size ≤ 7", (9,), 1, 7),
    "nine": ("9 trees: p4 on x1 to x3", (4,), 3, 3),
    "twenty": ("20 trees: p4 on x1 and x2, size ≤ 5", (4,), 2, 5),
}
FIELDS = {
    "space": Spec("four", "Space", "", choices={name: space[0] for name, space in SPACES.items()}),
    "size": Spec(3, "Population n", "", low=2, high=LARGEST_POPULATION),
    "mu": Spec(
        0.02, "This model's μ", "0 leaves selection alone. The run's own μ plays no part here.",
        high=1, log_from=1e-4,
    ),
}  # fmt: skip


@dataclass(frozen=True)
class Findings:
    study: ChainStudy
    selection_alone: ChainStudy
    graph: ChainGraph


class Markov(Section):
    title = "Markov"
    about = "A tiny population under selection and mutation, worked out exactly and simulated."

    def __init__(self, visit: "Visit", typed: dict[str, str]) -> None:
        super().__init__(visit, typed)
        self._form, self._trees, self._note = Form(FIELDS), Table(), Text(kind="caption")
        if self.controller.data.n_inputs == 1:
            self._form.show({"space": "three"})
        self._study = Study(visit, _find, self._show, self._clear)
        self._transitions, self._settling = Transitions(), Settling()
        self._absorption = Absorption()
        model = Card(
            "A small space", self._form, self._study.bar, self._note, self._trees, span=4,
            help=f"A state is a population of n trees; there may be {MOST_STATES}. Parents are "
            f"drawn in proportion to {FITNESS_FORMULA} on the run's data, standardised.",
        )  # fmt: skip
        self.grid = Grid(
            model, *self._transitions.cards, self._settling.card, self._absorption.card
        )

    def draw(self) -> None:
        controller = self.controller
        self._study.update(controller.data, controller.settings.ridge, *self._form.values.values())
        self._settling.follow(controller.position)

    def _show(self, found: Findings | str) -> None:
        if isinstance(found, str):
            self._note.show(found, "warning")
            return
        chain = found.study.chain
        self._note.show("")
        names = letters(range(len(chain.trees)))
        self._trees.show({"": list(names), "Tree": list(map(str, chain.trees)), "f": chain.fitness})
        self._transitions.show(chain, found.graph)
        self._settling.show(found.study)
        self._absorption.show(found.study, found.selection_alone)

    def _clear(self) -> None:
        self._note.show("No model yet. If you cancel it, a change above starts another.", "caption")
        self._trees.show({})
        for view in (self._transitions, self._settling, self._absorption):
            view.clear()


def _find(
    job: Job, data: Dataset, ridge: float, space: str, size: int, mu: float
) -> Findings | str:
    _, polynomials, n_inputs, max_size = SPACES[space]
    settings = Settings(mu=mu, ridge=ridge, polynomials=polynomials, max_size=max_size)
    try:
        chain = Chain.build(Fitter(data, cache_mb=0), settings, n_inputs, size)
    except ValueError as error:
        return sentence(error)
    job.report(0, "Simulating")
    study = alone = ChainStudy.of(chain, report=lambda share: job.report(share / 2))
    if mu > 0:
        alone = ChainStudy.of(chain.without_mutation(), report=lambda s: job.report((1 + s) / 2))
    return Findings(study, alone, ChainGraph.of(chain))
