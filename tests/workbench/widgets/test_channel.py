import json
import re

import numpy as np
from bokeh.document import Document
from bokeh.document.events import MessageSentEvent

from workbench.plots.chart import Chart
from workbench.widgets import Stack, Text
from workbench.widgets.channel import Channel


def frame(channel, root):
    sent = []
    channel._send_msg = sent.append
    channel.send(root)
    (message,) = (each.tobytes() for each in sent)
    start = 8 + int.from_bytes(message[:8], "little")

    def array(value):
        if "$array" not in value:
            return value
        count, offset = np.prod(value["shape"]), start + value["offset"]
        return np.frombuffer(message, value["$array"], count, offset).tolist()

    return json.loads(message[8:start], object_hook=array)


def test_a_frame_is_one_message_with_what_changed():
    channel, text, chart = Channel(), Text("a"), Chart("x", "y", x_range=(0, 1))
    still, moving = chart.line("red"), chart.line("blue")
    root = Stack(text, chart)
    still.show(x=[1, 2], y=[3, 4])
    first = frame(channel, root)
    assert first["layouts"][root.key][-1] == [text.key, chart.key]
    assert first["states"][text.key] == {"text": "a", "kind": "body"}
    assert first["states"][chart.key]["series"]["0"]["data"] == {"x": [1, 2], "y": [3, 4]}
    text.show("b")
    chart.limits(x=(0, 1))
    still.show(x=[1, 2], y=[3, 4])
    moving.show(x=[1e9, 1e9 + 1, 1e9 + 2], y=0.5)
    data = {"x": [1e9, 1e9 + 1, 1e9 + 2], "y": [0.5] * 3}
    states = {text.key: {"text": "b"}, chart.key: {"series": {"1": {"data": data}}}}
    assert frame(channel, root) == {"root": root.key, "layouts": {}, "states": states}


def test_what_is_off_show_is_sent_when_it_returns_and_forgotten_when_it_is_gone():
    channel, root = Channel(), Stack(text := Text("a"))
    frame(channel, root)
    text.visible = False
    text.show("b")
    hidden = frame(channel, root)
    assert hidden["layouts"][root.key][-1] == [] and hidden["states"] == {}
    text.visible = True
    assert frame(channel, root)["states"] == {text.key: {"text": "b"}}
    key, root.objects = text.key, []
    del text
    assert frame(channel, root)["gone"] == [key]
    assert "gone" not in frame(channel, root)


def test_a_thrifty_channel_waits_for_every_second_frame():
    channel, root = Channel(), Stack()
    channel._send_msg = lambda message: None
    ready = []
    for thrifty in (True, True, True, False, False):
        channel.send(root, thrifty)
        ready.append(channel.is_ready)
    assert ready == [True, False, True, False, False]


def test_messages_go_through_the_document_in_order_and_not_through_panels_queue(monkeypatch):
    monkeypatch.setattr("panel.reactive.unlocked", None)
    channel, doc, root, sent = Channel(), Document(), Stack(text := Text("a")), []
    doc.add_root(channel.get_root(doc))
    doc.on_change(lambda event: isinstance(event, MessageSentEvent) and sent.append(event))
    for word in ("first", "second"):
        text.show(word)
        channel.send(root, thrifty=True)
    text.tell("third")
    (waiting,) = doc.session_callbacks
    waiting.callback()
    words = [re.search(rb"first|second|third", e.msg_data.data.tobytes())[0] for e in sent]
    assert words == [b"first", b"second", b"third"]
