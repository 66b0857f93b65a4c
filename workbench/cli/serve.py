"""`pnn-workbench serve`."""

import argparse
import os
import socket
import threading
import webbrowser
from dataclasses import replace
from pathlib import Path

from core import plugins
from core.fields import Spec
from workbench import options
from workbench.cli.flags import add_flag

PORT = Spec(5006, "Port", "The port to listen on; 0 takes a free one.", high=65535)
PROCESSES = Spec(1, "Processes", "Server processes; with --classroom, one for each core.", low=1, high=64)
PASSWORD_VARIABLE = "PNN_WORKBENCH_PASSWORD"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_flag(parser, "port", PORT, default=PORT.default)
    parser.add_argument("--address", help="listen here (default: 127.0.0.1; with --classroom, everywhere)")
    parser.add_argument("--show", action="store_true", help="open a browser")
    parser.add_argument(
        "--classroom", action="store_true",
        help="serve a class: listen on the network, use all cores, compile first, cap each visitor",
    )  # fmt: skip
    add_flag(parser, "processes", PROCESSES)
    parser.add_argument(
        "--password", default=os.environ.get(PASSWORD_VARIABLE),
        help=f"ask every visitor for this (default: ${PASSWORD_VARIABLE})",
    )  # fmt: skip
    repeated = {"action": "append", "default": []}
    for flag, metavar, purpose in (
        ("--host", "NAME[:PORT]", "a further name under which visitors reach this server"),
        ("--lessons", "PATH", "a lesson file of your own, or a folder of them"),
        ("--plugin", "MODULE", "a Python file or module with operators of your own"),
    ):
        parser.add_argument(flag, metavar=metavar, help=f"{purpose}; may be repeated", **repeated)  # type: ignore[arg-type]
    parser.add_argument("--scheduler", metavar="ADDRESS", help="send sweeps to this Dask scheduler")


def run(arguments: argparse.Namespace) -> int:
    from workbench import lessons, server, warm

    for source in arguments.plugin:
        plugins.load(source)
    limits = options.CLASSROOM if arguments.classroom else options.Options()
    own = tuple(Path(path).expanduser() for path in arguments.lessons)
    options.current = replace(limits, scheduler=arguments.scheduler, lessons=own)
    lessons.catalogue(own)  # A faulty lesson is refused now, not in front of the class.

    address = arguments.address or ("0.0.0.0" if arguments.classroom else "127.0.0.1")
    sockets = server.listen(address, arguments.port)
    port = sockets[0].getsockname()[1]
    hosts = [*arguments.host, *server.own_addresses(address), "localhost"]
    hosts = [host if ":" in host.rpartition("]")[2] else f"{host}:{port}" for host in hosts]
    if arguments.classroom:
        print("Compiling and loading every page. The first time takes a minute or two.", flush=True)
        warm.warm_up()
        print(f"Hand out this address: http://{hosts[0]}/", flush=True)
        if others := [host for host in hosts[1:] if not host.startswith(("localhost", "127."))]:
            print("On another network, try:", *(f"http://{host}/" for host in others), flush=True)
        hosts.append(f"{socket.gethostname()}:{port}")
    else:
        print(f"PNN Workbench is at http://{hosts[0]}/ (Ctrl-C ends it)", flush=True)
    if arguments.show:
        threading.Timer(0.5, webbrowser.open, [f"http://{hosts[0]}/"]).start()
    processes = arguments.processes or (os.cpu_count() or 1 if arguments.classroom else 1)
    server.serve(sockets, hosts, arguments.password, processes)
    return 0
