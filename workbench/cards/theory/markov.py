"""The small space that the Markov model is built on, and its trees."""

from collections.abc import Callable, Sequence
from functools import partial

from core.analysis.named_text import with_names
from core.analysis.theory.markov import MOST_STATES
from core.analysis.theory.proportionate import FITNESS_FORMULA
from core.support.fields import Spec
from workbench.cards.card import Card, Columns
from workbench.cards.theory.words import letters
from workbench.plots.labels import short_labels
from workbench.state.controller import Controller
from workbench.state.names import on_screen
from workbench.state.tasks import Inputs
from workbench.state.theory.markov import SPACES, Findings, MarkovModel
from workbench.widgets import Form, JobBar, Table, Text

VISIBLE_MU = 0.02  # At this μ, a tree of size 3 mutates about one time in five.


class SpaceChoice(Card):
    title = "A small space"
    help = (
        "A state is a population of n trees, such as AAB. Each new tree is a mutated or plain copy "
        f"of a parent, drawn in proportion to {FITNESS_FORMULA} on the run's data, standardised. "
        "The mutation is the context-preserving one, at the run's μ: raise it in the sidebar for "
        "more mixed populations."
    )

    def __init__(self, model: MarkovModel, controller: Controller) -> None:
        self._model, self._controller = model, controller
        self._form = Form({}, partial(setattr, model))
        self._note, self._trees = Text(kind="caption"), Table()
        bar = JobBar(model.task, resume="Work it out")
        super().__init__(self._form, bar, self._trees, self._note)

    def read(self) -> Inputs:
        model = self._model
        return model.task.get(), model.spaces, model.space, model.size, self._controller.data.names

    def draw(
        self,
        found: Findings | str | None,
        spaces: list[str],
        space: str,
        size: int,
        names: tuple[str, ...],
    ) -> None:
        short = list(map(short_labels(names).__getitem__, names))
        labels = {
            key: f"{SPACES[key].trees} trees: {SPACES[key].label.format(*short)}" for key in spaces
        }
        most = self._model.largest_size
        about = f"This space allows up to {most}, since there may be {MOST_STATES} states."
        fields = {
            "wanted_space": Spec(space, "Space", "", choices=labels),
            "wanted_size": Spec(size, "Population n", about, low=2, high=most),
        }
        self._form.set_fields(fields)
        self._form.show({"wanted_space": space, "wanted_size": size})
        self._trees.show(self._columns(on_screen))
        if isinstance(found, Findings):
            states = f"{len(found.chain.matrix)} states."
            self._note.show(f"{states} {_mutation(found.chain.settings.mu)}", "caption")
        else:
            self._note.show(found or "", "warning")

    def table(self) -> Columns:
        return self._columns(with_names)

    def _columns(self, spell: Callable[[str, Sequence[str]], str]) -> Columns:
        if not (found := self._model.findings):
            return {}
        trees = [spell(str(tree), self._controller.data.names) for tree in found.chain.trees]
        return {"Name": list(letters(range(len(trees)))), "Tree": trees, "f": found.chain.fitness}


def _mutation(mu: float) -> str:
    """What the run's μ means for the smallest trees, and what else to try."""
    if mu == 0:
        return f"At μ = 0, selection acts alone. Try μ = {VISIBLE_MU}."
    share, other = min(100, 100 * mu * 3**2), VISIBLE_MU if mu < VISIBLE_MU / 2 else 0
    return f"A tree of size 3 mutates {share:.3g}% of the time. Try μ = {other}."
