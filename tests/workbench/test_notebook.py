import json
from pathlib import Path
from urllib.error import HTTPError, URLError
from urllib.parse import urlencode, urljoin
from urllib.request import ProxyHandler, build_opener

import holoviews as hv
import numpy as np
import pytest

from core import Dataset, Run, Settings, Tree
from core.data.problems import ProblemChoice
from workbench import notebook
from workbench.state import links
from workbench.state.controller import Controller

DOCS = Path(__file__).parents[2] / "docs"


@pytest.fixture(scope="module")
def run():
    run = Run(Dataset.builtin("waves"), Settings(population=30, mu=0.01), seed=2)
    run.step(5)
    run.update(kappa=3)
    run.step(3)
    return run


def test_a_link_gives_the_run_at_its_cursor():
    controller = Controller()
    controller.choose(ProblemChoice("waves", noise=0.2), Settings(population=20), 5)
    for number in range(9):
        controller.step()
        if number == 2:
            controller.update(mu=0.05)
            controller.inject(Tree.parse("p3(x1,x2)"))
    controller.seek(6)
    query = urlencode(links.run_query(controller))
    for text in (f" https://lab.example.org/pnn/?page=timeline&{query}#top\n", query, f"?{query}"):
        run = notebook.from_link(text)
        assert run.generation == 6 and run.population == controller.generation.population
    assert notebook._source(run.data).choice == controller.choice


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("waves", "not a link"),
        ("http://localhost/?problem=waves&mu=7", "mu"),
        ("http://localhost/?problem=wave", "problem"),
        ("http://localhost/?data=own&seed=0", "own data"),
        ("http://localhost/?lesson=sphere", "only a lesson"),
    ],
)
def test_a_link_that_would_give_another_run_is_refused(text, cause):
    with pytest.raises(ValueError, match=cause):
        notebook.from_link(text)


@pytest.mark.slow
def test_plots_hold_the_runs_numbers(run):
    plots, summary = {name: notebook.plot(run, name) for name in notebook.PLOTS}, run.summary()
    for plot in plots.values():
        assert hv.render(plot, backend="bokeh").renderers
    curve = plots["convergence"].Curve.Validation
    assert curve["error"] == pytest.approx(summary["validation_mse"])
    assert list(plots["sizes"].Curve.Best["size"]) == list(summary["best_size"])
    bars = [each.dimension_values(3).sum() for each in plots["distances"]]
    assert sum(bars) == pytest.approx((run.evaluations - summary["evaluations"][0]) / 8)
    assert max(len(each) for each in plots["landscape"].Scatter) == 30
    with pytest.raises(ValueError, match="convergence"):
        notebook.plot(run, "size")


@pytest.mark.slow
def test_plots_of_generation_0_without_validation_rows():
    X = np.random.default_rng(0).normal(size=(30, 3))
    run = Run(Dataset.from_arrays(X, X.prod(1)), Settings(population=10))
    for name in notebook.PLOTS:
        assert hv.render(notebook.plot(run, name), backend="bokeh").renderers


@pytest.mark.slow
def test_the_app_answers_only_under_its_secret_and_until_it_is_closed(run):
    app, fetch = notebook.app(run), build_opener(ProxyHandler({})).open
    assert app.url.startswith("http://127.0.0.1:") and app.url in app._repr_html_()
    assert b"PNN Workbench" in fetch(app.url).read()
    with pytest.raises(HTTPError, match="404"):
        fetch(urljoin(app.url, "/"))
    app.close()
    with pytest.raises(URLError):
        fetch(app.url)


def executed(name):
    """The notebook's variables, and the value of its last cell."""
    names = {}
    for cell in json.loads((DOCS / name).read_text(encoding="utf-8"))["cells"]:
        if cell["cell_type"] == "code":
            assert not cell["outputs"]
            *before, last = cell["source"]
            exec("".join(before), names)
            value = eval(last, names)
    return names, value


@pytest.mark.slow
def test_the_notebook_of_a_run():
    names, app = executed("a-run.ipynb")
    app.close()
    assert names["run"].generation == names["other"].generation == 30


@pytest.mark.slow
def test_the_homework_notebook():
    names, distances = executed("homework.ipynb")
    means = names["children"].groupby("operator")["distance"].mean()
    assert means["mutation"] <= 2 < means["crossover"]
    assert distances["σG⁺z"] < distances["coefficient"] / 100
