"""A page as one visitor has it: its views, built when they are first shown."""

from collections.abc import Callable, Sequence
from functools import partial

from core.support.refusal import Refusal
from workbench.cards.card import Card, View
from workbench.pages.page import Page, rearranged
from workbench.state.focus import Focus
from workbench.state.jobs import BRIEF
from workbench.state.workspace import Workspace
from workbench.widgets import Buttons, Grid, Stack, Text


class OpenPage:
    def __init__(self, page: Page, workspace: Workspace) -> None:
        self._page, self._workspace, self._focus = page, workspace, workspace.get(Focus)
        self.state = workspace.get(page.state)
        self.player = workspace.get(page.player) if page.player else None
        self._views: dict[tuple[str, type[View]], View] = {}  # by section and class
        self._grids: dict[str, Grid] = {}
        self._arranged: object = None  # what the following were chosen for
        self.on_show: list[View] = []
        self._beside: list[View] = []
        self.sidebar: list[Stack] = []
        self._frames = 0
        titles = {key: section.title for key, section in page.sections.items() if section.title}
        choose = partial(setattr, self.state, "section")
        self._tabs = Buttons({title: partial(choose, key) for key, title in titles.items()})
        self._about = Text(kind="caption")
        self._tab_boxes = [Stack(self._tabs, self._about)] if titles else []

    def draw(self, haste: int = 0) -> Grid:
        """Bring the views up to date. With `haste`, a view's `period` counts so many times."""
        attempt = self._workspace.actions.attempt
        attempt(self.state.update)
        key = self.state.section
        if self._arranged != (wanted := (key, self._focus.cards, self._focus.hides_verdicts)):
            self._arrange(*wanted)
            self._arranged = wanted
        if section := self._page.sections.get(key):
            self._tabs.put(tabs=True, primary=section.title)
            self._about.show(section.about)
        self._frames += 1
        for turn, view in enumerate([*self._beside, *self.on_show], self._frames):
            if not haste or view.period == 1 or turn % (haste * view.period) == 0:
                attempt(view.refresh)
        return self._grids[key]

    def figure(self, name: str) -> Callable[[], str]:
        """Of a card that is on show."""
        self.draw()
        for view in self.on_show:
            if isinstance(view, Card) and view.name() == name:
                return view.sheet().svg
        raise Refusal(f"The card {name} goes into your file, but is not on show. Press Again.")

    def _arrange(self, key: str, names: Sequence[str] | None, hides_verdicts: bool) -> None:
        every = list(self._page.places(key))
        # A section that has none of the named cards is shown whole.
        named = [place for name in names or () for place in every if place.view.name() == name]
        places = [p for p in named or every if not (hides_verdicts and p.view.is_verdict)]
        views = [self._view(key, place.view) for place in places]
        for view, place in zip(views, rearranged(places) if named else places, strict=True):
            if isinstance(view, Card):
                view.box.place(place.span, place.height)
        if key not in self._grids:
            self._grids[key] = Grid(look="" if self._page.one_screen else "roomy")
        self._grids[key].objects = [view.box for view in views]
        # Pages share the views of their sidebars, so that a fold stays open between them.
        beside = [
            self._workspace.get(view)
            for view in self._page.sidebar
            if names is None or view.name() in names or not issubclass(view, Card)
        ]
        self.sidebar = [*self._tab_boxes * (not named), *(view.box for view in beside)]
        self._beside, self.on_show = beside, views

    def _view(self, key: str, kind: type[View]) -> View:
        if (key, kind) in self._views:
            return self._views[key, kind]
        self._views[key, kind] = view = self._workspace.build(kind)
        if isinstance(view, Card):
            view.page_origin = partial(self._page.origin, self._workspace)
            view.start_job = partial(self._workspace.background.start, pool=BRIEF)
        return view
