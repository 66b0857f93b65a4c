// A widget is `(send, host, view) => ({node, draw(state), receive(message)})`, under its kind's name.
const widgets = {}
const states = new Map(), drawers = new Map()  // by the widget's key
const pending = new Map()  // attributes for Bokeh models that have yet to arrive, by their id
const ARRAYS = {f4: ["float32", Float32Array], f8: ["float64", Float64Array], u1: ["uint8", Uint8Array], u4: ["uint32", Uint32Array]}
const ALIGNMENT = 8

function styleSheet(text) {
  const sheet = new CSSStyleSheet()
  sheet.replaceSync(text)
  return sheet
}
const widgetSheet = styleSheet(STYLES.widgets)
document.adoptedStyleSheets = [...document.adoptedStyleSheets, styleSheet(STYLES.theme)]

// The inverse of `packed` in widgets/channel.py.
function unpacked(message) {
  const {buffer} = new Uint8Array(message), length = new DataView(buffer).getUint32(0, true)
  const text = new TextDecoder().decode(new Uint8Array(buffer, ALIGNMENT, length))
  return JSON.parse(text, (_, value) => {
    if (!value?.$array) return value
    const {offset, shape} = value, [dtype, Typed] = ARRAYS[value.$array], start = ALIGNMENT + length + offset
    const array = new Typed(buffer, start, shape.reduce((a, b) => a * b))
    return shape.length > 1 ? Bokeh.require("core/util/ndarray").ndarray(array, {dtype, shape}) : array
  })
}

function apply(frame, doc) {
  for (const [id, attributes] of Object.entries(frame.models)) pending.set(id, attributes)
  for (const [id, attributes] of pending) {
    const model = doc.get_model_by_id(id)
    model?.setv(attributes, {sync: false, check_eq: false})
    if (model) pending.delete(id)
  }
  for (const [key, changes] of Object.entries(frame.widgets)) {
    states.set(key, {...states.get(key), ...changes})
    drawers.get(key)?.()
  }
}

function mount({model, view}) {
  const root = view.shadow_el, {kind, key} = JSON.parse(model.identity)
  if (!root.adoptedStyleSheets.includes(widgetSheet)) root.adoptedStyleSheets = [...root.adoptedStyleSheets, widgetSheet]
  if (!view.widget) {  // Bokeh renders a view again when its neighbours change.
    view.widget = widgets[kind]((message) => workbench.send(key, message), view.el, view)
    model.on("msg:custom", (message) => message.download ? download(message) : view.widget.receive(message))
  }
  drawers.set(key, () => view.widget.draw(states.get(key)))
  if (states.has(key)) drawers.get(key)()
  return view.widget.node
}

window.workbench = {}
;(window.workbenchLoaded ??= Promise.withResolvers()).resolve({mount})

// The channel's own view. It reports each frame as painted; a hidden tab paints nothing.
export function render({model, view}) {
  const doc = view.model.document
  const tell = (data) => {
    doc._new_models.clear()  // or else Bokeh sends back what it has just been sent
    model.send_msg(data)
  }
  const reportPainted = () => requestAnimationFrame(() => setTimeout(() => tell("painted")))
  if (!view.listens) {
    view.listens = true
    workbench.send = (to, message) => tell({to, message})
    // Deferred, since models that came in the same patch join the document only at its end.
    model.on("msg:custom", (message) => queueMicrotask(() => {
      reportPainted()
      apply(unpacked(message), doc)
    }))
    Promise.resolve(window.workbenchGreeting ?? {}).then((greeting) => {
      tell({greeting})
      reportPainted()
    })
  }
  return h("span")
}
