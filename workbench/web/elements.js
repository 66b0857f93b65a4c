// Building elements. Strings only ever become text nodes or attribute values, never markup.
const SVG = new Set(["svg", "g", "line", "rect", "text", "title", "path"])

function h(tag, attributes = {}, ...children) {
  const node = SVG.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag)
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value)
    else if (value !== false && value != null) node.setAttribute(name, value)
  }
  node.append(...children.flat().filter((child) => child !== false && child != null))
  return node
}

const ICONS = {
  play: "M4.5 2.5v11l9-5.5z", pause: "M5 3v10M11 3v10", step: "M3.5 3v10l7-5zM13 3v10",
  back: "M12.5 3v10l-7-5zM3 3v10", reset: "M2.5 8a5.5 5.5 0 1 0 1.8-4M4 1.5v3h3",
  fork: "M2 8h4l4-4h4M6 8l4 4h4", fold: "M6 4l4 4-4 4", close: "M4 4l8 8M12 4l-8 8",
  help: "M8 1.5a6.5 6.5 0 1 0 .01 0M6.2 6.3c0-2.2 3.6-2.2 3.6 0 0 1.3-1.8 1.3-1.8 2.7M8 11.3v.1",
  save: "M8 2v8M5 7l3 3 3-3M3 13.5h10", expand: "M9.5 2.5h4v4M6.5 13.5h-4v-4M13.5 2.5l-4 4M2.5 13.5l4-4",
  theme: "M13.5 9.5A6 6 0 1 1 6.5 2.5a5 5 0 0 0 7 7z", present: "M1.5 2.5h13v8.5h-13zM8 11v3M5 14h6",
  link: "M7 9l2-2M7.5 4.5l1-1a2.8 2.8 0 0 1 4 4l-1 1M8.5 11.5l-1 1a2.8 2.8 0 0 1-4-4l1-1",
  folder: "M1.5 3.5h4.5l1.5 2h7v7.5h-13z",
  logo: "M8 2.5L4 8l-2.5 5.5M4 8l2.5 5.5M8 2.5L12 8l-2 5.5M12 8l2.5 5.5",
}
const icon = (name) =>
  h("svg", {class: "icon", viewBox: "0 0 16 16", "aria-hidden": "true"}, h("path", {d: ICONS[name]}))

// A click leaves no focus behind, so that Space goes on meaning play and pause.
function button(attributes, action, ...children) {
  const onclick = (event) => {
    if (event.detail > 0) event.currentTarget.blur()
    action(event)
  }
  return h("button", {type: "button", ...attributes, onclick}, ...children)
}

const iconButton = (name, label, action) =>
  button({class: "quiet", title: label, "aria-label": label}, action, icon(name))

function popoverButton(name, label, note) {
  const opener = iconButton(name, label, () => requestAnimationFrame(() => {
    const at = opener.getBoundingClientRect()
    note.style.left = `${Math.max(4, Math.min(at.left, innerWidth - note.offsetWidth - 8))}px`
    note.style.top = `${Math.max(4, Math.min(at.bottom + 4, innerHeight - note.offsetHeight - 8))}px`
  }))
  opener.popoverTargetElement = note
  return opener
}

function helpButton(text, label = "Help") {
  const note = h("div", {popover: "auto"}, text), opener = popoverButton("help", label, note)
  opener.setAttribute("aria-description", text)
  return [opener, note]
}

// Calls `action` at once, then at most every `ms`, and always with the last arguments.
function throttled(ms, action) {
  let waiting = null, timer = null
  const fire = () => {
    timer = waiting && setTimeout(fire, ms)
    if (waiting) action(...waiting)
    waiting = null
  }
  return (...values) => {
    waiting = values
    if (!timer) fire()
  }
}

// Calls `action` only when its arguments differ from the last ones.
function onChange(action) {
  let last
  return (...values) => {
    const now = JSON.stringify(values)
    if (now !== last) action(...values)
    last = now
  }
}

const onEnter = (action) => (event) => {
  if (event.key === "Enter" || event.key === " ") {
    event.preventDefault()
    action()
  }
}

function download({download: name, content}) {
  const href = URL.createObjectURL(new Blob([content]))
  h("a", {href, download: name}).click()
  setTimeout(() => URL.revokeObjectURL(href), 60000)
}
