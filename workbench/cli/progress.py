"""A progress bar on standard error."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tqdm import tqdm

_LOOK = "{desc}: {percentage:3.0f}%|{bar}| {elapsed}{postfix}"


@contextmanager
def progress_bar(label: str, delay: float = 0) -> Iterator[Callable[..., None]]:
    """Gives `show(share, text="")`. The bar appears with the first call after `delay` seconds."""
    live = sys.stderr.isatty()  # a log file keeps every redrawing, so it gets few
    with tqdm(
        desc=label,
        total=1.0,
        bar_format=_LOOK,
        delay=delay,
        leave=not live,
        miniters=0,
        mininterval=0,
    ) as bar:

        def show(share: float, text: str = "") -> None:
            bar.set_postfix_str(text, refresh=False)
            if bar.update(min(1.0, share) - bar.n):
                bar.mininterval = 0.1 if live else 2

        yield show
