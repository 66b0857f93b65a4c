const MOST_TICKS = 6, SHADES = 254, TICK_PIXELS = 11, CLEAR = "#00000000"
const DASHES = {solid: [], dashed: [6], dotted: [2, 4]}

// The finest of ever coarser ladders that puts few enough ticks between the ends.
workbench.logTicks = ({start, end}) => {
  const [low, high] = [Math.min(start, end), Math.max(start, end)]
  if (!(low > 0 && high > low && isFinite(high))) return []
  const run = (from, to, step) =>
    Array.from({length: Math.floor(to / step) - Math.ceil(from / step) + 1}, (_, k) => (Math.ceil(from / step) + k) * step)
  if (high < 8 * low) {
    const unit = 10 ** Math.floor(Math.log10((high - low) / MOST_TICKS))
    return [1, 2, 5, 10].map((m) => run(low, high, m * unit)).find((ticks) => ticks.length <= MOST_TICKS) ?? []
  }
  const [first, last] = [Math.log10(low), Math.log10(high)]
  const within = (digits) => run(Math.floor(first), last, 1)
    .flatMap((power) => digits.map((digit) => digit * 10 ** power)).filter((tick) => tick >= low && tick <= high)
  return [[1, 2, 5], [1, 3]].map(within).find((ticks) => ticks.length <= MOST_TICKS)
    ?? run(first, last, Math.ceil((last - first) / MOST_TICKS)).map((power) => 10 ** power)
}

workbench.logLabel = (tick, ticks) => {
  if (ticks.every((each) => each > 9e-5 && each < 2e5)) return String(Number(tick.toPrecision(8)))
  const [digits, power] = Number(tick.toPrecision(8)).toExponential().split("e")
  const raised = [...String(Number(power))].map((letter) => letter === "-" ? "⁻" : "⁰¹²³⁴⁵⁶⁷⁸⁹"[letter]).join("")
  return `${digits === "1" ? "" : `${digits}·`}10${raised}`
}

// Bokeh would typeset a string with TeX's delimiters.
const plainText = (text) => (/[$\\]/.test(text) ? new Bokeh.Models.PlainText({text}) : text)

// The models for an `Axis` of plots/chart.py, and the function that changes them.
function axisModels(first, fitted) {
  const {Models} = Bokeh, {label, log, limits: [start, end], padding} = first
  const range = end === null
    ? new Models.DataRange1d({range_padding: padding, renderers: fitted, ...(start !== null && {start})})
    : new Models.Range1d()
  // Bokeh's own ticker leaves a logarithmic range of one or two decades nearly bare.
  const ticker = log
    ? new Models.CustomJSTicker({major_code: "return workbench.logTicks(cb_data)"})
    : new Models.BasicTicker({desired_num_ticks: first.tick_count, num_minor_ticks: 0, min_interval: +first.whole})
  const formatter = log
    ? new Models.CustomJSTickFormatter({code: "return workbench.logLabel(tick, ticks)"})
    : new Models.BasicTickFormatter({power_limit_high: 7})  // 200000, not 2.000e+5
  const marks = first.bare ? {axis_line_width: 0, major_tick_out: 0, major_label_standoff: 2} : {major_tick_out: 3}
  const axis = label === null ? null : new Models[log ? "LogAxis" : "LinearAxis"]({ticker, formatter, major_tick_in: 0, ...marks})
  const relabel = onChange((label, ticks, angle) => {
    const named = Object.entries(ticks ?? {}).map(([at, text]) => [Number(at), plainText(text)]).sort(([a], [b]) => a - b)
    axis?.setv({
      axis_label: plainText(label) || null,
      major_label_orientation: {0: "horizontal", 90: "vertical"}[angle] ?? (angle * Math.PI) / 180,
      ...(ticks && {ticker: new Models.FixedTicker({ticks: named.map(([at]) => at)}), major_label_overrides: new Map(named)}),
    })
  })
  const update = ({label, ticks, angle, limits: [start, end]}) => {
    if (end !== null) range.setv({start, end})
    relabel(label, ticks, angle)
  }
  update(first)
  return {range, axis, update, scale: log ? new Models.LogScale() : new Models.LinearScale()}
}

// Bokeh takes the size of tick labels from the page, but not that of a Text glyph.
const typeScale = () => parseFloat(getComputedStyle(document.body).getPropertyValue("--bk-major-label-text-font-size")) / TICK_PIXELS

// The properties of the glyph for a `Series` of plots/series.py.
function glyphProperties({glyph, names, looks, palette}) {
  const properties = Object.fromEntries(Object.entries(looks).map(([name, look]) => [name, names.includes(look) ? {field: look} : look]))
  if (looks.line_dash) properties.line_dash = DASHES[looks.line_dash]
  if (glyph === "Text") {
    properties.text_font = "helvetica, sans-serif"  // or else Firefox may take a serif
    properties.text_font_size = `${parseFloat(looks.text_font_size) * typeScale()}px`
  }
  if (palette.length) {
    const mapper = (high) => new Bokeh.Models.LinearColorMapper({palette, low: 0, high, nan_color: CLEAR, high_color: glyph === "Image" ? CLEAR : null})
    if (glyph === "Image") properties.color_mapper = mapper(SHADES)
    else properties.fill_color.transform = mapper(1)
  }
  return properties
}

function plotModels({x, y, series, equal, grid, fitted}) {
  const {Models} = Bokeh, all = Object.values(series ?? {})
  const renderers = all.map((each) => new Models.GlyphRenderer({
    data_source: new Models.ColumnDataSource({data: each.data ?? Object.fromEntries(each.names.map((name) => [name, []]))}),
    glyph: new Models[each.glyph](glyphProperties(each)),
    selection_glyph: null, nonselection_glyph: null, muted_glyph: null,
  }))
  const tools = all.flatMap(({tooltip}, at) => (tooltip.length
    ? [new Models.HoverTool({renderers: [renderers[at]], tooltips: tooltip.map(([label, name]) => [label, `@{${name}}`])})]
    : []))
  const [across, up] = [x, y].map((axis) => axisModels(axis, fitted === null ? [] : [renderers[fitted]]))
  const lines = grid === true ? {axis: up.axis} : {ticker: new Models.FixedTicker({ticks: grid || []})}
  const plot = new Models.Plot({
    x_range: across.range, y_range: up.range, x_scale: across.scale, y_scale: up.scale, renderers,
    below: across.axis ? [across.axis] : [], left: up.axis ? [up.axis] : [],
    center: grid ? [new Models.Grid({dimension: 1, ...lines})] : [],
    title: null, toolbar: new Models.Toolbar({tools}), toolbar_location: null, context_menu: null,
    sizing_mode: "stretch_both", match_aspect: equal, min_border: 4, min_border_right: 10,
    background_fill_color: null, border_fill_color: null, outline_line_color: null,
  })
  const update = ({x, y, series}) => {
    if (x) across.update(x)
    if (y) up.update(y)
    for (const [at, each] of Object.entries(series ?? {})) {
      if (each.looks) {
        all[at] = each  // for `resizeWords`
        renderers[at].glyph.setv(glyphProperties(each))
      }
      if (each.data) renderers[at].data_source.setv({data: each.data}, {check_eq: false})
    }
  }
  const resizeWords = () => all.forEach((each, at) => each.glyph === "Text" && renderers[at].glyph.setv(glyphProperties(each)))
  return {plot, update, resizeWords}
}

// Plots read their colours and type sizes from the page, but only when they are painted.
function repaintPlots({now} = {}) {
  for (const {widget} of parts.values()) widget?.repaint?.(now)
}

widgets.chart = (send, host) => {
  const node = h("div")
  let update, resizeWords, view, waiting = []
  const repaint = (now) => {
    resizeWords?.()
    view?.request_layout(!now)
    if (now) view?.paint()
  }
  async function build(state) {
    const models = plotModels(state)
    view = await Bokeh.require("core/build_views").build_view(models.plot, {parent: null, owner: Bokeh.index})
    Bokeh.index.add(view)
    view.build(node)
    update = models.update
    resizeWords = models.resizeWords
    waiting.splice(0).forEach(update)
    if (state.taps) host.onclick = ({clientX, clientY}) => {
      const {left, top} = view.el.getBoundingClientRect(), {x_scale, y_scale} = view.frame
      send([x_scale.invert(clientX - left), y_scale.invert(clientY - top)])
    }
  }
  let built
  const draw = (state, changes) => {
    if (!built) built = build(state)
    else if (update) update(changes)
    else waiting.push(changes)
  }
  return {node, draw, repaint, remove: () => view?.remove()}
}
