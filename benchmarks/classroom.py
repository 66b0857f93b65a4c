"""Thirty visitors on one server, over loopback: `python -m benchmarks.classroom`.

Each plays a seed of their own, and sets κ to a random one of 50 values about every 15 s.
`--beside FOLDER` also runs another checkout's own benchmark, at the same speed.
"""

import argparse
import asyncio
import random
import time

import numpy as np
import psutil

from benchmarks.checkouts import output_in
from benchmarks.visitor import Visitor
from tests.browser.driving import serving

SESSIONS_END_SECONDS, MOVE_SECONDS = 20, 15
QUERY = "problem=waves&kappa=5&seed={}"
OTHER_CHECKOUT = """
import sys
from benchmarks.classroom import Visitor, main
order, speed = Visitor.order, sys.argv.pop()
async def at_speed(self, name, value=None):
    if name == "play":
        await order(self, "speed", speed)
    await order(self, name, value)
Visitor.order = at_speed
main()
"""


def megabytes(server: psutil.Process) -> float:
    """With its workers. Pages that they share count once."""
    return sum(p.memory_full_info().pss for p in (server, *server.children())) / 2**20


def cpu_seconds(server: psutil.Process) -> float:
    return sum(sum(p.cpu_times()[:2]) for p in (server, *server.children()))


async def steer(visitor: Visitor, seed: int, seconds: float) -> list[float]:
    """The waits for the verdicts on moves within `seconds`."""
    rng, end, waits = random.Random(seed), time.perf_counter() + seconds, []
    due = time.perf_counter() + rng.uniform(0, MOVE_SECONDS)
    for tenths in rng.sample(range(50), 50):
        if due > end:
            break
        await asyncio.sleep(due - time.perf_counter())
        waits.append(await visitor.move_kappa(tenths / 10))
        due += MOVE_SECONDS
    return waits


async def one_round(
    url: str, server: psutil.Process, number: int, arguments: argparse.Namespace
) -> str:
    count, seconds = arguments.visitors, arguments.seconds
    visitors = [Visitor(url, QUERY.format(seed)) for seed in range(count)]
    started = time.perf_counter()
    await asyncio.gather(*(visitor.join() for visitor in visitors))
    joined = time.perf_counter() - started
    for visitor in visitors:
        await visitor.order("speed", arguments.speed)
        await visitor.order("play")
    await asyncio.sleep(1)
    before = np.array([visitor.counts for visitor in visitors])
    moves = asyncio.gather(*(steer(v, 1000 * number + n, seconds) for n, v in enumerate(visitors)))
    await asyncio.sleep(seconds)
    rates, traffic, speeds = (np.array([v.counts for v in visitors]) - before).T / seconds
    verdicts = np.concatenate(await moves)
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
        f"{megabytes(server):.0f} MB | {np.median(verdicts):.1f}, {max(verdicts):.1f} s | "
        f"{8 * traffic.sum() / 1e6:.0f} Mbit/s | {np.median(speeds):.0f}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--visitors", type=int, default=30)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--seconds", type=float, default=15)
    parser.add_argument("--speed", default="30", help="generations a second; no more frames come")
    parser.add_argument("--beside", metavar="FOLDER")
    arguments = parser.parse_args()
    with serving("--classroom") as server:
        process = psutil.Process(server.pid)
        print(
            "| Round | All have a page | Frames a second: least, median | Pause: median, worst "
            "| CPU 3 s after leaving | Memory playing | Memory after | Verdict: median, worst "
            "| Traffic | Generations a second |\n" + "|---" * 10 + "|"
        )
        for number in range(1, arguments.rounds + 1):
            row = asyncio.run(one_round(server.url, process, number, arguments))
            print(f"| {number} | {row} |", flush=True)
    if arguments.beside:
        flags = [f"--{name}={vars(arguments)[name]}" for name in ("visitors", "rounds", "seconds")]
        print(output_in(arguments.beside, OTHER_CHECKOUT, *flags, arguments.speed))


if __name__ == "__main__":
    main()
