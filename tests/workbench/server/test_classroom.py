"""A visitor meets each limit that the manual gives for `serve --classroom`."""

import io
import zipfile
from base64 import b64encode
from unittest.mock import patch

import numpy as np
import pytest

from core import Dataset, Run, Settings
from core.evolve import run as runs
from tests.workbench.lessons.student import Student
from workbench.cards.model.controls import SearchControls
from workbench.cli import main
from workbench.server import serving, warm
from workbench.state import options
from workbench.state.workspace import Workspace
from workbench.widgets import Form
from workbench.widgets.upload import Upload

SMALL = "problem=curve&rows=40&population=8"


@pytest.fixture(scope="module")
def limits():
    """Those that the command sets."""
    with (
        patch.object(options, "current"),
        patch.object(warm, "warm_up"),
        patch.object(serving, "serve"),
    ):
        assert main(["serve", "--classroom", "--address", "127.0.0.1", "--port", "0"]) == 0
        return vars(options.current)


def upload(student, suffix, content, size=None):
    uploads = student.visit.shell.root.select(Upload)
    (place,) = (each for each in uploads if suffix in each.state["accept"])
    piece = b64encode(content).decode()
    student.send(
        place, {"name": f"mine{suffix}", "size": size or len(content), "offset": 0, "piece": piece}
    )


def told(student):
    return " ".join([*student.notices, student.received])


def test_the_population_is_capped_in_a_link_a_control_a_comparison_and_a_file(limits):
    student = Student("page=tune&problem=curve&population=1002&tune.study=compare", **limits)
    assert "may be at most 1000" in told(student)
    with pytest.raises(ValueError, match="population may be at most 1000"):
        student.controller.update(population=1002)
    student.controller.update(population=1000)

    student = Student(f"{SMALL}&page=tune&tune.study=compare&tune.b.population=1002", **limits)
    student.click("Start the comparison")
    assert "may be at most 1000" in told(student)

    student = Student(SMALL, **limits)
    upload(student, ".pnn", Run(student.controller.data, Settings(population=1002)).to_bytes())
    assert "may be at most 1000" in told(student)
    assert student.controller.settings.population == 8


@pytest.mark.parametrize(
    ("content", "size", "why"),
    [
        (b"a,y\n" + b"1,2\n3,5\n" * 25_001, None, "50,000 rows"),
        ((b"1," * 100 + b"1\n") * 3, None, "100 columns"),
        (b"a,y\n", 10**7 + 1, "10 MB"),
    ],
    ids=["rows", "columns", "bytes"],
)
def test_a_table_is_refused(limits, content, size, why):
    student = Student(f"{SMALL}&page=data", **limits)
    upload(student, ".csv", content, size)
    assert any(f"limit {word} {why}" in told(student) for word in ("of", "is"))
    assert student.controller.choice.problem == "curve"


def test_a_saved_run_does_not_get_round_the_limits_of_a_table_or_of_memory(limits):
    student, X = Student(SMALL, **limits), np.random.default_rng(0).random((30, 101))
    upload(student, ".pnn", Run(Dataset.from_arrays(X, X[:, 0]), Settings(population=8)).to_bytes())
    assert "limit of 100 columns" in told(student)

    file = io.BytesIO(student.controller.run.to_bytes())
    with zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("work/padding", bytes(80 * 10**6))
    upload(student, ".pnn", file.getvalue())
    assert "limit of 80.0 MB" in student.notices[-1] and student.controller.data.n_inputs == 1


def test_a_sweep_is_refused(limits):
    student = Student(f"{SMALL}&page=tune&tune.evaluations=6000", **limits)
    student.click("Start the sweep")
    assert "390 runs of 6,000 evaluations are over this server's limit of 2,000,000" in told(
        student
    )


def test_a_search_cannot_be_given_more_time(limits):
    workspace = Workspace(options.Options(**limits))
    form, _ = workspace.build(SearchControls).box.select(Form)
    with pytest.raises(ValueError, match=r"from 0\.5 to 10"):
        form.receive({"name": "seconds", "value": "11", "held": False})


def test_the_list_of_runs_drops_the_oldest(limits):
    controller = Student(SMALL, **limits).controller
    for seed in range(1, 23):
        controller.step()
        controller.reset(seed)
    assert [record.number for record in controller.runs.kept.values()] == list(range(3, 23))


def test_a_runs_log_and_cache_are_bounded(limits):
    with patch.object(runs, "Evaluator", wraps=runs.Evaluator) as evaluator:
        controller = Student("problem=curve&rows=40&population=1000", **limits).controller
    assert evaluator.call_args.args[-1] == 32
    assert 15 < controller.last_generation * 2 * 1000 / 2**20 < 20  # two bytes for each tree
