"""A stand-in for a browser, light enough for thirty to share the server's two cores.

It speaks Bokeh's protocol and acknowledges frames as a page does, but paints nothing.
"""

import asyncio
import json
import re
import time
import uuid

from tornado.httpclient import AsyncHTTPClient
from tornado.websocket import websocket_connect

PAINT_SECONDS = 0.02
HEADER_BYTES = 8  # of a frame, as in workbench/widgets/channel.py


class Visitor:
    def __init__(self, url: str, query: str = "") -> None:
        self._url, self._query = url, query
        self._channel = self._transport_key = self._sliders_key = ""
        self._changed = asyncio.Event()
        self.transport: dict = {}
        self.frames = self.bytes = 0
        self._verdict = ""

    @property
    def counts(self) -> tuple[int, int, int]:
        return self.frames, self.bytes, self.transport["position"]

    async def join(self) -> None:
        """Until the page, with its plots, has arrived."""
        page = await AsyncHTTPClient(max_clients=64).fetch(f"{self._url}?{self._query}")
        token = re.search(r'"token":\s*"([^"]+)"', page.body.decode())[1]
        address = f"ws{self._url.removeprefix('http')}ws"
        self._socket = await websocket_connect(address, subprotocols=["bokeh", token])
        self._has_plots = False
        self._reader = asyncio.create_task(self._read())
        await self.until(lambda: self._has_plots and self.transport.get("enabled"))

    async def order(self, name: str, value: object = None) -> None:
        self._event(_map(to=self._transport_key, message=_map(name=name, value=value)))

    async def pause(self) -> float:
        """The seconds until a frame says that the run is paused."""
        started = time.perf_counter()
        await self.order("pause")
        await self.until(lambda: not self.transport["playing"])
        return time.perf_counter() - started

    async def move_kappa(self, value: float) -> float:
        """The seconds until its verdict."""
        started, self._verdict = time.perf_counter(), ""
        message = _map(name="kappa", value=str(value), held=False)
        self._event(_map(to=self._sliders_key, message=message))
        await self.until(
            lambda: re.search(rf"κ = {re.escape(f'{value:g}')}(?!\.?\d)", self._verdict)
        )
        return time.perf_counter() - started

    async def until(self, holds, patience: float = 120) -> None:
        async with asyncio.timeout(patience):
            while not holds():
                self._changed.clear()
                await self._changed.wait()

    def leave(self) -> None:
        self._reader.cancel()
        self._socket.close()

    async def _read(self) -> None:
        while (message := await self._socket.read_message()) is not None:
            if isinstance(message, bytes):
                self._take_frame(message)
            elif '"ACK"' in message[:200]:
                self._send("PULL-DOC-REQ", {})
            elif not self._channel and "panel.models.esm.ReactiveESM" in message:
                json.loads(message, object_hook=self._note)
                self._tell("document_ready", _map())
                self._event(_map(greeting=_map(key=uuid.uuid4().hex, reloaded=False)))

    def _take_frame(self, message: bytes) -> None:
        length = int.from_bytes(message[:HEADER_BYTES], "little")
        frame = json.loads(message[HEADER_BYTES : HEADER_BYTES + length])
        for key, changes in frame["states"].items():
            if "speeds" in changes:
                self._transport_key = key
            elif any(field["name"] == "kappa" for field in changes.get("fields", ())):
                self._sliders_key = key
            elif "κ = " in changes.get("text", ""):
                self._verdict = changes["text"]
        self.transport |= frame["states"].get(self._transport_key, {})
        self._has_plots |= any("series" in changes for changes in frame["states"].values())
        self.frames, self.bytes = self.frames + 1, self.bytes + len(message)
        if "unreported" not in frame:
            asyncio.get_running_loop().call_later(PAINT_SECONDS, self._event, "painted")
        self._changed.set()

    def _note(self, model: dict) -> dict:
        if model.get("name") == "panel.models.esm.ReactiveESM":
            self._channel = model["id"]
        return model

    def _event(self, data: object) -> None:
        if not self._reader.done():
            self._tell("data_event", _map(model={"id": self._channel}, data=data))

    def _tell(self, name: str, values: dict) -> None:
        event = {"type": "event", "name": name, "values": values}
        sent = {"kind": "MessageSent", "msg_type": "bokeh_event", "msg_data": event}
        self._send("PATCH-DOC", {"events": [sent]})

    def _send(self, kind: str, content: dict) -> None:
        for part in ({"msgid": uuid.uuid4().hex, "msgtype": kind}, {}, content):
            self._socket.write_message(json.dumps(part))


def _map(**entries: object) -> dict:
    return {"type": "map", "entries": list(entries.items())}
