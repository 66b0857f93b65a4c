"""The worker processes that all visitors share."""

from core.tuning.pool import LocalPool

WORKERS = LocalPool()
