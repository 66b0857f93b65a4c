"""Typed trees: fitted, varied at a chosen locus, compared, and put into the run."""

from typing import TYPE_CHECKING

from core.analysis.effect import targets
from core.analysis.typed import read_tree
from core.fields import Spec
from core.tree import FIGURE_2_1, Tree
from workbench.cards.operators import words
from workbench.cards.operators.trial import (
    AT_A_LOCUS,
    CROSSOVER,
    Request,
    Trial,
    carry_out,
    operator_labels,
)
from workbench.cards.operators.trio import CHILD, MATE, PARENT, Trio
from workbench.pages.sections import Section, Typed
from workbench.plots import palette
from workbench.plots.chart import Chart
from workbench.session.latest import Latest
from workbench.widgets import Buttons, Card, Form, Grid, Row, Stack, Text, Words

if TYPE_CHECKING:
    from workbench.server.visit import Visit

MOST_DOTS = 400
SYNTAX = "Like p8(p7(x2,x3),x1): the polynomials p1 to p16 over the inputs x1, x2, … Press Enter."
COLOURINGS = {"origin": None, "child": CHILD, "b": MATE}
COLOURING = Spec(
    "origin", "Colour by", "",
    choices={"origin": "Origin", "child": "Edit mapping, A to child", "b": "Edit mapping, A to B"},
)  # fmt: skip
LOCUS_HELP = "A place in prefix order. In a crossover, the root (0) keeps that parent whole."
DRAWLESS = ("delete", "swap", "graft", "piece")  # The loci settle these edits.
AGAIN, KEEP, ADD_A, ADD_CHILD = "Draw again", "Child to A", "Add A to run", "Add child to run"


class Sandbox(Section):
    title = "Sandbox"
    about = "Type a tree, choose an operator, and click the vertex where it should act."

    def __init__(self, visit: "Visit", typed: dict[str, str]) -> None:
        super().__init__(visit, typed)
        self._a = Typed(typed, "a", Words("", "Tree A", SYNTAX), read_tree, FIGURE_2_1)
        self._b = Typed(typed, "b", Words("", "Tree B", SYNTAX), read_tree, FIGURE_2_1)
        self._seed = 0
        self._trial: Trial | None = None
        self._latest = Latest(visit, carry_out, self._show, slow=True)
        self._colouring = Form({"colouring": COLOURING})
        self._trio = Trio(visit, ("Tree A", "Child", "Tree B"), self._pick)
        self._story = Text()
        presets = Buttons({"Figure 2.1 to A": self._reset, "Best tree to A": self._take_best})
        self._trees = Card(
            "Two trees and their child", Row(self._a.form, Stack(presets), self._b.form),
            self._a.error, self._b.error, self._trio.row, self._story,
            self._trio.note, span=12, height=1.15,
            help="The engine's own operators make the child, without the run's caps. Click a "
            "vertex of A or B to choose its locus.",
        )  # fmt: skip
        self.grid = Grid(self._trees, self._operator_card(), *self._fit_cards())

    def _operator_card(self) -> Card:
        self._operator = Spec("context insert", "Operator", "", choices=operator_labels())
        self._form = Form({"operator": self._operator})
        self._sizes: tuple[int, int] | None = None
        self._buttons = Buttons(
            {
                AGAIN: self._again,
                KEEP: lambda: self._a.enter(str(self._child())),
                ADD_A: lambda: self._inject(read_tree(self.typed["a"])),
                ADD_CHILD: lambda: self._inject(self._child()),
            },
            primary=AGAIN,
        )
        return Card(
            "Operator", self._form, self._colouring, self._buttons, span=4, height=0.85,
            help="Draw again gives new random alleles. Adding a tree breeds one generation, in "
            "which it takes the place of a child.",
        )  # fmt: skip

    def _fit_cards(self) -> tuple[Card, Card]:
        self._chart = Chart("Target", "Output")
        self._diagonal = self._chart.line(palette.REFERENCE, "exact", dash="dashed", width=1)
        self._dots = {
            PARENT: self._chart.dots(palette.BEST, "A", size=4, alpha=0.6),
            CHILD: self._chart.dots(palette.OTHER, "child", size=4, alpha=0.6),
        }
        self._change, self._formula = Text(kind="caption"), Text(kind="equations")
        self._inputs = Text(kind="caption")
        fit = "Each node is fitted to the target on the run's training rows, from the leaves up."
        formula = "Each line is a node with its fitted weights, on standardised values."
        return (
            Card("Fit", self._chart, self._change, span=4, height=0.85, help=fit),
            Card("Formula of A", self._formula, self._inputs, span=4, height=0.85, help=formula),
        )

    def draw(self) -> None:
        a, b = self._a.read(), self._b.read()
        if (a.size, b.size) != self._sizes:
            self._sizes = a.size, b.size
            loci = {
                "locus": Spec(min(4, a.size - 1), "Locus in A", LOCUS_HELP, high=a.size - 1),
                "mate_locus": Spec(1, "Locus in B", LOCUS_HELP, high=b.size - 1),
            }
            self._form.set_fields({"operator": self._operator, **loci})
            self._form.show({n: min(self._form.values[n], int(s.high)) for n, s in loci.items()})
        operator = self._form.values["operator"]
        unused = ["locus"] * (operator not in AT_A_LOCUS) + ["mate_locus"] * (operator != CROSSOVER)
        self._form.show({}, hidden=unused)
        request = Request(a, b, **self._form.values, seed=self._seed)
        self._latest.update(request, self.controller.generation.fitter, self.controller.settings)
        if trial := self._trial:
            mapped_to = COLOURINGS[self._colouring.values["colouring"]]
            keys = self._trio.show(trial.trees, trial.variation, None, mapped_to)
            self._trees.relabel(keys=keys)

    def _show(self, trial: Trial) -> None:
        self._trial = trial
        self._story.show(trial.story, "body" if trial.variation else "warning")
        for side, role in enumerate(("A", "Child", "B")):
            tree = trial.trees[side]
            text = words.caption(role, tree, trial.fits[side]) if tree else "No child"
            self._trio.captions[side].show(text)
        for label in (KEEP, ADD_CHILD):
            self._buttons.enable(label, trial.variation is not None)
        self._buttons.enable(AGAIN, not (trial.variation and trial.variation.edit in DRAWLESS))

        y = targets(trial.data)
        every = 1 + len(y) // MOST_DOTS
        for side, dots in self._dots.items():
            if fit := trial.fits[side]:
                dots.show(x=y[::every], y=fit.outputs[::every])
            else:
                dots.clear()
        self._diagonal.show(x=[y.min(), y.max()], y=[y.min(), y.max()])
        before, after = trial.fits[PARENT], trial.fits[CHILD]
        self._change.show(words.change(before, after) if before and after else "")
        self._formula.show(trial.formula, "equations" if before else "warning")
        a = trial.trees[PARENT]
        self._inputs.show(words.inputs(a, trial.data.names) if a and before else "")

    def _child(self) -> Tree:
        if not (self._trial and self._trial.variation):
            raise ValueError("There is no child yet.")
        return self._trial.variation.child

    def _pick(self, side: int, locus: int) -> None:
        if side == PARENT:
            self._form.show({"locus": locus})
        elif side == MATE:
            self._form.show({"operator": CROSSOVER, "mate_locus": locus})

    def _again(self) -> None:
        self._seed += 1

    def _reset(self) -> None:
        self._a.enter(str(FIGURE_2_1))

    def _take_best(self) -> None:
        self._a.enter(str(self.controller.best.tree))

    def _inject(self, tree: Tree) -> None:
        controller = self.controller

        def breed() -> str:
            number = controller.position + 1
            controller.inject(tree)
            controller.step()
            if controller.position < number:
                return f"The tree joins generation {number}."
            generation = controller.generation
            slot = len(generation.birth_records) - len(controller.run.change_at(number).injected)
            rank, count = generation.birth(slot).child + 1, len(generation.members)
            return f"The tree joined generation {number}, at rank {rank} of {count}."

        self.visit.do(breed, self.visit.notify)
