"""What one visitor waits for, and what a frame costs: `python -m benchmarks.frames`."""

import asyncio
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
from core import Run
from core.data import problems
from tests.browser.driving import Tab, chromium, serving

PLAY_SECONDS, REPEATS = 10, 5
PAUSE = """([pause, play]) => new Promise((done) => {
  const started = performance.now()
  new MutationObserver(() => play.className && done(performance.now() - started))
    .observe(play, {attributes: true})
  pause.click()
})"""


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
    frames, spent = visitor.frames, cpu_seconds(server)
    await visitor.order("play")
    await asyncio.sleep(PLAY_SECONDS)
    await visitor.pause()
    frames, spent = visitor.frames - frames, cpu_seconds(server) - spent
    visitor.leave()
    run = Run(problems.load(problems.ProblemChoice(problem=problem)))
    run.step()
    started = time.thread_time()
    run.step(visitor.transport["position"] - 1)
    # A frame that shows no new generation is cheap, and would flatter the mean.
    return 1000 * (spent - (time.thread_time() - started)) / min(frames, run.generation)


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
    with serving() as server:
        paints, pauses = browser_seconds(server.url)
        process = psutil.Process(server.pid)
        costs = {p: asyncio.run(frame_ms(server.url, process, p)) for p in ("sunspots", "friedman")}
    print("| Measure | Result |\n|---|---|")
    for problem, cost in costs.items():
        print(f"| Server CPU a frame besides the engine, {problem} | {cost:.1f} ms |")
    print(f"| Pause in Chromium: median, worst | {np.median(pauses):.2f}, {max(pauses):.2f} s |")
    print(f"| First paint: on a new server, later | {paints[0]:.1f}, {max(paints[1:]):.1f} s |")
    print("| One-off compile: Evolve, all pages | {:.0f}, {:.0f} s |".format(*compile_seconds()))


if __name__ == "__main__":
    main()
