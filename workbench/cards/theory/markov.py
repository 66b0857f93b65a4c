"""The Markov model of section 2.6.2 on a space small enough to list."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from core.analysis.chain_graph import ChainGraph
from core.analysis.chain_study import ChainStudy
from core.analysis.markov import MOST_STATES, Chain, largest_population
from core.analysis.proportionate import FITNESS_FORMULA
from core.fields import Spec
from core.fitter import Fitter
from core.settings import Settings
from workbench.cards.theory.settling import Absorption, Settling
from workbench.cards.theory.transitions import Transitions, letters
from workbench.pages.sections import Section, Study, sentence
from workbench.state.jobs import Job
from workbench.widgets import Card, Form, Grid, Table, Text

if TYPE_CHECKING:
    from workbench.server.visit import Visit


class SmallSpace(NamedTuple):
    trees: int
    label: str
    polynomials: tuple[int, ...]
    n_inputs: int
    max_size: int


SPACES = {
    "two": SmallSpace(2, "p2 or p9 on x1", (2, 9), 1, 3),
    "three": SmallSpace(3, "p9 on x1, size ≤ 5", (9,), 1, 5),
    "four": SmallSpace(4, "p4 on x1 and x2", (4,), 2, 3),
    "eight": SmallSpace(8, "p9 on x1, size ≤ 7", (9,), 1, 7),
    "nine": SmallSpace(9, "p4 on x1 to x3", (4,), 3, 3),
    "twenty": SmallSpace(20, "p4 on x1 and x2, size ≤ 5", (4,), 2, 5),
}
MU = Spec(
    0.02, "This model's μ", "0 leaves selection alone. The run's own μ plays no part here.",
    high=1, log_from=1e-4,
)  # fmt: skip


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
        self._form, self._trees, self._note = Form({}), Table(), Text(kind="caption")
        self._study = Study(visit, _find, self._show, self._clear)
        self._transitions, self._settling = Transitions(), Settling(self._again)
        self._absorption, self._seed = Absorption(), 0
        model = Card(
            "A small space", self._form, *self._study.box, self._note, self._trees, span=4,
            help="A state is a population of n trees, such as AAB. Each new tree is a mutated or "
            f"plain copy of a parent, drawn in proportion to {FITNESS_FORMULA} on the run's "
            "data, standardised.",
        )  # fmt: skip
        self.grid = Grid(
            model, *self._transitions.cards, self._settling.card, self._absorption.card
        )

    def draw(self) -> None:
        controller = self.controller
        self._offer(controller.data.n_inputs)
        fitter, ridge = controller.generation.fitter, controller.settings.ridge
        self._study.update(fitter, ridge, *self._form.values.values(), self._seed)
        self._settling.follow(controller.position)

    def _offer(self, n_inputs: int) -> None:
        """Only the spaces that the data has inputs for, and the populations within the limit."""
        labels = {
            name: f"{space.trees} trees: {space.label}"
            for name, space in SPACES.items()
            if space.n_inputs <= n_inputs
        }
        wishes = self._form.values.get("space"), "four", "three"
        name = next(name for name in wishes if name in labels)
        most = largest_population(SPACES[name].trees)
        about = f"This space allows up to {most}, since there may be {MOST_STATES} states."
        size = Spec(3, "Population n", about, low=2, high=most)
        fields = {"space": Spec(name, "Space", "", choices=labels), "size": size, "mu": MU}
        self._form.set_fields(fields)
        self._form.show({"space": name, "size": min(self._form.values["size"], most)})

    def _again(self) -> None:
        self._seed += 1

    def _show(self, found: Findings | str) -> None:
        if isinstance(found, str):
            self._clear()
            self._note.show(found, "warning")
            return
        chain = found.study.chain
        self._note.show(f"{len(chain.matrix)} populations, or states, of these trees:", "caption")
        names = letters(range(len(chain.trees)))
        self._trees.show({"": list(names), "Tree": list(map(str, chain.trees)), "f": chain.fitness})
        self._transitions.show(chain, found.graph)
        self._settling.show(found.study)
        self._absorption.show(found.study, found.selection_alone)

    def _clear(self) -> None:
        self._note.show("")
        self._trees.show({})
        for view in (self._transitions, self._settling, self._absorption):
            view.clear()


def _find(
    job: Job, fitter: Fitter, ridge: float, name: str, size: int, mu: float, seed: int
) -> Findings | str:
    space = SPACES[name]
    settings = Settings(mu=mu, ridge=ridge, polynomials=space.polynomials, max_size=space.max_size)
    try:
        chain = Chain.build(fitter, settings, space.n_inputs, size)
    except ValueError as error:
        return sentence(error)
    job.report(0, "Simulating")
    study = alone = ChainStudy.of(chain, seed, lambda share: job.report(share / 2))
    if mu > 0:
        alone = ChainStudy.of(chain.without_mutation(), seed, lambda s: job.report((1 + s) / 2))
    return Findings(study, alone, ChainGraph.of(chain))
