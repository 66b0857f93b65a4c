import pkgutil
import re
import tomllib
from pathlib import Path

import pytest

from core.evolve.settings import Settings
from core.support.fields import specs
from workbench.lessons.files import catalogue
from workbench.pages.lesson_check import check_lessons
from workbench.state.options import Options

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


def read(name):
    return (ROOT / name).read_text(encoding="utf-8")


def blocks(name, language):
    return re.findall(f"```{language}\n(.*?)```", read(name), re.S)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", read(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", read(page)):
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchor in anchors(target), anchor


def test_the_api_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for code in blocks("docs/programmer.md", "python"):
        if "mirror" not in code:  # test_extending.py runs the plug-in, and unloads it.
            exec(code, names)
    assert names["again"].best == names["run"].best
    assert names["model"].score(names["X"], names["y"]) > 0.99


def test_the_api_page_lists_each_setting_with_its_default_and_help():
    table = read("docs/programmer.md").split("### Settings")[1].split("###")[0]
    rows = {line.split("`")[1]: line for line in table.splitlines() if line[:3] == "| `"}
    for name, spec in specs(Settings).items():
        assert f"| {'all' if name == 'polynomials' else spec.default} |" in rows[name]
        assert spec.help.replace("|", "\\|") in rows[name]


@pytest.mark.parametrize("lab", [False, True])
def test_the_example_lesson_is_accepted(tmp_path, lab):
    (text,) = (each for each in blocks("docs/lecturer.md", "toml") if ("lab = true" in each) == lab)
    (tmp_path / "greedy.toml").write_text(text, encoding="utf-8")
    lesson = catalogue((tmp_path,))["greedy"]
    check_lessons([lesson], Options())
    assert lesson.title == tomllib.loads(text)["title"]


def test_the_method_page_names_functions_that_exist():
    names = re.findall(r"`((?:[a-z_]+\.)+\w+)`", read("docs/method.md"))
    assert len(names) > 20
    for name in names:
        assert callable(pkgutil.resolve_name("core.{}:{}".format(*name.rsplit(".", 1)))), name
