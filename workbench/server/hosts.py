"""Answering only under names that the server was given, against DNS rebinding.

A stranger's site can point its own name at this machine, and a browser then lets that site's
script use the workbench. That takes a name, so numeric addresses are safe, and the port is
immaterial.
"""

import argparse
import html
import ipaddress
import re
import socket
import sys
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from bokeh.server.util import match_host
from bokeh.settings import settings
from tornado.httputil import HTTPMessageDelegate, HTTPServerRequest, split_host_and_port
from tornado.routing import Router
from tornado.web import Application, RequestHandler

from core.support.refusal import Refusal

_PAGE = """<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>PNN Workbench</title>
<body style="font: 16px system-ui, sans-serif; max-width: 36em; margin: 20vh auto; padding: 1em">
<h1>PNN Workbench</h1>
<p>{}</p>
</html>
"""


class Host(NamedTuple):
    name: str  # as a browser sends it: in lower case and ASCII, an IPv6 address in brackets
    port: int | None

    @classmethod
    def parse(cls, text: str) -> "Host":
        """NAME[:PORT], as typed."""
        word = text.strip().lower()
        name, port = (word, None) if _numeric(word) else split_host_and_port(word)
        if ":" in name and _numeric(name):
            return cls(f"[{ipaddress.ip_address(name.strip('[]'))}]", port)
        if not re.fullmatch(r"([\w*-]{1,63}\.)*[\w*-]{1,63}\.?", name) or (port or 0) > 65535:
            raise Refusal(f"--host takes NAME or NAME:PORT, such as lab.example.org, not {text!r}")
        return cls(name.removesuffix(".").encode("idna").decode(), port)

    def url(self, own_port: int) -> str:
        port = self.port or own_port
        scheme = "https" if self.port == 443 else "http"
        return f"{scheme}://{self.name}{'' if self.port in (80, 443) else f':{port}'}/"

    def origins(self, own_port: int) -> list[str]:
        """For a proxy that rewrites `Host`. Bokeh looks an origin without a port up under 80."""
        ports = {self.port} if self.port else {own_port, 443}
        ports |= {80} if 443 in ports else set()
        bare = [self.name] if 80 in ports and ":" in self.name else []  # but not one with colons
        return [*bare, *(f"{self.name}:{port}" for port in ports)]


def local_hosts(port: int | None = None) -> list[Host]:
    return [Host("localhost", port), Host(socket.gethostname().lower(), port)]


def panel_hosts() -> list[Host]:
    """Those that `panel serve` was given. It tells an app nothing of its flags."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--allow-websocket-origin", action="append", default=[])
    given = parser.parse_known_args(sys.orig_argv[1:])[0].allow_websocket_origin
    origins = [*given, *settings.allowed_ws_origin()]
    return [*local_hosts(), *(Host(origin.lower().partition(":")[0], None) for origin in origins)]


def is_known(name: str, hosts: Iterable[Host]) -> bool:
    """`name` is a request's `host_name`."""
    return _numeric(name) or any(match_host(name.removesuffix("."), host.name) for host in hosts)


def refusal(name: str, flag: str) -> str:
    return (
        f"This server was not given the name {name}. It refuses such names, because another web "
        "site could use one to reach it (DNS rebinding). Open the address that it printed, or "
        f"start it again with {flag} {name} if that name is yours."
    )


def _numeric(name: str) -> bool:
    try:
        ipaddress.ip_address(name.removeprefix("[").removesuffix("]"))
    except ValueError:
        return False
    return True


class HostCheck(Router):
    """Stands before every route of `application`: pages, files, the login and the websocket."""

    def __init__(self, application: Application, hosts: Sequence[Host]) -> None:
        self._application, self._hosts = application, hosts

    def find_handler(self, request: HTTPServerRequest, **options: Any) -> HTTPMessageDelegate:
        if is_known(request.host_name, self._hosts):
            return self._application.find_handler(request, **options)
        return self._application.get_handler_delegate(request, _Refusal)


class _Refusal(RequestHandler):
    def prepare(self) -> None:
        self.set_status(403)
        self.finish(_PAGE.format(html.escape(refusal(self.request.host_name, "--host"))))
