"""When frames are drawn: never before the last one was painted, and in turn between visitors."""

import asyncio
from collections import deque
from collections.abc import Callable
from typing import Any

from panel.io.state import set_curdoc

from workbench.widgets.channel import Channel

FRAME_SECONDS = 1 / 20  # at least, between two frames that no user asked for
WATCH_SECONDS = 1.0

_waiting: deque["Frames"] = deque()
_tasks: set[asyncio.Task[Any]] = set()  # The loop itself holds tasks only weakly.
_serving = False


def crowded() -> bool:
    return len(_waiting) > 1


class Frames:
    """`draw` returns the seconds until it wants another frame, or None.

    A closed or hidden tab paints nothing, so it costs nothing: `unseen` is called now and then
    in place of a frame. `gone` is called soon after it closes, long before its session expires.
    """

    def __init__(
        self,
        doc: Any,
        channel: Channel,
        draw: Callable[[], float | None],
        unseen: Callable[[], None],
        gone: Callable[[], None],
    ) -> None:
        self._doc, self._channel, self._draw = doc, channel, draw
        self._loop = asyncio.get_running_loop()
        self._wanted = self._urgent = False
        self._timer: asyncio.TimerHandle | None = None
        channel.on_painted = self._queue
        self._unseen, self._gone, self._connected = unseen, gone, False
        self._loop.call_later(WATCH_SECONDS, self._watch)

    def request(self, urgent: bool = False) -> None:
        """Ask for a frame, from any thread. An urgent one answers a user, and jumps the queue."""
        self._loop.call_soon_threadsafe(self._want, urgent)

    def close(self) -> None:
        self._doc = None
        if self._timer:
            self._timer.cancel()

    def _watch(self) -> None:
        context = self._doc and self._doc.session_context
        if not context:
            return
        connected = bool(context.session and context.session.connection_count)
        if self._wanted and not self._channel.is_ready:
            self._unseen()
        if self._connected and not connected:
            self._gone()
        else:
            self._connected = connected
            self._loop.call_later(WATCH_SECONDS, self._watch)

    def _want(self, urgent: bool) -> None:
        self._wanted, self._urgent = True, self._urgent or urgent
        self._queue()

    def _queue(self) -> None:
        if not (self._wanted and self._channel.is_ready and self._doc):
            return
        if self._urgent:
            if self in _waiting:
                _waiting.remove(self)
            _waiting.appendleft(self)
        elif self not in _waiting:
            _waiting.append(self)
        if not _serving:
            _serve_next()

    async def turn(self) -> None:
        if self._doc and self._doc.session_context and self._channel.is_ready:
            self._channel.is_ready = False
            await self._doc.session_context.with_locked_document(self._frame)

    async def _frame(self, doc: Any) -> None:
        started = self._loop.time()
        self._wanted = self._urgent = False
        if self._timer:
            self._timer.cancel()
        with set_curdoc(doc):
            delay = self._draw()
        if delay is not None:
            due = max(started + FRAME_SECONDS, self._loop.time() + delay)
            self._timer = self._loop.call_at(due, self._want, False)


def _serve_next() -> None:
    """One frame in each pass of the event loop, so that clicks are read between any two.

    No frame is waited for, since a stalled connection would hold up the others.
    """
    global _serving
    if _serving := bool(_waiting):
        loop = asyncio.get_running_loop()
        _tasks.add(task := loop.create_task(_waiting.popleft().turn()))
        task.add_done_callback(_tasks.discard)
        loop.call_soon(_serve_next)
