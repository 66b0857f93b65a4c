"""The local pool and a real Dask cluster. Every process that is killed here was started here."""

import json
import pickle
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, closing
from dataclasses import replace
from itertools import islice

import psutil
import pytest

from core import plugins
from core.evolve.registry import SELECTIONS
from core.tuning import cluster
from core.tuning import pool as pools
from core.tuning.study import carry_out
from core.tuning.trial import Trial, run_trial

pytestmark = pytest.mark.slow

PLUGIN = """
import os
from core import plugins

@plugins.selection("tuning-best-few")
def best_few(fitness, count, rng):
    print("A student's print must not reach the pool's pipe.")
    return rng.integers(3, size=count)

@plugins.selection("tuning-faulty")
def faulty(fitness, count, rng):
    return 1 / 0

@plugins.selection("tuning-fatal")
def fatal(fitness, count, rng):
    os._exit(1)
"""


@pytest.fixture(scope="module")
def plugin(tmp_path_factory):
    (path := tmp_path_factory.mktemp("plugin") / "mine.py").write_text(PLUGIN)
    plugins.load(str(path))
    yield
    plugins.loaded.pop()
    for name in ("tuning-best-few", "tuning-faulty", "tuning-fatal"):
        del SELECTIONS.entries[name]


def test_workers_give_the_same_bits_even_if_one_is_killed(pool, sweep, data, expected):
    results = {}
    for number, _ in enumerate(carry_out(sweep, data, pool, results)):
        assert len(pool.pids) <= 2
        if number == 3:
            psutil.Process(victim := pool.pids[0]).kill()
    assert results == expected and victim not in pool.pids


def test_an_interrupted_sweep_runs_only_what_is_left(pool, sweep, data, expected):
    results = dict(islice(expected.items(), 13))
    assert len(list(carry_out(sweep, data, pool, results))) == sweep.total - 13
    assert results == expected


def test_a_small_study_does_not_wait_for_a_large_one(pool, finish, sweep, data, expected):
    large = replace(sweep, seeds=200, evaluations=2000)
    with closing(carry_out(large, data, pool, {})) as finished:
        next(finished)
        assert finish(sweep, pool) == expected
        [batch] = pool._batches
        assert len(batch.waiting) > large.total / 2 and len(pool.pids) == 2


def test_a_plugin_is_loaded_in_the_workers(pool, data, settings, plugin):
    trial = Trial(replace(settings, selection="tuning-best-few"), 0, 100)
    assert dict(pool.run(data, [trial], lambda: None)) == {trial: run_trial(data, trial)}


def test_a_faulty_plugin_is_reported(pool, data, settings, plugin):
    trial = Trial(replace(settings, selection="tuning-faulty"), 0, 100)
    with pytest.raises(ValueError, match="division by zero"):
        list(pool.run(data, [trial], lambda: None))


def test_a_run_that_kills_its_workers_is_given_up(pool, data, settings, plugin, monkeypatch):
    monkeypatch.setattr(pools, "TRIES", 1)
    trial = Trial(replace(settings, selection="tuning-fatal"), 0, 100)
    with pytest.raises(ValueError, match="died on one run"):
        list(pool.run(data, [trial], lambda: None))


def test_stopping_ends_a_run_that_has_begun(data, settings):
    workers = []

    def cancel():
        workers.append(psutil.Process(wait_for(lambda: pool.pids)[0]))
        raise KeyboardInterrupt

    with closing(pools.LocalPool(1)) as pool:
        with pytest.raises(KeyboardInterrupt):
            list(pool.run(data, [Trial(settings, 0, 10**7)], cancel))
        wait_for(lambda: not workers[0].is_running(), seconds=pools.IDLE_SECONDS / 2)


def test_a_worker_leaves_in_mid_run_once_its_parent_is_gone(data, settings, monkeypatch):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as parent:
        monkeypatch.setattr(pools.os, "getpid", lambda: parent.pid)
        worker = pools._Worker()
        monkeypatch.undo()
        pickle.dump((data, Trial(settings, 0, 10**9), []), worker.process.stdin)
        worker.process.stdin.flush()
        wait_for(lambda: psutil.Process(worker.process.pid).cpu_times().user > 2)
        parent.kill()
    with closing(worker):
        assert worker.process.wait(timeout=60) == 0


WATCHED_WORKER = """
import io, os, sys, threading, types
from core.tuning import worker

class Input(io.BufferedReader):
    def __getattribute__(self, name):
        print(threading.current_thread().name, "reads", file=sys.stderr)
        return super().__getattribute__(name)

sys.stdin = types.SimpleNamespace(buffer=Input(io.FileIO(0, closefd=False)))
worker.serve(os.getppid())
"""


def test_a_worker_reads_its_input_only_on_the_thread_that_imports(data, expected):
    """On Windows, a read that blocks on another thread hangs the loading of libraries."""
    trial, outcome = next(iter(expected.items()))
    command, order = [sys.executable, "-c", WATCHED_WORKER], pickle.dumps((data, trial, []))
    worker = subprocess.run(command, input=order, capture_output=True, check=True)
    assert pickle.loads(worker.stdout) == outcome
    assert set(worker.stderr.splitlines()) == {b"MainThread reads"}


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return value


@pytest.fixture
def dask(tmp_path):
    """A scheduler and two workers on loopback, started as the manual says."""
    from distributed import Client

    file = tmp_path / "scheduler.json"
    shared = ["--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--no-dashboard"]
    with ExitStack() as stack:

        def start(*words):
            command = [sys.executable, "-m", "dask", *words, *shared, "--scheduler-file", file]
            process = stack.enter_context(subprocess.Popen(command, cwd=tmp_path))
            stack.callback(process.kill)
            return process

        scheduler = start("scheduler", "--port", "0")
        workers = [start("worker", "--nthreads", "1", "--no-nanny") for _ in range(2)]
        wait_for(lambda: file.exists() and file.read_text().endswith("}"))
        address = json.loads(file.read_text())["address"]
        with Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        yield address, scheduler, workers


def test_dask_runs_a_plugin_to_the_same_bits_and_loses_none_with_a_worker_or_the_scheduler(
    dask, finish, sweep, data, settings, plugin
):
    (address, scheduler, workers), results, arrived = dask, {}, []
    faulty = Trial(replace(settings, selection="tuning-faulty"), 0, 100)
    with pytest.raises(ValueError, match="division by zero"):
        list(cluster.Cluster(address).run(data, [faulty], lambda: None))

    sweep = replace(sweep, settings=replace(settings, selection="tuning-best-few"))
    expected = finish(sweep)
    for trial, _ in carry_out(sweep, data, cluster.Cluster(address), results):
        arrived.append(trial)
        if len(arrived) == 4:
            workers[0].kill()
    assert results == expected and len(arrived) == sweep.total
    assert workers[0].wait() != 0

    more = carry_out(replace(sweep, seeds=50), data, cluster.Cluster(address), results)
    next(more)
    scheduler.kill()
    with pytest.raises(OSError, match=f"the Dask cluster at {address} failed"):
        list(more)
    assert len(results) > len(expected) and expected.items() <= results.items()


def test_a_missing_scheduler_is_named(finish, sweep, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))  # Held, but not listening.
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        with pytest.raises(OSError, match=f"no Dask scheduler answers at {address}"):
            finish(sweep, cluster.Cluster(address))
