"""What one visitor waits for, and what a frame costs: `python -m benchmarks.frames`.

`--beside FOLDER` also measures the frames of another checkout, by that checkout's own benchmark.
"""

import argparse
import asyncio
import json
import os
import subprocess
import sys
import tempfile
import time

import numpy as np
import psutil
from playwright.sync_api import expect

from benchmarks.classroom import cpu_seconds
from benchmarks.visitor import Visitor
from core import Dataset, Run
from tests.browser.driving import ROOT, Tab, chromium, serving
from workbench.state.links import FIRST_PROBLEM

PLAY_SECONDS, WARM_SECONDS, REPEATS = 10, 5, 5
PAUSE = """([pause, play]) => new Promise((done) => {
  const started = performance.now()
  new MutationObserver(() => play.className && done(performance.now() - started))
    .observe(play, {attributes: true})
  pause.click()
})"""

VERDICT = """([field, text, kappa]) => new Promise((done, fail) => {
  setTimeout(() => fail(new Error("No verdict within 30 s")), 30000)
  const started = performance.now(), told = () => text.textContent.includes(`κ = ${kappa}`)
  new MutationObserver(() => told() && done(performance.now() - started))
    .observe(text, {childList: true, characterData: true, subtree: true})
  field.value = kappa
  field.dispatchEvent(new Event("change"))
})"""
FRAME_COSTS = """
import asyncio, json, psutil, sys
from benchmarks.frames import frame_ms, serving
with serving() as server:
    process = psutil.Process(server.pid)
    costs = [asyncio.run(frame_ms(server.url, process, name)) for name in sys.argv[1:]]
print(json.dumps(costs))
"""
PROBLEMS = ["sunspots", "friedman", "surface"]  # which every release has


def compile_seconds() -> list[float]:
    """Into an empty cache: until Evolve can open, and until every page can."""
    code = (
        "import time; t = time.time(); from workbench.server import warm; warm.engine.start(); "
        "warm.engine.done.wait(); print(time.time() - t); warm.warm_up(); print(time.time() - t)"
    )
    with tempfile.TemporaryDirectory() as folder:
        words = subprocess.check_output(
            [sys.executable, "-c", code], env=os.environ | {"NUMBA_CACHE_DIR": folder}
        )
    return list(map(float, words.split()))


async def frame_ms(url: str, server: psutil.Process, problem: str) -> float:
    """All the server's threads, less the same generations run here."""
    visitor = Visitor(url, f"problem={problem}")
    await visitor.join()
    await asyncio.sleep(WARM_SECONDS)
    frames, spent = visitor.frames, cpu_seconds(server)
    await visitor.order("play")
    await asyncio.sleep(PLAY_SECONDS)
    await visitor.pause()
    frames, spent = visitor.frames - frames, cpu_seconds(server) - spent
    visitor.leave()
    run = Run(Dataset.builtin(problem))
    run.step()
    started = time.thread_time()
    run.step(visitor.transport["position"] - 1)
    # A frame that shows no new generation is cheap, and would flatter the mean.
    return 1000 * (spent - (time.thread_time() - started)) / min(frames, run.generation)


def frame_costs(checkout: str, names: list[str]) -> list[float]:
    words = subprocess.check_output(
        [sys.executable, "-c", FRAME_COSTS, *names],
        cwd=checkout,
        env=os.environ | {"PYTHONPATH": checkout},
    )
    return json.loads(words.splitlines()[-1])


def verdict_seconds(tab: Tab) -> list[float]:
    """From a new κ to its verdict, while the run plays. The first runs both settings afresh."""
    tab.click("Play")
    waits = []
    for kappa in (2.5, 0.5, 4, 1.5, 3):
        tab.page.wait_for_timeout(1000)
        field = tab.page.get_by_role("textbox", name="Crossover κ").element_handle()
        card = tab.card("Convergence").locator("div.text:not(.widget)").first.element_handle()
        waits.append(tab.page.evaluate(VERDICT, [field, card, kappa]) / 1000)
    tab.click("Pause")
    return waits


def browser_seconds(url: str) -> tuple[list[float], list[float]]:
    """First paints in fresh browser profiles, and Pause at the fastest speed."""
    paints, pauses = [], []
    with chromium() as browser:
        for _ in range(REPEATS):
            tab, started = Tab(browser, url), time.perf_counter()
            tab.open()
            expect(tab.card("Convergence").locator("canvas").first).to_be_visible()
            tab.page.evaluate("new Promise(requestAnimationFrame)")
            paints.append(time.perf_counter() - started)
            tab.choose("Speed", "fastest")
            buttons = [tab.button(name).element_handle() for name in ("Pause", "Play")]
            for _ in range(REPEATS):
                tab.click("Play")
                tab.page.wait_for_timeout(700)
                pauses.append(tab.page.evaluate(PAUSE, buttons) / 1000)
            tab.close()
    return paints, pauses


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--beside", metavar="FOLDER")
    beside = parser.parse_args().beside
    with serving() as server:
        paints, pauses = browser_seconds(server.url)
        with chromium() as browser:
            first, *later = verdict_seconds(Tab(browser, server.url).open())
    *costs, opener = frame_costs(str(ROOT), [*PROBLEMS, FIRST_PROBLEM])
    others = frame_costs(os.path.abspath(beside), PROBLEMS) if beside else [0.0] * len(costs)
    print("| Measure | Result |\n|---|---|")
    for problem, cost, other in zip(
        [FIRST_PROBLEM, *PROBLEMS], [opener, *costs], [0, *others], strict=True
    ):
        share = f", {cost / other:.0%} of {other:.1f} ms" if other else ""
        print(f"| Server CPU a frame besides the engine, {problem} | {cost:.1f} ms{share} |")
    print(f"| Slider to verdict: first, later median | {first:.2f}, {np.median(later):.2f} s |")
    print(f"| Pause in Chromium: median, worst | {np.median(pauses):.2f}, {max(pauses):.2f} s |")
    print(f"| First paint: on a new server, later | {paints[0]:.1f}, {max(paints[1:]):.1f} s |")
    print("| One-off compile: Evolve, all pages | {:.0f}, {:.0f} s |".format(*compile_seconds()))


if __name__ == "__main__":
    main()
