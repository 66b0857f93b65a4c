// A widget is `(send, host) => ({node, draw(state, changes), receive(message)})`, under its kind's name.
const widgets = {}
// Each box and widget that has been on show, by its key: {host, widget, state, children}.
const parts = new Map()
const ARRAYS = {f4: ["float32", Float32Array], f8: ["float64", Float64Array], u1: ["uint8", Uint8Array], u4: ["uint32", Uint32Array]}
const ALIGNMENT = 8
const workbench = (window.workbench = {})

function styleSheet(text) {
  const sheet = new CSSStyleSheet()
  sheet.replaceSync(text)
  return sheet
}
const boxSheet = styleSheet(STYLES.boxes), widgetSheet = styleSheet(STYLES.widgets)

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

function createPart(key, kind, tell) {
  const host = h("div"), root = host.attachShadow({mode: "open"})
  root.adoptedStyleSheets = [kind === "box" ? boxSheet : widgetSheet]
  const widget = kind === "box" ? null : widgets[kind]((message) => tell({to: key, message}), host)
  if (widget) root.append(h("div", {}, widget.node))
  parts.set(key, {host, widget, state: {}})
}

// Parts that stay are not moved, since they would lose their focus and how far they are scrolled.
function place(parent, keys) {
  const hosts = keys.map((key) => parts.get(key).host)
  for (const old of [...parent.children]) if (!hosts.includes(old)) old.remove()
  hosts.forEach((host, at) => parent.children[at] === host || parent.insertBefore(host, parent.children[at] ?? null))
  for (const {host, children} of keys.map((key) => parts.get(key))) if (children) place(host.shadowRoot, children)
}

function arrange(root, layouts, tell) {
  const away = [...parts.values()].filter(({host}) => !host.isConnected)
  for (const [key, [kind, classes, styles, children]] of Object.entries(layouts)) {
    if (!parts.has(key)) createPart(key, kind, tell)
    const {host} = Object.assign(parts.get(key), {children})
    host.className = classes.join(" ")
    host.removeAttribute("style")
    for (const [name, value] of Object.entries(styles)) host.style.setProperty(name, value)
  }
  place(document.getElementById("workbench"), [root])
  for (const {host, widget} of away.filter(({host}) => host.isConnected)) {
    host.removeAttribute("data-expanded")
    widget?.repaint?.()  // The theme may have changed meanwhile.
  }
}

function apply({root, layouts, states, gone = []}, tell) {
  if (Object.keys(layouts).length) arrange(root, layouts, tell)
  for (const [key, changes] of Object.entries(states)) {
    const part = parts.get(key)
    part.state = {...part.state, ...changes}
    try {
      part.widget.draw(part.state, changes)
    } catch (error) {
      reportError(error)  // The others must still get their changes, which are sent only once.
    }
  }
  for (const key of gone) {
    parts.get(key).widget?.remove?.()
    parts.delete(key)
  }
}

// For the `Channel`. It reports each frame as painted; a hidden tab paints nothing.
workbench.connect = (model, doc) => {
  const tell = (data) => {
    doc._new_models.clear()  // or else Bokeh sends back what it has just been sent
    model.send_msg(data)
  }
  const reportPainted = () => requestAnimationFrame(() => setTimeout(() => tell("painted")))
  model.on("msg:custom", (packed) => {
    const {to, message, ...frame} = unpacked(packed)
    if (to) return message.download ? download(message) : parts.get(to).widget.receive(message)
    if (!frame.unreported) reportPainted()
    apply(frame, tell)
  })
  doc.on_event("connection_lost", () => dispatchEvent(new Event("workbench-lost")))
  window.workbenchGreeting.then((greeting) => tell({greeting}))
  workbench.connect = () => {}  // Bokeh may render the channel again.
}
