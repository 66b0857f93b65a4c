"""One visitor's run, with the generation they are looking at. It knows nothing of Panel."""

import time
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from core.data.dataset import Dataset
from core.data.problems import PROBLEMS, ProblemChoice
from core.evolve.generation import Generation, Individual
from core.evolve.run import Run
from core.evolve.settings import Settings
from core.model.tree import Tree
from core.support.refusal import Refusal
from workbench.state.options import Options
from workbench.state.player import Player

if TYPE_CHECKING:
    from core.data.preparing.preparation import Prepared

# These shape generation 0, so changing one starts the run again.
STRUCTURAL = {"population", "creation", "initial_depth", "initial_size", "branch_probability"}
LIGHT_CELLS = 4_000_000  # population × rows; beyond, a step is slow even if the last one was not
LOG_BYTES = 400  # of a generation, besides its ranking


class Controller(Player):
    """`generation` is a cursor: it may stand anywhere in the past of `run`.

    Steering from the past forks. The future left behind stays as `other`.
    """

    run: Run
    generation: Generation
    other: Run | None
    forked_at: int
    picked: Individual | None  # a tree that the user asked to see instead of the best

    def __init__(self, options: Options | None = None) -> None:
        super().__init__()
        self.options = options or Options()
        self.choice: ProblemChoice | None = None
        self.table: Prepared | None = None
        self._best: Individual | None = None
        self._previous: Generation | None = None
        self.choose(ProblemChoice(), Settings(), 0)

    @property
    def data(self) -> Dataset:
        return self.run.data

    @property
    def position(self) -> int:
        return self.generation.number

    @property
    def length(self) -> int:
        return self.run.generation

    @property
    def settings(self) -> Settings:
        """Those that breed the generation after the cursor."""
        return self.run.change_at(self.position + 1).settings

    @property
    def seed(self) -> int:
        return self.run.change_at(self.position + 1).seed

    @property
    def best(self) -> Individual:
        """The same object while it stays the best, so its model is fitted once."""
        best = self.generation.best
        if best != self._best:
            self._best = best
        return self._best or best

    @property
    def shown(self) -> Individual:
        return self.picked or self.best

    @property
    def previous(self) -> Generation | None:
        """The generation before the cursor's, if it is at hand; `run.at` replays any other."""
        return self.run.history.keyframes.get(self.position - 1) or self._previous

    @property
    def must_replay_previous(self) -> bool:
        return self.previous is None and self.position > 0

    @property
    def is_light(self) -> bool:
        return (
            super().is_light and len(self.generation.members) * len(self.data.train) < LIGHT_CELLS
        )

    def is_far(self, position: int) -> bool:
        return position not in self.run.history.keyframes

    @property
    def last_generation(self) -> int:
        return self.options.history_mb * 2**20 // (2 * self.settings.population + LOG_BYTES)

    def choose(
        self, choice: ProblemChoice, settings: Settings | None = None, seed: int | None = None
    ) -> None:
        """Start on a built-in problem."""
        self._start(Dataset.builtin(choice), settings, seed)
        self.choice, self.table = choice, None

    def open_problem(self, name: str) -> None:
        """Start on a built-in problem, with the noise and the settings that it suggests."""
        choice = ProblemChoice.named(name)
        self.choose(choice, replace(self._own_settings(), **PROBLEMS[name].settings))

    def use_table(self, table: "Prepared") -> None:
        """Start on the user's own data."""
        self._start(table.data, self._own_settings())
        self.choice, self.table = None, table

    def adopt(self, run: Run, choice: ProblemChoice | None, table: "Prepared | None") -> None:
        """Go on with a loaded run."""
        self._check(run.settings)
        self._show(run, step_seconds=1.0)
        self.choice, self.table = choice, table

    def reset(self, seed: int | None = None) -> None:
        self._start(self.data, seed=seed)

    def play(self) -> None:
        self.picked = None
        super().play()

    def step(self) -> None:
        number = self.position + 1
        if number > self.length:
            if self.length >= self.last_generation:
                raise Refusal(f"A run here ends at generation {self.last_generation:,}.")
            with self.token:
                self.run.step(1)
        self._move(min(number, self.length))

    def seek(self, position: int) -> None:
        self._move(max(0, min(position, self.length)))

    def update(self, **changes: Any) -> None:
        """Change settings from the next generation on."""
        settings = replace(self.settings, **changes)
        untouched = self.length == 0 and len(self.run.changes) == 1
        if settings == self.settings:
            return
        if untouched or STRUCTURAL & changes.keys():
            self._start(self.data, settings)
        elif self.position < self.length:
            self._branch(self.run.fork(self.position, settings))
        else:
            self.run.settings = settings

    def inject(self, tree: Tree) -> None:
        """Put `tree` into the next generation."""
        run = self.run if self.position == self.length else self.run.fork(self.position)
        run.inject(tree)
        if run is not self.run:
            self._branch(run)

    def fork(self) -> None:
        self._branch(self.run.fork(self.position))

    def swap(self) -> None:
        """Go over to the other future."""
        if self.other is not None:
            self.run, self.other = self.other, self.run
            self.generation, self._previous, self.picked = self.run.current, None, None

    def _own_settings(self) -> Settings:
        """The present ones, without a problem's suggestion that the user has left untouched."""
        settings, suggested = (
            self.settings,
            PROBLEMS[self.choice.problem].settings if self.choice else {},
        )
        if replace(settings, **suggested) != settings:
            return settings
        return replace(settings, **{name: getattr(Settings(), name) for name in suggested})

    def _branch(self, run: Run) -> None:
        self.run, self.other, self.forked_at = run, self.run, self.position

    def _move(self, position: int) -> None:
        before = self.generation
        with self.token:
            self.generation = self.run.at(position)
        if self.generation is not before:
            self._previous = before if before.number == self.position - 1 else None
        if not self.playing:
            self.picked = None
        if not self.is_light:  # This is a worker thread: spare the frame its slowest parts.
            self.run.validation_errors()
            _ = self.best.model

    def _check(self, settings: Settings) -> None:
        if settings.population > (most := self.options.population):
            raise Refusal(f"population may be at most {most} here, not {settings.population}")

    def _start(
        self, data: Dataset, settings: Settings | None = None, seed: int | None = None
    ) -> None:
        settings = settings or self.settings
        self._check(settings)
        started = time.thread_time()
        seed = self.seed if seed is None else seed
        run = Run(data, settings, seed, cache_mb=self.options.cache_mb)
        self._show(run, time.thread_time() - started)

    def _show(self, run: Run, step_seconds: float) -> None:
        self.run, self.other, self.forked_at = run, None, 0
        self.generation = run.current
        self.picked = self._best = self._previous = None
        self.step_seconds = step_seconds
        self._move(run.generation)
