"""When frames are drawn: never before the last one was painted, and in turn between visitors."""

import asyncio
from collections import deque
from collections.abc import Callable
from typing import Any

from panel.io.state import set_curdoc

from workbench.widgets.channel import Channel

FRAME_SECONDS = 1 / 20  # at least, between two frames that no user asked for
PAUSE_SECONDS = 0.002  # between two visitors' frames, in which clicks are read
LONGEST_TURN = 0.1  # A stalled connection holds up the others no longer.
WATCH_SECONDS = 1.0

_waiting: deque["Frames"] = deque()
_tasks: set[asyncio.Task[Any]] = set()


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
        if not _tasks:
            _tasks.add(self._loop.create_task(_take_turns()))

    async def turn(self) -> None:
        if self._doc and self._doc.session_context:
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


async def _take_turns() -> None:
    try:
        while _waiting:
            await asyncio.wait(
                [asyncio.create_task(_waiting.popleft().turn())], timeout=LONGEST_TURN
            )
            await asyncio.sleep(PAUSE_SECONDS)
    finally:
        _tasks.clear()
