"""A new tab: the page's outline while the compile goes on, then the workbench."""

import html
from typing import Any

import panel as pn
from panel.io.resources import LOCAL_DIST, get_env

from workbench import web
from workbench.server import hosts
from workbench.server.outline import Outline
from workbench.server.visit import Start, Visit
from workbench.server.warm import engine
from workbench.state import options
from workbench.widgets.channel import Channel

POLL_MS = 100
BLANK_POLLS = 7  # Compiled kernels load in about that time, and an outline would only flash.
_TEMPLATE = get_env().from_string(web.read("page.html"))
# Without `dist_url`, a session started by its socket would fetch styles from the internet.
_VARIABLES = {
    "theme_css": web.read("theme.css"),
    "key_script": web.read("key.js"),
    "script": web.script(),
    "dist_url": LOCAL_DIST,
}


def enter() -> None:
    """For `panel serve`, which answers under any name."""
    name = pn.state.curdoc.session_context.request.host_name
    if hosts.is_known(name, hosts.panel_hosts()):
        fill()
    else:
        words = html.escape(hosts.refusal(name, "--allow-websocket-origin"))
        pn.pane.HTML(words).server_doc(pn.state.curdoc, title="PNN Workbench", location=False)


def fill(start: Start | None = None) -> None:
    """Fill the current document. `start` brings the run of an address that names none."""
    doc = pn.state.curdoc
    doc.template = _TEMPLATE
    doc.template_variables.update(_VARIABLES, inherits=not (options.current.shared or start))
    doc.config.notify_connection_status = False
    engine.start()
    _Entrance(doc, start)


class _Entrance:
    """The visit is built only once a browser has said which work is its own."""

    def __init__(self, doc: Any, start: Start | None) -> None:
        self._doc, self._start, self._channel = doc, start, Channel()
        self._channel.server_doc(doc, title="PNN Workbench", location=False)
        given = doc.session_context.request.arguments
        self._query = {key: [word.decode(errors="replace") for word in given[key]] for key in given}
        self._greeting: Any = None
        self._outline: Outline | None = None
        self._channel.on_greeting = self._greet

    def _greet(self, greeting: Any) -> None:
        if self._greeting is None:
            self._greeting, self._channel.is_ready = dict(greeting), True
            self._poll()

    def _poll(self, number: int = 0) -> None:
        if engine.done.is_set() and not engine.error:
            query = self._outline.query if self._outline else self._query
            visit = Visit(self._doc, self._channel, query, self._greeting, self._start)
            self._doc.on_session_destroyed(lambda _: visit.close())
            self._outline = None
            return
        if number == BLANK_POLLS:
            self._outline = Outline(self._query)
            self._channel.on_action = lambda action: action and action()
        if self._outline and self._channel.is_ready:
            self._channel.send(self._outline.draw(engine))
        self._doc.add_timeout_callback(lambda: self._poll(number + 1), POLL_MS)
