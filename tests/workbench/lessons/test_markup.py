import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from workbench.lessons.markup import Element, escaped, parse


def elements(nodes):
    for node in nodes:
        if isinstance(node, Element):
            yield node
            yield from elements(node.children)


def words(nodes):
    return "".join(node if isinstance(node, str) else words(node.children) for node in nodes)


def test_markdown_and_mathematics_become_elements():
    nodes = parse("# A\n\n- **b** `c`\n\n$\\frac{\\mu}{2} < x$\n$$y$$")
    tags = [element.tag for element in elements(nodes)]
    assert tags[:5] == ["h3", "ul", "li", "strong", "code"] and "mfrac" in tags
    assert words(nodes) == "Ab cμ2<x y" and nodes[-1].children[-1].attributes == {
        "display": "block"
    }


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("<script>alert(1)</script>", "<script>alert(1)</script>"),
        ("![a picture](http://example.org/a.png)", "a picture"),
        ("[a](file.txt) [b](mailto:x)", "a b"),
        (r"$\text{<b>a</b>}$", "<b>a</b>"),
        (r"$\href{http://example.org}{a}$", "a"),
        ("From $5 to $6", "From $5 to $6"),
    ],
)
def test_nothing_runs_or_is_fetched(text, shown):
    nodes = parse(text)
    assert words(nodes) == shown
    for element in elements(nodes):
        assert element.tag in ("p", "math", "mrow", "mi", "mtext")
        assert element.attributes.keys() <= {"display"}


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(st.text("ab1 *_$\\<>&;#-.[]()`|!", min_size=1).map(str.strip))
def test_escaped_text_is_shown_as_it_stands(text):
    assert words(parse(escaped(text))) == text
