"""Read trees and plotted numbers off a page."""

import csv

_DRAWN = """(plots) => {
  const views = [...Bokeh.index.all_views()].filter((view) => plots.includes(view.el))
  const plain = (value) => Number.isFinite(value) || typeof value === "string"
  return plots.flatMap((plot) => views.find((view) => view.el === plot)?.model.renderers ?? [])
    .map(({data_source}) => Object.values(data_source.data).flatMap((c) => [...c].filter(plain)))
}"""


def vertices(tab, name):
    """Of the tree with this accessible name, by locus."""
    return tab.page.get_by_role("group", name=name, exact=True).locator("g")


def labels(tab, name):
    return vertices(tab, name).locator("text")


def drawn(tab, title):
    """The values of each series of a card's plots, from the browser's own Bokeh sources."""
    plots = tab.card(title).locator(".bk-Plot")
    return [series for series in plots.evaluate_all(_DRAWN) if series]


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
