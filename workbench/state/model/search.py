"""The search for a front of models on the present data, and the pick among them."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from core.data.dataset import Dataset
from core.data.reading.cells import counted
from core.evolve.run import Run
from core.fitting import Fit, Progress, front_of, warm_up
from core.fitting.baselines import offered
from core.fitting.budget import timed_by
from core.fitting.choice import Pick
from core.fitting.cross_validation import CrossValidation, cross_validate, is_small
from core.fitting.starvation import Stopwatch
from core.forecasting.lagged import search_for
from core.support.cancelling import CancelToken
from core.support.fields import SEED, Checked, setting
from core.support.refusal import Refusal
from workbench.state.actions import Actions
from workbench.state.controller import Controller
from workbench.state.jobs import LONG, report
from workbench.state.links import Query
from workbench.state.model.found import Found
from workbench.state.origin import data_origin
from workbench.state.runs import Source
from workbench.state.tasks import Background, Inputs, Task
from workbench.state.words import PARTS
from workbench.state.workspace import SavedPart

_PATIENCE = 3  # times the limit: so long a search may take to get its processor time


@dataclass(frozen=True)
class SearchSettings(Checked):
    """As the flags of `pnn-workbench fit`, where 0 stands for one that is not given."""

    seconds: float = setting(
        2.0,
        "Time limit (s)",
        "Evolution, refinement and pruning together. A large table needs longer.",
        low=0.01,
        high=10**6,
    )
    seed: int = setting(0, "Seed", "Another seed searches elsewhere.", high=SEED.high)
    generations: int = setting(
        0,
        "Generations",
        "Search this long in place of the time limit; the same seed then gives the same model. "
        "0 uses the time limit.",
        high=100_000,
        log_from=1,
    )
    max_weights: int = setting(
        0,
        "Most weights",
        "Recommend a model with at most so many weights. 0 sets no limit.",
        high=10_000,
        log_from=1,
    )
    keep_outliers: bool = setting(
        False, "Keep outliers", "Search again, and also fit rows that look like typing errors."
    )
    guard: bool = setting(
        True,
        "Guard against blow-up",
        "Clips a stacked network's inputs and nodes to their training ranges, widened by a tenth. "
        "A short law is not clipped. Switch it off to extrapolate, at the risk of wild values.",
    )


class Search(SavedPart):
    """It starts by itself on data for which it has no models."""

    saved_as = "model"

    def __init__(self, controller: Controller, actions: Actions, background: Background) -> None:
        self._controller, self._actions, most = controller, actions, controller.options.job_seconds
        self.settings = SearchSettings(min(SearchSettings.seconds, float(most)))
        self._run: Run | None = None  # to be refined in place of a search
        self._picked: tuple[Fit, Pick] | None = None
        self._aside: tuple[Found, Pick | None] | None = None  # with its pick
        self.task: Task[Found] = Task(
            background, partial(_find, most), self._inputs, subject=1, pool=LONG
        )

    @property
    def found(self) -> Found | None:
        self._exchange()
        return self.task.value or self.task.get()

    @property
    def recommended(self) -> int:
        found = self.found
        return found.fit.choose(max_weights=self.settings.max_weights) if found else 0

    @property
    def pick(self) -> Pick:
        """The place on the front of the model to show, or the name of a baseline."""
        found, picked = self.found, self._picked
        return picked[1] if found and picked and picked[0] is found.fit else self.recommended

    def origin(self) -> Query:
        found = self.task.value
        how = [("model", found.origin.partition(". ")[0].removesuffix("."))] if found else []
        return [*data_origin(self._controller), *how]

    def choose(self, pick: Pick) -> None:
        if found := self.found:
            last = len(found.fit.front) - 1
            self._picked = found.fit, pick if isinstance(pick, str) else max(0, min(pick, last))

    def change(self, name: str, value: Any) -> None:
        self.settings = replace(self.settings, **{name: value})
        if name == "max_weights":
            self._picked = None
        elif name == "keep_outliers":
            self.start()

    def start(self, run: Run | None = None) -> None:
        self._run = run
        self.task.start()
        self._run = None

    def start_from_run(self) -> None:
        # A fork stands still while the visitor plays on. Making it may replay generations.
        controller = self._controller
        self._actions.do(lambda: controller.run.fork(controller.position), self.start, slow=True)

    def saved(self) -> Any:
        fronts = {"latest": self._latest, "aside": self._aside}
        return {"settings": asdict(self.settings)} | {
            name: front and front[0].saved | {"picked": front[1]} for name, front in fronts.items()
        }

    def load(self, saved: Any) -> None:
        settings, most = SearchSettings(**saved["settings"]), self._controller.options.job_seconds
        self.settings = replace(settings, seconds=min(settings.seconds, most))
        latest, aside = (
            saved[name] and (Found.load(saved[name]), saved[name]["picked"])
            for name in ("latest", "aside")
        )
        self._aside = aside or self._aside
        if latest:
            self._adopt(*latest)

    @property
    def _latest(self) -> tuple[Found, Pick | None] | None:
        if not (result := self.task.result):
            return None
        found, picked = result.value, self._picked
        return found, picked[1] if picked and picked[0] is found.fit else None

    def _exchange(self) -> None:
        """The models of the visitor's own table outlast a lesson, or a look at another problem."""
        data, latest, aside = self._controller.data, self._latest, self._aside
        if latest and latest[0].source.data is not data and not latest[0].source.choice:
            self._aside = latest
        if aside and aside[0].source.data is data:
            self._aside = None if self._aside is aside else self._aside
            self._adopt(*aside)

    def _adopt(self, found: Found, picked: Pick | None) -> None:
        self.task.adopt((found.source.data,), found)
        if isinstance(picked, str):
            self._picked = (found.fit, picked) if picked in offered(found.fit.data) else None
        elif picked is not None and picked in range(len(found.fit.front)):
            self._picked = found.fit, int(picked)

    def _inputs(self) -> Inputs:
        source, result = self._controller.source, self.task.result
        earlier = result.value if result and result.inputs[0] is source.data else None
        return source.data, source, self.settings, self._run, earlier


def _find(
    most_seconds: float,
    data: Dataset,
    source: Source,
    settings: SearchSettings,
    run: Run | None,
    earlier: Found | None,
) -> Found:
    warm_up()
    # A page's search shares the processor with the browser that draws it, and with other jobs.
    stopwatch = Stopwatch(float(np.clip(most_seconds / 2 / settings.seconds, 1, _PATIENCE)))
    search = search_for(data, source.table.recipe if source.table else None)
    with timed_by(stopwatch.elapsed):
        found, origin = _fit(search, data, settings, run, most_seconds)
    warning = stopwatch.note(np.inf if settings.generations else settings.seconds)
    if found.interrupted and earlier and _is_better(earlier.fit, found):
        stay = " A later search was stopped before it found better ones."
        return replace(earlier, origin=earlier.origin.removesuffix(stay) + stay)
    origin = f"From {origin}." + " Stopped early: these are the best so far." * found.interrupted
    if run:
        return Found(found, origin, source)
    limit = (
        {"generations": settings.generations}
        if settings.generations
        else {"max_time": settings.seconds}
    )
    flags = limit | {"seed": settings.seed, "keep_outliers": settings.keep_outliers}
    with timed_by(stopwatch.elapsed):
        folds = _folds(search, found, settings, most_seconds) if is_small(data) else None
    return Found(found, origin, source, folds, flags, warning)


def _folds(
    search: Callable[..., Fit], found: Fit, settings: SearchSettings, most_seconds: float
) -> CrossValidation | None:
    """None after Cancel, which keeps the models."""
    if not found.interrupted:
        with suppress(KeyboardInterrupt), CancelToken(most_seconds):
            return cross_validate(
                found,
                search=search,
                max_time=None if settings.generations else min(settings.seconds, most_seconds / 2),
                generations=settings.generations or None,
                seed=settings.seed,
                guard=settings.guard,
                progress=partial(report, text="Cross-validating"),
            )
    return None


def _fit(
    search: Callable[..., Fit],
    data: Dataset,
    settings: SearchSettings,
    run: Run | None,
    most_seconds: float,
) -> tuple[Fit, str]:
    def progress(now: Progress) -> None:
        score = f"{PARTS[data.choosing_part]} R² {now.validation_r2:.3f}"
        report(now.share, f"{counted(now.n_weights, 'weight')}, {score}")

    report(0.0, "Starting")
    seconds, generations = settings.seconds, settings.generations
    if run:
        found = front_of(run, max_time=seconds, guard=settings.guard, progress=progress)
        return found, f"generation {run.generation:,} of the Evolve run, refined and pruned"
    length = counted(generations, "generation") if generations else f"{seconds:g} s"
    # As a `max_time`, the server's limit would make a count of generations depend on the clock.
    with CancelToken(most_seconds if generations else np.inf):
        found = search(
            data,
            max_time=None if generations else seconds,
            generations=generations or None,
            seed=settings.seed,
            guard=settings.guard,
            keep_outliers=settings.keep_outliers,
            progress=progress,
        )
        return found, f"a search of {length} with seed {settings.seed}"
    raise Refusal(f"No model was found within this server's limit of {most_seconds:g} s.")


def _is_better(a: Fit, b: Fit) -> bool:
    """Errors can be compared only on the same rows."""
    same_rows = a.outliers == b.outliers and len(a.data.train) == len(b.data.train)
    return same_rows and a.front[a.pick].validation_mse < b.front[b.pick].validation_mse
