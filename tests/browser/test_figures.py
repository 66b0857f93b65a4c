import io
import re

from PIL import Image
from playwright.sync_api import expect

from core import Dataset, Run, Settings
from tests.browser.driving import Tab
from workbench import notebook


def test_a_card_saves_as_a_figure_and_the_page_prints_on_one_sheet(tab):
    tab.open("problem=waves&population=20&generation=3&theme=dark")
    card, files = tab.card("Best network"), {}
    for kind in ("SVG", "PNG"):
        card.get_by_role("button", name="Download").click()
        files[kind] = tab.download(card.get_by_role("button", name=f"Figure as {kind}"))
    assert b"generation = 3" in files["SVG"]
    assert Image.open(io.BytesIO(files["PNG"])).size == (1920, 1080)

    assert len(re.findall(rb"/Type /Page\b", tab.page.pdf(prefer_css_page_size=True))) == 1
    expect(tab.page.locator("html")).to_have_attribute("data-theme", "dark")
    tab.page.emulate_media(media="print")
    expect(tab.button("Play")).to_be_hidden()
    tab.sees("problem=waves")


def test_the_app_of_a_notebook_goes_on_from_its_run(browser, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    data = Dataset.from_arrays(*Dataset.builtin("waves").part("train"))
    run = Run(data, Settings(population=20))
    run.step(7)
    app = notebook.app(run)
    tab = Tab(browser, app.url.partition("?")[0])
    try:
        tab.open().at(7)
        tab.click("Step")
        tab.at(8)
        assert run.generation == 7 and tab.faults + tab.errors() == []
    finally:
        tab.close()
        app.close()
