"""The wheel, installed in an environment of its own that borrows only the dependencies."""

import os
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path
from types import SimpleNamespace

import numba
import numpy as np
import pytest
from numba.core.caching import UserProvidedCacheLocator
from platformdirs import user_cache_path
from playwright.sync_api import expect

from tests.browser.driving import ROOT, Tab, serving

# As on Windows with its output redirected; and a file opened without an encoding would be ASCII.
LEGACY_ENCODINGS = {"PYTHONIOENCODING": "cp1252", "PYTHONUTF8": "0", "LC_ALL": "C"}


def share_compiled_code(packages, cache):
    """Numba files it by the sources' path, so an installed copy would compile all of it again."""
    root = Path(numba.config.CACHE_DIR or user_cache_path("pnn-workbench"))
    name = UserProvidedCacheLocator.get_suitable_cache_subpath
    for source in ROOT.glob("core/**/kernels/__init__.py"):
        for compiled in root.glob(f"*/{name(source)}"):
            link = cache / compiled.parent.name / name(packages / source.relative_to(ROOT))
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(compiled)


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    home = tmp_path_factory.mktemp("installed")
    build = sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", home
    subprocess.run(build, cwd=ROOT, check=True)
    (wheel,) = home.glob("*.whl")
    venv.create(prefix := home / "venv", symlinks=True)
    paths = sysconfig.get_paths("venv", {"base": prefix, "platbase": prefix})
    scripts, packages = Path(paths["scripts"]), Path(paths["purelib"])
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    pip = sys.executable, "-m", "pip", "--python", prefix
    subprocess.run([*pip, "install", "--no-index", "--no-deps", wheel], env=environment, check=True)
    # The .pth files in there are not read in turn, so the editable install stays out of reach.
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"), encoding="utf-8")
    share_compiled_code(packages, home / "cache")
    environment |= LEGACY_ENCODINGS | {"NUMBA_CACHE_DIR": str(home / "cache")}
    options = {"cwd": home, "env": environment}
    return SimpleNamespace(wheel=wheel, command=scripts / "pnn-workbench", options=options)


def test_it_holds_every_file_of_both_packages_and_nothing_else(installed):
    sources = {
        path.relative_to(ROOT).as_posix()
        for package in ("core", "workbench")
        for path in (ROOT / package).rglob("[!.]*")
        if path.is_file() and "__pycache__" not in path.parts
    }
    with zipfile.ZipFile(installed.wheel) as wheel:
        assert {name for name in wheel.namelist() if ".dist-info/" not in name} == sources


def test_it_fits_a_table_and_exports_the_formula(installed, tmp_path):
    a, b = np.random.default_rng(0).uniform(1, 3, (2, 80))
    rows, table = np.column_stack((a, b, 3 - 2 * a * b)), tmp_path / "table.csv"
    np.savetxt(table, rows, delimiter=",", header="α,β,λ", comments="", encoding="utf-8")
    words = "fit", table, "--generations", "2", "--export", tmp_path / "law.py"
    printed = subprocess.check_output([installed.command, *words], **installed.options)
    assert "λ = 3 − 2·α·β" in printed.decode()
    exec((tmp_path / "law.py").read_bytes(), module := {})
    np.testing.assert_allclose(module["predict"]([[2, 2.5]]), [-7])


def test_it_serves_a_run_and_a_lesson(installed, browser):
    with serving(command=(installed.command, "serve"), **installed.options) as server:
        tab = Tab(browser, server.url).open("problem=sunspots&population=20")
        tab.click("Step")
        tab.at(1)
        expect(tab.card("Convergence").locator("canvas").first).to_be_visible()
        tab.go("Lessons")
        tab.click("Start lesson 1")
        expect(tab.button("Leave")).to_be_visible()
        assert tab.faults + tab.errors() == []
        tab.close()
