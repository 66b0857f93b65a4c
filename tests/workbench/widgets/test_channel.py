import json

import numpy as np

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


def test_a_frame_is_one_message_with_what_changed_and_all_of_what_came_back():
    channel, text, chart = Channel(), Text("a"), Chart("x", "y")
    still, moving = chart.line("red"), chart.line("blue")
    root = Stack(page := Stack(text, chart))
    still.show(x=[1, 2], y=[3, 4])
    assert frame(channel, root)["widgets"] == {text.key: {"text": "a", "kind": "body"}}
    text.show("b")
    still.show(x=[1, 2], y=[3, 4])
    moving.show(x=[1e9, 1e9 + 1, 1e9 + 2], y=0.5)
    assert frame(channel, root) == {
        "widgets": {text.key: {"text": "b"}},
        "models": {moving.source.id: {"data": {"x": [1e9, 1e9 + 1, 1e9 + 2], "y": [0.5] * 3}}},
    }
    root.objects = []
    assert frame(channel, root) == {"widgets": {}, "models": {}}
    root.objects = [page]
    assert frame(channel, root)["models"][still.source.id]["data"] == {"x": [1, 2], "y": [3, 4]}
