"""Typed trees: fitted, varied at a chosen locus, compared, and put into the run."""

from functools import partial

from core.analysis.births.effect import targets
from core.analysis.typed import read_tree
from core.evolve.registry import MUTATIONS
from core.model.polynomials import POLYNOMIALS, describe
from core.model.tree import FIGURE_2_1, Tree
from core.support.fields import Spec
from core.support.refusal import Refusal
from workbench.cards.card import Card, Columns
from workbench.cards.operators import words
from workbench.cards.operators.three_trees import ThreeTrees, tree_table
from workbench.cards.typed import NAMES_HELP, TypedField
from workbench.plots import palette
from workbench.plots.chart import Chart
from workbench.state.actions import Actions
from workbench.state.controller import Controller
from workbench.state.names import on_screen
from workbench.state.operators.births import CHILD, MATE, PARENT
from workbench.state.operators.page import OperatorsState
from workbench.state.operators.sandbox import (
    AT_A_LOCUS,
    CROSSOVER,
    Request,
    Sandbox,
    Trial,
    operator_labels,
)
from workbench.state.tasks import Background, Inputs
from workbench.widgets import Buttons, Form, Row, Stack, Text, Words

MOST_DOTS = 400
ROLES = ("A", "Child", "B")
SYNTAX = f"Like p8(p7(a,b),c), with the polynomials p1 to p16. {NAMES_HELP}"
MAPPED_TO = {"origin": None, "child": CHILD, "b": MATE}
COLOURINGS = {"origin": "Origin", "child": "Edit mapping, A to child", "b": "Edit mapping, A to B"}
LOCUS_HELP = "A place in prefix order. In a crossover, the root (0) keeps that parent whole."
DETERMINISTIC = ("delete", "swap", "graft", "piece")  # The loci settle these edits.
AGAIN, KEEP, ADD_A, ADD_CHILD = "Draw again", "Child to A", "Add A to run", "Add child to run"


class SandboxTrees(Card):
    title = "Two trees and their child"
    help = (
        "The engine's own operators make the child, without the run's caps. Click a vertex of A or "
        "B to choose its locus. The edit mapping is one shortest edit from A to the child, or to B."
    )

    def __init__(
        self, sandbox: Sandbox, page: OperatorsState, controller: Controller, background: Background
    ) -> None:
        self._sandbox, self._page = sandbox, page
        self._fields = a, b = [
            TypedField(page, key, Words("", f"Tree {key.upper()}", SYNTAX), read_tree, controller)
            for key in "ab"
        ]
        self._trees = ThreeTrees(controller, background, ("Tree A", "Child", "Tree B"), self._pick)
        self._story = Text()
        presets = {
            "Figure 2.1 to A": lambda: page.enter("a", str(FIGURE_2_1)),
            "Best tree to A": lambda: page.enter("a", str(controller.best.tree)),
        }
        fields = Row(a.form, Stack(Buttons(presets)), b.form)
        super().__init__(fields, a.error, b.error, self._trees.row, self._story, self._trees.note)

    def draw(self) -> None:
        for key, field in zip("ab", self._fields, strict=True):
            field.draw(str(self._page.example(key)))
        if not (trial := self._sandbox.task.get()):
            self._trees.clear()
            self._story.show("")
            return
        captions = [
            words.caption(role, tree, fit) if tree else "No child"
            for role, tree, fit in zip(ROLES, trial.trees, trial.fits, strict=True)
        ]
        variation, mapped_to = trial.variation, MAPPED_TO[self._sandbox.colouring]
        names = trial.data.names
        self.relabel(keys=self._trees.show(trial.trees, captions, variation, names, mapped_to))
        distance = f"Tree distance from A: {trial.distances[MATE]} to B"
        if variation:
            to_child = f"{trial.distances[CHILD]} to the child"
            self._story.show(f"{words.edit(variation)} {distance}, {to_child}.", "body")
        else:
            self._story.show(f"{trial.refusal} {distance}.", "warning")

    def table(self) -> Columns:
        if not (trial := self._sandbox.task.value):
            return {}
        trees = tree_table(ROLES, trial.trees, trial.fits, trial.data.names)
        return {**trees, "tree distance from A": trial.distances}

    def _pick(self, side: int, locus: int) -> None:
        if side == PARENT:
            self._sandbox.locus = locus
        elif side == MATE:
            self._sandbox.operator, self._sandbox.mate_locus = CROSSOVER, locus


class OperatorChoice(Card):
    title = "Operator"
    help = (
        "Draw again gives new random alleles. Adding a tree breeds one generation, in which it "
        "takes the place of a child; from an earlier generation, that forks the run. The run's own "
        "mutation is under More in the sidebar."
    )

    def __init__(
        self, sandbox: Sandbox, page: OperatorsState, controller: Controller, actions: Actions
    ) -> None:
        self._sandbox, self._controller, self._actions = sandbox, controller, actions
        effects = "\n".join(f"{each.label}: {each.help}" for each in MUTATIONS.entries.values())
        self._operator = Spec(sandbox.operator, "Operator", effects, choices=operator_labels())
        self._form = Form({}, partial(setattr, sandbox))
        buttons = {
            AGAIN: self._again,
            KEEP: lambda: page.enter("a", str(self._child())),
            ADD_A: lambda: self._inject(
                read_tree(page.texts["a"].strip() or str(page.example("a")))
            ),
            ADD_CHILD: lambda: self._inject(self._child()),
        }
        self._buttons = Buttons(buttons, primary=AGAIN)
        super().__init__(self._form, self._buttons)

    def read(self) -> Inputs:
        return self._sandbox.request, self._sandbox.colouring, self._sandbox.task.get()

    def draw(self, request: Request, colouring: str, trial: Trial | None) -> None:
        fields = {
            "operator": self._operator,
            "locus": Spec(0, "Locus in A", LOCUS_HELP, high=request.a.size - 1),
            "mate_locus": Spec(0, "Locus in B", LOCUS_HELP, high=request.b.size - 1),
            "colouring": Spec("origin", "Colour by", "", choices=COLOURINGS),
        }
        self._form.set_fields(fields)
        unused = ["locus"] * (request.operator not in AT_A_LOCUS)
        unused += ["mate_locus"] * (request.operator != CROSSOVER)
        self._form.show(vars(request) | {"colouring": colouring}, hidden=unused)
        variation = trial.variation if trial else None
        for label in (KEEP, ADD_CHILD):
            self._buttons.enable(label, variation is not None)
        self._buttons.enable(AGAIN, not (variation and variation.edit in DETERMINISTIC))

    def _child(self) -> Tree:
        if not ((trial := self._sandbox.task.value) and trial.variation):
            raise Refusal("There is no child yet.")
        return trial.variation.child

    def _again(self) -> None:
        self._sandbox.seed += 1

    def _inject(self, tree: Tree) -> None:
        controller = self._controller

        def breed() -> str:
            number = controller.position + 1
            try:
                controller.inject(tree)
            except Refusal as refusal:
                raise Refusal(on_screen(str(refusal), controller.data.names)) from None
            controller.step()
            if controller.position < number:
                return f"The tree joins generation {number}."
            generation = controller.generation
            slot = len(generation.birth_records) - len(controller.run.change_at(number).injected)
            rank, count = generation.birth(slot).child + 1, len(generation.members)
            return f"The tree joined generation {number}, at rank {rank} of {count}."

        self._actions.do(breed, self._actions.notify)


class SandboxFit(Card):
    title = "Fit"
    help = "Each node is fitted to the target on the run's training rows, from the leaves up."

    def __init__(self, sandbox: Sandbox) -> None:
        self._task = sandbox.task
        self._chart = chart = Chart("Target", "Output")
        self._diagonal = chart.line(palette.REFERENCE, "exact", dash="dashed", width=1)
        self._dots = {
            PARENT: chart.dots(palette.BEST, "A", size=4, alpha=0.6),
            CHILD: chart.dots(palette.OTHER, "child", size=4, alpha=0.6),
        }
        self._change = Text(kind="caption")
        super().__init__(chart, self._change)

    def read(self) -> Inputs:
        return (self._task.get(),)

    def draw(self, trial: Trial | None) -> None:
        self._chart.clear()
        self._change.show("")
        if not trial:
            return
        y = targets(trial.data)
        every = 1 + len(y) // MOST_DOTS
        for side, dots in self._dots.items():
            if fit := trial.fits[side]:
                dots.show(x=y[::every], y=fit.outputs[::every])
        self._diagonal.show(x=[y.min(), y.max()], y=[y.min(), y.max()])
        if (before := trial.fits[PARENT]) and (after := trial.fits[CHILD]):
            self._change.show(words.change(before, after))

    def table(self) -> Columns:
        if not (trial := self._task.value):
            return {}
        fits = {"A's output": trial.fits[PARENT], "child's output": trial.fits[CHILD]}
        outputs = {name: fit.outputs for name, fit in fits.items() if fit}
        return {trial.data.target: targets(trial.data), **outputs}


class SandboxFormula(Card):
    title = "Formula of A"
    help = (
        "Each line is a node with its fitted weights, on standardised values. These are the "
        "polynomials of Table 2.1, where a and b are a node's left and right child:\n"
    ) + "".join(f"\np{n}: {describe(n).replace('·', '')}" for n in POLYNOMIALS)

    def __init__(self, sandbox: Sandbox) -> None:
        self._task = sandbox.task
        self._formula = Text(kind="equations")
        super().__init__(self._formula)

    def read(self) -> Inputs:
        return (self._task.get(),)

    def draw(self, trial: Trial | None) -> None:
        fitted = trial and trial.fits[PARENT]
        self._formula.show(trial.formula if trial else "", "equations" if fitted else "warning")
