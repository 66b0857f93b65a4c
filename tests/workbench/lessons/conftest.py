import pytest

from workbench.state.work import work_folder


@pytest.fixture(autouse=True)
def own_state_folder(monkeypatch, tmp_path):
    monkeypatch.setattr(work_folder, "user_state_path", lambda name: tmp_path / "state")
