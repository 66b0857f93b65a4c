from base64 import b64decode
from html.parser import HTMLParser

import numpy as np
import pytest

from core.export import document as d
from core.support.refusal import Refusal

MARKUP = '</script><b id="x">A & B</b><script type="application/json" id="data">1</script>'


class Parsed(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, text):
        self.texts.append(text)


def test_text_stays_text_and_the_data_come_back():
    svg = '<svg xmlns="http://www.w3.org/2000/svg"><text>μ</text></svg>'
    blocks = [
        *(make(MARKUP) for make in (d.heading, d.paragraph, d.code, d.link)),
        d.link(f"http://localhost/?{MARKUP}", MARKUP),
        d.table({MARKUP: [MARKUP]}),
        d.figure(svg, MARKUP),
    ]
    data = {MARKUP: [MARKUP, 0.1, None, "κ"]}
    html = d.document(MARKUP, blocks, data)
    page = Parsed(html)
    names = [tag for tag, _ in page.tags]
    assert "b" not in names and names.count("script") == names.count("a") == 1
    assert page.texts.count(MARKUP) == 10
    assert b64decode(dict(page.tags)["img"]["src"].partition(",")[2]).decode() == svg
    assert d.read_data(html) == data


def test_cells():
    cells = [np.float32(0.123456), 123456.7, np.int64(123456), None, np.nan]
    texts = [text for text in Parsed(d.table({"n": cells}).html).texts if text.strip()]
    assert texts == ["n", "0.1235", "123457", "123456", "–", "–"]


def test_missing_or_damaged_data_are_refused():
    whole = d.document("Lab", [], [1, 2])
    deep = whole.replace("[1, 2]", "[" * 100_000)
    for html in (d.document("Lab", []), whole[:-20], whole.replace("2]", "2"), deep):
        with pytest.raises(Refusal, match="data"):
            d.read_data(html)
