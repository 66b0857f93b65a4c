"""Each computing export is really run, and must give what `predict` gives."""

import csv
import io
import json
import math
import subprocess
import sys
from dataclasses import replace
from xml.etree import ElementTree

import ironcalc
import networkx as nx
import numpy as np
import openpyxl
import pandas as pd
import pytest

from core import Dataset, Tree
from core.export import LANGUAGES, export, file_content
from core.export.excel import workbook
from core.model import model_file
from core.model.expression import FUNCTIONS, Power, Product, Sum
from core.model.formula import TYPED, expanded, nested, readable
from core.model.model import Model


def run(*command, text=""):
    return subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout


def by_python(model, X, folder):
    (folder / "formula.py").write_bytes(file_content(model, "python"))
    script = (
        "import json, runpy, sys; predict = runpy.run_path(sys.argv[1])['predict'];"
        "print(predict(json.load(sys.stdin)).tolist())"
    )
    return json.loads(
        run(sys.executable, "-c", script, folder / "formula.py", text=json.dumps(X.tolist()))
    )


def by_c(model, X, folder, function="predict"):
    rows = ",".join("{" + ",".join(map(repr, row)) + "}" for row in X.tolist())
    main = f"""#include <stdio.h>
        int main(void) {{
            const double X[][{X.shape[1]}] = {{{rows}}};
            for (int i = 0; i < {len(X)}; i++) printf("%.17g ", {function}(X[i]));
        }}"""
    source = export(model, "c") + main
    flags = ("-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror")
    run("gcc", *flags, "-x", "c", "-", "-lm", "-o", folder / "formula", text=source)
    return [float(word) for word in run(folder / "formula").split()]


def by_workbook(model, X, folder, column=1):
    (folder / "formula.xlsx").write_bytes(workbook(model, X))
    book = ironcalc.load_from_xlsx(str(folder / "formula.xlsx"), "en", "UTC")
    book.evaluate()
    return [book.get_cell_value(0, row + 2, X.shape[1] + column) for row in range(len(X))]


def pasted(model):
    book = ironcalc.create("pasted", "en", "UTC")
    for row, cells in enumerate(csv.reader(io.StringIO(export(model, "excel")), "excel-tab"), 1):
        for column, cell in enumerate(cells, 1):
            book.set_user_input(0, row, column, cell)
    return book


def by_pasting(model, X, folder):
    book, results = pasted(model), []
    for row in X.tolist():
        for column, value in enumerate(row, 1):
            book.update_cell_with_number(0, 2, column, value)
        book.evaluate()
        results.append(book.get_cell_value(0, 2, len(row) + 1))
    return results


def pruned(model, locus, terms):
    weights = model.network.weights.copy()
    weights[locus, terms] = 0
    return replace(model, body=replace(model.body, weights=weights))


CASES = {
    "guarded": lambda model: model,
    "unguarded": lambda model: replace(model, guard=False),
    "a law": lambda model: replace(model, law=True),
    "a branch pruned away": lambda model: pruned(model, 0, [1, 3, 4]),
    "a constant": lambda model: pruned(model, 0, slice(None)),
}


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("compute", [by_python, by_c, by_workbook, by_pasting])
def test_an_export_reproduces_predict(awkward, compute, case, tmp_path):
    model, X = CASES[case](awkward[0]), awkward[1]
    np.testing.assert_allclose(compute(model, X, tmp_path), model.predict(X), rtol=1e-9)


@pytest.mark.parametrize("guard", [True, False])
@pytest.mark.parametrize("compute", [by_python, by_c, by_workbook])
def test_an_export_derives_its_own_inputs(derived, compute, guard, tmp_path):
    model, X = replace(derived[0], guard=guard), derived[1]
    np.testing.assert_allclose(compute(model, X, tmp_path), model.predict(X), rtol=1e-9)


def test_the_rows_above_do_need_the_guard(awkward):
    model, X = awkward
    assert np.abs(model.predict(X) - replace(model, guard=False).predict(X)).max() > 0.1


def test_python_keeps_the_names_and_matches_a_data_frame_by_them(awkward, fitted):
    exec(export(awkward[0], "python"), module := {})
    assert (tuple(module["INPUTS"]), module["TARGET"]) == (awkward[0].names, awkward[0].target)
    frame = pd.DataFrame(np.random.default_rng(0).random((20, 2)), columns=["a", "b"])
    exec(export(fitted("p1(x1,x2)", frame, frame.a - frame.b), "python"), module)
    np.testing.assert_allclose(module["predict"](frame[["b", "a"]]), frame.a - frame.b)
    with pytest.raises(ValueError, match=r"shape \(rows, 2\)"):
        module["predict"](np.ones((4, 3)))


def predictors(model):
    exec(export(model, "python"), module := {})
    return model.predict, module["predict"]


@pytest.mark.parametrize("which", range(2))
def test_a_frame_is_matched_by_name_or_refused(fitted, which):
    frame = pd.DataFrame(np.random.default_rng(0).random((20, 3)), columns=["a", "idle", "b c"])
    y = frame.a - 2 * frame["b c"]
    predict = predictors(fitted("p1(x1,x3)", frame, y))[which]
    shouted = frame.rename(columns=str.upper).iloc[:, ::-1]
    for X in (shouted, frame[["b c", "a"]], frame.assign(more="text"), pd.DataFrame(frame.values)):
        np.testing.assert_allclose(predict(X), y)
    for names in (["p", "q", "r"], ["b c", "q", "r"], ["A", "A", "b c"]):
        with pytest.raises(ValueError, match=r"lacks the columns \['a'"):
            predict(frame.set_axis(names, axis=1))


@pytest.mark.parametrize("which", range(2))
def test_names_that_differ_only_in_case_are_not_mixed_up(fitted, which):
    frame = pd.DataFrame(np.random.default_rng(0).random((20, 3)), columns=["t", "T", "p"])
    predict = predictors(fitted("p1(x1,x3)", frame, frame.t - frame.p))[which]
    np.testing.assert_allclose(predict(frame.iloc[:, ::-1]), frame.t - frame.p)
    with pytest.raises(ValueError, match="lacks"):
        predict(frame[["T", "p"]])


@pytest.mark.parametrize("which", range(2))
@pytest.mark.parametrize("names", [["p", "q", "r"], ["x0", "x1", "x2"]])
def test_a_model_of_unnamed_inputs_takes_a_frame_by_position(fitted, names, which):
    X = np.random.default_rng(0).random((20, 3))
    predict = predictors(fitted("p1(x1,x2)", X, X[:, 0] - X[:, 1]))[which]
    np.testing.assert_allclose(predict(pd.DataFrame(X, columns=names)), X[:, 0] - X[:, 1])


def test_python_gives_no_number_for_a_masked_value(awkward):
    X = np.ma.array(awkward[1][:2])
    X[0, 0] = np.ma.masked
    assert np.isnan(predictors(awkward[0])[1](X)).tolist() == [True, False]


def test_each_computing_export_tells_which_rows_are_in_range(fitted, tmp_path):
    grid = np.array([[a, 0.5, b] for a in (-0.1, 3, 7e22) for b in (1, 2)])
    model = fitted("p1(x1,x3)", grid, grid[:, 2])
    X, expected = np.array([[-0.1, 99, 2], [7e22, 0, 1], [-0.2, 0, 1], [0, 0, 2.01]]), [1, 1, 0, 0]
    exec(export(model, "python"), module := {})
    assert module["in_range"](X).tolist() == module["in_range"](X[:, ::2]).tolist() == expected
    assert by_c(model, X, tmp_path, "(double)in_range") == expected
    assert by_workbook(model, X, tmp_path, column=2) == expected


@pytest.mark.parametrize("constant", [False, True])
def test_nothing_written_names_an_unused_input(fitted, constant):
    X = np.random.default_rng(0).random((20, 3))
    model = fitted("p1(x2,x1)", X, X[:, 1], names=["who=Ann", "dose", "who=Bob"])
    model = pruned(model, 0, slice(1 if constant else 2, None))
    book = openpyxl.load_workbook(io.BytesIO(file_content(model, "excel")))
    texts = [export(model, language) for language in LANGUAGES]
    for text in (*texts, model_file.to_json(model), str([*book["Model"].values])):
        assert ("who" in text, "dose" in text) == (False, not constant)
    loaded = model_file.from_json(model_file.to_json(model))[0]
    np.testing.assert_array_equal(loaded.predict_with_flags(X), model.predict_with_flags(X))


def test_names_stay_text_in_a_spreadsheet(awkward):
    header = openpyxl.load_workbook(io.BytesIO(file_content(awkward[0], "excel")))["Model"][1]
    assert {cell.data_type for cell in header} == {"s"}
    assert [cell.value for cell in header[4:8]] == ["<b>x</b>", "=1+1", "a (1)", "a (2)"]
    book = pasted(awkward[0])
    book.evaluate()
    assert book.get_cell_value(0, 1, 6) == "=1+1"


def test_an_empty_cell_is_not_taken_for_zero(awkward):
    book = pasted(awkward[0])
    book.clear_cell_contents(0, 2, 1)
    book.evaluate()
    assert book.get_formatted_cell_value(0, 2, len(awkward[0].names) + 1) == "#N/A"


def test_a_very_deep_tree_exports_everywhere_within_excels_limit(fitted):
    X = np.random.default_rng(0).random((50, 2))
    model = fitted(Tree([9] * 64 + [-1] + [-2] * 64), X, np.sin(X).sum(axis=1))
    texts = {language: export(model, language) for language in LANGUAGES}
    assert max(map(len, texts["excel"].split("\t"))) < 8192
    exec(texts["python"], module := {})
    np.testing.assert_allclose(module["predict"](X), model.predict(X), rtol=1e-9)


def test_an_unknown_language_is_refused_by_name(awkward):
    assert export(awkward[0], "LaTeX") == export(awkward[0], "latex")
    with pytest.raises(ValueError, match=r"one of python, excel, .* not 'csv'"):
        export(awkward[0], "csv")


def term(weight, *powers, free=True):
    return Product(weight, tuple(p if isinstance(p, Power) else Power(p) for p in powers), free)


def closed_model(*terms, law=True):
    X = np.random.default_rng(0).uniform(1, 5, (50, 3))
    data = Dataset.from_arrays(X, Sum(terms).values(X), names=["a", "idle", "c"])
    return Model.from_expression(Sum(terms), data, law=law)


EVERY_FUNCTION = (
    term(3.0, Power(0, 1.5), Power(2, -1)),
    *(term(-0.5, Sum((term(1.0), term(0.25, 0, 2)), function)) for function in FUNCTIONS),
    term(2.0, Power(Sum((term(1.0, 2), term(1.0, Power(0, 2)))), -0.5)),
)


@pytest.mark.parametrize("law", [True, False])
@pytest.mark.parametrize("compute", [by_python, by_c, by_workbook, by_pasting])
def test_a_closed_form_is_exported_with_every_function(compute, law, tmp_path):
    model, X = closed_model(*EVERY_FUNCTION, law=law), np.array([[4.0, 0, 5], [20, 7, 0.1]])
    np.testing.assert_allclose(compute(model, X, tmp_path), model.predict(X), rtol=1e-9)
    assert np.isclose(model.predict(X), model.expression.values(X)).tolist() == [True, law]


def test_a_closed_form_prints_what_it_computes():
    model = closed_model(*EVERY_FUNCTION)
    names = {"a": 2.0, "c": 3.0, "ln": np.log} | vars(math)
    printed = eval(readable(model).written(TYPED)[4:].replace("^", "**"), names)
    assert printed == pytest.approx(model.predict([[2, 0, 3]])[0])
    assert "z1 = 1 + 0.25·a·c" in nested(model).text


def test_a_closed_form_has_quotients_and_pi():
    model = closed_model(term(0.25 / np.pi, 0, Power(2, -2), free=False))
    assert expanded(model).text == "y = a/(4·π·c²)"
    assert r"\frac{\text{a}}{4 \cdot \pi \cdot \text{c}^{2}}" in export(model, "latex")


def test_a_closed_form_is_drawn_as_its_operations():
    model = closed_model(term(3.0, Power(0, -0.4)), term(1.0, Sum((term(1.0, 2),), "sin")))
    labels = ["+", "×", "3", "^-0.4", "a", "sin", "c"]
    texts = ElementTree.fromstring(export(model, "svg")).findall(".//{*}text")
    assert [text.text for text in texts] == ["y", *labels]
    graph = nx.parse_graphml(export(model, "graphml"))
    assert [label for _, label in graph.nodes(data="label")] == labels
    assert (nx.is_tree(graph), graph.nodes["3"]["value"]) == (True, -0.4)
