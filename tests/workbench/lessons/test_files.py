"""Reading lesson files, and refusing faulty ones."""

from pathlib import Path

import pytest

from workbench.cli import main
from workbench.lessons.files import catalogue, read
from workbench.lessons.lesson import Step
from workbench.pages.lesson_check import check_lessons
from workbench.state import options

HERE = Path(__file__).parent
VALID = 'title = "T"\nquestion = "Q?"\ndo = "D"\nlook = "L"\n'
STEPPED = 'title = "T"\nquestion = "Q?"\n[[step]]\ntext = "A"\n[[step]]\ntext = "B"\n'


@pytest.mark.slow
@pytest.mark.parametrize("own", [(), (HERE / "lessons-0.1.0", HERE / "steps-1.toml")])
def test_the_built_in_lessons_and_those_of_every_release_pass_the_check(own):
    lessons = catalogue(own, not own)
    assert len(lessons) >= 9
    check_lessons(lessons.values(), options.Options())


def test_a_lecturers_file_is_read_as_an_editor_saves_it(tmp_path):
    text = VALID.replace("title", "Title") + 'answer = """\n μ \n"""\ncontrols = ["MU"]\n'
    (path := tmp_path / "own.toml").write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    lesson = read(path)
    assert (lesson.title, lesson.steps[0].answer, lesson.steps[0].controls) == ("T", "μ", ("mu",))


@pytest.mark.parametrize("preset", ["mu=0.5", "?mu=0.5", "http://localhost:5006/?mu=0.5&lesson=x"])
def test_a_preset_may_be_a_pasted_link(preset):
    assert Step(preset=preset).values == {"mu": ["0.5"]}


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ('preset = "problem=wavs"', "problem must be one of waves"),
        ('preset = "page=evolv"', "page must be one of"),
        ('preset = "kapa=2"', "unknown setting 'kapa'; did you mean kappa"),
        ('preset = "mu=7"', "mu must be a number from 0 to 1"),
        ('preset = "change=2+kapa:1"', "'kapa' cannot change"),
        ('preset = "page=semantic&semantic.bases=fourier"', "did you mean semantic.basis"),
        ('preset = "page=semantic&semantic.k=0"', "semantic.k must be"),
        ('preset = "stop=soon"', "stop must be a whole number"),
        ('controls = ["tornament"]', "did you mean tournament"),
        ('controls = ["semantic.k"]', "control that the page evolve lacks"),
        ('cards = ["Convergance"]', "did you mean convergence"),
        ('preset = "page=theory"\ncards = ["Its graph"]', "one of the cards that its preset opens"),
        ("stop = -1", "stop must be a whole number"),
        ("stop = true", "needs stop as a whole number"),
        ('choices = ["a", "b"]', "has choices, but no ask"),
        ('ask = "?"\nchoices = ["a", "a"]', "two or more choices"),
        ('ask = "?"\nreply = "essay"', "needs either choices"),
        (r"ask = '$\kapa$'", "kapa is not a known command"),
        (r"ask = '$x^$'", "it is incomplete"),
        (r'ask = "$\beta$"', "single quotes"),
        (r'ask = "$a \times b$"', "single quotes"),
    ],
)
def test_a_faulty_step_is_refused_by_file_and_number(tmp_path, line, reason):
    (path := tmp_path / "bad.toml").write_text(STEPPED + line)
    with pytest.raises(ValueError, match=rf"bad\.toml in step 2 .*{reason}"):
        check_lessons([read(path)], options.Options())


def test_serve_refuses_a_faulty_lesson_before_it_listens(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(options, "current", options.current)
    monkeypatch.setattr("workbench.server.serving.serve", lambda *_: pytest.fail("it serves"))
    (tmp_path / "bad.toml").write_text(f'{VALID}controls = ["kapa"]')
    assert main(["serve", "--port", "0", "--lessons", str(tmp_path)]) == 1
    assert "did you mean kappa" in capsys.readouterr().err


def test_numbered_files_are_lessons_of_their_own_in_the_order_of_their_numbers(tmp_path):
    for name in ("10-last", "6-exercise", "5-exercise", "2-first", "._2-first"):
        (tmp_path / f"{name}.toml").write_text(VALID)
    lessons = catalogue((tmp_path, tmp_path / "2-first.toml"), False)
    assert list(lessons) == ["first", "exercise", "6-exercise", "last"]


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"", "needs title"),
        (b"title = T", "is not TOML"),
        (rb'title = "$\mu$"', "is not TOML.*single quotes"),
        (b'title = "T"\nquestion = "Q"\n[step]', r"needs each step under a line \[\["),
        (VALID.encode("utf-16"), "is not TOML in UTF-8"),
        (VALID.replace('look = "L"\n', "").encode(), "needs look"),
        (VALID.replace('"D"', "3").encode(), "needs do"),
        (VALID.replace("Q?", " ").encode(), "needs question"),
        (f'{VALID}anwser = "A"'.encode(), "has 'anwser', but may only have .*answer"),
        (f"{VALID}[preset]\nmu = 1".encode(), "needs preset"),
        (f'{VALID}controls = "mu"'.encode(), "needs controls as a list"),
        (f"{VALID}controls = [1]".encode(), "needs controls as a list"),
    ],
)
def test_a_bad_file_is_refused_by_name_with_the_reason(tmp_path, content, reason):
    (path := tmp_path / "bad.toml").write_bytes(content)
    with pytest.raises(ValueError, match=rf"bad\.toml {reason}"):
        read(path)


def test_own_lessons_follow_the_built_in_ones_or_replace_them_by_name(tmp_path):
    for name in ("10-extra.TOML", "mu.toml", "notes.txt"):
        (tmp_path / name).write_text(VALID)
    lessons = catalogue((tmp_path,))
    assert list(lessons) == [*catalogue(), "extra"]
    assert lessons["mu"].title == "T"


def test_a_missing_file_is_refused(tmp_path):
    with pytest.raises(ValueError, match=r"cannot read the lesson .*missing\.toml"):
        catalogue((tmp_path / "missing.toml",))


def test_a_folder_without_lessons_is_refused(tmp_path):
    with pytest.raises(ValueError, match=r"no \.toml file"):
        catalogue((tmp_path,))
