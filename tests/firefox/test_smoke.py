"""`make firefox`. A picture of each page is left in the temporary folder that pytest names."""

import numpy as np
import pytest

from tests.browser.driving import serving
from tests.browser.reading import UNREADABLE
from tests.browser.test_every_page import PLOTS
from tests.firefox.bidi import firefox, until
from workbench.pages.catalogue import PAGES

RUN = "?problem=waves&kappa=5&generation=12&theory.section=markov"
RIGHT_ARROW = "\ue014"
# For each plot that is on the screen, whether its canvas has more than one colour.
INKED = """find(".bk-Canvas").filter((plot) => plot.getBoundingClientRect().bottom < 720)
.map((plot) => {
  const canvas = plot.shadowRoot.querySelector("canvas"), {width, height} = canvas
  const {buffer} = canvas.getContext("2d").getImageData(0, 0, width || 1, height || 1).data
  return new Set(new Uint32Array(buffer)).size > 1
})"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("firefox")


@pytest.fixture(scope="module")
def visit(folder):
    with serving() as server, firefox(folder) as window:
        yield window, server.url


@pytest.fixture
def window(visit):
    window, url = visit
    window.faults.clear()
    window.open(url + RUN)
    yield window
    assert window.evaluate("find('.notice.error').map((each) => each.textContent)") == []
    assert window.faults == []


def position(window):
    return int(window.evaluate("find('.controls output')[0].textContent").split()[-1])


def go(window, name):
    window.click("nav a", name)
    window.sees("nav [aria-current]", name)


def test_every_page_is_drawn(window, folder):
    for name in PAGES.values():
        go(window, name)
        if name == "Model":
            window.sees("button:enabled", "Python")
        elif name == "Landscape":
            window.sees(".text", "Measured at generation 12")
        elif name == "Lessons":
            window.sees("button", "Start lesson 1")
        if name in PLOTS:
            window.sees("h2", PLOTS[name])
            until(lambda: (plots := window.evaluate(INKED)) and all(plots), f"{name} is blank")
        window.photograph(folder / f"{name}.png")


def test_a_run_plays_and_is_steered_by_mouse_and_keys_and_comes_back_after_a_reload(window):
    until(lambda: window.evaluate(f"({UNREADABLE})()") == [], "a text is small or clipped")
    window.sees(".board button")
    scroll_bars = "find('.scroller').map((box) => box.offsetWidth - box.clientWidth)"
    assert window.evaluate(scroll_bars) == [0]
    window.press(RIGHT_ARROW)
    window.sees(".controls output", "13")
    window.click("input[type=range]", "Mutation μ", drag=40)
    until(lambda: "change=14+mu:" in window.evaluate("location.search"), "μ did not change")
    window.click("button", "Play")
    until(lambda: position(window) > 16, "the run does not play")
    window.click("button", "Pause")
    window.sees("button.primary", "Play")
    paused = position(window)
    until(lambda: f"generation={paused}" in window.evaluate("location.search"), "a stale address")
    window.reload()
    window.sees(".controls output", str(paused))


def test_a_table_becomes_a_formula_that_downloads(window, folder):
    a, b = np.random.default_rng(0).uniform(1, 3, (2, 80))
    rows = np.column_stack((a, b, 3 + 2 * a * b))
    np.savetxt(table := folder / "pump.csv", rows, delimiter=",", header="a,b,y", comments="")
    go(window, "Data")
    window.give("input[type=file][accept*=csv]", table)
    window.sees(".text", "Ready: 'y' from 2 inputs")
    window.click("button:enabled", "Find a formula")
    window.click("button:enabled", "Python")
    saved = until(lambda: b"".join(file.read_bytes() for file in folder.glob("*.py")), "no file")
    exec(saved, module := {})
    np.testing.assert_allclose(module["predict"]([[2, 2.5]]), [13])
