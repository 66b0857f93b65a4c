"""One open tab: its run, its pages, and the frame in which all of them are brought up to date."""

import logging
from collections.abc import Callable, Hashable, Mapping, Sequence
from traceback import walk_tb
from typing import Any

from workbench import links, options
from workbench.controller import Controller
from workbench.links import Link
from workbench.pages import PAGES, is_loaded, load_page
from workbench.pages.page import Page
from workbench.player import Player
from workbench.session import frames
from workbench.session.commands import Commands
from workbench.session.jobs import COMPUTING, VIEWS, WAITING, Job
from workbench.session.shell import Shell
from workbench.widgets import JobBar
from workbench.widgets.base import actors

STEP_BUDGET, CROWDED_STEP_BUDGET, THREAD_STEP_BUDGET = 0.03, 0.002, 0.15
PROGRESS_SECONDS = 0.25


class Visit:
    def __init__(self, doc: Any, query: Mapping[str, Sequence[str]]) -> None:
        self.controller = Controller(options.current)
        self.job_bars: list[JobBar] = []
        self.pages: dict[str, Page] = {}
        self.page_name = ""
        self.is_answer = True  # whether this frame answers the user, rather than the clock
        self._doc, self._closed = doc, False
        self._jobs: list[Job] = []
        self.frames = frames.Frames(doc, self._frame, self._halt)
        self._commands = Commands(self._guard, self.frames.request)
        self.shell = Shell(self)
        actors[doc] = self._act
        self._guard(lambda: self.follow(Link(query)))
        self._frame()
        self.frames.request()

    @property
    def page(self) -> Page | None:
        return self.pages.get(self.page_name)

    @property
    def player(self) -> Player | None:
        return self.page.player if self.page else self.controller

    def do(
        self,
        work: Callable[[], Any],
        then: Callable[[Any], object] | None = None,
        *,
        slow: bool = False,
        key: Hashable | None = None,
    ) -> None:
        """Change the run, then call `then(result)` where widgets may be touched.

        `work` goes to a thread if it is `slow` or the run is heavy. It replaces waiting work
        with the same `key`.
        """
        player = self.player or self.controller

        def unstopped() -> Any:
            player.stopping = self.controller.stopping = self._closed
            return work()

        self._commands.do(unstopped, then, slow or not player.is_light, key)

    def start(
        self,
        work: Callable[[Job], Any],
        then: Callable[[Any], object] | None = None,
        waits: bool = False,
        brief: bool = False,
    ) -> Job:
        """Run `work(job)` on a thread while the run goes on.

        It `waits` if it needs no core. `brief` work does not queue behind long work.
        """
        pool = WAITING if waits else VIEWS if brief else COMPUTING
        job = Job(work, then).start(pool, self._job_ended)
        self._jobs.append(job)
        return job

    def notify(self, text: str, kind: str = "info") -> None:
        self.shell.notify(text, kind)

    def open(self, name: str) -> None:
        self.do(
            lambda: load_page(name),
            lambda _: self._show(name),
            slow=not is_loaded(name),
            key="open",
        )

    def follow(self, link: Link) -> None:
        """Go to the page, run and lesson that `link` describes."""
        name = link.value("page", links.PAGE)
        named = [page for page in PAGES if any(key.startswith(f"{page}.") for key in link.values)]

        def restore_run() -> None:
            for page in (name, *named):
                load_page(page)
            links.restore_run(self.controller, link)

        def restore_pages(_: None) -> None:
            pages = [self._built(page) for page in named]
            self.do(lambda: restore_each(pages), arrive, slow=bool(pages))

        def restore_each(pages: list[Page]) -> None:
            for page in pages:
                page.restore(link)

        def arrive(_: object) -> None:
            self.shell.lesson.follow(link)
            self._show(name)
            if link.problems:
                self.notify(
                    f"From the link: {'; '.join(link.problems)}. The rest was kept.", "warning"
                )

        self.pause()
        self.do(
            restore_run,
            restore_pages,
            slow=not (links.is_quick(link) and is_loaded(name)) or bool(named),
        )

    def pause(self) -> None:
        """Takes effect at once, even in the middle of a slow command."""
        for player in (self.player, self.controller):
            if player:
                player.pause()
        self.is_answer = True
        self.frames.request(urgent=True)

    def close(self) -> None:
        self._halt()
        self.frames.close()
        actors.pop(self._doc, None)
        for page in self.pages.values():
            page.close()

    def _halt(self) -> None:
        self._closed = True
        self._commands.drop()
        self.pause()
        for job in self._jobs:
            job.cancel()

    def _job_ended(self) -> None:
        if not (self.player and self.player.playing):  # or else a frame is on its way
            self.frames.request()

    def _built(self, name: str) -> Page:
        if name not in self.pages:
            self.pages[name] = load_page(name)(self)
        return self.pages[name]

    def _show(self, name: str) -> None:
        page, before = self._built(name), self.player
        if before and before is not page.player:
            before.pause()
        self.page_name = name
        self.shell.show(page)

    def _act(self, action: Callable[[], object]) -> None:
        self._commands.act(action)
        self.is_answer = True
        self.frames.request(urgent=True)

    def _guard(self, action: Callable[[], object]) -> None:
        try:
            action()
        except Exception as error:
            if _is_refusal(error):
                self.notify(str(error), "error")
                return
            logging.getLogger(__name__).exception("An action failed")
            self.notify(
                f"That went wrong ({type(error).__name__}: {error}). Your run is kept.", "error"
            )
            if self.player:
                self.player.pause()

    def _frame(self) -> float | None:
        self._commands.collect()
        if not self._commands.busy:
            for job in [job for job in self._jobs if job.ended]:
                self._jobs.remove(job)
                self._guard(job.finish)
            self._guard(self._advance)
            self._guard(self.shell.draw_page)
            self.is_answer = False
            self._commands.start_next()
        for bar in self.job_bars:
            bar.draw()
        self.shell.draw_bars(self._commands.busy)
        return self._seconds_to_next_frame()

    def _advance(self) -> None:
        player = self.player
        if not (player and player.playing and self._commands.idle):
            return
        player.stopping = False
        if player.is_light:
            player.advance(CROWDED_STEP_BUDGET if frames.crowded() else STEP_BUDGET)
        elif player.seconds_to_next() == 0:
            self._commands.do(lambda: player.advance(THREAD_STEP_BUDGET), None, True, "play")

    def _seconds_to_next_frame(self) -> float | None:
        waits = [PROGRESS_SECONDS] if self._jobs else []
        if self.player and self.player.playing and not self._commands.busy:
            waits.append(self.player.seconds_to_next())
        return min(waits, default=None)


def _is_refusal(error: Exception) -> bool:
    """Our own ValueErrors are written for the user. One from inside a library is a fault."""
    *_, (frame, _) = walk_tb(error.__traceback__)
    package = frame.f_globals.get("__name__", "").partition(".")[0]
    return isinstance(error, ValueError) and package in ("core", "workbench")
