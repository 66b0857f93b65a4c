"""The user's names and the labels on screen, on the pages and in their files."""

from pathlib import Path

import pytest

from core import Tree
from core.data.preparing.preparation import prepare
from core.data.reading.table import read_table
from tests.workbench.pages.sections import cards_of, on_friedman
from tests.workbench.settling import opened
from workbench.cards.card import csv_file
from workbench.cards.operators.sandbox import SandboxFormula, SandboxTrees
from workbench.cards.theory.markov import SpaceChoice
from workbench.cards.tune.controls import PlanControls
from workbench.state.links import Link

INLET, OUTLET = "[Temperature (inlet), °C]", "[Temperature (outlet), °C]"
HUMIDITY = "\u2068לחות\u2069"


@pytest.fixture
def workspace():
    workspace = on_friedman(0)
    workspace.controller.use_table(prepare(read_table(Path(__file__).with_name("long-names.csv"))))
    return workspace


def enter(form, name, text):
    form.receive({"name": name, "value": text, "held": False})


def test_the_sandbox_takes_names_and_its_link_keeps_numbers(workspace):
    page = opened(workspace, "operators")
    page.state.restore(Link({"operators.a": ["p4(x3,x1)"]}))
    cards = cards_of(workspace, page, "sandbox")
    field = cards[SandboxTrees]._fields[0]
    assert field.form.values["a"] == f"p4({HUMIDITY},{INLET})"
    assert HUMIDITY in cards[SandboxFormula]._formula.state["text"]
    assert cards[SandboxTrees].table()["tree"][0] == f"p4(לחות,{INLET})"

    enter(field.form, "a", f"p2({OUTLET},{HUMIDITY})")
    assert ("operators.a", "p2(x2,x3)") in page.state.link()
    assert page.state.tree("a") == Tree.parse("p2(x2,x3)")
    enter(field.form, "a", f"p2({OUTLET},[wind])")
    page.draw()
    problem, text, mark = field.error.state["text"].splitlines()
    assert problem == "Tree A: No input is called [wind] at character 31."
    assert text[mark.index("^") :] == "[wind])"


def test_markov_lists_its_trees_by_name(workspace):
    card = cards_of(workspace, opened(workspace, "theory"), "markov")[SpaceChoice]
    assert f"p4({INLET},{OUTLET})" in card.table()["Tree"]


def test_a_file_is_named_after_its_run():
    workspace = on_friedman(2)
    card = cards_of(workspace, opened(workspace, "operators"), "sandbox")[SandboxTrees]
    parts = csv_file(card.title, card.origin(), {}).name.removesuffix(".csv").split("_")
    assert {"friedman", "seed=0", "generation=2", "mu=0.01", "population=40"} <= set(parts)
    assert not [part for part in parts if part.startswith("changes")]
    long = [csv_file("A", [("problem", "../й" * 200), ("seed", s)], {}).name for s in "01"]
    assert long[0] != long[1] and "/" not in long[0] and len(long[0].encode()) < 255


def test_tune_says_how_a_list_was_read(workspace):
    controls = workspace.build(PlanControls)
    enter(controls._form, "kappa", "1,2")
    controls.refresh()
    assert controls._form.state["notes"]["kappa"].startswith("Read as one value: 1.2.")
    assert controls._form.state["notes"]["mu"] == "Read as 3 values: 0; 0.002; 0.02"


def test_a_refused_setting_goes_by_its_label():
    workspace = on_friedman(1)
    workspace.actions.attempt(lambda: workspace.controller.update(max_size=3))
    assert workspace.actions.notices[-1][1].startswith("Size cap cannot go below")
