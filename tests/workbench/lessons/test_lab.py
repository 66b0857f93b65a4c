"""The built-in lab from its first step to the marks, and what `mark` makes of bad files."""

import csv
import shutil
import time
from dataclasses import replace
from pathlib import Path

import pytest
from openpyxl import load_workbook

from core import Run, Settings
from core.data.dataset import Dataset
from core.export import document
from tests.workbench.lessons.student import Student
from workbench.cli import main
from workbench.lessons import hand_in, lab, replay
from workbench.lessons.course import Course
from workbench.lessons.files import catalogue, read
from workbench.lessons.marking import mark_files
from workbench.lessons.replay import Finding
from workbench.pages.lesson_check import check_lessons
from workbench.plots.sheet import Sheet
from workbench.state.options import Options
from workbench.state.slider_trial import SliderTrial

HERE, LAB = Path(__file__).parent, "mu-kappa-lab"
SMALL_LAB, HANDED_IN = HERE / "lab-1.toml", HERE / "hand-in-1.html"
OWN = {"lessons": (SMALL_LAB,)}
FORMULA = '=HYPERLINK("x") <script>alert(1)</script>'


@pytest.fixture(autouse=True)
def no_repeats(monkeypatch):
    monkeypatch.setattr(SliderTrial, "_compare", lambda *_: None)


def work_through(student, name, careful=True, steps=99):
    """A careless student names the worst run, and misreads every number."""
    course = student.workspace.get(Course)
    if name:
        student.commit(name)
    for _ in range(steps):
        step, values = course.step, {}
        if not step.ask:
            break
        for choice in step.choices if step.compare else [""] * bool(step.measure):
            if choice:
                student.set(step.compare, choice)
            student.order("reset")
            student.order("play")
            run = student.controller.run
            is_size = step.measure == "size"
            values[choice] = run.best.tree.size if is_size else run.validation_errors()[-1]
        if step.compare:
            student.commit((min if careful else max)(values, key=values.get))
        elif step.measure:
            student.commit(f"{values[''] * (1 if careful else 2):.2g}")
        else:
            student.commit({"number": "23", "sentence": FORMULA}.get(step.reply) or step.choices[0])
        student.click("Next")
    assert student.notices == []
    return course


def marked(folder, *flags):
    assert (
        main(["mark", str(folder), "--output", str(folder / "marks.xlsx"), *map(str, flags)]) == 0
    )
    header, *rows = load_workbook(folder / "marks.xlsx").active
    assert all(cell.data_type != "f" for row in rows for cell in row)
    rows = [
        {name.value: cell.value for name, cell in zip(header, row, strict=True)} for row in rows
    ]
    return {row["file"]: row for row in rows}


def edited(change, source=HANDED_IN):
    data = document.read_data(source.read_text(encoding="utf-8"))
    change(data)
    return document.document("Lab", [], data).encode()


@pytest.mark.slow
def test_three_students_go_from_the_first_step_to_the_marks(tmp_path, monkeypatch):
    monkeypatch.setattr(Sheet, "svg", lambda sheet: f"<svg>{sheet.title}</svg>")
    (folder := tmp_path / "in").mkdir()
    for name, careful, steps in (("Ada", True, 99), ("007", False, 99), ("Zoë Ng", True, 5)):
        course = work_through(Student(f"lesson={LAB}"), name, careful, steps)
        file, content = course.hand_in("http://localhost/")
        (folder / file).write_text(content, encoding="utf-8")
    content = (folder / f"{LAB}_Ada.html").read_text(encoding="utf-8")
    assert content.count("<figure>") == 10 and content.count("<script") == 1 and "<math" in content
    copy = edited(lambda data: data.update(student="Bo"), folder / f"{LAB}_Ada.html")
    (folder / "copy.html").write_bytes(copy)

    rows = {row["student"]: row for row in marked(folder).values()}
    summary = ("answered", "genuine", "own", "conclusions that fit", "conclusions")
    assert {name: tuple(row[key] for key in summary) for name, row in rows.items()} == {
        "Ada": (14, "yes", "yes", 6, 6),
        "007": (14, "yes", "yes", 0, 6),
        "Zoë Ng": (5, "yes", "yes", 2, 6),
        "Bo": (14, "yes", "no", 0, 6),
    }
    assert FORMULA in rows["Ada"].values() and rows["Bo"]["step 5 fits"] == "no own runs"
    assert len({rows[name]["step 1 by own runs"] for name in ("Ada", "007", "Zoë Ng")}) == 3


@pytest.mark.slow
def test_a_lab_needs_a_name_and_the_runs_and_all_of_it_survives_a_reload():
    student = Student("lesson=lab-1&step=3", key="cd" * 16, **OWN)
    student.commit("  ")
    assert "Type your name" in student.notices[-1] and "Read it" not in student.received
    student.commit("Ada")
    assert student.controller.seed == lab.own_seed("Ada", 0) and "step 1 of" in student.received
    student.commit("0.1")
    assert "First play" in student.notices[-1]
    student.order("play")
    student.commit("0.1")
    student.click("Next")
    student.set("mu", "0.5")
    student.order("step")  # A run that is steered on the way does not count.
    assert student.received.count("not run yet") == 1
    before = student.workspace.get(Course).hand_in("")

    student = student.reloaded()
    course = student.workspace.get(Course)
    assert course.index == 1 and course.hand_in("") == before and "<figure>" in before[1]
    student.click("Previous")
    student.click("Change name")
    student.commit("Bo")
    assert course.index == 0 and course.reply is None
    student.click("Change name")
    student.commit(" ADA")
    assert course.index == 1


def test_seeds_follow_from_the_name_alone_and_never_change():
    assert lab.own_seed("Zoë  Ng", 0) == lab.own_seed("zoe\u0308ng", 0) == 2766340696
    seeds = {lab.own_seed(str(number), seed) for number in range(2000, 2300) for seed in range(3)}
    assert len(seeds) == 900


@pytest.mark.slow
def test_each_bad_file_gets_its_own_row_and_the_first_format_is_marked(tmp_path):
    def run(**changes):
        return edited(lambda data: data["runs"][0].update(changes))

    content, first = HANDED_IN.read_bytes(), hand_in.read(HANDED_IN).runs[0]
    unmarked = {
        "empty.html": (b"", "holds no data"),
        "scan.pdf": (b"%PDF\xff\0", "holds no data"),
        "cut.html": (content[:-200], "cut short"),
        "report.html": (document.document("Fit", [], [1]).encode(), "not one that Hand in"),
        "newer.html": (edited(lambda data: data.update(format=2)), "newer pnn-workbench"),
        "nameless.html": (edited(lambda data: data.update(student="\0")), "names no student"),
        "other.html": (edited(lambda data: data.update(lab="x")), "--lessons"),
        "typed.html": (run(size="3"), "damaged"),
        "many.html": (edited(lambda data: data.update(runs=data["runs"] * 300)), "over 500 runs"),
    }
    altered = {
        "error.html": run(validation=first.validation / 2),
        "seed.html": run(link=first.link.replace("seed=", "seed=1&was=")),
        "tree.html": run(tree="import os", size=5),
        "link.html": run(link="data=own"),
    }
    (tmp_path / "Ada").mkdir()
    (tmp_path / "Ada" / "lab.html").write_bytes(content)
    odd = edited(lambda data: data["replies"][2].update(text="a\0\ud800\rb", ask="Old?"))
    for name, each in ({n: c for n, (c, _) in unmarked.items()} | altered | {"odd": odd}).items():
        (tmp_path / name).write_bytes(each)

    rows = marked(tmp_path, "--lessons", SMALL_LAB)
    for name, (_, reason) in unmarked.items():
        assert reason in rows[name]["notes"] and rows[name]["answered"] is None
    assert [rows[name]["genuine"] for name in altered] == ["no"] * 4
    assert rows["error.html"]["step 1 fits"] == "no own runs"
    assert rows["odd"]["step 3: Why?"] == "a   b" and "something else" in rows["odd"]["notes"]
    good = rows["Ada/lab.html"]
    assert good["genuine"] != "no"  # The file was made on another machine.
    assert (good["own"], good["conclusions that fit"], good["step 3: Why?"]) == ("yes", 2, FORMULA)
    assert "The same student as in row" in good["notes"]


def test_a_run_that_rounding_led_elsewhere_is_not_called_forged():
    link = "problem=curve&seed=3&population=20&generation=12"
    run = Run(Dataset.builtin("curve"), Settings(population=20), 3)
    run.step(12)
    # The same start and another course, as after two trees have swapped ranks.
    other = run.fork(2, seed=4)
    other.step(10)
    here, elsewhere = (lab.RunResult.of(each, 12, link) for each in (run, other))
    rounded = replace(here, training=here.training * (1 + 1e-9))
    flattered = replace(elsewhere, validation=elsewhere.validation * 0.9)
    found = [
        replay.examine(c, time.monotonic() + 300, 200)[0] for c in (rounded, elsewhere, flattered)
    ]
    assert found == [Finding.GENUINE, Finding.UNREPLAYED, Finding.ALTERED]


@pytest.mark.parametrize("more", ["generation=999999999", "population=50000"])
def test_replay_is_bounded(tmp_path, more):
    def heavy(data):
        data["runs"] += [data["runs"][0] | {"link": f"{data['runs'][0]['link']}&{more}"}] * 100

    (file := tmp_path / "heavy.html").write_bytes(edited(heavy))
    marks = mark_files(tmp_path, [file], catalogue((SMALL_LAB,)), seconds=0.2)
    assert marks["genuine"] == ["could not be replayed here"] and marks["answered"] == [3]


@pytest.mark.parametrize("suffix", ["xlsx", "csv"])
def test_mark_replaces_its_own_sheet_but_not_one_that_the_lecturer_has_added_to(tmp_path, suffix):
    shutil.copy(HANDED_IN, tmp_path)
    sheet = tmp_path / f"marks.{suffix}"
    words = ["mark", str(tmp_path), "--output", str(sheet), "--lessons", str(SMALL_LAB)]
    assert main(words) == main(words) == 0
    if suffix == "csv":
        header, row = csv.reader(sheet.read_text(encoding="utf-8-sig").splitlines())
        assert f"'{FORMULA}" in row
        sheet.write_text(f"{','.join(header[:12])},grade\n")
    else:
        (book := load_workbook(sheet)).active["L2"] = "Well done"
        book.save(sheet)
    theirs = sheet.read_bytes()
    assert main(words) == 1 and sheet.read_bytes() == theirs
    assert main([*words, "--overwrite"]) == 0


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("lab = true", "", "needs lab = true"),
        ("stop = 6", "", "needs stop"),
        ('compare = "mu"', 'compare = "moo"', "can compare one of"),
        ('"0.5"', '"5"', "mu must be"),
        ('"0.5"', '"0.0"', "same value twice"),
        ('controls = ["mu"]', "controls = []", "among its controls"),
        ('measure = "validation"', 'measure = "error"', "as its measure"),
        ('figures = ["Convergence"]', 'figures = ["Sizes"]', "no card on show"),
        ("mu=0", "mu=0&change=2+mu:1", "without changes"),
    ],
)
def test_a_lab_that_could_not_be_marked_is_refused(tmp_path, old, new, reason):
    (path := tmp_path / "bad.toml").write_text(SMALL_LAB.read_text().replace(old, new))
    with pytest.raises(ValueError, match=reason):
        check_lessons([read(path)], Options())
