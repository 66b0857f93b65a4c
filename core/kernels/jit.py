"""The decorators that compile kernels, and where the compiled code is kept."""

import hashlib
import inspect
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from platformdirs import user_cache_path

F = TypeVar("F", bound=Callable[..., Any])


@cache
def _cache_folder(sources: Path) -> str:
    """Name the cache after a whole folder of kernels.

    Numba keeps a stale caller when a callee in another file changes. So a kernel may call only
    kernels of its own folder.
    """
    digest = hashlib.sha256()
    for path in sorted({*sources.glob("*.py"), Path(__file__)}):
        digest.update(path.read_bytes())
    root = Path(numba.config.CACHE_DIR or user_cache_path("pnn-workbench"))
    return str(root / digest.hexdigest()[:16])


def _compiler(**options: Any) -> Callable[[F], F]:
    def decorate(function: F) -> F:
        users_folder = numba.config.CACHE_DIR
        numba.config.CACHE_DIR = _cache_folder(Path(inspect.getfile(function)).parent)
        try:
            jit = numba.njit(
                cache=True, nogil=True, error_model="numpy", no_cfunc_wrapper=True, **options
            )
            return cast(F, jit(function))
        finally:
            numba.config.CACHE_DIR = users_folder

    return decorate


# Without numba's runtime a kernel cannot allocate, and pays for no reference counts.
kernel = _compiler(_nrt=False)
# Sums may be reordered, so loops over rows vectorise. Full fast-math would break NaN checks.
vector_kernel = _compiler(_nrt=False, fastmath={"reassoc", "contract"})
# Multiplying and adding may fuse, but nothing is reordered: each row gets the same arithmetic.
fused_kernel = _compiler(_nrt=False, fastmath={"contract"})
allocating_kernel = _compiler()
