"""Settings to and from the query of an address."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise
from typing import Any, TypeVar
from urllib.parse import urlencode

from core.data.dataset import Dataset
from core.data.problems import PROBLEMS, ProblemChoice
from core.evolve.loop import Change
from core.evolve.settings import Settings, differing
from core.model.tree import Tree
from core.support.cancelling import CancelToken
from core.support.fields import SEED, Spec, specs
from core.support.refusal import Refusal
from workbench.state.controller import STRUCTURAL, Controller

T = TypeVar("T")
Query = list[tuple[str, str]]

MOST_CHANGES = 500  # More would outgrow what servers accept as an address.
MOST_CELLS = 20_000_000  # population × rows, which bounds the work of one generation
GENERATION = Spec(0, "Generation", "", high=10**9)
STOP = Spec(0, "Run to", "", high=10**9)
FIRST_PROBLEM = "waves"
NOT_IN_LINK = "Uploaded data and loaded runs are not in a link: use Save to share them."


class Link:
    """A query being read. A bad value is noted in `problems`, and its default is used.

    With `restore`, that brings the run in place of a replay.
    """

    def __init__(
        self, values: Mapping[str, Sequence[str]], restore: Callable[[], object] | None = None
    ) -> None:
        self.values, self.restore = values, restore
        self.problems: list[str] = []

    def value(self, name: str, spec: Spec) -> Any:
        try:
            return spec.parse(name, self.values[name][-1]) if name in self.values else spec.default
        except ValueError as error:
            self.problems.append(str(error))
            return spec.default

    def read(self, owner: type[T], prefix: str = "") -> T:
        """An instance of the `Checked` class `owner`."""
        return owner(**{name: self.value(prefix + name, s) for name, s in specs(owner).items()})


def opening(values: Mapping[str, Sequence[str]]) -> Link:
    """An address that names no run stands for the first problem's link."""
    if not set(values) <= {"page", "theme", "stop", "cards"}:
        return Link(values)
    suggested = {name: [str(value)] for name, value in PROBLEMS[FIRST_PROBLEM].settings.items()}
    return Link({**values, "problem": [FIRST_PROBLEM], **suggested})


def names_only_a_lesson(link: Link) -> bool:
    return "lesson" in link.values and set(link.values) <= {"lesson", "step", "page", "theme"}


def spell(settings: Any, prefix: str = "", always: Sequence[str] = ()) -> Query:
    """The fields of a `Checked` instance that are not at their defaults."""
    return [
        (prefix + name, spec.spell(getattr(settings, name)))
        for name, spec in specs(settings).items()
        if name in always or getattr(settings, name) != spec.default
    ]


def caveat(controller: Controller) -> str:
    """What a link to the present run leaves out."""
    if controller.choice is None:
        return NOT_IN_LINK
    cut = len(controller.run.changes) > MOST_CHANGES + 1
    return f"It ends after {MOST_CHANGES} changes: use Save to share all of it." if cut else ""


def is_quick(link: Link) -> bool:
    """Whether its run is sure to be ready within a frame."""
    first = link.values.get("problem", [FIRST_PROBLEM]) == [FIRST_PROBLEM]
    return (
        first
        and not link.restore
        and set(link.values) <= {"page", "problem", "seed", "mu", "kappa", "theme"}
    )


def run_query(controller: Controller) -> Query:
    """All that repeats the run up to the cursor, as far as MOST_CHANGES allows."""
    return query_of(controller.choice, controller.run.changes, controller.position)


def spelt(query: Query) -> str:
    return urlencode(query, safe=":,()")


def query_of(choice: ProblemChoice | None, changes: Sequence[Change], position: int) -> Query:
    query = [("seed", str(changes[0].seed)), *spell(changes[0].settings, always=("mu", "kappa"))]
    if choice is None:
        return [("data", "own"), *query, ("generation", str(position))]
    for before, change in pairwise(changes[: MOST_CHANGES + 1]):
        query.append(("change", f"{change.generation} {spell_change(before, change)}"))
    beyond = [change.generation - 1 for change in changes[MOST_CHANGES + 1 :][:1]]
    own_noise = ProblemChoice.named(choice.problem).noise != ProblemChoice.noise
    data = spell(choice, always=("problem", "noise")[: 1 + own_noise])
    return [*data, *query, ("generation", str(min([position, *beyond])))]


@lru_cache(maxsize=4096)
def spell_change(before: Change, change: Change) -> str:
    words = [
        f"{name}:{spec.spell(getattr(change.settings, name))}"
        for name, spec in differing(before.settings, change.settings).items()
    ]
    words += [f"seed:{change.seed}"] * (change.seed != before.seed)
    return " ".join(words + [f"inject:{tree}" for tree in change.injected])


def start_of(link: Link) -> tuple[ProblemChoice, Settings, int]:
    """The problem, and the settings and seed of generation 0."""
    choice = link.read(ProblemChoice)
    if "noise" not in link.values:
        choice = replace(choice, noise=ProblemChoice.named(choice.problem).noise)
    return choice, link.read(Settings), link.value("seed", SEED)


def restore_run(controller: Controller, link: Link) -> None:
    """Replay the run of `link`, for as long as the server's options allow."""
    if "data" in link.values:
        if controller.choice:
            link.problems.append(NOT_IN_LINK.rstrip("."))
            controller.open_problem(FIRST_PROBLEM)
        return
    choice, settings, seed = start_of(link)
    most = min(controller.options.population, MOST_CELLS // len(Dataset.builtin(choice).y))
    if settings.population > most:
        link.problems.append(f"population may be at most {most} in this link")
        settings = replace(settings, population=Settings().population)
    controller.choose(choice, settings, seed)

    changes, wanted = _changes(link), link.value("generation", GENERATION)
    time_limit = CancelToken(controller.options.link_seconds)
    # A change planned beyond the cursor needs the run to have been there.
    end = max([wanted, *(number - 1 for number in changes)])
    while True:
        for word in changes.pop(controller.length + 1, ()):
            try:
                _apply(controller, *word.partition(":")[::2])
            except ValueError as error:
                link.problems.append(f"change at {controller.length + 1}: {error}")
        if controller.length >= end:
            break
        spent = time_limit.cancelled or controller.length >= controller.last_generation
        if spent or controller.token.cancelled:
            link.problems.append(f"replay stopped at generation {controller.length} of {end}")
            break
        pause = min(end, controller.last_generation, *(number - 1 for number in changes))
        with time_limit, controller.token:
            controller.run.step(pause - controller.length)
    controller.token = CancelToken()
    controller.seek(wanted)


def catch_up(controller: Controller, link: Link) -> None:
    """Step on to the link's generation: a run that plays is ahead of what was last kept of it."""
    wanted = min(link.value("generation", GENERATION), controller.last_generation)
    with CancelToken(controller.options.link_seconds), controller.token:
        controller.run.step(max(0, wanted - controller.length))
    controller.token = CancelToken()
    controller.seek(wanted)


def _changes(link: Link) -> dict[int, list[str]]:
    changes: dict[int, list[str]] = {}
    for text in link.values.get("change", ())[:MOST_CHANGES]:
        number, *words = text.split() or [""]
        try:
            changes.setdefault(replace(GENERATION, low=1).parse("change", number), []).extend(words)
        except ValueError as error:
            link.problems.append(str(error))
    return changes


def _apply(controller: Controller, name: str, text: str) -> None:
    run = controller.run
    if name == "inject":
        run.inject(Tree.parse(text))
    elif name == "seed":
        controller.run = run.fork(seed=SEED.parse(name, text))
    elif name in specs(Settings) and name not in STRUCTURAL:
        run.update(**{name: specs(Settings)[name].parse(name, text)})
    else:
        raise Refusal(f"{name!r:.40} cannot change during a run")
