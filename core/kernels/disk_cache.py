"""Where compiled kernels are kept."""

import atexit
import hashlib
import logging
import os
import shutil
import tempfile
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import FunctionCache
from platformdirs import user_cache_path


class KernelCache(FunctionCache):
    """Loads a kernel without first setting up numba's compiler, which takes half of a start.

    Only for kernels that do not allocate: numba's runtime is set up along with its compiler.
    """

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        with self._guard_against_spurious_io_errors():
            return self._load_overload(sig, target_context)


@cache
def cache_folder(sources: Path) -> Path:
    """The cache of a whole folder of kernels, named after their text.

    Numba keeps a stale caller when a callee in another file changes. So a kernel may call only
    kernels of its own folder.
    """
    digest = hashlib.sha256()
    for path in sorted({*sources.glob("*.py"), Path(__file__).with_name("jit.py")}):
        digest.update(path.read_bytes())
    name = digest.hexdigest()[:16]
    try:
        folder = Path(numba.config.CACHE_DIR or user_cache_path("pnn-workbench"), name)
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except (OSError, RuntimeError):  # the latter without a home folder
        return _temporary_root() / name
    return folder


@cache
def _temporary_root() -> Path:
    """A new one that only this user can open: loading a cache runs whatever code it holds."""
    root, owner = tempfile.mkdtemp(prefix="pnn-workbench-"), os.getpid()

    @atexit.register
    def remove() -> None:
        if os.getpid() == owner:
            shutil.rmtree(root, ignore_errors=True)

    os.environ["NUMBA_CACHE_DIR"] = root  # Worker processes share it.
    logging.getLogger(__name__).warning(
        "The cache folder cannot be written to, so the engine compiles into a temporary one, and "
        "again at every start. To keep the result, set NUMBA_CACHE_DIR to a folder of your own."
    )
    return Path(root)
