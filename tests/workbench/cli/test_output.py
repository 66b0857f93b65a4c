import contextlib
import io
import os
import shutil
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import openpyxl
import pytest

from core.export import LANGUAGES
from workbench.cli import main
from workbench.cli.output import print_json, print_text
from workbench.cli.own_files import is_own

RELEASED = Path(__file__).with_name("outputs-0.1.0")  # written by that release; never made again
EXPORTS = {f"out{language.suffix}": name for name, language in LANGUAGES.items()}
KINDS = EXPORTS | {
    "model.json": "model",
    "predicted.csv": "predictions",
    "map.csv": "runs",
    "against.csv": "runs",
}
FIT = "fit table.csv --generations 2"
TUNE = "tune table.csv --population 8 --evaluations 30 --seeds 4 --jobs 1"
COMMANDS = [
    f"{FIT} --save model.json " + " ".join(f"--export {name}" for name in EXPORTS),
    "predict model.json table.csv --output predicted.csv",
    f"{TUNE} --mu 0.01 --kappa 1 --csv map.csv --journal map.jsonl",
    f"{TUNE} --against max-size=9 --csv against.csv --journal against.jsonl",
]


def write_table(law, target="λ"):
    a, b = np.random.default_rng(0).uniform(1, 3, (2, 80))
    rows = np.column_stack((a, b, law(a, b)))
    np.savetxt(
        "table.csv", rows, delimiter=",", header=f"a,b,{target}", comments="", encoding="utf-8"
    )


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    with contextlib.chdir(folder := tmp_path_factory.mktemp("written")):
        write_table(lambda a, b: np.sin(2 * a) * b)
        assert [main(line.split()) for line in COMMANDS] == [0] * len(COMMANDS)
    return folder


@pytest.fixture
def here(written, tmp_path, monkeypatch):
    shutil.copytree(written, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def test_each_output_of_this_release_and_the_first_is_known_as_its_kind_alone(written):
    for path in [*(written / name for name in KINDS), *RELEASED.iterdir()]:
        known = {kind for kind in KINDS.values() if is_own(path, kind)}
        assert known == {KINDS[path.name]}, path
    assert not any(is_own(written / "table.csv", kind) for kind in KINDS.values())


@pytest.mark.parametrize("law", [lambda a, b: 2 + 3 * a, lambda a, b: np.sin(99 * a * b)])
def test_the_same_commands_run_again_whatever_the_model(here, law):
    write_table(law, target="=y")
    for line in COMMANDS[:2] * 2:
        assert main(line.split()) == 0


@pytest.mark.slow
@pytest.mark.parametrize(
    "line",
    [
        f"{FIT} --save mine.json",
        *(f"{FIT} --export mine{language.suffix}" for language in LANGUAGES.values()),
        "predict model.json table.csv --output mine.csv",
        f"{TUNE} --mu 0.01 --kappa 1 --journal map.jsonl --csv mine.csv",
    ],
)
def test_a_users_file_is_refused_before_the_work_unless_overwrite_is_given(here, line, capsys):
    (mine := Path(line.split()[-1])).write_text("a year of measurements")
    mine.chmod(0o600)
    assert main(line.split()) == 1
    out, err = capsys.readouterr()
    assert not out and err.count("\n") == 1 and "--overwrite" in err
    assert mine.read_text() == "a year of measurements"
    assert main([*line.split(), "--overwrite"]) == 0
    assert b"a year" not in mine.read_bytes() and mine.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("flags", "why"),
    [
        ("--save locked.json --overwrite", "read-only"),
        ("--save table.csv --overwrite", "also uses it"),
        ("--save link.json", "--overwrite"),
        ("--save loop.json", "symbolic links"),
        ("--save . --overwrite", "not an ordinary file"),
    ],
)
def test_what_must_not_be_written(here, flags, why, capsys):
    Path(shutil.copy("model.json", "locked.json")).chmod(0o444)
    os.symlink("predicted.csv", "link.json")
    os.symlink("loop.json", "loop.json")
    assert main(f"{FIT} {flags}".split()) == 1
    out, err = capsys.readouterr()
    assert not out and why in err


@pytest.mark.parametrize("name", ["predicted.csv", "map.csv", "against.csv"])
@pytest.mark.parametrize(
    "edit",
    [
        lambda lines: [f"{line},note" for line in lines],
        lambda lines: [line.replace(",", ",note,", 1) for line in lines],
        lambda lines: [*lines[:-1], f"{lines[-1]},check this one"],
        lambda lines: [*lines, "mean" + "," * lines[0].count(",")],
    ],
)
def test_a_table_that_the_user_added_to_is_theirs(here, name, edit):
    lines = Path(name).read_text(encoding="utf-8").splitlines()
    Path(name).write_text("\n".join(edit(lines)), encoding="utf-8")
    assert not is_own(Path(name), KINDS[name])


@pytest.mark.parametrize(
    "edit",
    [
        lambda book: book.create_sheet("Mine"),
        lambda book: book["Model"].append([1, 2]),
        lambda book: book["Model"].cell(1, book["Model"].max_column + 1, "note"),
        lambda book: book["Model"].cell(2, book["Model"].max_column + 1, "=A2*2"),
        lambda book: book["About"].cell(1, 2, "note"),
    ],
)
def test_a_workbook_that_the_user_added_to_is_theirs(here, edit):
    edit(book := openpyxl.load_workbook("out.xlsx"))
    book.save("out.xlsx")
    assert not is_own(Path("out.xlsx"), "excel")


@pytest.mark.parametrize(
    ("name", "addition"),
    [
        ("out.py", "print(predict([[1, 2]]))"),
        ("out.py", "def plot():\n    pass"),
        ("out.c", "int main(void) { return 0; }"),
        ("out.tex", r"\section{Results}"),
    ],
)
def test_code_that_the_user_added_to_is_theirs(here, name, addition):
    with open(name, "a") as file:
        print(addition, file=file)
    assert not is_own(Path(name), KINDS[name])


def test_a_workbook_that_a_spreadsheet_has_saved_is_the_users(here):
    with zipfile.ZipFile("out.xlsx") as old, zipfile.ZipFile("saved.xlsx", "w") as new:
        for name in old.namelist():
            part = old.read(name)
            for empty in (b"<v />", b"<v/>", b"<v></v>"):
                part = part.replace(empty, b"<v>1.5</v>")
            new.writestr(name, part)
    assert not is_own(Path("saved.xlsx"), "excel")


@pytest.mark.parametrize("buffered", [False, True])
def test_all_is_printed_to_a_pipe_that_takes_a_little_at_a_time(buffered, monkeypatch):
    reading, writing = os.pipe()
    os.set_blocking(writing, False)
    with ThreadPoolExecutor() as pool, open(reading, "rb") as source:
        received = pool.submit(source.read)
        with open(writing, "wb", buffering=-buffered) as sink:
            monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(sink))
            print_text("λ" * 500_000)
            print_json({"y": "1" * 500_000})
        assert received.result().decode() == "λ" * 500_000 + f'{{\n  "y": "{"1" * 500_000}"\n}}\n'


def test_output_that_is_cut_short_is_a_failure(here, capsys, monkeypatch):
    class SmallDisk(io.BytesIO):
        def write(self, content):
            if self.tell():
                raise OSError(28, "No space left on device")
            return super().write(content[:100])

    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(SmallDisk()))
    assert main(["predict", "model.json", "table.csv"]) == 1
    assert "No space left" in capsys.readouterr().err
