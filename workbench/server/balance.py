"""Share new connections evenly between the server's processes.

Left alone, whichever process is idle takes a whole class that joins at once.
"""

import asyncio
import socket
from collections.abc import MutableSequence
from contextlib import suppress

from tornado.httpserver import HTTPServer
from tornado.iostream import IOStream

POLL_SECONDS, MOST_POLLS = 0.005, 60  # A busy process is waited for no longer.


async def accept_in_turn(http: HTTPServer, loads: MutableSequence[int], own: int) -> None:
    """`loads` is shared memory: the open connections of each process."""
    listeners = [listener.dup() for listener in http._sockets.values()]
    http.stop()
    streams: list[IOStream] = []

    def count() -> int:
        streams[:] = [stream for stream in streams if not stream.closed()]
        loads[own] = len(streams)
        return len(streams)

    while True:
        count()
        listener = await _readable(listeners)
        for _ in range(MOST_POLLS):
            if count() <= min(loads):
                break
            await asyncio.sleep(POLL_SECONDS)
        with suppress(OSError):  # Another process has taken it.
            connection, address = listener.accept()
            streams.append(IOStream(connection, max_buffer_size=http.max_buffer_size))
            http.handle_stream(streams[-1], address)


async def _readable(listeners: list[socket.socket]) -> socket.socket:
    loop = asyncio.get_running_loop()
    ready: asyncio.Future[socket.socket] = loop.create_future()

    def wake(listener: socket.socket) -> None:
        if not ready.done():
            ready.set_result(listener)

    for listener in listeners:
        loop.add_reader(listener, wake, listener)
    try:
        return await ready
    finally:
        for listener in listeners:
            loop.remove_reader(listener)
