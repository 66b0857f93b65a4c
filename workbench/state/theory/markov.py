"""The Markov model of section 2.6.2, on a space small enough to list."""

from dataclasses import dataclass
from typing import NamedTuple

from core.analysis.theory.chain_graph import ChainGraph
from core.analysis.theory.chain_study import ChainStudy
from core.analysis.theory.markov import Chain, largest_population
from core.evolve.evaluator import Evaluator
from core.evolve.settings import Settings
from core.support.refusal import Refusal
from workbench.state.controller import Controller
from workbench.state.jobs import LONG, report
from workbench.state.tasks import Background, Inputs, Task
from workbench.state.words import sentence


class SmallSpace(NamedTuple):
    trees: int
    label: str  # a format, for the names of the inputs
    polynomials: tuple[int, ...]
    n_inputs: int
    max_size: int


SPACES = {
    "two": SmallSpace(2, "p2 or p9 on {0}", (2, 9), 1, 3),
    "three": SmallSpace(3, "p9 on {0}, size ≤ 5", (9,), 1, 5),
    "four": SmallSpace(4, "p4 on {0} and {1}", (4,), 2, 3),
    "eight": SmallSpace(8, "p9 on {0}, size ≤ 7", (9,), 1, 7),
    "nine": SmallSpace(9, "p4 on {0} to {2}", (4,), 3, 3),
    "twenty": SmallSpace(20, "p4 on {0} and {1}, size ≤ 5", (4,), 2, 5),
}


@dataclass(frozen=True, eq=False)
class Findings:
    chain: Chain
    study: ChainStudy
    selection_alone: ChainStudy
    graph: ChainGraph


class MarkovModel:
    """The task gives findings, or the reason why there can be none."""

    def __init__(self, controller: Controller, background: Background) -> None:
        self._controller, self.seed = controller, 0
        self.wanted_space, self.wanted_size = "four", 3
        self._transition = 1, 0
        self.task = Task(background, _find, self._inputs, subject=4, pool=LONG)

    @property
    def spaces(self) -> list[str]:
        """Those that the data has enough inputs for."""
        return [name for name, s in SPACES.items() if s.n_inputs <= self._controller.data.n_inputs]

    @property
    def space(self) -> str:
        return next(name for name in (self.wanted_space, "four", "three") if name in self.spaces)

    @property
    def largest_size(self) -> int:
        return largest_population(SPACES[self.space].trees)

    @property
    def size(self) -> int:
        return min(self.wanted_size, self.largest_size)

    @property
    def findings(self) -> Findings | None:
        found = self.task.get()
        return found if isinstance(found, Findings) else None

    @property
    def transition(self) -> tuple[int, int]:
        """The states before and after the transition that is marked."""
        return self._transition if self._has(*self._transition) else (1, 0)

    def mark(self, before: int, after: int) -> None:
        if self._has(before, after):
            self._transition = before, after

    def _has(self, *states: int) -> bool:
        found = self.findings
        return found is not None and all(0 <= state < len(found.chain.matrix) for state in states)

    def _inputs(self) -> Inputs:
        run, space = self._controller.settings, SPACES[self.space]
        settings = Settings(
            mu=run.mu, ridge=run.ridge, polynomials=space.polynomials, max_size=space.max_size
        )
        return self._controller.generation.evaluator, settings, space.n_inputs, self.size, self.seed


def _find(
    evaluator: Evaluator, settings: Settings, n_inputs: int, size: int, seed: int
) -> Findings | str:
    try:
        chain = Chain.build(evaluator, settings, n_inputs, size)
    except Refusal as error:
        return sentence(error)
    report(0, "Simulating")
    study = alone = ChainStudy.of(chain, seed, lambda share: report(share / 2))
    if settings.mu > 0:
        alone = ChainStudy.of(chain.without_mutation(), seed, lambda share: report((1 + share) / 2))
    return Findings(chain, study, alone, ChainGraph.of(chain))
