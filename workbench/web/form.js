const SETTLE_MS = 700  // A control just touched ignores the server's echoes of its older values.
const KEY_RUN_MS = 500  // Presses on a slider that follow within this time make one change.
const SLIDER_KEYS = ["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown", "Home", "End"]

let releaseSlider = () => {}  // sends the value of the slider that is being moved, if one is

// A logarithmic slider has 20 stops to a decade, and one more for 0 if that is allowed.
function sliderScale({low, high, log_from, whole}) {
  if (log_from === null) {
    const step = whole ? 1 : 10 ** Math.floor(Math.log10((high - low) / 100))
    return {min: low, max: high, step, toValue: Number, toStop: (value) => value}
  }
  const first = low < log_from ? 1 : 0
  const stops = Math.ceil(20 * Math.log10(high / log_from))
  const toValue = (stop) => {
    if (stop < first) return low
    const value = Number((log_from * 10 ** ((stop - first) / 20)).toPrecision(2))
    return Math.max(low, Math.min(high, whole ? Math.round(value) : value))
  }
  const toStop = (value) => (value < log_from ? 0 : first + Math.round(20 * Math.log10(value / log_from)))
  return {min: 0, max: stops + first, step: 1, toValue, toStop}
}

function textBox(label, change, inputmode) {
  return h("input", {
    type: "text", "aria-label": label, inputmode, spellcheck: "false", autocomplete: "off",
    onchange: ({target}) => { target.typing = false; change(target.value) },
    oninput: ({target}) => { target.typing = true },
    onblur: ({target}) => { target.typing = false },
    // Leaving the box sends its text, and frees the keys for the run.
    onkeydown: ({target, key, isComposing}) => key === "Enter" && !isComposing && target.blur(),
  })
}

function fill(box, value) {
  const tiny = typeof value === "number" && value > 0 && value < 1e-4  // or the box would cut it
  if (!box.typing) box.value = tiny ? value.toExponential() : value
}

// Each gives its elements, and a function that shows a value in them.
const controls = {
  words(field, change) {
    const box = textBox(field.label, change)
    return [[box], (value) => fill(box, value)]
  },
  number(field, change) {
    const box = textBox(field.label, change, field.whole ? "numeric" : "decimal")
    return [[box], (value) => fill(box, value)]
  },
  slider(field, change) {
    const {min, max, step, toValue, toStop} = sliderScale(field)
    const box = textBox(`${field.label} value`, change, "decimal")
    let moved = false, byKey = false, timer
    const release = () => {
      clearTimeout(timer)
      if (moved) change(String(toValue(slider.value)))
      moved = byKey = false
    }
    const slider = h("input", {
      type: "range", "aria-label": field.label, min, max, step,
      oninput() {
        moved = true
        releaseSlider = release
        slider.ariaValueText = toValue(slider.value)
        fill(box, toValue(slider.value))
        change(String(toValue(slider.value)), true)
      },
      onkeydown({key}) {
        clearTimeout(timer)
        if (SLIDER_KEYS.includes(key)) byKey = true
        else release()
      },
      onkeyup() {
        clearTimeout(timer)
        if (byKey) timer = setTimeout(release, KEY_RUN_MS)
      },
      onchange: () => byKey || release(),
      onpointerup: release,  // A drag that ends where it began has no change event.
      onblur: release,
    })
    return [[box, slider], (value) => {
      fill(box, value)
      slider.ariaValueText = value
      if (toValue(slider.value) !== value) slider.value = toStop(value)
    }]
  },
  choice(field, change) {
    const options = field.choices.map(([value, label]) => h("option", {value}, label))
    const menu = h("select", {"aria-label": field.label, onchange: () => change(menu.value)}, options)
    return [[menu], (value) => { if (menu.value !== value) menu.value = value }]
  },
  switch(field, change) {
    const box = h("input", {type: "checkbox", "aria-label": field.label, onchange: () => change(box.checked)})
    return [[box], (value) => { box.checked = value }]
  },
  several(field, change) {
    const onchange = () => change(boxes.filter((box) => box.checked).map((box) => box.value))
    const boxes = field.choices.map(([value]) => h("input", {type: "checkbox", value, onchange}))
    const labels = boxes.map((box, at) => h("label", {}, box, field.choices[at][1]))
    return [[h("div", {class: "options", role: "group", "aria-label": field.label}, labels)], (values) => {
      const chosen = new Set(values.map(String))
      for (const box of boxes) box.checked = chosen.has(box.value)
    }]
  },
}

widgets.form = (send, host) => {
  const node = h("div")
  let rows = [], latest

  function makeRow(field) {
    let settling = null, dragged = null, told = null
    const tell = (value, held) => {
      told = held ? value : null
      send({name: field.name, value, held})
    }
    const tellDragged = throttled(120, () => dragged !== null && tell(dragged, true))
    const refresh = () => settling || show(latest.values[field.name])
    const [elements, show] = controls[field.kind](field, (value, held = false) => {
      clearTimeout(settling)
      settling = held || setTimeout(() => { settling = null; refresh() }, SETTLE_MS)
      dragged = held ? value : null
      if (held) tellDragged()
      else if (latest.on_release || value !== told) tell(value, false)
      else told = null
    })
    const name = h("span", {class: "name"}, field.label, field.help ? helpButton(field.help) : [])
    const note = h("span", {class: "note"})
    return {field, refresh, note, element: h("div", {class: `field ${field.kind}`}, name, elements, note)}
  }

  const build = onChange((fields) => {
    const kept = new Map(rows.map((row) => [JSON.stringify(row.field), row]))
    const focused = node.getRootNode().activeElement
    rows = fields.map((field) => kept.get(JSON.stringify(field)) ?? makeRow(field))
    node.replaceChildren(...rows.map((row) => row.element))
    focused?.focus()
  })
  const draw = (state) => {
    latest = state
    node.className = state.inline ? "form inline" : "form"
    host.toggleAttribute("data-essential", !!state.essential)
    build(state.fields)
    for (const {field, element, refresh, note} of rows) {
      Object.assign(note, {textContent: state.notes[field.name] ?? "", hidden: !state.notes[field.name]})
      element.hidden = state.hidden.includes(field.name) || !(state.only?.includes(field.name) ?? true)
      refresh()
    }
    host.toggleAttribute("data-empty", rows.every((row) => row.element.hidden))
  }
  return {node, draw}
}
