"""Keeps a visitor's work in its folder as it changes, and brings it back."""

import time
from collections.abc import Mapping, Sequence

from workbench.state import links
from workbench.state.jobs import WAITING
from workbench.state.links import Link
from workbench.state.tasks import Task
from workbench.state.work import work_file
from workbench.state.work.snapshot import Loaded, Snapshot
from workbench.state.work.work_folder import WorkFolder
from workbench.state.workspace import Workspace

UNOPENED = (
    "Your earlier work could not be opened ({}). New work is not kept over a reload until you "
    "choose Forget my work."
)
PLAYING_SECONDS = 20  # between two writes that only a playing run calls for


class Keeper:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._actions = workspace, workspace.actions
        self._folder: WorkFolder | None = None
        self._unopened = False  # Work that could not be opened is not written over.
        self._snapshot: Snapshot | None = None
        self._taken_at, self._failed = 0.0, False
        self._task = Task(
            workspace.background, self._write, lambda: (self._snapshot,), subject=0, pool=WAITING
        )

    def resume(self, folder: WorkFolder, link: Link, reloaded: bool) -> None:
        """Make `link` bring back what `folder` holds. Unless `reloaded`, its own run is added."""
        controller = self._workspace.controller

        def restore() -> None:
            loaded = None
            try:
                loaded = folder.open()
            except (OSError, ValueError) as error:
                self._unopened = True
                self._actions.notify(UNOPENED.format(error), "warning")
            if loaded:
                self._add(loaded)
            if not (loaded and reloaded):
                links.restore_run(controller, link)
            elif loaded.playing:
                links.catch_up(controller, link)

        self._folder = folder
        if folder.exists:
            link.restore = restore

    def keep(self, user_acted: bool) -> None:
        """Call it in each frame."""
        if self._folder is None or self._unopened:
            return
        playing = self._workspace.controller.playing
        if user_acted or not playing or time.monotonic() > self._taken_at + PLAYING_SECONDS:
            self._snapshot, self._taken_at = Snapshot.of(self._workspace), time.monotonic()
        self._task.get()

    def close(self) -> None:
        """What the cancelled jobs had yet to write."""
        WAITING.submit(self._write, self._snapshot)

    def forget(self) -> None:
        if self._folder:
            self._folder.forget()

    def save(self) -> bytes:
        return work_file.save(self._workspace)

    def load(self, content: bytes, name: str) -> None:
        """A refused file changes nothing."""

        def follow(found: tuple[Loaded, Mapping[str, Sequence[str]]]) -> None:
            loaded, address = found
            here = {key: [value] for key, value in self._actions.address if key != "lesson"}
            self._actions.follow(Link(address or here, lambda: self._add(loaded, name)))

        options = self._workspace.controller.options
        self._actions.pause()
        self._actions.do(lambda: work_file.read(content, options), follow, slow=True)

    def _add(self, loaded: Loaded, name: str = "") -> None:
        loaded.add_to(self._workspace)
        self._workspace.load_parts(loaded.parts or {})
        if name:
            self._actions.notify(f"Loaded {name}.")

    def _write(self, snapshot: Snapshot | None) -> None:
        try:
            if self._folder and snapshot:
                self._folder.write(lambda: self._snapshot or snapshot)
            self._failed = False
        except (OSError, ValueError) as error:
            if not self._failed:
                notice = f"Your work will not survive a reload ({error}). Use Save to keep it."
                self._actions.notify(notice, "warning")
            self._failed = True
