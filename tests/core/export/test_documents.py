import re
from dataclasses import replace
from itertools import pairwise
from xml.etree import ElementTree

import networkx as nx
import numpy as np

from core.export import export

SVG = "{http://www.w3.org/2000/svg}"


def test_latex_of_a_short_formula_with_its_error_and_guard(fitted):
    X = np.array([[a, b] for a in range(11) for b in (0, 1e6)])
    model = fitted("p1(x1,x2)", X, 3 - 2e-6 * X.prod(axis=1), names=["rain_%", "λ"])
    text = export(model, "latex")
    product = r"\text{[rain\_\%]} \cdot \text{\ensuremath{\lambda}}"
    assert rf"\text{{y}} &= 3 - 2 \times 10^{{-6}} \cdot {product}" in text
    assert "differs from the model by at most" in text
    assert r"\text{[rain\_\%]} &\in [-1,\ 11]" in text
    assert r"\text{valid for } 0 &\le \text{[rain\_\%]} \le 10" in text
    assert r"\in" not in export(replace(model, guard=False), "latex")


def test_latex_spells_the_signs_of_units_that_tex_does_not_know(fitted):
    X = np.random.default_rng(0).random((20, 2))
    text = export(fitted("p1(x1,x2)", X, X.sum(axis=1), names=["∆CO₂", "s⁻¹ ℃"]), "latex")
    assert r"[\ensuremath{\Delta}CO\textsubscript{2}]" in text
    assert r"[s\textsuperscript{\ensuremath{-}}\textsuperscript{1} °C]" in text


def test_no_name_becomes_a_latex_command(awkward):
    body = export(awkward[0], "latex").split(r"\begin{document}")[1]
    assert r"\textbackslash{}input\{x\}" in body
    bare = re.sub(r"\\[\\#$%&_{}]", "", body)
    assert not set(bare) & set("%#$~<>\0")
    assert bare.count("{") == bare.count("}")
    assert all(line.count("&") <= 1 for line in bare.splitlines())


def test_svg_shows_every_vertex_as_text_without_overlap(awkward):
    svg = ElementTree.fromstring(export(awkward[0], "svg"))
    groups = svg.findall(f"{SVG}g")
    assert len(groups) == len(svg.findall(f"{SVG}line")) + 1 == awkward[0].tree.size
    assert {"<b>x</b>", "Temp (°C)", "a (2)"} < {g.find(f"{SVG}text").text for g in groups}
    leaves = sorted(
        [float(box.get(name)) for name in ("y", "x", "width")]
        for box in svg.findall(f"{SVG}g/{SVG}rect")
    )
    assert all(a[0] < b[0] or a[1] + a[2] < b[1] for a, b in pairwise(leaves))


def test_graphml_spells_truth_as_xml_does(awkward):
    for guard in (True, False):
        text = export(replace(awkward[0], guard=guard), "graphml")
        assert f">{str(guard).lower()}<" in text
        assert nx.parse_graphml(text).graph["guard"] is guard


def test_graphml_holds_all_that_a_prediction_needs(awkward):
    model, X = awkward
    graph = nx.parse_graphml(export(model, "graphml"))

    def value(vertex):
        at = graph.nodes[vertex]
        if children := {edge["operand"]: value(child) for child, edge in graph[vertex].items()}:
            a, b = children["a"], children["b"]
            terms = {"1": 1, "a": a, "b": b, "ab": a * b, "aa": a * a, "bb": b * b}
            z = sum(at[f"w_{name}"] * term for name, term in terms.items())
        else:
            z = (X[:, -1 - model.tree.genes[int(vertex)]] - at["mean"]) / at["scale"]
        return np.clip(z, at["low"], at["high"])

    assert "<b>x</b>" in nx.get_node_attributes(graph, "label").values()
    predicted = graph.graph["mean"] + graph.graph["scale"] * value("0")
    np.testing.assert_allclose(predicted, model.predict(X), rtol=1e-9)


def test_latex_spells_accented_greek_and_says_what_other_scripts_need(fitted):
    X = np.random.default_rng(0).random((20, 2))
    greek = export(fitted("p1(x1,x2)", X, X.sum(axis=1), names=["πίεση", "Όγκος"]), "latex")
    assert greek.isascii()
    assert r"\acute{\text{\ensuremath{\iota}}}" in greek
    assert "xelatex" not in greek
    other = export(fitted("p1(x1,x2)", X, X.sum(axis=1), names=["Выход", "b"]), "latex")
    assert "pdflatex lacks: В д о х ы\n% Compile with xelatex" in other
    assert r"\usepackage{fontspec}" in other


def test_latex_breaks_a_product_of_long_names(fitted):
    X = np.random.default_rng(0).random((20, 2))
    text = export(fitted("p1(x1,x2)", X, X.prod(axis=1), names=["a" * 40, "b" * 40]), "latex")
    assert " \\\\\n&\\quad \\cdot \\text{bbb" in text
