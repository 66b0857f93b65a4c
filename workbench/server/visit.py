"""One open tab: its workspace, its pages, and the frame in which all are brought up to date."""

import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from core.support.cancelling import CancelToken
from core.support.refusal import Refusal
from workbench.lessons.course import Course
from workbench.pages.catalogue import PAGE_NAME, is_loaded, load_page, pages_in
from workbench.pages.open_page import OpenPage
from workbench.server import frames
from workbench.server.shell import Shell
from workbench.state import links, options
from workbench.state.controller import Controller
from workbench.state.focus import Focus, card_names
from workbench.state.links import STOP, Link
from workbench.state.page_state import PageState
from workbench.state.work.keeper import Keeper
from workbench.state.work.work_folder import WorkFolder
from workbench.state.workers import WORKERS
from workbench.state.workspace import Workspace
from workbench.widgets import Buttons, Stack
from workbench.widgets.channel import Channel

STEP_BUDGET, CROWDED_STEP_BUDGET, THREAD_STEP_BUDGET = 0.03, 0.0006, 0.15  # seconds of a frame
PROGRESS_SECONDS = 0.25
ADDRESS_SECONDS = 0.25  # while a run plays; browsers rewrite the address no more often
SLOW_SPEEDS = ("1", "3")  # at which every view follows every step

Start = Callable[[Controller], None]


class Visit:
    def __init__(
        self,
        doc: Any,
        channel: Channel,
        query: Mapping[str, Sequence[str]],
        greeting: Mapping[str, Any],
        start: Start | None = None,
    ) -> None:
        """`greeting` is what web/key.js says about the browser's earlier work."""
        self._channel = channel
        self._frames = frames.Frames(doc, channel, self._frame, self._keep_unseen, self.close)
        self._workspace = Workspace(options.current, self._frames.request, self._job_ended)
        self._actions = actions = self._workspace.actions
        actions.open, actions.follow, channel.on_action = self._open, self._follow, self._act
        self._pages: dict[str, OpenPage] = {}
        self._states: dict[str, PageState] = {}  # of the pages that were opened or linked to
        self._course, self._focus = self._workspace.get(Course), self._workspace.get(Focus)
        self._focus.figure = lambda card: self._pages[actions.page].figure(card)
        self._linked_cards: dict[str, tuple[str, ...]] = {}  # by the page that the link opened
        self._all_cards = Stack(Buttons({"Show all cards": self._linked_cards.clear}))
        self._opening = False  # whether a page is on its way
        self._answers_user = True  # whether the next frame does, rather than the clock
        self._address_due = 0.0
        self._keeper = Keeper(self._workspace)
        self.shell, link = Shell(self._workspace, self._keeper), links.opening(query)
        # Jupyter loads a cell's first address again whenever the cell moves: that is a reload.
        bare = start is not None and not {"problem", "lesson"} & set(query)
        if start and bare:
            link.restore = partial(start, self._workspace.controller)
        with suppress(Refusal):  # A visitor without a key keeps nothing.
            folder = WorkFolder(str(greeting.get("key")), options.current)
            key = greeting.get("original")
            original = WorkFolder(str(key), options.current) if key else None
            self._keeper.resume(folder, link, bare or bool(greeting.get("reloaded")), original)
        actions.attempt(lambda: self._follow(link))
        self._draw()
        self._frames.request()
        WORKERS.keep_warm()  # for the sliders' first verdict

    def close(self) -> None:
        if not self._actions.closed:
            self._keeper.close()
        self._workspace.close()
        self._frames.close()

    def _keep_unseen(self) -> None:
        if self._actions.page:
            self._actions.attempt(self._keeper.keep_unseen)

    def _open(self, name: str, then: Callable[[], object] = lambda: None) -> None:
        def arrive(_: object) -> None:
            self._show(name)
            then()

        self._opening = True
        self._actions.do(lambda: load_page(name), arrive, slow=not is_loaded(name), key="open")

    def _follow(self, link: Link) -> None:
        """Go to the page, run and lesson that `link` describes."""
        name = link.value("page", PAGE_NAME)

        def restore() -> None:
            load_page(name)
            if link.restore:
                link.restore()
            else:
                links.restore_run(self._workspace.controller, link)
            for page in dict.fromkeys([*self._states, *pages_in(link)]):  # What it omits is reset.
                self._states[page] = self._workspace.get(load_page(page).state)
                self._states[page].restore(link)

        def arrive(_: object) -> None:
            if self._course.restore(link):
                self._course.again()
            else:
                self._show(name)
                self._narrow(name, link)
            if link.problems:
                problems = "; ".join(link.problems)
                self._actions.notify(f"From the link: {problems}. The rest was kept.", "warning")

        self._actions.pause()
        self._opening = True
        self._actions.do(restore, arrive, slow=not (links.is_quick(link) and is_loaded(name)))

    def _narrow(self, name: str, link: Link) -> None:
        """Take up the link's `stop` and `cards`, which hold for its page."""
        for page in self._pages.values():
            if page.player:
                page.player.stop = None
        if self._actions.player and "stop" in link.values:
            self._actions.player.stop = link.value("stop", STOP) or None
        known = load_page(name).card_names
        wanted = card_names(link.values.get("cards", [""])[-1].split(","))
        if unknown := ", ".join(card for card in wanted if card not in known):
            link.problems.append(f"this page has no card {unknown:.80}, but {', '.join(known)}")
        self._linked_cards.clear()
        if cards := tuple(card for card in wanted if card in known):
            self._linked_cards[name] = cards

    def _show(self, name: str) -> None:
        if name not in self._pages:
            self._pages[name] = OpenPage(load_page(name), self._workspace)
        page, before = self._pages[name], self._actions.player
        if before and before is not page.player:
            before.pause()
        self._actions.page, self._states[name], self._actions.player = name, page.state, page.player
        self._opening = False

    def _act(self, action: Callable[[], object] | None) -> None:
        if action:
            self._actions.commands.act(action)
        self._answers_user = True
        self._frames.request(urgent=True)

    def _job_ended(self) -> None:
        player = self._actions.player
        if not (player and player.playing):  # or else a frame is on its way
            self._frames.request()

    def _frame(self) -> float | None:
        self._draw()
        self._channel.send(self.shell.root, thrifty=frames.crowded())
        player = self._actions.player
        waits = [PROGRESS_SECONDS] if self._workspace.background.jobs else []
        if player and player.playing and not self._actions.commands.busy:
            waits.append(player.seconds_to_next())
        return min(waits, default=None)

    def _draw(self) -> None:
        actions, commands = self._actions, self._actions.commands
        commands.collect()
        if not commands.busy:
            self._workspace.background.collect()
            actions.attempt(self._advance)
            if actions.page:
                actions.attempt(self._draw_page)
                actions.attempt(lambda: self._keeper.keep(self._answers_user))
            self._answers_user = False
            commands.start_next()
        self._opening &= not commands.idle  # It may have failed.
        self.shell.draw_bars(has_page=bool(actions.page) and not self._opening)

    def _draw_page(self) -> None:
        player = self._actions.player
        fast = player and player.playing and player.is_light and player.speed not in SLOW_SPEEDS
        name, course, focus = self._actions.page, self._course, self._focus
        step, linked = None if course.is_away else course.step, self._linked_cards.get(name)
        focus.cards = linked or (step.cards if step else None)
        focus.controls = step.fields if step else None
        focus.hides_verdicts = bool(step and not step.verdict) and course.awaits_reply
        course.overlay_runs()
        hurried = bool(fast) and not self._answers_user
        main = self._pages[name].draw(hurried * (1 + frames.crowded()))
        self.shell.show([*self._pages[name].sidebar, *[self._all_cards] * bool(linked)], main)
        if hurried and time.monotonic() < self._address_due:
            return
        self._address_due = time.monotonic() + ADDRESS_SECONDS
        own = [pair for state in self._states.values() for pair in state.link()]
        own += [("stop", str(player.stop))] if player and player.stop else []
        self.shell.show_address(name, own + ([("cards", ",".join(linked))] if linked else []))

    def _advance(self) -> None:
        player, commands = self._actions.player, self._actions.commands
        if not (player and player.playing and commands.idle):
            return
        player.token = CancelToken()
        if player.is_light:
            player.advance(CROWDED_STEP_BUDGET if frames.crowded() else STEP_BUDGET)
        elif player.seconds_to_next() == 0:
            commands.do(lambda: player.advance(THREAD_STEP_BUDGET), None, True, "play")
