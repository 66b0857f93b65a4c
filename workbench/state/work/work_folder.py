"""A tab's work on the server's disk, under a secret key that only its browser has."""

import hashlib
import json
import re
import secrets
import shutil
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from platformdirs import user_state_path

from core.support.files import write_atomically
from core.support.refusal import Refusal
from workbench.state.options import Options
from workbench.state.work.snapshot import Loaded, Snapshot, decoded

MANIFEST, OWNER, WRITING = "work.json", "owner", "writing"
DAYS, SHARED_DAYS = 30, 1
MOST_BYTES, SHARED_MOST_BYTES = 10 * 10**9, 2 * 10**9  # of all visitors together
PRUNING_SECONDS, LONGEST_WRITE = 60, 30

_pruned_at: dict[Path, float] = {}


def root(options: Options) -> Path:
    return user_state_path("pnn-workbench") / ("classroom" if options.shared else "work")


def days(options: Options) -> int:
    return SHARED_DAYS if options.shared else DAYS


class WorkFolder:
    """The last visit to `open` it owns it, so a page that is closing cannot undo its successor."""

    def __init__(self, key: str, options: Options) -> None:
        if not re.fullmatch("[0-9a-f]{32}", key):
            raise Refusal("this browser gave no key to keep its work under")
        self._options, self._owner = options, secrets.token_hex(8).encode()
        self._path = root(options) / hashlib.sha256(key.encode()).hexdigest()[:32]
        self._lock, self._forgotten = threading.Lock(), False
        self._written: Snapshot | None = None

    @property
    def exists(self) -> bool:
        return self._path.exists()

    def open(self) -> Loaded | None:
        _prune(self._options)
        self._wait_for_writer()  # The page before may still be writing its last change.
        if not (self._path / MANIFEST).exists():
            shutil.rmtree(self._path, ignore_errors=True)
            return None
        (self._path / OWNER).write_bytes(self._owner)
        return self.read()

    def read(self) -> Loaded:
        """Its owner stays the same."""
        self._wait_for_writer()  # A write removes the parts that it no longer needs.
        try:
            manifest = json.loads((self._path / MANIFEST).read_bytes())
        except ValueError:
            raise Refusal("this saved work is damaged") from None
        return decoded(manifest, lambda name: (self._path / name).read_bytes(), self._options)

    def write(self, latest: Callable[[], Snapshot]) -> None:
        """Until what it has written is `latest()`."""
        with self._lock:
            if self._forgotten or latest() == self._written:
                return
            self._check_owner()
            (self._path / WRITING).touch()
            try:
                while (snapshot := latest()) != self._written:
                    self._write(snapshot)
            finally:
                (self._path / WRITING).unlink(missing_ok=True)
        _prune(self._options)

    def forget(self) -> None:
        with self._lock:
            self._forgotten = True
            with suppress(FileNotFoundError):
                shutil.rmtree(self._path)

    def _write(self, snapshot: Snapshot) -> None:
        manifest, blobs = snapshot.encoded()
        for name, blob in blobs.items():
            if not (self._path / name).exists():
                write_atomically(self._path / name, blob.make())
        self._check_owner()
        write_atomically(self._path / MANIFEST, json.dumps(manifest).encode())
        self._written = snapshot
        for path in self._path.iterdir():
            if path.name not in (MANIFEST, OWNER, WRITING, *blobs):
                path.unlink(missing_ok=True)

    def _wait_for_writer(self) -> None:
        with suppress(FileNotFoundError):
            while time.time() < (self._path / WRITING).stat().st_mtime + LONGEST_WRITE:
                time.sleep(0.05)

    def _check_owner(self) -> None:
        owner = self._path / OWNER
        if not owner.exists():
            for folder in (self._path.parent, self._path):
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            owner.write_bytes(self._owner)
        elif owner.read_bytes() != self._owner:
            raise Refusal("it has been opened in another tab")


def _prune(options: Options) -> None:
    """Remove the work that has expired, and the oldest of what is over the limit."""
    top, now = root(options), time.time()
    if now < _pruned_at.get(top, 0) + PRUNING_SECONDS:
        return
    _pruned_at[top], folders = now, []
    for folder in top.glob("[0-9a-f]" * 32):
        with suppress(OSError, ValueError):
            files = [path.stat() for path in folder.iterdir()]
            folders.append((max(f.st_mtime for f in files), sum(f.st_size for f in files), folder))
    room = SHARED_MOST_BYTES if options.shared else MOST_BYTES
    for used_at, size, folder in sorted(folders, reverse=True):
        room -= size
        if room < 0 or now - used_at > days(options) * 86400:
            shutil.rmtree(folder, ignore_errors=True)
