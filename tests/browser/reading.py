"""Read trees and plotted numbers off a page."""

import csv

_DRAWN = """(plots) => {
  const views = [...Bokeh.index.all_views()].filter((view) => plots.includes(view.el))
  const plain = (value) => Number.isFinite(value) || typeof value === "string"
  return plots.flatMap((plot) => views.find((view) => view.el === plot)?.model.renderers ?? [])
    .map(({data_source}) => Object.values(data_source.data).flatMap((c) => [...c].filter(plain)))
}"""
# Texts that are under 11 px, or that reach beyond a box that clips them.
UNREADABLE = """() => {
  const found = [], up = (node) => node.parentElement ?? node.getRootNode().host
  function visit(node) {
    for (const child of [...node.shadowRoot?.childNodes ?? [], ...node.childNodes]) visit(child)
    if (node.nodeType !== Node.TEXT_NODE || !up(node)?.checkVisibility()) return
    const range = document.createRange()
    range.selectNode(node)
    const text = range.getBoundingClientRect()
    if (!text.width || !node.data.trim()) return
    if (parseFloat(getComputedStyle(up(node)).fontSize) < 11) found.push(`small: ${node.data}`)
    for (let box = up(node); box; box = up(box)) {
      const edge = box.getBoundingClientRect()
      const across = Math.max(edge.left - text.left, text.right - edge.right)
      const beyond = Math.max(across, edge.top - text.top, text.bottom - edge.bottom)
      const clips = getComputedStyle(box).overflow !== "visible"
      if (clips && beyond > 2) found.push(`clipped: ${node.data}`)
    }
  }
  visit(document.body)
  for (const name of ["axis", "major"]) {
    const property = `--bk-${name}-label-text-font-size`
    const size = getComputedStyle(document.body).getPropertyValue(property)
    if (!(parseFloat(size) >= 11)) found.push(`small: ${name} labels`)
  }
  return found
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
