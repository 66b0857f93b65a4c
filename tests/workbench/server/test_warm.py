import sys

import pytest

from workbench.server import warm


@pytest.fixture(autouse=True)
def first_start(monkeypatch):
    monkeypatch.setattr(warm.warm, "was_compiled", lambda: False)
    monkeypatch.setattr(warm, "CORES", 2)


def test_the_second_process_reports_each_of_its_stages():
    with warm._compile_ahead() as lines:
        assert len(lines.readlines()) == len(warm._AHEAD)


@pytest.mark.parametrize("fault", ["exits", "missing"])
def test_the_engine_gets_ready_without_the_second_process(monkeypatch, tmp_path, fault):
    monkeypatch.setattr(warm, "_SECOND_PROCESS", "raise SystemExit(1)")
    if fault == "missing":
        monkeypatch.setattr(sys, "executable", str(tmp_path / "python"))
    engine = warm.Warming()
    engine.start()
    assert engine.done.wait(300) and engine.error is None
