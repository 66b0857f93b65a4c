"""The plug-in of docs/programmer.md, run from the page itself, and the loading of plug-ins."""

import re
import sys
from pathlib import Path

import pytest

from core import Run, Settings, Tree, plugins
from core.analysis.births.variation import Variation, mutate_at
from core.evolve.registry import MUTATIONS, SELECTIONS
from core.support.fields import specs

PAGE = (Path(__file__).parents[3] / "docs/programmer.md").read_text(encoding="utf-8")
BLOCKS = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
MODULE, SCRIPT = (code for code in BLOCKS if "mirror" in code)


@pytest.fixture
def file(tmp_path, monkeypatch):
    """The example as a file. Whatever a test registers is forgotten afterwards."""
    for registry in (MUTATIONS, SELECTIONS):
        monkeypatch.setattr(registry, "entries", dict(registry.entries))
    monkeypatch.setattr(plugins, "loaded", [])
    monkeypatch.syspath_prepend(tmp_path)
    path = tmp_path / "my_operators.py"
    path.write_text(MODULE, encoding="utf-8")
    yield path
    sys.modules.pop("my_operators", None)


@pytest.fixture
def run(file):
    names = {}
    exec(SCRIPT, names)
    return names["run"]


def mirrors(tree):
    for locus in tree.nodes:
        left, right = map(tree.subtree, tree.children(locus))
        yield tree.replace(locus, Tree.parse(f"{tree.label(locus)}({right},{left})"))


def test_the_example_mirrors_and_halves_in_a_real_run(run):
    births = [(number, birth) for number in range(1, 21) for birth in run.at(number).births]
    made = [Variation.of(b, run.at(n - 1), run.at(n)) for n, b in births if b.edit == "custom"]
    assert len(made) > 40 and all(each.child in mirrors(each.parent) for each in made)
    from_best_tenth = sum(birth.parent < 20 for _, birth in births) / len(births)
    assert from_best_tenth == pytest.approx(0.5, abs=0.05)
    assert run.best.mse < run.at(0).best.mse


def test_a_run_with_the_example_forks_and_loads_exactly(run, tmp_path):
    fork = run.fork(5)
    fork.step(15)
    run.save(tmp_path / "run.pnn")
    loaded = Run.load(tmp_path / "run.pnn")
    assert fork.population == loaded.population == run.population
    assert loaded.at(7).population == run.at(7).population


def test_a_plug_in_is_an_entry_like_the_built_in_ones(run):
    mirror = MUTATIONS.entries["mirror"]
    assert (mirror.label, mirror.help) == ("mirror", "Swap the two children of a random node.")
    assert list(specs(Settings)["mutation"].choices)[-2:] == ["hierarchical", "mirror"]
    with pytest.raises(ValueError, match="built-in"):
        plugins.mutation("uniform")


def test_a_plug_in_does_not_take_a_built_in_name_by_its_letter_case(file):
    plugins.mutation("Uniform")(lambda tree, *rest: tree)
    spec = specs(Settings)["mutation"]
    typed = ["uniform", " Uniform", "UNIFORM", "Context"]
    meant = ["uniform", "Uniform", "uniform", "context"]
    assert [spec.parse("mutation", word) for word in typed] == meant


def test_the_table_of_expressions_is_true():
    tree = Tree.parse(re.search(r"For `(.*?)`", PAGE)[1])
    rows = re.findall(r"^\| `([tT]ree.*?)` \| `(.*?)` \|$", PAGE, re.MULTILINE)
    assert len(rows) == 7
    for expression, shown in rows:
        assert repr(eval(expression, {"tree": tree, "Tree": Tree})) == shown


@pytest.mark.parametrize("as_file", [True, False])
def test_a_file_or_a_module_is_loaded_once(file, as_file):
    with pytest.raises(ValueError, match="mutation must be one of"):
        Settings(mutation="mirror")
    for _ in range(2):
        plugins.load(str(file) if as_file else "my_operators")
    tree = Tree.parse("p3(x1,x2)")
    made = mutate_at(tree, None, None, Settings(mutation="mirror"), 2, seed=0)
    assert (str(made.child), len(plugins.loaded)) == ("p3(x2,x1)", 1)


@pytest.mark.parametrize("source", ["no_such_file.py", "no_such.module", "folder/name", ""])
def test_a_missing_plug_in_is_refused(source):
    with pytest.raises(ValueError, match="there is no"):
        plugins.load(source)


def test_a_plug_ins_own_missing_import_is_not_mistaken_for_its_absence(file):
    file.write_text("import no_such_library")
    with pytest.raises(ModuleNotFoundError, match="no_such_library"):
        plugins.load("my_operators")


@pytest.mark.parametrize(
    ("kind", "result"),
    [("mutation", None), ("mutation", Tree.parse("p1(x1,x99)")), ("selection", [0.5] * 100)],
)
def test_a_wrong_result_names_the_operator_and_leaves_the_run(run, kind, result):
    getattr(plugins, kind)("wrong")(lambda *arguments: result)
    population = run.population
    run.update(**{kind: "wrong"})
    with pytest.raises(ValueError, match=f"{kind} 'wrong' must return"):
        run.step()
    assert (run.generation, run.population) == (20, population)
