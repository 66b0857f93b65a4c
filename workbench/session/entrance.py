"""A new tab: the compile's progress if that is still going on, then the workbench."""

from typing import Any

import panel as pn
from panel.io.resources import get_env
from panel.io.state import set_curdoc

from workbench import web
from workbench.session.visit import Visit
from workbench.warm import engine
from workbench.widgets import Stack, Text
from workbench.widgets.base import Widget

POLL_MS = 200
_TEMPLATE = get_env().from_string(web.read("page.html"))
_VARIABLES = web.template_variables()


def enter() -> None:
    """Fill the current document."""
    doc = pn.state.curdoc
    doc.template = _TEMPLATE
    doc.template_variables.update(_VARIABLES)
    doc.config.notify_connection_status = False
    engine.start()
    if engine.done.is_set() and not engine.error:
        _add(doc, _visit(doc))
    else:
        _Splash(doc)


def _visit(doc: Any) -> Stack:
    arguments = doc.session_context.request.arguments
    query = {key: [word.decode(errors="replace") for word in arguments[key]] for key in arguments}
    visit = Visit(doc, query)
    doc.on_session_destroyed(lambda _: visit.close())
    return visit.shell.root


def _add(doc: Any, box: Stack) -> None:
    box.server_doc(doc, title="PNN Workbench", location=False)


class _Splash:
    def __init__(self, doc: Any) -> None:
        self._doc = doc
        self._bar = Widget("progress", running=True, share=0, text="", cancel=False)
        self._words = Text("Compiling the engine. Later starts reuse the result.")
        self._box = Stack(Stack(Text("PNN Workbench", "heading"), self._words, self._bar, look="splash"))
        _add(doc, self._box)
        self._timer = doc.add_periodic_callback(self._poll, POLL_MS)

    def _poll(self) -> None:
        self._bar.put(share=engine.share, text=engine.stage)
        if not engine.done.is_set():
            return
        self._doc.remove_periodic_callback(self._timer)
        if engine.error:
            self._words.show(f"The engine did not compile: {engine.error}", "error")
        else:
            with set_curdoc(self._doc):
                self._box.objects = [_visit(self._doc)]
