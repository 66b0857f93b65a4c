"""Read trees and plotted numbers off a page."""

import csv


def vertices(tab, name):
    """Of the tree with this accessible name, by locus."""
    return tab.page.get_by_role("group", name=name, exact=True).locator("g")


def labels(tab, name):
    return vertices(tab, name).locator("text")


def numbers(tab, title):
    """The columns of a card's CSV file, without their empty cells."""
    tab.card(title).get_by_role("button", name="Download").click()
    content = tab.download(tab.card(title).get_by_role("button", name="as CSV"))
    columns = zip(*csv.reader(content.decode("utf-8-sig").splitlines()), strict=True)
    return {name: [_read(cell) for cell in cells if cell] for name, *cells in columns}


def _read(cell):
    try:
        return float(cell)
    except ValueError:
        return cell
