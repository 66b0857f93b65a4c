"""One visitor's sweep and comparison, each a task whose subject is the data."""

import time
from abc import abstractmethod
from contextlib import suppress
from dataclasses import replace
from typing import Any, Generic

from core.data.dataset import Dataset
from core.evolve.run_file import settings_from_dict
from core.support.fields import labelled
from core.support.refusal import Refusal
from core.tuning.cluster import Cluster
from core.tuning.comparison import Comparison
from core.tuning.findings import Findings
from core.tuning.statistics import Difference
from core.tuning.study import Backend, carry_out, count_done
from core.tuning.sweep import EVALUATIONS, SEEDS, Results, Sweep
from workbench.state.controller import Controller
from workbench.state.jobs import WAITING, report
from workbench.state.links import Query, spell
from workbench.state.origin import data_origin
from workbench.state.runs import Source
from workbench.state.shared_runs import SharedRuns
from workbench.state.tasks import Background, Inputs, Task
from workbench.state.tune.plan import AXES, SPECS, Plan
from workbench.state.tune.progress import C, Progress, S, read_results
from workbench.state.workers import WORKERS
from workbench.state.workspace import SavedPart

# Between two showings of unfinished studies, all visitors' together: each redraws the page.
SHOWING_SECONDS = 1.0
# Training rows × size cap, up to which the opening map takes seconds and so starts unasked.
LIGHT_WORK = 1000 * 63

_under_way: set[object] = set()


class Runner(SavedPart, Generic[S, C]):
    def __init__(self, controller: Controller, plan: Plan, background: Background) -> None:
        self._controller, self._plan = controller, plan
        self._ordered: Progress[S, C] | None = None
        self._source: Source | None = None  # of the latest study
        self.task: Task[Progress[S, C]] = Task(
            background,
            self._carry_out,
            lambda: (controller.data, self._ordered, *plan.effort, *self._choices()),
            subject=1,
            pool=WAITING,
        )

    @property
    def progress(self) -> Progress[S, C] | None:
        """Of the latest study, unless that was of other data."""
        finished = self.task.value
        return self.task.partial or finished

    @property
    def conclusion(self) -> C | None:
        progress = self.progress
        return progress.conclusion if progress else None

    def origin(self) -> Query:
        """Of the study on show, whatever the sidebar holds by now."""
        query = data_origin(self._controller)
        if progress := self.progress:
            study = progress.study
            query += [(key, str(getattr(study, key))) for key in ("seed", "seeds", "evaluations")]
            if isinstance(study, Comparison):
                return query + spell(study.a, "a.") + spell(study.b, "b.")
            query += spell(study.settings)
        return query

    def start(self) -> None:
        """Runs that the planned study shares with the last one are not made again."""
        try:
            study, last = self._planned(), self.progress
        except Refusal as refusal:
            raise Refusal(labelled(refusal, SPECS)) from None
        self._admit(study)
        known = last.results if last else {}
        shared = {trial: known[trial] for trial in study.trials(known) if trial in known}
        self._ordered, self._source = Progress(study, shared), self._controller.source
        self.task.start()
        if job := self.task.job:  # A job that is cancelled before it begins must not lose them.
            job.partial = job.partial or self._ordered

    def saved(self) -> Any:
        """A study that is under way comes back as a stopped one."""
        latest = self.task.latest
        return latest.value.saved | {"source": self._source} if latest else None

    def load(self, saved: Any) -> None:
        study: S
        choices: Inputs
        study, choices = self._read(saved["study"])
        source = saved["source"]
        results = read_results(study, saved["outcomes"])
        whole = count_done(study, results) == study.total
        progress = Progress(study, results, self._conclude(study, results) if whole else None)
        effort: Inputs = study.seeds, study.evaluations, study.seed
        self.task.adopt((source.data, progress, *effort, *choices), progress)
        self._ordered, self._source = progress, source

    @abstractmethod
    def _read(self, saved: Any) -> tuple[S, Inputs]:
        """A saved study, and the `_choices` that would plan it."""

    @abstractmethod
    def _planned(self) -> S: ...

    @abstractmethod
    def _choices(self) -> Inputs:
        """What the study rests on, besides the data and the effort."""

    @abstractmethod
    def _conclude(self, study: S, results: Results) -> C: ...

    def _admit(self, study: S) -> None:
        if not len(self._controller.data.validation):
            raise Refusal("Tune compares errors on validation rows, but this data has none.")
        options = self._controller.options
        if study.total * study.evaluations > options.sweep_evaluations:
            raise Refusal(
                f"{study.total:,} runs of {study.evaluations:,} evaluations are over this server's "
                f"limit of {options.sweep_evaluations:,} in all: take fewer seeds or evaluations."
            )
        arms = (study.a, study.b) if isinstance(study, Comparison) else (study.settings,)
        if max(settings.population for settings in arms) > options.population:
            raise Refusal(f"population may be at most {options.population} here")

    def _backend(self, data: Dataset, study: S) -> Backend:
        options = self._controller.options
        return WORKERS if options.scheduler is None else Cluster(options.scheduler)

    def _carry_out(self, data: Dataset, ordered: Progress[S, C], *_: object) -> Progress[S, C]:
        study, results = ordered.study, dict(ordered.results)
        backend = self._backend(data, study)
        done, shown_at, conclusion = count_done(study, results), time.monotonic(), None

        def poll() -> None:
            text = f"{done:,} of {study.total:,} runs" if done else "Waiting for the first run"
            report(done / study.total, text)

        _under_way.add(ordered)
        try:
            for _run in carry_out(study, data, backend, results, poll):
                done += 1
                if time.monotonic() - shown_at >= SHOWING_SECONDS * len(_under_way):
                    shown_at = time.monotonic()
                    report(done / study.total, partial=Progress(study, dict(results)))
            conclusion = self._conclude(study, results)
        except (OSError, ValueError) as error:  # The back end was lost, or its workers failed.
            raise Refusal(f"The runs stopped, and can be resumed: {error}") from None
        finally:
            _under_way.remove(ordered)
            report(done / study.total, partial=(last := Progress(study, results, conclusion)))
        return last


def _is_opening(data: Dataset, sweep: Sweep) -> bool:
    """Whether it has the plan that the page opens with, and takes only seconds."""
    plan = sweep.mus, sweep.kappas, sweep.seeds, sweep.evaluations
    light = len(data.train) * sweep.settings.max_size <= LIGHT_WORK
    return light and plan == (AXES["mu"], AXES["kappa"], SEEDS.default, EVALUATIONS.default)


class SweepRunner(Runner[Sweep, Findings]):
    saved_as = "sweep"

    def start_unasked(self) -> None:
        """Start the opening map for data that has none. Any other sweep is work, and is kept."""
        last, controller = self._ordered, self._controller
        if self.progress or controller.options.scheduler:
            return
        if last and self._source and not _is_opening(self._source.data, last.study):
            return
        with suppress(Refusal):  # Start gives the reason to whoever presses it.
            if _is_opening(controller.data, self._planned()):
                self.start()

    def _backend(self, data: Dataset, study: Sweep) -> Backend:
        backend = super()._backend(data, study)
        return SharedRuns(backend, "map") if _is_opening(data, study) else backend

    def _read(self, saved: Any) -> tuple[Sweep, Inputs]:
        study = Sweep(**saved | {"settings": settings_from_dict(saved["settings"])})
        return study, (replace(study.settings, mu=0, kappa=0), study.mus, study.kappas)

    def _planned(self) -> Sweep:
        axes = self._plan.axes
        return Sweep(self._controller.settings, axes["mu"], axes["kappa"], *self._plan.effort)

    def _choices(self) -> Inputs:
        """The map holds wherever the sliders of μ and κ stand."""
        return replace(self._controller.settings, mu=0, kappa=0), *self._plan.axes.values()

    def _conclude(self, study: Sweep, results: Results) -> Findings:
        return Findings.of(study, results)


class ComparisonRunner(Runner[Comparison, Difference]):
    saved_as = "comparison"

    def _read(self, saved: Any) -> tuple[Comparison, Inputs]:
        study = Comparison(**saved | {arm: settings_from_dict(saved[arm]) for arm in "ab"})
        return study, (study.a, study.b)

    def _planned(self) -> Comparison:
        return Comparison(self._plan.arms["A"], self._plan.arms["B"], *self._plan.effort)

    def _choices(self) -> Inputs:
        return tuple(self._plan.arms.values())

    def _conclude(self, study: Comparison, results: Results) -> Difference:
        return study.difference(results)
