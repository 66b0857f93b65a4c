"""The workbench from Jupyter: a run from a link, its plots, and the whole app in a cell."""

import math
from importlib import import_module
from typing import TYPE_CHECKING, Any
from urllib.parse import parse_qs, urlsplit
from weakref import WeakKeyDictionary

from core.data.dataset import Dataset
from core.data.problems import PROBLEMS, ProblemChoice
from core.evolve.run import Run
from core.support.fields import Spec
from core.support.refusal import Refusal
from workbench.state import links
from workbench.state.controller import Controller
from workbench.state.options import Options
from workbench.state.runs import Source
from workbench.state.workspace import Workspace

if TYPE_CHECKING:
    from workbench.server.embedded import App

__all__ = ["app", "from_link", "plot"]

# Cards by module and class. They bring Panel, which `from_link` does not need.
PLOTS = {
    "convergence": ("convergence", "Convergence"),
    "sizes": ("sizes", "Sizes"),
    "distances": ("parent_to_child", "ParentToChild"),
    "landscape": ("population_map", "LandscapeMap"),
}
_PLOT = Spec("convergence", "Plot", "", choices={name: name for name in PLOTS})
_HEIGHT = Spec(720, "Height", "", low=200, high=10_000)
_linked: WeakKeyDictionary[Dataset, ProblemChoice] = WeakKeyDictionary()


def from_link(url: str) -> Run:
    """Replay the run of a link, or of its query alone, up to its generation. Nothing is fetched."""
    parts = urlsplit(url.strip())
    is_address = parts.scheme in ("http", "https")
    query = parts.query or ("" if is_address else parts.path)
    if not is_address and "=" not in query:
        raise Refusal(f"{url!r:.60} is not a link of the workbench")
    values = parse_qs(query, keep_blank_values=True)
    if "data" in values:
        raise Refusal("this link is to a run on someone's own data, which a link does not hold")
    if "lesson" in values and "problem" not in values:
        raise Refusal("this link names only a lesson: start it, and copy the address then")
    link, controller = links.opening(values), Controller(Options(link_seconds=math.inf))
    links.restore_run(controller, link)
    if link.problems:  # The app goes on with defaults, but here that would be another run unseen.
        raise Refusal(f"in the link: {'; '.join(link.problems)}")
    if controller.choice:
        _linked[controller.data] = controller.choice
    return controller.run.fork(controller.position)


def plot(run: Run, name: str = "convergence") -> Any:
    """A card of the Evolve page as a HoloViews overlay: one of `PLOTS`."""
    module, kind = PLOTS[_PLOT.check("name", name)]
    from workbench.plots.overlay import load_extension, overlay

    load_extension()
    workspace = Workspace()
    try:
        workspace.controller.adopt(_copy(run), _source(run.data))
        card = workspace.build(getattr(import_module(f"workbench.cards.{module}"), kind))
        card.refresh()
        while jobs := workspace.background.jobs:
            jobs[0].ended.wait()
            jobs.pop(0).finish()
            card.refresh()
        return overlay(card.sheet())
    finally:
        workspace.close()


def app(run: Run | None = None, page: str = "evolve", height: int = 720) -> "App":
    """The workbench on a copy of `run`. The browser must be on the kernel's machine."""
    from workbench.pages.catalogue import PAGE_NAME
    from workbench.server.embedded import App

    page, height = PAGE_NAME.check("page", page), _HEIGHT.check("height", height)
    given = None if run is None else (_copy(run), _source(run.data))

    def start(controller: Controller) -> None:
        if given:
            controller.adopt(given[0].fork(), given[1])
        else:
            controller.open_problem(links.FIRST_PROBLEM)

    return App(start, page, height)


def _copy(run: Run) -> Run:
    if not isinstance(run, Run):
        raise TypeError(f"expected a Run, not {type(run).__name__}")
    return run.fork()


def _source(data: Dataset) -> Source:
    """A built-in problem is named, so that the app can give links to its runs."""
    named = (name for name, problem in PROBLEMS.items() if problem.title == data.title)
    same = (ProblemChoice.named(name) for name in named if Dataset.builtin(name) is data)
    return Source(data, _linked.get(data) or next(same, None))
