"""The run's mutation and its active polynomials, each beside what it means."""

from typing import TYPE_CHECKING, Any

import numpy as np

from core import plugins
from core.analysis.variation import Variation, mutate_at
from core.fields import specs
from core.polynomials import POLYNOMIALS, describe
from core.settings import Settings
from core.tree import FIGURE_2_1
from workbench.cards.operators.trio import CHILD, MUTATION_KEYS, centred, origins
from workbench.pages.sections import Section, sentence
from workbench.session.latest import Latest
from workbench.widgets import Buttons, Card, Form, Grid, Row, Stack, Table, Text, TreeView

if TYPE_CHECKING:
    from workbench.server.visit import Visit

EFFECTS = {
    "context": "one insert, delete or substitution",
    "uniform": "draws every allele again",
    "replacement": "changes each allele at a rate",
    "hierarchical": "adds or drops whole subtrees",
}
REPLACEMENT = ("replacement_rate", "replace_after_crossover")
CHILDREN, FIGURE_INPUTS = 2, 7


class Choices(Section):
    title = "Choices"
    about = "Choose the run's mutation and polynomials. A change acts from the next generation on."

    def __init__(self, visit: "Visit", typed: dict[str, str]) -> None:
        super().__init__(visit, typed)
        self._seed = 0
        self._mutations, self._polynomials = Table(self._choose), Table(self._switch)
        self._form = Form({name: specs(Settings)[name] for name in REPLACEMENT}, self._steer)
        self._latest = Latest(visit, _mutants, self._show)
        self._children = [TreeView(label=f"Child {n + 1}") for n in range(CHILDREN)]
        self._notes = [centred() for _ in self._children]
        (parent := TreeView(label="Figure 2.1")).show(FIGURE_2_1)
        trees = Stack(centred("Parent"), parent), *map(Stack, self._notes, self._children)
        examples = Card(
            "What it does to Figure 2.1", Row(*trees), Buttons({"Draw again": self._again}),
            span=7, help="Children that the engine makes with the chosen mutation, when it acts.",
        )  # fmt: skip
        examples.relabel(keys=MUTATION_KEYS[:1])
        mutation = Card(
            "Mutation", Text("Click the one that the run should use.", "caption"),
            self._mutations, self._form, span=7,
            help="Whichever is chosen acts with probability p_m = μ|g|². A server started with "
            "--plugin lists your own operators too.",
        )  # fmt: skip
        polynomials = Card(
            "Polynomials (Table 2.1)", Text("Click a row to switch it on or off.", "caption"),
            self._polynomials, Buttons({"Use all": self._use_all}), span=5, height=0,
            help="a and b are a node's left and right child. New nodes hold active polynomials "
            "only; the nodes that the population has now, counted on the right, stay.",
        )  # fmt: skip
        polynomials.styles = polynomials.styles | {"grid-row": "span 2"}
        self.grid = Grid(mutation, polynomials, examples)

    def draw(self) -> None:
        settings, names = self.controller.settings, list(plugins.MUTATIONS)
        effects = [EFFECTS.get(name, "a plug-in") for name in names]
        self._mutations.show(
            {"Operator": list(plugins.MUTATIONS.values()), "Effect": effects},
            marked=[names.index(settings.mutation)],
        )
        self._form.show(settings)
        genes = self.controller.generation.genes
        nodes = np.bincount(genes[genes > 0], minlength=len(POLYNOMIALS) + 1)[1:]
        active = [number in settings.polynomials for number in POLYNOMIALS]
        columns = {
            "Active": [f"{'☑' if on else '☐'} p{n}" for n, on in enumerate(active, 1)],
            "Polynomial": [describe(number).replace("·", "") for number in POLYNOMIALS],
            "Nodes": nodes,
        }
        self._polynomials.show(columns)
        self._latest.update(settings, self._seed)

    def _show(self, mutants: list[Variation | str]) -> None:
        for view, note, mutant in zip(self._children, self._notes, mutants, strict=True):
            if isinstance(mutant, str):
                view.show(None)
                note.show(mutant, "caption")
            else:
                view.show(mutant.child, None, origins(mutant)[CHILD].colours)
                at = "" if mutant.locus is None else f": {mutant.edit} at locus {mutant.locus}"
                note.show("Child" + (": a copy" if mutant.child == FIGURE_2_1 else at), "body")

    def _choose(self, row: int) -> None:
        self._steer("mutation", list(plugins.MUTATIONS)[row])

    def _switch(self, row: int) -> None:
        def switch() -> None:
            active = set(self.controller.settings.polynomials) ^ {POLYNOMIALS[row]}
            if not active:
                raise ValueError("At least one polynomial must stay active.")
            self.controller.update(polynomials=active)

        self.visit.do(switch)

    def _use_all(self) -> None:
        self._steer("polynomials", POLYNOMIALS)

    def _steer(self, name: str, value: Any) -> None:
        self.visit.do(lambda: self.controller.update(**{name: value}), key=name)

    def _again(self) -> None:
        self._seed += CHILDREN


def _mutants(settings: Settings, seed: int) -> list[Variation | str]:
    mutants: list[Variation | str] = []
    for number in range(seed, seed + CHILDREN):
        try:
            mutants.append(mutate_at(FIGURE_2_1, None, None, settings, FIGURE_INPUTS, number))
        except ValueError as error:
            mutants.append(sentence(error))
    return mutants
