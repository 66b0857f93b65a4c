"""`pnn-workbench serve`."""

import argparse
import os
import threading
import webbrowser
from dataclasses import replace
from pathlib import Path

from core import plugins
from core.support.fields import Spec
from core.support.refusal import Refusal
from workbench.cli.flags import add_flag
from workbench.state import options

PORT = Spec(5006, "Port", "The port to listen on; 0 takes a free one.", high=65535)
PASSWORD_VARIABLE = "PNN_WORKBENCH_PASSWORD"
LOOPBACK = "http://127.", "http://[::1]"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_flag(parser, "port", PORT, default=PORT.default)
    parser.add_argument(
        "--address", help="listen here (default: 127.0.0.1; with --classroom, everywhere)"
    )
    parser.add_argument("--show", action="store_true", help="open a browser")
    parser.add_argument(
        "--classroom",
        action="store_true",
        help="serve a class: listen on the network, compile first, cap each visitor",
    )
    parser.add_argument(
        "--password",
        default=os.environ.get(PASSWORD_VARIABLE),
        help=f"ask every visitor for this (default: ${PASSWORD_VARIABLE})",
    )
    repeated = {"action": "append", "default": []}
    for flag, metavar, purpose in (
        ("--host", "NAME[:PORT]", "a further name under which visitors reach this server"),
        ("--lessons", "PATH", "a lesson file of your own, or a folder of them"),
        ("--plugin", "MODULE", "a Python file or module with operators of your own"),
    ):
        parser.add_argument(flag, metavar=metavar, help=f"{purpose}; may be repeated", **repeated)  # type: ignore[arg-type]
    parser.add_argument(
        "--only-own-lessons", action="store_true", help="list only those given with --lessons"
    )
    parser.add_argument("--scheduler", metavar="ADDRESS", help="send sweeps to this Dask scheduler")


def run(arguments: argparse.Namespace) -> int:
    from workbench.lessons.files import catalogue
    from workbench.pages.lesson_check import check_lessons
    from workbench.server import serving, warm
    from workbench.server.hosts import Host, local_hosts

    # The login form strips what is typed, so a password with spaces around it would never match.
    password = None if arguments.password is None else arguments.password.strip()
    if password == "":
        raise Refusal(
            f"the password is empty; to serve without a login, give neither --password nor "
            f"{PASSWORD_VARIABLE}"
        )
    given = [Host.parse(name) for name in arguments.host]
    for source in arguments.plugin:
        plugins.load(source)
    limits = options.CLASSROOM if arguments.classroom else options.Options()
    own = tuple(Path(path).expanduser() for path in arguments.lessons)
    if arguments.only_own_lessons and not own:
        raise Refusal("--only-own-lessons needs --lessons PATH")
    options.current = replace(
        limits,
        scheduler=arguments.scheduler,
        lessons=own,
        built_in_lessons=not arguments.only_own_lessons,
    )
    if lessons := catalogue(own, False):  # A faulty one is refused now, not in front of the class.
        print("Trying your lessons. The first time takes a minute or two.", flush=True)
        check_lessons(lessons.values(), options.current)

    address = arguments.address or ("0.0.0.0" if arguments.classroom else "127.0.0.1")
    port = serving.free_port(address, arguments.port)
    hosts = [
        *given,
        *(Host.parse(own)._replace(port=port) for own in serving.own_addresses(address)),
    ]
    if arguments.classroom:
        print("Compiling and loading every page. The first time takes a minute or two.", flush=True)
        warm.warm_up()

    def announce() -> None:
        first, *others = (host.url(port) for host in hosts)
        if arguments.classroom:
            print(f"Hand out this address: {first}", flush=True)
            if others := [url for url in others if not url.startswith(LOOPBACK)]:
                print("On another network, try:", *others, flush=True)
        else:
            print(f"PNN Workbench is at {first} (Ctrl-C ends it)", flush=True)
        warm.engine.start()
        if arguments.show:
            threading.Thread(target=webbrowser.open, args=[first], daemon=True).start()

    serving.serve(address, port, [*hosts, *local_hosts(port)], password, announce)
    return 0
