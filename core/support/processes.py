"""Further interpreters that import the same packages as this one."""

import os
import subprocess
import sys
from collections.abc import Mapping
from typing import Any

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def start_python(
    code: str, variables: Mapping[str, str] | None = None, **options: Any
) -> subprocess.Popen[bytes]:
    """Its output is piped. `-P` keeps the working folder's files from shadowing a package."""
    path = os.pathsep.join(map(os.path.abspath, sys.path))
    environment = {**os.environ, **(variables or {}), "PYTHONPATH": path}
    return subprocess.Popen(
        [sys.executable, "-P", "-c", code], stdout=subprocess.PIPE, env=environment, **options
    )
