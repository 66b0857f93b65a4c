"""The `pnn-workbench` command."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.metadata import version
from typing import NoReturn

# Each is a module of this package with `add_arguments(parser)` and `run(arguments) -> int`.
COMMANDS = {
    "serve": "open the workbench in a browser",
    "fit": "turn a table into a formula",
    "predict": "apply a saved model to a table",
    "forecast": "continue a series, with dates and intervals",
    "tune": "compare values of μ and κ on a table",
    "mark": "replay the handed-in files of a lab, and write a sheet of marks",
}
INTERRUPTED, PIPE_CLOSED = 130, 141  # as a shell reports SIGINT and SIGPIPE


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}\n")


def main(argv: Sequence[str] | None = None) -> int:
    # Every command works on one BLAS thread; idle ones would spin from the import on.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):  # Redirected on Windows, they would lack μ and κ.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors=stream.errors)
    words = list(sys.argv[1:] if argv is None else argv)
    parser = _Parser(prog="pnn-workbench", description="Evolve polynomial neural networks.")
    parser.add_argument("--version", action="version", version=version("pnn-workbench"))
    commands = parser.add_subparsers(dest="command", required=True)
    try:
        for name, purpose in COMMANDS.items():
            command = commands.add_parser(name, help=purpose, description=purpose)
            if words[:1] == [name]:  # The other commands' imports would only slow this one.
                module = import_module(f"workbench.cli.{name}")
                module.add_arguments(command)
        arguments = parser.parse_args(words)
        return int(module.run(arguments))
    except BrokenPipeError:  # The reader, such as `head`, has had enough.
        return PIPE_CLOSED
    except (ValueError, OSError) as error:
        named = isinstance(error, OSError) and error.filename
        problem = f"{error.filename}: {error.strerror}" if named else str(error)  # type: ignore[union-attr]
        print("pnn-workbench:", " ".join(problem.splitlines()), file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return INTERRUPTED
