"""The sidebar's search and guard."""

from dataclasses import replace
from functools import partial

from core.data.dataset import Dataset
from core.data.reading.cells import counted, numbered
from core.fitting import outlier_note
from core.model.guard import guard_notice
from core.support.fields import specs
from workbench.cards.card import View
from workbench.state.controller import Controller
from workbench.state.model.assessment import Assessment, ShownModel
from workbench.state.model.found import Found
from workbench.state.model.search import Search, SearchSettings
from workbench.state.model.what_if import LEVELS, WhatIf
from workbench.state.tasks import Inputs
from workbench.state.words import part_sizes
from workbench.widgets import Buttons, Form, JobBar, More, Text

SEARCH, FROM_RUN = "Search", "Use the Evolve run"
FEWEST_SECONDS = 0.5
FIELDS = specs(SearchSettings)
RARE = {name: FIELDS[name] for name in ("generations", "max_weights", "keep_outliers")}


class SearchControls(View):
    def __init__(self, search: Search, controller: Controller) -> None:
        self._search, self._controller = search, controller
        most = controller.options.job_seconds
        seconds = replace(FIELDS["seconds"], low=FEWEST_SECONDS, high=most, log_from=FEWEST_SECONDS)
        self._form = Form({"seconds": seconds, "seed": FIELDS["seed"]}, search.change)
        self._rare = Form(RARE, search.change)
        self._title, self._about = Text(kind="heading"), Text(kind="caption")
        self._origin, self._outliers = Text(kind="caption"), Text(kind="warning")
        super().__init__(
            self._title,
            self._about,
            self._form,
            More("More about the search", self._rare),
            Buttons({SEARCH: search.start, FROM_RUN: search.start_from_run}, primary=SEARCH),
            JobBar(search.task),
            self._origin,
            self._outliers,
        )

    def read(self) -> Inputs:
        return self._controller.data, self._search.found, self._search.settings

    def draw(self, data: Dataset, found: Found | None, settings: SearchSettings) -> None:
        rows = part_sizes(found.fit.data if found else data)
        self._title.show(data.title or "Your data")
        self._about.show(f"{data.target} from {counted(data.n_inputs, 'input')}. Rows: {rows}.")
        self._form.show(settings, hidden=["seconds"] if settings.generations else [])
        self._rare.show(settings)
        self._origin.show(found.origin if found else "")
        self._outliers.show(outlier_note(found.fit, found.rows) if found else "")


class Level(View):
    def __init__(self, what_if: WhatIf) -> None:
        self._what_if, self._form = what_if, Form({"level": LEVELS}, partial(setattr, what_if))
        super().__init__(self._form)

    def read(self) -> Inputs:
        return (self._what_if.level,)

    def draw(self, level: str) -> None:
        self._form.show({"level": level})


class Guard(View):
    def __init__(self, search: Search, shown: ShownModel) -> None:
        self._search, self._shown, self._text = search, shown, Text(kind="caption")
        self._form = Form({"guard": FIELDS["guard"]}, search.change)
        super().__init__(self._form, self._text)

    def read(self) -> Inputs:
        return self._shown.assessment, self._search.settings

    def draw(self, found: Assessment | None, settings: SearchSettings) -> None:
        self._form.show(settings)
        if found is None:
            self._text.show("")
        elif not found.beyond:
            text = "No row of this data is far enough out for the guard to act."
            self._text.show(text, "caption")
        elif found.model.guard:
            self._text.show(guard_notice(found.beyond), "info")
        else:
            text = f"The guard is off, so the model extrapolates in {numbered(found.beyond)}."
            self._text.show(text, "warning")
