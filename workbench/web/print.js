// A plot cannot be laid out again while the browser prints. So each card keeps the size that it has
// on the screen, and the whole is scaled to the paper: see the print rules of layout.css.
const PAPER_WIDTH = 950  // pixels: Letter, which is the narrower one sideways, within its margins
const TYPE_SIZES = ["--type", "--bk-axis-label-text-font-size", "--bk-major-label-text-font-size"]
let screenTheme = null

addEventListener("beforeprint", () => {
  for (const {host: el} of parts.values()) {
    if (el.isConnected && el.matches(".lesson")) el.getRootNode().host.dataset.lesson = ""
    if (!el.matches(".card, .grid, .chart, .tree, .grows") || !el.offsetWidth) continue
    const {width, height} = el.getBoundingClientRect()
    el.style.setProperty("--screen-width", `${Math.floor(width)}px`)
    el.style.setProperty("--screen-height", `${Math.floor(height)}px`)
    if (el.matches(".grid")) el.style.setProperty("--to-paper", Math.min(1, PAPER_WIDTH / width))
  }
  const looks = getComputedStyle(page)
  for (const name of TYPE_SIZES) page.style.setProperty(name, looks.getPropertyValue(name))
  screenTheme ??= page.dataset.theme
  page.dataset.theme = "light"
  if (screenTheme !== "light") repaintPlots({now: true})
})

addEventListener("afterprint", () => {
  for (const name of TYPE_SIZES) page.style.removeProperty(name)
  page.dataset.theme = screenTheme ?? page.dataset.theme
  screenTheme = null
  repaintPlots()
})
