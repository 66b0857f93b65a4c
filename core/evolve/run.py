"""A run of IGP that can be stepped, steered, revisited, forked and saved."""

import os
from bisect import bisect_right
from copy import deepcopy
from dataclasses import replace
from typing import TYPE_CHECKING, Any, BinaryIO

import numpy as np

from core.data.dataset import Dataset
from core.evolve import run_file
from core.evolve.evaluator import Evaluator
from core.evolve.generation import Generation, Individual
from core.evolve.history import History
from core.evolve.loop import Change, change_at, first_batch, next_batch
from core.evolve.operators import check_caps, child_of
from core.evolve.settings import Settings, differing
from core.model.tree import Tree, unpack
from core.support.fields import SEED, Spec
from core.support.files import write_atomically
from core.support.refusal import Refusal

if TYPE_CHECKING:
    import pandas as pd

_STEPS = Spec(1, "Generations", "", low=0, high=10**9)


class Run:
    """On one machine, data, seed and settings fix every bit, however the run is stepped or read.

    `cache_mb` limits the memory for cached node outputs; it affects speed alone.
    """

    def __init__(
        self,
        data: Dataset,
        settings: Settings | None = None,
        seed: int = 0,
        *,
        cache_mb: float | None = None,
    ) -> None:
        if not isinstance(data, Dataset):
            raise TypeError("data must be a Dataset: build one with Dataset.from_arrays(X, y)")
        settings = Settings() if settings is None else _checked(settings)
        start = Change(0, settings, SEED.check("seed", seed))
        first = first_batch(Evaluator(data, settings.population, cache_mb), settings, start.seed)
        history = History.empty(settings.population)
        history.record(first, rescored=True)
        self._adopt(first.generations[0], history, [start], {})

    def _adopt(
        self, current: Generation, history: History, changes: list[Change], notes: dict[str, Any]
    ) -> "Run":
        self.current, self.history, self.changes = current, history, changes
        self.notes = notes  # anything JSON can hold; saved with the run
        self._visited = current
        return self

    @property
    def data(self) -> Dataset:
        return self.current.evaluator.data

    @property
    def generation(self) -> int:
        return self.current.number

    @property
    def evaluations(self) -> int:
        """Trees scored so far. Unchanged copies and rejected children are not scored."""
        return self.current.evaluations

    @property
    def population(self) -> list[Individual]:
        """Ranked, best first."""
        return self.current.population

    @property
    def best(self) -> Individual:
        return self.current.best

    @property
    def settings(self) -> Settings:
        """Those that the next generation will be bred with."""
        return self.change_at(self.generation + 1).settings

    @settings.setter
    def settings(self, settings: Settings) -> None:
        self._alter_next(settings=_checked(settings))

    @property
    def seed(self) -> int:
        return self.change_at(self.generation + 1).seed

    def step(self, generations: int = 1) -> None:
        last = self.generation + _STEPS.check("generations", generations)
        while (before := self.current).number < last:
            change, count = self._stretch(before.number + 1, last)
            if change.generation == before.number + 1:
                self._check(change)
            batch = next_batch(before, change, count)
            try:
                self.history.record(batch, change.settings.ridge != before.settings.ridge)
                self.current = batch.generations[-1]
            except BaseException:  # Ctrl-C must not leave half a record.
                self.history = self.history.until(self.generation)
                raise

    def update(self, **changes: Any) -> None:
        """Change settings from the next generation on, as in `run.update(mu=0.01)`."""
        self.settings = replace(self.settings, **changes)

    def inject(self, tree: Tree) -> None:
        """Put `tree` into the next generation, in place of a child."""
        pending = self.change_at(self.generation + 1)
        earlier = pending.injected if pending.generation > self.generation else ()
        self._alter_next(injected=(*earlier, tree))

    def change_at(self, generation: int) -> Change:
        """The change in force when `generation` is bred."""
        return change_at(self.changes, generation)

    def at(self, generation: int) -> Generation:
        """Any generation so far: kept whole, or replayed from the nearest one that is."""
        current, keyframes = self.current, self.history.keyframes.copy()
        wanted = Spec(0, "", "", high=current.number).check("generation", generation)
        if wanted == current.number:
            return current
        found = keyframes.get(wanted) or keyframes[max(n for n in keyframes if n < wanted)]
        if found.number < (visited := self._visited).number <= wanted:
            found = visited
        while found.number < wanted:
            change, count = self._stretch(found.number + 1, wanted)
            orders = self.history.orders[found.number + 1 :]
            self._visited = found = next_batch(found, change, count, orders).generations[-1]
        return found

    def fork(
        self,
        generation: int | None = None,
        settings: Settings | None = None,
        seed: int | None = None,
    ) -> "Run":
        """A new run that shares this one's past up to `generation` (by default, all of it).

        With the same settings and seed it repeats this run, later changes included.
        """
        start = self.at(self.generation if generation is None else generation)
        history = self.history.until(start.number)
        other = Run.__new__(Run)._adopt(start, history, list(self.changes), deepcopy(self.notes))
        if settings is not None:
            other.settings = settings
        if seed is not None and (seed := SEED.check("seed", seed)) != other.seed:
            other.changes = [
                replace(change, seed=seed) if change.generation > start.number else change
                for change in other._with_pending()
            ]
        return other

    def validation_errors(self) -> np.ndarray:
        """For each generation, the best tree's guarded MSE on the validation rows.

        It is divided by the training target's variance, like the training MSE; NaN without
        validation rows.
        """
        X, y = self.data.part("validation")
        evaluator, length = self.current.evaluator, self.generation + 1
        if len(y) == 0:
            return np.full(length, np.nan)
        best_trees = [c for c in self.history.best_trees if c.generation < length]
        for best in best_trees:
            if best.validation_mse is None:
                model = evaluator.model(best.tree, self.change_at(best.generation).settings)
                best.validation_mse = float(model.squared_errors(X, y).mean())
        durations = np.diff([best.generation for best in best_trees], append=length)
        return np.repeat(np.array([best.validation_mse for best in best_trees]), durations)

    def summary(self) -> "pd.DataFrame":
        """A row for each generation from 0, with the settings that bred it.

        The errors are the best tree's, on the standardised target.
        """
        import pandas as pd

        log, numbers = self.history.summaries, np.arange(self.generation + 1)
        starts = [change.generation for change in self.changes]
        in_force = np.searchsorted(starts, numbers, side="right") - 1
        columns = {"generation": numbers}
        for name in ("evaluations", "best_fitness", "median_fitness", "best_size", "mean_size"):
            columns[name] = log[name]
        columns |= {"training_mse": log["best_mse"], "validation_mse": self.validation_errors()}
        for name in ("mu", "kappa"):
            columns[name] = np.array([getattr(c.settings, name) for c in self.changes])[in_force]
        return pd.DataFrame(columns)

    def fit(self, tree: Tree | str) -> Individual:
        """Any tree, fitted and scored as a member would be. The run stays as it is."""
        tree, evaluator, settings = self._tree(tree), self.current.evaluator, self.settings
        fitness, mse, _, n_weights, *_ = evaluator.score([tree], settings)[0].item()
        return Individual(tree, fitness, mse, n_weights, -1, -1, settings, evaluator)

    def mutate(self, tree: Tree | str, *, seed: int) -> Tree:
        """A child by this run's mutation, whatever μ is. The run stays as it is."""
        return self._child([tree], seed)

    def cross(self, tree: Tree | str, mate: Tree | str, *, seed: int) -> Tree:
        """A child by this run's crossover. The run stays as it is."""
        return self._child([tree, mate], seed)

    def __repr__(self) -> str:
        best, settings = self.best, self.settings
        named = dict.fromkeys(["population", "mu", "kappa", *differing(settings, Settings())])
        spelt = ", ".join(f"{name}={getattr(settings, name)!r}" for name in named)
        errors = f"training MSE {best.mse:.3g}"
        if len(self.data.validation):
            errors += f", validation MSE {best.validation_mse:.3g}"
        return (
            f"Run at generation {self.generation}, after {self.evaluations:,} evaluations\n"
            f"  data: {self.data!r}\n"
            f"  settings: {spelt}, seed={self.seed}\n"
            f"  best: size {best.tree.size}, fitness {best.fitness:.3g}, {errors}\n"
            f"    {best.tree}"
        )

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write data, settings, their changes and history to one file, atomically."""
        write_atomically(path, self.to_bytes())

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Run":
        with open(path, "rb") as file:
            return cls.read(file)

    def to_bytes(self, with_data: bool = True) -> bytes:
        """What `save` writes."""
        contents = run_file.Contents(self.current, self.history, self.changes, self.notes)
        return run_file.to_bytes(contents, with_data)

    @classmethod
    def read(
        cls,
        file: BinaryIO,
        most_bytes: int = run_file.MOST_BYTES,
        cache_mb: float | None = None,
        data: Dataset | None = None,
    ) -> "Run":
        """`load` from an open file, of at most `most_bytes` unpacked. `data` replaces its own."""
        return cls.__new__(cls)._adopt(*run_file.read(file, most_bytes, cache_mb, data))

    def _stretch(self, first: int, last: int) -> tuple[Change, int]:
        """The change that breeds generation `first`, and how many up to `last` it breeds."""
        changes = self.changes
        later = bisect_right(changes, first, key=lambda change: change.generation)
        end = min(last + 1, changes[later].generation) if later < len(changes) else last + 1
        return changes[later - 1], end - first

    def _tree(self, tree: Tree | str) -> Tree:
        return self.current.evaluator.checked(Tree.parse(tree) if isinstance(tree, str) else tree)

    def _child(self, parents: list[Tree | str], seed: int) -> Tree:
        trees = [self._tree(parent) for parent in parents]
        return child_of(trees, self.settings, self.data.n_inputs, SEED.check("seed", seed))

    def _with_pending(self) -> list[Change]:
        """The changes, with one that starts at the next generation."""
        number = self.generation + 1
        in_force = self.change_at(number)
        if in_force.generation == number:
            return self.changes
        pending = replace(in_force, generation=number, injected=())
        return sorted([*self.changes, pending], key=lambda change: change.generation)

    def _alter_next(self, **fields: Any) -> None:
        """Alter the next generation's change. A real change drops those planned for later."""
        number = self.generation + 1
        pending = next(change for change in self._with_pending() if change.generation == number)
        steered = replace(pending, **fields)
        if steered == pending:
            return
        self._check(steered)
        past = [change for change in self.changes if change.generation < number]
        undone = steered == replace(past[-1], generation=number, injected=())
        self.changes = past if undone else [*past, steered]

    def _check(self, change: Change) -> None:
        """Refuse a change that the present population cannot take."""
        old, new = self.current.settings, change.settings
        if new.population != old.population:
            raise Refusal(f"population stays {old.population} within a run; start a new one")
        if new.max_size < old.max_size or new.max_depth < old.max_depth:
            trees = [unpack(row) for row in self.current.genes]
            for name in ("size", "depth"):
                if getattr(new, f"max_{name}") < (most := max(getattr(t, name) for t in trees)):
                    raise Refusal(f"max_{name} cannot go below {most}, which a tree has now")
        if len(change.injected) > old.population // 2:
            raise Refusal(f"at most {old.population // 2} trees can join one generation")
        for tree in change.injected:
            check_caps(self.current.evaluator.checked(tree), new)


def _checked(settings: Settings) -> Settings:
    if not isinstance(settings, Settings):
        raise TypeError(f"settings must be a Settings, not {type(settings).__name__}")
    return settings
