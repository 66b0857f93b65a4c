"""The decorators that compile kernels."""

import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

from core.kernels.disk_cache import KernelCache, cache_folder

F = TypeVar("F", bound=Callable[..., Any])
_ALWAYS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
# Sums may be reordered, so loops over rows vectorise. Full fast-math would break NaN checks.
_VECTOR = {"reassoc", "contract"}


def _kernel(allocates: bool = False, **options: Any) -> Callable[[F], F]:
    def decorate(function: F) -> F:
        users_folder = numba.config.CACHE_DIR
        numba.config.CACHE_DIR = str(cache_folder(Path(inspect.getfile(function)).parent))
        try:
            compiled = numba.njit(cache=allocates, _nrt=allocates, **_ALWAYS, **options)(function)
            if not allocates:
                compiled._cache = KernelCache(function)
            return cast(F, compiled)
        finally:
            numba.config.CACHE_DIR = users_folder

    return decorate


def _inner(**options: Any) -> Callable[[F], F]:
    def decorate(function: Any) -> Any:
        jit = numba.njit(_nrt=False, no_cpython_wrapper=True, **_ALWAYS, **options)
        # Kernels see the compiled function. Python would crash on it, so it keeps the plain one.
        function.compiled = jit(function)
        function._numba_type_ = function.compiled._numba_type_
        return function

    return decorate


# Python calls a kernel. Without numba's runtime it cannot allocate, and counts no references.
kernel = _kernel()
vector_kernel = _kernel(fastmath=_VECTOR)
allocating_kernel = _kernel(allocates=True)

# An inner function is compiled only into the kernels that call it, which is quicker.
inner = _inner()
vector_inner = _inner(fastmath=_VECTOR)
# Multiplying and adding may fuse, but nothing is reordered: each row gets the same arithmetic.
fused_inner = _inner(fastmath={"contract"})
