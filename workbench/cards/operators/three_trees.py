"""A child between its parents, coloured by where its vertices came from or by an edit mapping."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from core.analysis.births.effect import EditScript, Fit
from core.analysis.births.variation import CHANGED, DROPPED, FROM_MATE, Variation
from core.analysis.named_text import with_names
from core.model.tree import Tree
from core.support.refusal import Refusal
from workbench.cards.card import Columns
from workbench.cards.operators import words
from workbench.plots import palette
from workbench.plots.chart import Key
from workbench.state.controller import Controller
from workbench.state.operators.births import PARENT, Trees
from workbench.state.tasks import Background, Task
from workbench.state.words import TREE_DISTANCE, sentence
from workbench.widgets import Row, Stack, Text, TreeView

QUICK_PAIRS = 1000  # of vertices; so few are mapped within a frame
ROLES = {
    CHANGED: Key("new or changed", palette.MUTATION),
    FROM_MATE: Key("from the mate", palette.CROSSOVER),
    DROPPED: Key("not inherited", palette.GREY),
}
RELABELLED, DELETED = Key("relabelled", palette.MUTATION), Key("deleted", palette.GREY)
INSERTED = Key("inserted", palette.OTHER)
CROSSOVER_KEYS = [*ROLES.values(), Key("cut", palette.GREY, "dashed")]
MUTATION_KEYS = [ROLES[CHANGED], ROLES[DROPPED], Key("mutated locus", palette.PICKED, "ring")]
MAPPING_KEYS = [RELABELLED, DELETED, INSERTED, Key("a mapped pair", palette.PICKED, "ring")]


@dataclass(frozen=True)
class Marks:
    """What one tree shows besides its shape."""

    colours: dict[int, str]
    picked: int | None = None
    cuts: tuple[int, ...] = ()


class ThreeTrees:
    """`on_pick(side, locus)` gets the clicks made while no mapping is shown."""

    def __init__(
        self,
        controller: Controller,
        background: Background,
        labels: Sequence[str],
        on_pick: Callable[[int, int], object] | None = None,
    ) -> None:
        self._controller, self._on_pick = controller, on_pick
        self._views = [TreeView(partial(self._pick, s), label) for s, label in enumerate(labels)]
        self._captions = [Text() for _ in labels]
        for caption in self._captions:
            caption.styles = {"text-align": "center"}
        self._columns = list(map(Stack, self._captions, self._views))
        self.row, self.note = Row(*self._columns, look="grows"), Text(kind="caption")
        self._mapped: tuple[Tree, ...] = ()
        self._mapped_to: int | None = None
        self._script: EditScript | None = None
        self._pair: tuple[int | None, int | None] = None, None
        self._task = Task(
            background,
            _trace,
            lambda: self._mapped,
            inline=lambda: self._mapped[0].size * self._mapped[1].size <= QUICK_PAIRS,
        )

    def show(
        self,
        trees: Trees,
        captions: Sequence[str],
        variation: Variation | None,
        names: Sequence[str],
        mapped_to: int | None,
    ) -> list[Key]:
        """With `mapped_to`, show the mapping from the parent to that side. Returns the legend.

        Call it in every frame, since a mapping may arrive later. A side needs a caption to show.
        """
        self._mapped_to, self._script = mapped_to, None
        marks, note = [Marks({})] * 3, ""
        parent, other = trees[PARENT], None if mapped_to is None else trees[mapped_to]
        if mapped_to is None and variation:
            marks = _origins(variation)
        elif mapped_to is not None and parent and other:
            found = self._mapping(parent, other)
            if isinstance(found, EditScript):
                self._script = found
                marks[PARENT], marks[mapped_to] = _edits(found, self._pair)
                note = f"{words.script(found, names)} Click a vertex to see its partner."
            else:
                note = found
        for side, mark in enumerate(marks):
            self._views[side].show(trees[side], names, mark.colours, mark.picked, mark.cuts)
            self._captions[side].show(captions[side])
            self._columns[side].visible = bool(captions[side])
        text = f"{note} {TREE_DISTANCE}".lstrip() if parent else ""
        self.note.show(text, "caption" if note else "footnote")
        if mapped_to is not None:
            return MAPPING_KEYS
        return [] if variation is None else CROSSOVER_KEYS if variation.mate else MUTATION_KEYS

    def clear(self) -> None:
        self.show((None, None, None), ("", "", ""), None, (), None)

    def _mapping(self, a: Tree, b: Tree) -> EditScript | str:
        """The mapping, or why it is not there."""
        if (a, b) != self._mapped:
            self._mapped, self._pair = (a, b), (None, None)
        waiting = (
            "Pause to see the mapping." if self._controller.playing else "Tracing the mapping…"
        )
        return self._task.get() or waiting

    def _pick(self, side: int, locus: int) -> None:
        if self._mapped_to is None and self._on_pick:
            self._on_pick(side, locus)
        elif self._script and side == PARENT:
            self._pair = locus, self._script.pairs.get(locus)
        elif self._script and side == self._mapped_to:
            self._pair = {b: a for a, b in self._script.pairs.items()}.get(locus), locus


def tree_table(
    roles: Sequence[str], trees: Trees, fits: Sequence[Fit | None], names: Sequence[str]
) -> Columns:
    """A row for each side, with empty cells where it has no tree."""
    return {
        "role": list(roles),
        "tree": [with_names(str(tree), names) if tree else None for tree in trees],
        "size": [tree.size if tree else None for tree in trees],
        "fitness": [fit.fitness if fit else None for fit in fits],
    }


def _trace(a: Tree, b: Tree) -> EditScript | str:
    try:
        return EditScript.between(a, b)
    except Refusal as error:
        return sentence(error)


def _origins(variation: Variation) -> list[Marks]:
    own, mates, childs = (
        {locus: ROLES[role].colour for locus, role in enumerate(roles) if role in ROLES}
        for roles in variation.roles
    )
    if variation.mate is None:
        return [Marks(own, variation.locus), Marks(childs), Marks({})]
    cut, mate_cut = (() if at is None else (at,) for at in (variation.locus, variation.mate_locus))
    return [Marks(own, cuts=cut), Marks(childs), Marks(mates, cuts=mate_cut)]


def _edits(script: EditScript, pair: tuple[int | None, int | None]) -> tuple[Marks, Marks]:
    before = dict.fromkeys(script.deleted, DELETED.colour)
    after = dict.fromkeys(script.inserted, INSERTED.colour)
    for a, b in script.relabelled:
        before[a] = after[b] = RELABELLED.colour
    return Marks(before, pair[0]), Marks(after, pair[1])
