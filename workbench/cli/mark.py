"""`pnn-workbench mark`."""

import argparse
from pathlib import Path

from core import plugins
from core.support.fields import Spec
from core.support.files import write_atomically
from core.support.refusal import Refusal
from workbench.cli import marks_sheet
from workbench.cli.flags import add_flag
from workbench.cli.output import add_overwrite_flag, check_outputs, print_text
from workbench.cli.progress import progress_bar
from workbench.lessons.files import catalogue
from workbench.lessons.marking import mark_files
from workbench.lessons.replay import Finding

SECONDS = Spec(30.0, "Seconds", "The most that one file's runs are replayed for.", 0.1, 3600)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", help="holds the handed-in files, also in folders of their own")
    parser.add_argument(
        "--output", default="marks.xlsx", help="an .xlsx or a .csv file (default: marks.xlsx)"
    )
    add_overwrite_flag(parser)
    add_flag(parser, "seconds", SECONDS, default=SECONDS.default)
    for flag, metavar in (("--lessons", "PATH"), ("--plugin", "MODULE")):
        purpose = "as it was given to serve; may be repeated"
        parser.add_argument(flag, metavar=metavar, action="append", default=[], help=purpose)


def run(arguments: argparse.Namespace) -> int:
    folder, output = Path(arguments.folder).expanduser(), Path(arguments.output)
    if (suffix := output.suffix.lower()) not in marks_sheet.WRITERS:
        raise Refusal(f"--output must end in .xlsx or .csv, unlike {output}")
    if not folder.is_dir():
        raise Refusal(f"{folder} is not a folder")
    files = [
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file() and not path.name.startswith(".") and path.resolve() != output.resolve()
    ]
    if not files:
        raise Refusal(f"there is no file in {folder}")
    check_outputs([(arguments.output, f"marks{suffix}")], [], arguments.overwrite)
    for source in arguments.plugin:
        plugins.load(source)
    lessons = catalogue(tuple(Path(path).expanduser() for path in arguments.lessons))
    with progress_bar("Replaying", delay=1) as show:
        columns = mark_files(folder, files, lessons, arguments.seconds, show)
    write_atomically(output, marks_sheet.WRITERS[suffix](columns))
    counts = {
        "not marked": columns["questions"].count(None),
        "with altered runs": columns["genuine"].count(Finding.ALTERED),
        "with another's runs": columns["own"].count("no"),
        "could not be replayed here": columns["genuine"].count(Finding.UNREPLAYED),
    }
    told = "".join(f"; {count} {what}" for what, count in counts.items() if count)
    print_text(f"Wrote {output}: {len(files)} {'row' if len(files) == 1 else 'rows'}{told}.\n")
    return 0
