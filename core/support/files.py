"""Writing files so that a failure loses nothing."""

import errno
import os
import secrets
import signal
import stat
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_TERMINATIONS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


def check_writable(path: str | os.PathLike[str]) -> os.stat_result | None:
    """The status of the file that would be replaced, if any. A rename asks only the folder."""
    try:
        old = os.stat(path)
    except FileNotFoundError:
        return None
    if not stat.S_ISREG(old.st_mode):
        raise OSError(errno.EINVAL, "it is not an ordinary file", os.fspath(path))
    if not (old.st_mode & 0o222 and os.access(path, os.W_OK)):
        raise PermissionError(errno.EACCES, "it is read-only", os.fspath(path))
    return old


def write_atomically(path: str | os.PathLike[str], content: bytes) -> None:
    """Leave either the old file or the whole new one, with the old one's permissions.

    A symbolic link stays, and the file that it points to is replaced.
    """
    target, old = Path(os.path.realpath(path)), check_writable(path)
    draft = target.with_name(f".pnn-{secrets.token_hex(8)}")
    mode = 0o600 if old else 0o666  # Nobody may open the draft of a private file.
    with _termination_deferred():
        try:
            with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            if old:
                _copy_permissions(old, draft)
            draft.replace(target)
        except OSError as error:
            raise OSError(error.errno, error.strerror, os.fspath(path)) from None
        finally:
            with suppress(OSError):
                draft.unlink()


def _copy_permissions(old: os.stat_result, path: Path) -> None:
    """As far as the user may, and the file system can."""
    if hasattr(os, "chown"):
        for owner, group in ((-1, old.st_gid), (old.st_uid, -1)):
            with suppress(OSError):
                os.chown(path, owner, group)
    with suppress(OSError):
        path.chmod(stat.S_IMODE(old.st_mode))


@contextmanager
def _termination_deferred() -> Iterator[None]:
    """By default these signals end the process at once, without running any `finally`."""
    on_main = threading.current_thread() is threading.main_thread()
    deferred = [s for s in _TERMINATIONS if on_main and signal.getsignal(s) == signal.SIG_DFL]
    received: list[int] = []
    for number in deferred:
        signal.signal(number, lambda number, frame: received.append(number))
    try:
        yield
    finally:
        for number in deferred:
            signal.signal(number, signal.SIG_DFL)
        for number in received:
            signal.raise_signal(number)
