"""The run on show, the generation of it that is looked at, and the list of the other runs."""

import io
import time
from collections.abc import Callable, Iterator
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
from workbench.state.runs import LONGEST_NAME, RunList, RunRecord, Source

if TYPE_CHECKING:
    from core.data.preparing.preparation import Prepared

# These shape generation 0, so changing one starts the run again.
STRUCTURAL = {"population", "creation", "initial_depth", "initial_size", "branch_probability"}
LIGHT_CELLS = 4_000_000  # population × rows; beyond, a step is slow even if the last one was not
LOG_BYTES = 400  # of a generation, besides its ranking


class Controller(Player):
    """`generation` is a cursor: it may stand anywhere in the past of `run`.

    Steering from the past forks. Whatever replaces the run first adds it to `runs`.
    """

    run: Run
    generation: Generation
    source: Source
    picked: Individual | None  # a tree that the user asked to see instead of the best

    def __init__(self, options: Options | None = None) -> None:
        super().__init__()
        self.options = options or Options()
        self.tell: Callable[[str], object] = lambda notice: None
        self.runs = RunList(self.options, lambda notice: self.tell(notice))
        self.number, self.name = 0, ""  # of the run on show
        self._record: tuple[object, RunRecord] | None = None
        self._best: Individual | None = None
        self._best_of: Generation | None = None
        self._previous: Generation | None = None
        self.choose(ProblemChoice(), Settings(), 0)

    @property
    def data(self) -> Dataset:
        return self.run.data

    @property
    def choice(self) -> ProblemChoice | None:
        return self.source.choice

    @property
    def table(self) -> "Prepared | None":
        return self.source.table

    @property
    def record(self) -> RunRecord:
        """The run on show, as the list would have it."""
        state = self.run, self.length, tuple(self.run.changes), self.number
        if self._record is None or self._record[0] != state:
            record = RunRecord.of(self.run, self.number, self.name, self.source, self.position)
        elif ((record := self._record[1]).name, record.position) != (self.name, self.position):
            record = replace(record, name=self.name, position=self.position)
        self._record = state, record
        return record

    @property
    def is_worth_keeping(self) -> bool:
        return self.runs.lacks(self.record)

    @property
    def overlaid(self) -> list[RunRecord]:
        """The ticked runs that are on the same data."""
        ticked = (self.runs.kept.get(number) for number in self.runs.overlaid)
        return [record for record in ticked if record and record.source.data is self.data]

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
        if self._best is None or self._best_of is not self.generation:
            self._best_of, best = self.generation, self.generation.best
            if self._best is None or best != self._best:
                self._best = best
        return self._best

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
        known = (source for source in self._sources() if source.choice == choice)
        self.start(next(known, None) or Source(Dataset.builtin(choice), choice), settings, seed)

    def open_problem(self, name: str) -> None:
        """Start on a built-in problem, with the noise and the settings that it suggests."""
        choice = ProblemChoice.named(name)
        self.choose(choice, replace(self._own_settings(), **PROBLEMS[name].settings))

    def use_table(self, table: "Prepared") -> None:
        """Start on the user's own data."""
        known = (source for source in self._sources() if source.table is table)
        self.start(next(known, None) or Source(table.data, table=table), self._own_settings())

    def adopt(self, run: Run, source: Source, position: int | None = None) -> None:
        """Go on with a loaded run."""
        self._check(run.settings)
        self._show(run, source, step_seconds=1.0)
        self.seek(run.generation if position is None else position)

    def return_to(self, record: RunRecord) -> None:
        """Show a run of the list again."""
        options = self.options
        file, most = io.BytesIO(record.file.make()), options.saved_run_mb * 10**6
        run = Run.read(file, most, options.cache_mb, record.source.data)
        self._check(run.settings)
        left, overlaid = self.number, record.number in self.runs.overlaid
        self.runs.remove(record.number)
        if self.record.is_start_of(record) and not self.name:
            self.number = 0  # Nothing of it would be lost.
        self.adopt(run, record.source, record.position)
        self.number, self.name = record.number, record.name
        if overlaid and left in self.runs.kept:  # The two stay in the plots together.
            self.runs.overlay(left, True)

    def rename(self, number: int, name: str) -> None:
        name = " ".join(name.split())[:LONGEST_NAME]
        if number == self.number:
            self.name = name
        elif number in self.runs.kept:
            self.runs.kept[number] = replace(self.runs.kept[number], name=name)

    def reset(self, seed: int | None = None) -> None:
        self.start(self.source, seed=seed)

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
            self.start(self.source, settings)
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

    def _own_settings(self) -> Settings:
        """The present ones, without a problem's suggestion that the user has left untouched."""
        settings, suggested = (
            self.settings,
            PROBLEMS[self.choice.problem].settings if self.choice else {},
        )
        if replace(settings, **suggested) != settings:
            return settings
        return replace(settings, **{name: getattr(Settings(), name) for name in suggested})

    def _sources(self) -> Iterator[Source]:
        if self.number:
            yield self.source
        yield from (record.source for record in self.runs.kept.values())

    def _branch(self, run: Run) -> None:
        if (left := self._leave(self.source)) is not None:
            self.runs.overlay(left, True)
        self.run = run

    def _leave(self, following: Source) -> int | None:
        """Gives the number under which the run on show was kept, if it was."""
        left = self.number
        if kept := bool(left) and self.is_worth_keeping:
            self.runs.add(self.record.detached(), following)
        if kept or not left:
            self.number = self.runs.last_number + 1
        self.name, self._record = "", None
        return left if left in self.runs.kept else None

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

    def start(
        self, source: Source, settings: Settings | None = None, seed: int | None = None
    ) -> None:
        settings = settings or self.settings
        self._check(settings)
        started = time.thread_time()
        seed = self.seed if seed is None else seed
        run = Run(source.data, settings, seed, cache_mb=self.options.cache_mb)
        self._show(run, source, time.thread_time() - started)

    def _show(self, run: Run, source: Source, step_seconds: float) -> None:
        self._leave(source)
        self.run, self.source, self.generation = run, source, run.current
        self.picked = self._best = self._previous = None
        self.step_seconds = step_seconds
        self._move(run.generation)
