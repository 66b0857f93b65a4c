import io
import re
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

import workbench
from core import Dataset, Settings
from tests.workbench.settling import opened, settle
from workbench.cards.card import Card
from workbench.plots import palette
from workbench.plots.chart import Chart
from workbench.plots.figures.charts import GLYPHS
from workbench.state.runs import Source
from workbench.state.tune.plan import Plan
from workbench.state.workspace import Workspace
from workbench.widgets import Buttons, Stack, Table, Text

SVG = "{http://www.w3.org/2000/svg}"
NAME = "$a_$<b>&"


def texts(card):
    return [text.text for text in ElementTree.fromstring(card.svg()).iter(f"{SVG}text")]


def cards_of(page):
    return {view.title: view for view in page.on_show if isinstance(view, Card)}


class Sample(Card):
    title = "Sample"


@pytest.fixture
def workspace():
    workspace = Workspace()
    yield workspace
    workspace.close()


@pytest.mark.slow
def test_a_point_is_drawn_where_the_axes_put_it():
    chart = Chart(None, None, y_log=True, x_range=(0, 1), y_range=(1, 2))
    chart.limits((0, 10), (1, 1000))
    chart.bars("#0000ff", alpha=1, bottom="bottom").show(left=0, right=10, bottom=1, top=1000)
    chart.dots("#ff0000", size=12, alpha=1).show(x=[2.5, np.nan], y=[100, np.inf])
    pixels = np.array(Image.open(io.BytesIO(Sample(chart).sheet().file("png"))))[..., :3]
    assert pixels.shape == (1080, 1920, 3)
    frame, dot = (np.argwhere((pixels == rgb).all(2)) for rgb in ((0, 0, 255), (255, 0, 0)))
    place = (dot.mean(0) - frame.min(0)) / np.ptp(frame, axis=0)
    assert place == pytest.approx([1 / 3, 0.25], abs=0.005)


def test_text_stays_text_and_controls_are_left_out():
    chart, table = Chart(NAME, "日本\x00"), Table()
    chart.line(palette.BEST, f"key {NAME}").show(x=[0, 1], y=[0, 1])
    table.show({f"head {NAME}": [0.25]})
    hidden, hint = Stack(Text("hidden"), visible=False), Text("Size 3. Click a node.", "caption")
    card = Sample(chart, table, hidden, hint, Buttons({"Start": print}))
    card.page_origin = lambda: [("problem", NAME), ("mu", "0.01"), ("max_size", "31")]
    shown = set(texts(card))
    assert {"Sample", NAME, f"key {NAME}", f"head {NAME}", "0.25", "Size 3.", "日本�"} <= shown
    assert f"{NAME} · μ = 0.01 · max size = 31" in shown and not {"hidden", "Start"} & shown


def test_letters_that_the_fonts_lack():
    words = "\N{FIRST STRONG ISOLATE}לחץ\N{POP DIRECTIONAL ISOLATE} दबाव ⏱"
    card = Sample(Text(words, "code"), Text(words, "heading"))
    assert texts(card).count(words) == 2 and card.sheet().file("png").startswith(b"\x89PNG")


def test_a_long_text_wraps_and_the_figure_grows():
    card = Sample(Text("word " * 600))
    assert " ".join(texts(card)[1:]).split() == ["word"] * 600
    assert float(ElementTree.fromstring(card.svg()).get("height").removesuffix("pt")) > 405


def test_every_glyph_that_a_card_uses_can_be_drawn():
    source = "".join(file.read_text("utf-8") for file in Path(workbench.__path__[0]).rglob("*.py"))
    glyphs = set(re.findall(r'\.add\(\s*"([A-Z]\w+)"', source))
    assert glyphs - {"Rect", "ImageRGBA"} == set(GLYPHS)


@pytest.mark.slow
@pytest.mark.parametrize("inputs", [1, 2, 3])
def test_the_cards_of_evolve(workspace, inputs):
    X = np.random.default_rng(0).normal(size=(40, inputs))
    data = Dataset.from_arrays(X, X.sum(1) ** 2, names=[NAME, "b", "c"][:inputs], validation=0.25)
    workspace.controller.start(Source(data), Settings(population=20, mu=0.01), 3)
    for _ in range(4):
        workspace.controller.step()
    cards = cards_of(opened(workspace, "evolve"))
    for title in cards if inputs == 2 else ("Best network", "Model and data"):
        shown = texts(cards[title])
        assert any(text.startswith(title) for text in shown)
        assert any("seed = 3 · generation = 4 · population = 20 · μ = 0.01" in t for t in shown)
    genes = workspace.controller.best.tree.genes
    assert texts(cards["Best network"]).count(NAME) == genes.count(-1) > 0
    links = re.findall(r'href="([^"]{5})', cards["Best network"].svg())
    assert all(link.startswith(("#", "data:")) for link in links)


@pytest.mark.slow
def test_other_pages_give_their_own_settings_and_legends(workspace):
    page = opened(workspace, "semantic")
    page.player.step()
    settle(workspace, page.draw)
    shown = texts(cards_of(page)["Step size"])
    assert {"Semantic", "Coefficient"} <= set(shown) and any("k = 10" in text for text in shown)
    workspace.get(Plan).change("seeds", 3)  # The opening map would start by itself.
    assert {"Mutation μ", "0.002"} <= set(texts(cards_of(opened(workspace, "tune"))["μ × κ map"]))


def test_the_menu_saves_a_figure_from_a_job(workspace):
    card, sent = cards_of(opened(workspace, "evolve"))["Sizes"], []
    card._heading.tell = sent.append
    card._heading.receive("svg")
    assert not sent
    settle(workspace)
    assert re.fullmatch(r"sizes_.*seed=0.*\.svg", sent[0]["download"])
    assert sent[0]["content"].tobytes().decode() == card.svg()
