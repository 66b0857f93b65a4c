"""A child between its parents, coloured by where its vertices came from or by an edit mapping."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import TYPE_CHECKING

from core.analysis.effect import EditScript
from core.analysis.variation import CHANGED, DROPPED, FROM_MATE, Variation
from core.tree import Tree
from workbench.cards.operators import words
from workbench.pages.sections import sentence
from workbench.plots import palette
from workbench.plots.chart import Key
from workbench.session.latest import Latest
from workbench.widgets import Row, Stack, Text, TreeView

if TYPE_CHECKING:
    from workbench.server.visit import Visit

PARENT, CHILD, MATE = range(3)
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

Trees = tuple[Tree | None, Tree | None, Tree | None]


@dataclass(frozen=True)
class Marks:
    """What one tree shows besides its shape."""

    colours: dict[int, str]
    picked: int | None = None
    cuts: tuple[int, ...] = ()


class Trio:
    """`on_pick(side, locus)` gets the clicks made while no mapping is shown."""

    def __init__(
        self,
        visit: "Visit",
        labels: Sequence[str],
        on_pick: Callable[[int, int], object] | None = None,
    ) -> None:
        self._on_pick = on_pick
        self._views = [TreeView(partial(self._pick, s), label) for s, label in enumerate(labels)]
        self.captions = [centred() for _ in labels]
        self.columns = list(map(Stack, self.captions, self._views))
        self.row = Row(*self.columns, look="grows")
        self.note = Text(kind="caption")
        self._controller = visit.controller
        self._tracer = Latest(visit, _trace, self._take, slow=True)
        self._traced: tuple[Tree, Tree, EditScript | str] | None = None
        self._mapped: tuple[Tree, Tree] | None = None
        self._script: EditScript | None = None
        self._other: int | None = None
        self._pair: tuple[int | None, int | None] = None, None

    def show(
        self,
        trees: Trees,
        variation: Variation | None,
        names: Sequence[str] | None,
        mapped_to: int | None,
    ) -> list[Key]:
        """With `mapped_to`, show the mapping from the parent to that side. Returns the legend."""
        self._other, self._script = mapped_to, None
        marks = [Marks({})] * 3
        parent, other = trees[PARENT], None if mapped_to is None else trees[mapped_to]
        note = ""
        if mapped_to is None and variation:
            marks = origins(variation)
        elif mapped_to is not None and parent and other:
            found = self._mapping(parent, other)
            if isinstance(found, EditScript):
                self._script = found
                marks[PARENT], marks[mapped_to] = _edits(found, self._pair)
                note = f"{words.script(found, names)} Click a vertex to see its partner."
            else:
                note = found
        for view, tree, mark in zip(self._views, trees, marks, strict=True):
            view.show(tree, names, mark.colours, mark.picked, mark.cuts)
        self.note.show(note)
        if mapped_to is not None:
            return MAPPING_KEYS
        return [] if variation is None else CROSSOVER_KEYS if variation.mate else MUTATION_KEYS

    def _mapping(self, a: Tree, b: Tree) -> EditScript | str:
        """The mapping, or why it is not there."""
        if (a, b) != self._mapped:
            self._mapped, self._pair = (a, b), (None, None)
        if a.size * b.size <= QUICK_PAIRS:
            return _trace(a, b)[2]
        self._tracer.update(a, b)
        if self._traced and self._traced[:2] == (a, b):
            return self._traced[2]
        return "Pause to see the mapping." if self._controller.playing else "Tracing the mapping…"

    def _take(self, traced: tuple[Tree, Tree, EditScript | str]) -> None:
        self._traced = traced

    def _pick(self, side: int, locus: int) -> None:
        if self._other is None and self._on_pick:
            self._on_pick(side, locus)
        elif self._script and side == PARENT:
            self._pair = locus, self._script.pairs.get(locus)
        elif self._script and side == self._other:
            self._pair = {b: a for a, b in self._script.pairs.items()}.get(locus), locus


def centred(text: str = "") -> Text:
    """A caption to stand above a tree."""
    caption = Text(text)
    caption.styles = {"text-align": "center"}
    return caption


@lru_cache(maxsize=64)
def _trace(a: Tree, b: Tree) -> tuple[Tree, Tree, EditScript | str]:
    try:
        return a, b, EditScript.between(a, b)
    except ValueError as error:
        return a, b, sentence(error)


def origins(variation: Variation) -> list[Marks]:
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
