import pytest

from core import Tree
from core.analysis.named_text import with_names, with_numbers
from core.model.tree import TreeSyntaxError

FROM_ZERO = ("x0", "x1", "x2", "x3")


@pytest.mark.parametrize(
    "name", ["p1", "#", "a, (b)", "m [s]]", "[", "x1", "X2", " a", "לחות", "T"]
)
def test_any_name_is_read_back(name):
    names, text = ("t", name), "p1(p2(x2,#),x1)"
    assert with_numbers(with_names(text, names), names) == text


def test_names_and_numbers_mix_where_that_is_clear():
    assert with_numbers("p1(LAG 1,x2)", ("lag 1", "lag 2")) == "p1(x1,x2)"


def test_names_that_count_from_zero_win():
    assert with_numbers("p1(x0,x3)", FROM_ZERO) == "p1(x1,x4)"
    assert with_names("p1(x3,x5)", FROM_ZERO) == "p1(x2,[input 5])"
    with pytest.raises(TreeSyntaxError):
        Tree.parse(with_numbers("p1(x0,x4)", FROM_ZERO))
