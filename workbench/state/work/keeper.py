"""Keeps a visitor's work in its folder as it changes, and brings it back."""

import logging
import threading
import time
from collections.abc import Mapping, Sequence

from core.support.refusal import Refusal
from workbench.state import links
from workbench.state.jobs import WAITING, Job
from workbench.state.links import Link
from workbench.state.work import work_file
from workbench.state.work.snapshot import Loaded, Snapshot
from workbench.state.work.work_folder import WorkFolder
from workbench.state.workspace import Workspace

UNOPENED = (
    "Your earlier work could not be opened ({}). New work is not kept over a reload until you "
    "choose Forget my work."
)
UNCOPIED = "The other tab's work could not be copied ({})."
PLAYING_SECONDS = 20  # between two writes that only a playing run calls for


class Keeper:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._actions = workspace, workspace.actions
        self._folder: WorkFolder | None = None
        self._unopened = False  # Work that could not be opened is not written over.
        self._snapshot: Snapshot | None = None
        self._taken_at, self._failed = 0.0, False
        self._lock, self._writing = threading.Lock(), False

    def resume(
        self, folder: WorkFolder, link: Link, reloaded: bool, original: WorkFolder | None = None
    ) -> None:
        """Make `link` bring back what `folder` holds. Unless `reloaded`, its own run is added.

        A duplicated tab begins with what its `original` holds.
        """
        controller = self._workspace.controller

        def restore() -> None:
            loaded = None
            try:
                loaded = original.read() if original else folder.open()
            except (OSError, ValueError) as error:
                self._unopened = not original
                notice = UNCOPIED if original else UNOPENED
                self._actions.notify(notice.format(error), "warning")
            if loaded:
                self._add(loaded)
            if not (loaded and reloaded):
                links.restore_run(controller, link)
            elif loaded.playing:
                links.catch_up(controller, link)

        self._folder = folder
        if (original or folder).exists:
            link.restore = restore

    def keep(self, user_acted: bool) -> None:
        """Call it in each frame."""
        if self._folder is None or self._unopened:
            return
        last, workspace = self._snapshot, self._workspace
        due = user_acted or time.monotonic() > self._taken_at + PLAYING_SECONDS
        can_wait = workspace.controller.playing and not due
        if can_wait and last and workspace.saved_parts() == last.parts:  # or a study has ended
            return
        snapshot, self._taken_at = Snapshot.of(workspace), time.monotonic()
        if snapshot == last:
            return
        with self._lock:
            self._snapshot, idle, self._writing = snapshot, not self._writing, True
        if idle:
            workspace.background.start(Job(self._write_latest, None), WAITING)

    def keep_unseen(self) -> None:
        """A hidden or disconnected page draws no frames, but its jobs end all the same."""
        if not self._actions.commands.busy:
            self._workspace.background.collect()
            self.keep(False)

    def close(self) -> None:
        """What the cancelled jobs had yet to write."""
        WAITING.submit(self._write)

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
        parts = dict(loaded.parts or {})
        if self._workspace.controller.number != loaded.number:
            parts.pop("lesson", None)  # It names the run to go back to by its old number.
        self._workspace.load_parts(parts)
        if name:
            self._actions.notify(f"Loaded {name}.")

    def _write_latest(self) -> None:
        """No snapshot waits for a later frame: the page may be reloaded before there is one."""
        while True:
            tried = self._snapshot
            self._write()
            with self._lock:
                if self._snapshot is tried:
                    self._writing = False
                    return

    def _write(self) -> None:
        try:
            if self._folder and (snapshot := self._snapshot):
                self._folder.write(lambda: self._snapshot or snapshot)
            self._failed = False
        except Exception as error:  # Whatever it was, the next change is tried again.
            if not isinstance(error, OSError | Refusal):
                logging.getLogger(__name__).exception("Work could not be written")
            if not self._failed:
                notice = f"Your work will not survive a reload ({error}). Use Save to keep it."
                self._actions.notify(notice, "warning")
            self._failed = True
