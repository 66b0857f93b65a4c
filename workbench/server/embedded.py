"""The workbench served from a thread of another program, such as a notebook's kernel."""

import asyncio
import secrets
import threading
from functools import cache
from html import escape
from typing import Any

from panel.io.server import get_server
from tornado.ioloop import IOLoop
from tornado.web import RedirectHandler

from workbench.server.entrance import fill
from workbench.server.hosts import HostCheck, local_hosts
from workbench.server.serving import SESSION_CHECK_MS, SESSION_LIFETIME_MS
from workbench.server.visit import Start

ADDRESS = "127.0.0.1"


class App:
    """It shows itself in a cell. `url` opens it in a tab of its own."""

    def __init__(self, start: Start, page: str, height: int) -> None:
        # The run is the notebook's, so other users of the machine must not be able to open it.
        secret, self._height = secrets.token_urlsafe(16), height

        async def listen() -> Any:
            server = get_server(
                {"/": lambda: fill(start)},
                address=ADDRESS,
                prefix=secret,
                extra_patterns=[("/favicon.ico", RedirectHandler, {"url": "/favicon.ico"})],
                loop=IOLoop.current(),
                location=False,
                check_unused_sessions_milliseconds=SESSION_CHECK_MS,
                unused_session_lifetime_milliseconds=SESSION_LIFETIME_MS,
            )
            server._http.request_callback = HostCheck(server._tornado, local_hosts())
            server.start()
            return server

        self._server = asyncio.run_coroutine_threadsafe(listen(), _loop()).result()
        self.url = f"http://{ADDRESS}:{self._server.port}/{secret}/?page={page}"

    def close(self) -> None:
        """Stop listening. Otherwise it ends with the program."""

        async def stop() -> None:
            self._server._http.stop()
            await self._server._http.close_all_connections()

        asyncio.run_coroutine_threadsafe(stop(), _loop()).result()

    def __repr__(self) -> str:
        return f"PNN Workbench at {self.url}"

    def _repr_html_(self) -> str:
        return (
            f'<iframe src="{escape(self.url)}" title="PNN Workbench" allow="clipboard-write" '
            f'style="width: 100%; height: {self._height}px; border: 0"></iframe>'
        )


@cache
def _loop() -> asyncio.AbstractEventLoop:
    """One for all apps, since their frames take turns."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="workbench", daemon=True).start()
    return loop
