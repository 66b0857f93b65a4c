"""What one visitor waits for, and what a frame costs: `python -m benchmarks.frames`.

`--beside FOLDER` also measures another checkout, by that checkout's own benchmark.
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

from benchmarks.checkouts import output_in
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
ANY_CHECKOUT = """
import asyncio, json, psutil, sys
from benchmarks.frames import browser_seconds, compile_seconds, frame_ms, serving
with serving() as server:  # This one fills the cache of compiled code.
    process = psutil.Process(server.pid)
    costs = [asyncio.run(frame_ms(server.url, process, name)) for name in sys.argv[1:]]
with serving() as server:
    paints, pauses = browser_seconds(server.url)
print(json.dumps([costs, paints, pauses, compile_seconds()]))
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


def measures(checkout: str, problems: list[str]) -> dict[str, float]:
    words = output_in(checkout, ANY_CHECKOUT, *problems)
    costs, paints, pauses, compiles = json.loads(words.splitlines()[-1])
    names = (f"Server CPU a frame besides the engine, {name} (ms)" for name in problems)
    return dict(zip(names, costs, strict=True)) | {
        "First paint on a new server (s)": paints[0],
        "First paint, median of the later (s)": np.median(paints[1:]),
        "First paint, worst of the later (s)": max(paints[1:]),
        "Pause in Chromium, median (s)": np.median(pauses),
        "Pause in Chromium, worst (s)": max(pauses),
        "One-off compile until Evolve opens (s)": compiles[0],
        "One-off compile for all pages (s)": compiles[1],
    }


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
    own = measures(str(ROOT), [FIRST_PROBLEM, *PROBLEMS])
    with serving() as server, chromium() as browser:
        first, *later = verdict_seconds(Tab(browser, server.url).open())
    own["Slider to verdict, the first (s)"] = first
    own["Slider to verdict, median of the later (s)"] = np.median(later)
    others = measures(beside, PROBLEMS) if beside else {}
    print("| Measure | Here | Beside | Share |\n|---|---|---|---|")
    for name, value in own.items():
        compared = f"{others[name]:.3g} | {value / others[name]:.0%}" if name in others else " | "
        print(f"| {name} | {value:.3g} | {compared} |")


if __name__ == "__main__":
    main()
