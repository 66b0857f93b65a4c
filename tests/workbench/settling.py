"""Drive cards and pages without a browser."""

from workbench.pages.catalogue import load_page
from workbench.pages.open_page import OpenPage


def settle(workspace, draw=lambda: None):
    """Draw frames until no command or job is left. A fault fails the test."""
    commands, background = workspace.actions.commands, workspace.background
    for _ in range(1000):
        commands.collect()
        background.collect()
        draw()
        assert not [text for _, text, _ in workspace.actions.notices if "went wrong" in text]
        commands.start_next()
        if commands.idle and not background.jobs:
            return
        for job in [commands.job, *background.jobs]:
            assert job is None or job.ended.wait(300)
    raise AssertionError("the work never ends")


def opened(workspace, name):
    page = OpenPage(load_page(name), workspace)
    workspace.actions.player = page.player
    settle(workspace, page.draw)
    return page
