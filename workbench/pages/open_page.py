"""A page as one visitor has it: its views, built when they are first shown."""

from collections.abc import Sequence
from functools import partial

from workbench.cards.card import Card, View
from workbench.pages.page import Page, Place
from workbench.state.jobs import BRIEF
from workbench.state.workspace import Workspace
from workbench.widgets import Buttons, Grid, Stack, Text


class OpenPage:
    def __init__(self, page: Page, workspace: Workspace) -> None:
        self._page, self._workspace = page, workspace
        self.state = workspace.get(page.state)
        self.player = workspace.get(page.player) if page.player else None
        self._grids: dict[str, tuple[Grid, list[View]]] = {}
        self._frames = 0
        # Pages share the views of their sidebars, so that a fold stays open between them.
        self._sidebar_views = [workspace.get(view) for view in page.sidebar]
        self.sidebar: list[Stack] = [view.box for view in self._sidebar_views]
        titles = {key: section.title for key, section in page.sections.items() if section.title}
        self._tabs: tuple[Buttons, Text] | None = None
        if titles:
            choose = partial(setattr, self.state, "section")
            tabs = Buttons({title: partial(choose, key) for key, title in titles.items()})
            self._tabs = tabs, Text(kind="caption")
            self.sidebar.insert(0, Stack(*self._tabs))

    def draw(self, hurried: bool = False) -> Grid:
        """Bring the views up to date. If `hurried`, each is drawn only as often as its `period`."""
        attempt = self._workspace.actions.attempt
        attempt(self.state.update)
        key = self.state.section
        section = self._page.sections.get(key)
        if key not in self._grids:
            self._grids[key] = self._build(section.cards if section else self._page.cards)
        if self._tabs and section:
            self._tabs[0].put(tabs=True, primary=section.title)
            self._tabs[1].show(section.about)
        grid, views = self._grids[key]
        self._frames += 1
        for turn, view in enumerate([*self._sidebar_views, *views], self._frames):
            if not hurried or turn % view.period == 0:
                attempt(view.refresh)
        return grid

    def _build(self, places: Sequence[Place]) -> tuple[Grid, list[View]]:
        views = [self._workspace.build(place.view) for place in places]
        for view, place in zip(views, places, strict=True):
            if isinstance(view, Card):
                view.box.place(place.span, place.height)
                view.page_origin = partial(self._page.origin, self._workspace)
                view.start_job = partial(self._workspace.background.start, pool=BRIEF)
        return Grid(*(view.box for view in views)), views
