import http.client
import socket
from urllib.parse import urlsplit

import pytest
from bokeh.server.util import check_allowlist

from tests.browser.driving import serving
from workbench.cli import main, serve
from workbench.server import serving as server
from workbench.server.hosts import Host, is_known

WEBSOCKET = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "dGhlIHNhbXBsZSBub25jZQ==",
}


def ask(port, host, path="/", address="127.0.0.1", **headers):
    """Always to loopback: `host` is only the header."""
    connection = http.client.HTTPConnection(address, port, timeout=60)
    try:
        connection.request("GET", path, headers={"Host": host, **headers})
        answer = connection.getresponse()
        return answer.status, answer.read().decode()
    finally:
        connection.close()


@pytest.fixture(scope="module")
def port():
    names = "--host", "Lab.Example", "--host", "secure.example:443", "--host", "::1"
    with serving(*names) as process:
        yield urlsplit(process.url).port


@pytest.mark.slow
def test_an_unknown_name_gets_a_page_that_says_why_on_every_route(port):
    for host in (f"other.example:{port}", "lab.example.other.example", "127.0.0.1.other.example"):
        for path in ("/", "/login", "/static/js/bokeh.min.js"):
            status, page = ask(port, host, path)
            assert status == 403 and f"--host {host.split(':')[0]} " in page
        assert ask(port, host, "/ws", Origin=f"http://{host}", **WEBSOCKET)[0] == 403


@pytest.mark.slow
def test_given_names_and_numeric_addresses_get_the_page_and_the_websocket(port):
    given = f"LAB.example:{port}", "lab.example", "lab.example.:443", "Secure.Example"
    own = f"localhost:{port}", socket.gethostname(), f"127.0.0.2:{port}", f"[::1]:{port}"
    for host in (*given, *own):
        assert ask(port, host)[0] == 200, host
        assert ask(port, host, "/ws", Origin=f"http://{host}", **WEBSOCKET)[0] == 101, host


@pytest.mark.slow
def test_behind_a_proxy_that_rewrites_the_host_only_given_origins_connect(port):
    given = "http://lab.example", "https://lab.example", "https://secure.example", "http://[::1]"
    for origin in (*given, "https://other.example", "http://lab.example:1", "http://localhost"):
        status, _ = ask(port, f"127.0.0.1:{port}", "/ws", Origin=origin, **WEBSOCKET)
        assert status == (101 if origin in given else 403), origin


@pytest.mark.slow
def test_it_serves_on_ipv6():
    try:
        server.free_port("::1", 0)
    except ValueError:
        pytest.skip("this machine has no IPv6 loopback")
    with serving("--address", "::1") as process:
        url = urlsplit(process.url)
        assert url.hostname == "::1" and ask(url.port, url.netloc, address="::1")[0] == 200


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        ("Lab.Example.", "http://lab.example:5006/"),
        ("lab.example:80", "http://lab.example/"),
        ("lab.example:443", "https://lab.example/"),
        ("Hörsaal.example:8080", "http://xn--hrsaal-wxa.example:8080/"),
        ("0:0::1", "http://[::1]:5006/"),
        ("[::1]:8080", "http://[::1]:8080/"),
    ],
)
def test_a_host_as_typed_matches_what_a_browser_sends(typed, url):
    host, sent = Host.parse(typed), urlsplit(url).netloc
    assert host.url(5006) == url and check_allowlist(sent, host.origins(5006))
    assert is_known(Host.parse(sent).name, [host])


@pytest.fixture
def served(monkeypatch):
    """The arguments of a server that is never started."""
    calls = []
    monkeypatch.delenv(serve.PASSWORD_VARIABLE, raising=False)
    monkeypatch.setattr(serve.options, "current", serve.options.current)
    monkeypatch.setattr(server, "free_port", lambda address, port: port)
    monkeypatch.setattr(server, "serve", lambda *arguments: calls.append(arguments))
    return calls


def test_a_server_on_every_network_answers_under_each_address_that_it_hands_out(served):
    assert main(["serve", "--address", "0.0.0.0", "--password", " some words "]) == 0
    ((_, _, hosts, password, *_),) = served
    assert all(is_known(address, hosts) for address in server.own_addresses("0.0.0.0"))
    assert password == "some words"


@pytest.mark.parametrize(
    ("flags", "variable", "why"),
    [
        (["--password", ""], None, "password is empty"),
        (["--password", " "], None, "password is empty"),
        ([], "", "password is empty"),
        (["--host", "https://lab.example/"], None, "NAME:PORT"),
        (["--host", ""], None, "NAME:PORT"),
    ],
)
def test_bad_flags_start_no_server(served, flags, variable, why, monkeypatch, capsys):
    if variable is not None:
        monkeypatch.setenv(serve.PASSWORD_VARIABLE, variable)
    assert main(["serve", *flags]) == 1
    assert not served and why in capsys.readouterr().err
