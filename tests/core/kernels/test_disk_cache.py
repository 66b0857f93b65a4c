import json
import os
import subprocess
import sys
from pathlib import Path

from core.evolve import warm

ROOT = Path(__file__).parents[3]
SMALL_KERNEL = """
import json, os, sys
import numpy as np
from core.kernels.prefix import depth_of
depth = depth_of(np.array([1, -1, 2, -1, -1], np.int16), 5, np.zeros(5, np.int64))
folder, shared = depth_of.stats.cache_path, os.environ["NUMBA_CACHE_DIR"]
mode, files = os.stat(shared).st_mode & 0o777, len(os.listdir(folder))
print(json.dumps([depth, folder, shared, mode, files]))
"""
STAGES = "node_fits", "predictions", "breeding", "loop", "distance"


def python(code, **environment):
    command, env = [sys.executable, "-c", code], os.environ | environment
    return subprocess.run(command, cwd=ROOT, env=env, capture_output=True, text=True, check=True)


def test_without_a_writable_folder_it_compiles_into_a_private_one_and_says_so(tmp_path):
    (tmp_path / "file").touch()  # Not even root can make a folder inside a file.
    done = python(SMALL_KERNEL, NUMBA_CACHE_DIR=f"{tmp_path}/file/cache", TMPDIR=str(tmp_path))
    depth, folder, shared, mode, files = json.loads(done.stdout)
    assert depth == 2 and files > 0
    assert Path(folder).is_relative_to(shared) and Path(shared).parent == tmp_path
    assert mode == 0o700
    assert done.stderr.count("compiles into a temporary one") == 1
    assert not Path(shared).exists()


def test_a_second_process_loads_the_engine_without_setting_up_the_compiler():
    for stage in STAGES:
        getattr(warm, stage)()
    assert warm.was_compiled()
    calls = "; ".join(f"warm.{stage}()" for stage in STAGES)
    code = f"import sys; from core.evolve import warm; {calls}; print(*sys.modules)"
    done = python(code)
    assert not {"numba.np.arraymath", "scipy.linalg"} & set(done.stdout.split())
    assert done.stderr == ""
