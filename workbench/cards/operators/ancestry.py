"""The ancestry of the best or the picked tree, as a graph."""

from core.analysis.births.ancestry import Ancestor, ancestry, belongs, key_of
from core.analysis.named_text import with_names
from core.evolve.generation import Individual
from core.evolve.run import Run
from workbench.cards.card import Card, Columns
from workbench.cards.operators import words
from workbench.plots import palette
from workbench.plots.chart import Chart, Key
from workbench.state.controller import Controller
from workbench.state.operators.births import Births
from workbench.state.tasks import Background, Inputs, Task
from workbench.widgets import Buttons, Text

MOST_ANCESTORS = 40
KEYS = {  # by the operator of the birth
    "mutation": Key("mutation", palette.MUTATION, "dot"),
    "crossover": Key("crossover", palette.CROSSOVER, "dot"),
    None: Key("generation 0", palette.POPULATION, "dot"),
    "injection": Key("by hand", palette.OTHER, "dot"),
}
Ancestors = dict[tuple[int, int], Ancestor]


class Ancestry(Card):
    title = "Ancestry"
    help = (
        "The latest births that led to the best or picked tree. Each dot is one, joined to the "
        "trees that gave it genes; unchanged copies are passed over. Click one to see that birth."
    )

    def __init__(self, births: Births, controller: Controller, background: Background) -> None:
        self._births, self._controller = births, controller
        self._members: list[Ancestor] = []
        self._task = Task(
            background,
            _trace,
            lambda: (controller.run, controller.picked, controller.best),
            subject=2,
        )
        self._chart = chart = Chart(
            "Generation of birth",
            "Rank at birth",
            y_log=True,
            x_range=(0, 1),
            y_range=(200, 1),
            whole_x=True,
        )
        self._edges = chart.add(
            "Segment", "x0 y0 x1 y1 colour", line_color="colour", line_alpha=0.55, line_width=1.3
        )
        self._dots = chart.dots("colour", size=8, alpha=1)
        self._ring = chart.dots(None, size=15, line_color=palette.PICKED, line_width=2.5)
        chart.hover(self._dots, Born_by="edit", Fitness="fitness", Size="nodes")
        chart.on_pick(self._dots, lambda at: births.choose(self._members[at].individual))
        self._note = Text(kind="caption")
        self._back = Buttons({"Follow the best tree": self._unpick})
        super().__init__(chart, self._note, self._back)

    def read(self) -> Inputs:
        return (self._task.get(),)

    def refresh(self) -> None:
        """The ring follows the birth on show, which changes more often than the graph."""
        super().refresh()
        self._back.visible = self._controller.picked is not None
        birth = self._births.task.get()
        key = birth and (birth.generation.number, birth.slot)
        ringed = [member for member in self._members if key_of(member.individual) == key]
        self._ring.show(x=[m.individual.born for m in ringed], y=[m.rank + 1 for m in ringed])

    def draw(self, traced: tuple[str, Ancestors] | None) -> None:
        whose, family = traced or ("", {})
        self._members = members = list(family.values())
        table = self.table()
        born, ranks = table["generation of birth"], table["rank at birth"]
        self._dots.show(
            x=born,
            y=ranks,
            colour=list(map(_colour, members)),
            nodes=table["size"],
            fitness=list(map(words.number, table["fitness"])),
            edit=table["born by"],
        )
        links = [
            (family[key], child) for child in members for key in child.parents if key in family
        ]
        self._edges.show(
            x0=[parent.individual.born for parent, _ in links],
            y0=[parent.rank + 1 for parent, _ in links],
            x1=[child.individual.born for _, child in links],
            y1=[child.rank + 1 for _, child in links],
            colour=[_colour(child) for _, child in links],
        )
        if not members:
            self._note.show("")
            self.relabel(self.title, [])
            return
        margin = max(0.5, 0.04 * (born[0] - born[-1]))
        self._chart.limits((born[-1] - margin, born[0] + margin), (1.4 * max(10, *ranks), 0.7))
        cut_off = len(links) < sum(len(member.parents) for member in members)
        note = f"The latest {len(members)} births; the line goes further back." * cut_off
        self._note.show(note if links else "This tree has no parents.")
        keys = [
            key for name, key in KEYS.items() if name != "injection" or name in table["born by"]
        ]
        self.relabel(f"Ancestry of the {whose} tree", keys)

    def table(self) -> Columns:
        individuals = [member.individual for member in self._members]
        names = self._controller.data.names
        return {
            "generation of birth": [individual.born for individual in individuals],
            "rank at birth": [member.rank + 1 for member in self._members],
            "born by": list(map(_origin, self._members)),
            "tree": [with_names(str(individual.tree), names) for individual in individuals],
            "size": [individual.tree.size for individual in individuals],
            "fitness": [individual.fitness for individual in individuals],
        }

    def _unpick(self) -> None:
        self._controller.picked = None


def _trace(run: Run, picked: Individual | None, best: Individual) -> tuple[str, Ancestors]:
    if picked and picked != best and belongs(picked, run):
        return "picked", ancestry(run, picked, MOST_ANCESTORS)
    return "best", ancestry(run, best, MOST_ANCESTORS)


def _colour(ancestor: Ancestor) -> str:
    return KEYS[ancestor.birth.operator if ancestor.birth else None].colour


def _origin(ancestor: Ancestor) -> str:
    birth = ancestor.birth
    return (birth.edit if ancestor.parents else birth.operator) if birth else "random creation"
