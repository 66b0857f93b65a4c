import pytest

from tests.browser.driving import Tab, chromium, serving


@pytest.fixture(scope="package")
def server():
    with serving() as server:
        yield server


@pytest.fixture(scope="package")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def tab(browser, server):
    tab = Tab(browser, server.url)
    yield tab
    crashes = [text for text in tab.errors() if "went wrong" in text]
    tab.close()
    assert tab.faults + crashes == []
