"""A new tab: the compile's progress if that is still going on, then the workbench."""

import html
from typing import Any

import panel as pn
from panel.io import hold
from panel.io.resources import LOCAL_DIST, get_env
from panel.io.state import set_curdoc

from workbench import web
from workbench.server import hosts
from workbench.server.visit import Start, Visit
from workbench.server.warm import engine
from workbench.state import options
from workbench.widgets import Stack, Text
from workbench.widgets.base import Widget
from workbench.widgets.channel import Channel

POLL_MS = 200
_TEMPLATE = get_env().from_string(web.read("page.html"))
# Without `dist_url`, a session started by its socket would fetch styles from the internet.
_VARIABLES = {
    "theme_css": web.read("theme.css"),
    "key_script": web.read("key.js"),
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
    """The visit is built only once a browser has connected.

    With several processes, the one that serves the page is often not the one that gets its socket.
    """

    def __init__(self, doc: Any, start: Start | None) -> None:
        self._doc, self._start = doc, start
        self._bar = Widget("progress", running=True, share=None, text="", cancel=False, resume="")
        self._words = Text()
        splash = Stack(Text("PNN Workbench", "heading"), self._words, self._bar, look="splash")
        self._box, self._channel = Stack(splash, sizing_mode="stretch_both"), Channel()
        root = Stack(self._channel, self._box, sizing_mode="stretch_both")
        root.server_doc(doc, title="PNN Workbench", location=False)
        self._greeting: Any = None
        self._channel.on_greeting = self._greet

    def _greet(self, greeting: Any) -> None:
        if self._greeting is None:
            self._greeting = dict(greeting)
            self._poll()

    def _poll(self) -> None:
        with set_curdoc(self._doc), hold(self._doc):
            if engine.done.is_set() and not engine.error:
                self._box.objects = [self._visit().shell.root]
                return
            if engine.error:
                self._words.show(f"The engine did not compile: {engine.error}", "error")
            else:
                self._words.show("Compiling the engine. Later starts reuse the result.")
                self._bar.put(share=engine.share, text=engine.stage)
            if self._channel.is_ready:
                self._channel.send(self._box)
            self._doc.add_timeout_callback(lambda: self._poll(), POLL_MS)

    def _visit(self) -> Visit:
        given = self._doc.session_context.request.arguments
        query = {key: [word.decode(errors="replace") for word in given[key]] for key in given}
        visit = Visit(self._doc, self._channel, query, self._greeting, self._start)
        self._doc.on_session_destroyed(lambda _: visit.close())
        return visit
