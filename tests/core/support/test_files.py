import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from core.support.files import write_atomically


@pytest.fixture
def old(tmp_path):
    (path := tmp_path / ("n" * 255)).write_bytes(b"old")
    return path


@pytest.mark.parametrize("mode", [0o600, 0o664, 0o755])
def test_a_replaced_file_keeps_its_mode_and_its_draft_is_private(old, mode, monkeypatch):
    old.chmod(mode)
    drafts = []
    monkeypatch.setattr(os, "fsync", lambda file: drafts.append(os.stat(file).st_mode & 0o777))
    write_atomically(old, b"new")
    assert (old.read_bytes(), old.stat().st_mode & 0o777, drafts) == (b"new", mode, [0o600])


def test_a_new_file_has_the_usual_mode_on_any_thread(old, tmp_path):
    with ThreadPoolExecutor() as pool:
        pool.submit(write_atomically, tmp_path / "new", b"new").result()
    assert (tmp_path / "new").stat().st_mode == old.stat().st_mode


def test_a_read_only_file_and_a_pipe_are_refused(old, tmp_path):
    old.chmod(0o444)
    os.mkfifo(tmp_path / "pipe")
    for path, why in ((old, "read-only"), (tmp_path / "pipe", "not an ordinary file")):
        with pytest.raises(OSError, match=why):
            write_atomically(path, b"new")
    assert old.read_bytes() == b"old" and (tmp_path / "pipe").is_fifo()


def test_a_link_stays_and_its_file_is_replaced(old, tmp_path):
    (link := tmp_path / "link").symlink_to(old)
    write_atomically(link, b"new")
    assert link.is_symlink() and old.read_bytes() == b"new"


@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_signal_in_mid_write_ends_the_process_and_leaves_no_draft(old, name):
    script = f"""
import os, signal, sys
from core.support.files import write_atomically
signal.signal(signal.{name}, signal.SIG_DFL)
os.fsync = lambda file: signal.raise_signal(signal.{name})
write_atomically(sys.argv[1], b"new")
"""
    assert subprocess.run([sys.executable, "-c", script, old]).returncode == -getattr(signal, name)
    assert list(old.parent.iterdir()) == [old] and old.read_bytes() == b"new"
