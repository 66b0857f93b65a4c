from core.analysis.typed import read_tree
from core.model.tree import FIGURE_2_1
from workbench.cards.typed import TypedField
from workbench.state.operators.page import OperatorsState
from workbench.state.workspace import Workspace
from workbench.widgets import Words


def test_the_mark_stands_under_the_fault_of_a_long_text():
    workspace = Workspace()
    state = workspace.get(OperatorsState)
    state.enter("a", "p1(x1,\t" * 20 + "?" + ")" * 50)
    field = TypedField(state, "a", Words("", "A"), read_tree, workspace.controller)
    field.draw()
    assert state.parsed("a", read_tree, FIGURE_2_1) == FIGURE_2_1
    _, text, mark = field.error.state["text"].splitlines()
    assert text[mark.index("^")] == "?" and len(text) < 50 and "\t" not in text
