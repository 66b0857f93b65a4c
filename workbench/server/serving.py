"""The Panel server behind `pnn-workbench serve`."""

import gc
import os
import secrets
import socket
from collections.abc import Callable, Sequence
from importlib.resources import files

import psutil
from panel.io.server import get_server
from threadpoolctl import threadpool_limits

from core.support.refusal import Refusal
from workbench.server.entrance import fill
from workbench.server.hosts import Host, HostCheck

EVERYWHERE = ("0.0.0.0", "::")
USER = "class"  # as in web/login.html; Panel wants a name beside the password
SESSION_CHECK_MS, SESSION_LIFETIME_MS = 2_000, 5_000


def free_port(address: str, port: int) -> int:
    """`port`, or any for 0. One that is taken is refused now, rather than after the compile."""
    family = socket.AF_INET6 if ":" in address else socket.AF_INET
    try:
        with socket.create_server((address, port), family=family) as probe:
            return int(probe.getsockname()[1])
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such address"
        raise Refusal(f"cannot listen on {address} with --port {port}: {reason}") from None


def own_addresses(address: str) -> list[str]:
    """Those under which a server on `address` is reached, the likeliest first."""
    if address not in EVERYWHERE:
        return [address]
    family = socket.AF_INET6 if ":" in address else socket.AF_INET  # It listens on that alone.
    up = {name for name, card in psutil.net_if_stats().items() if card.isup}
    found = [
        entry.address
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in up and entry.family == family and "%" not in entry.address
    ]
    # Loopback, unconfigured cards and containers' bridges are seldom the class's network.
    unlikely = "127.", "::1", "169.254.", "172."
    return sorted(found, key=lambda ip: [ip.startswith(start) for start in unlikely]) or [address]


def serve(
    address: str,
    port: int,
    hosts: Sequence[Host],
    password: str | None,
    on_ready: Callable[[], None],
) -> None:
    """Until Ctrl-C. It answers only under numeric addresses and the names of `hosts`."""
    login = str(files("workbench.web") / "login.html")
    # The matrices are small, and idle BLAS threads spin on the cores that visitors need.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # for libraries that are yet to load
    threadpool_limits(1)
    gc.freeze()  # Collections then skip the loaded modules.
    server = get_server(
        {"/": fill},
        port=port,
        address=address,
        location=False,
        basic_auth={USER: password} if password else None,
        cookie_secret=secrets.token_hex(32),
        login_template=login,
        logout_template=login,
        check_unused_sessions_milliseconds=SESSION_CHECK_MS,
        unused_session_lifetime_milliseconds=SESSION_LIFETIME_MS,
    )
    # Not through `websocket_origin`, whose parser refuses IPv6 addresses.
    server._tornado.websocket_origins.update(*(host.origins(port) for host in hosts))
    server._http.request_callback = HostCheck(server._tornado, hosts)
    server.start()
    on_ready()
    server.io_loop.start()
