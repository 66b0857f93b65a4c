"""Thirty visitors on one server, over loopback: `python -m benchmarks.classroom`."""

import argparse
import asyncio
import time

import numpy as np
import psutil

from benchmarks.visitor import Visitor
from tests.browser.driving import serving

SESSIONS_END_SECONDS = 20


def megabytes(server: psutil.Process) -> float:
    """Proportional set size, so that pages shared between the processes count once."""
    return sum(p.memory_full_info().pss for p in (server, *server.children())) / 2**20


def cpu_seconds(server: psutil.Process) -> float:
    return sum(sum(p.cpu_times()[:2]) for p in (server, *server.children()))


async def one_round(url: str, server: psutil.Process, count: int, seconds: float) -> str:
    visitors = [Visitor(url, f"problem=waves&seed={seed}") for seed in range(count)]
    started = time.perf_counter()
    await asyncio.gather(*(visitor.join() for visitor in visitors))
    joined = time.perf_counter() - started
    for visitor in visitors:
        await visitor.order("play")
    await asyncio.sleep(1)
    before = np.array([visitor.frames for visitor in visitors])
    await asyncio.sleep(seconds)
    rates = (np.array([visitor.frames for visitor in visitors]) - before) / seconds
    pauses = []
    for visitor in visitors:  # each while all the others play
        pauses.append(await visitor.pause())
        await visitor.order("play")
    peak = megabytes(server)
    for visitor in visitors:
        visitor.leave()
    await asyncio.sleep(3)
    spent = cpu_seconds(server)
    await asyncio.sleep(2)
    idle = (cpu_seconds(server) - spent) / 2
    await asyncio.sleep(SESSIONS_END_SECONDS - 5)
    return (
        f"{joined:.1f} s | {rates.min():.1f}, {np.median(rates):.1f} | "
        f"{np.median(pauses):.2f}, {max(pauses):.2f} s | {idle:.0%} | {peak:.0f} MB | "
        f"{megabytes(server):.0f} MB"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--visitors", type=int, default=30)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--seconds", type=float, default=10)
    arguments = parser.parse_args()
    with serving("--classroom") as server:
        process = psutil.Process(server.pid)
        print(
            "| Round | All have a page | Frames a second: least, median | Pause: median, worst "
            "| CPU 3 s after leaving | Memory playing | Memory after |\n" + "|---" * 7 + "|"
        )
        for number in range(1, arguments.rounds + 1):
            row = asyncio.run(one_round(server.url, process, arguments.visitors, arguments.seconds))
            print(f"| {number} | {row} |", flush=True)


if __name__ == "__main__":
    main()
