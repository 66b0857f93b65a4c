"""From the user's file to the rows that every other page works on."""

from workbench.cards.data.choices import Choices
from workbench.cards.data.overview import ColumnRoles, Notes, Preview, Split
from workbench.cards.data.upload import Status, YourTable
from workbench.pages.page import Page, Place
from workbench.state.origin import data_origin

UPPER, LOWER = 0.9, 1.12  # With the status above them, two rows of cards fill the screen.

PAGE = Page(
    [
        Place(Status),
        *(Place(card, 4, UPPER) for card in (YourTable, Notes, Split)),
        Place(Preview, 7, LOWER),
        Place(ColumnRoles, 5, LOWER),
    ],
    sidebar=[Choices],
    player=None,
    origin=lambda workspace: data_origin(workspace.controller),
)
