"""Run a script on this or another checkout's code, with the same Python and the same browser."""

import os
import subprocess
import sys

from tests.browser import driving

# This checkout is installed, so it would lend the other any package that it has in a regular form.
PROLOGUE = f"""
import os, runpy, sys
chromium = runpy.run_path({driving.__file__!r})["chromium"]
foreign = lambda path: path != os.getcwd() and os.path.isdir(os.path.join(path, "workbench"))
sys.path[:] = [os.getcwd(), *(path for path in sys.path if path and not foreign(path))]
import tests.browser.driving
tests.browser.driving.chromium = chromium
"""


def output_in(checkout: str, script: str, *arguments: str) -> str:
    return subprocess.check_output(
        [sys.executable, "-c", PROLOGUE + script, *arguments],
        cwd=checkout,
        env=os.environ | {"PYTHONPATH": os.path.abspath(checkout)},
        text=True,
    )
