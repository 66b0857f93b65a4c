"""The worker processes that all visitors of this server process share."""

from functools import cache

from core.tuning.pool import JOBS, LocalPool
from workbench.state.options import Options

_pool = cache(LocalPool)


def shared_pool(options: Options) -> LocalPool:
    return _pool(min(options.sweep_workers, JOBS.default))
