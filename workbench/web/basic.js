widgets.text = (send, host) => {
  const node = h("div")
  const draw = ({text, kind}) => {
    node.className = `text ${kind}`
    node.replaceChildren(...(kind === "equations" ? text.split("\n").map((line) => h("div", {}, line)) : [text]))
    node.role = {heading: "heading", error: "alert"}[kind] ?? null
    host.dataset.kind = kind
    host.toggleAttribute("data-empty", !text)
  }
  return {node, draw}
}

widgets.table = (send, host) => {
  const node = h("table")
  const draw = ({head, rows, numeric, marked, picks}) => {
    const focused = [...node.rows].indexOf(node.getRootNode().activeElement)
    const cells = (tag, row) => row.map((text, at) => h(tag, {class: numeric[at] && "numeric"}, text))
    const line = (row, at) => {
      const pick = picks ? {tabindex: 0, onclick: () => send(at), onkeydown: onEnter(() => send(at))} : {}
      return h("tr", {class: marked.includes(at) && "marked", ...pick}, cells("td", row))
    }
    node.replaceChildren(h("thead", {}, h("tr", {}, cells("th", head))), h("tbody", {}, rows.map(line)))
    node.rows[focused]?.focus()
    host.toggleAttribute("data-empty", !head.length)
  }
  return {node, draw}
}

widgets.buttons = (send, host) => {
  const node = h("div", {class: "buttons"})
  const build = onChange((labels) => node.replaceChildren(
    ...labels.map((label) => button({}, () => send(label), label)),
  ))
  const draw = ({labels, primary, disabled, tabs}) => {
    build(labels)
    node.classList.toggle("tabs", !!tabs)
    host.toggleAttribute("data-empty", !labels.length)
    host.toggleAttribute("data-essential", !!tabs)
    labels.forEach((label, at) => Object.assign(node.children[at], {
      disabled: disabled.includes(label), className: label === primary ? "primary" : "",
      ariaPressed: tabs ? String(label === primary) : null,
    }))
  }
  return {node, draw}
}

widgets.toggle = (send) => {
  const node = button({class: "fold"}, () => send(node.ariaExpanded !== "true"))
  const draw = ({label, open}) => {
    node.replaceChildren(icon("fold"), label)
    node.ariaExpanded = String(open)
  }
  return {node, draw}
}

widgets.heading = (send, host) => {
  const [title, keys, note] = [h("h2"), h("div", {class: "keys"}), h("span", {class: "help"})]
  const menu = h("div", {popover: "auto", class: "formats"})
  const formats = Object.entries({csv: "Numbers as CSV", svg: "Figure as SVG", png: "Figure as PNG"})
  const [csv] = formats.map(([suffix, label]) => menu.appendChild(button({}, () => { menu.hidePopover(); send(suffix) }, label)))
  const save = popoverButton("save", "Download", menu)
  const card = () => host.getRootNode().host
  const expand = iconButton("expand", "Enlarge or shrink", () => card().toggleAttribute("data-expanded"))
  addEventListener("keydown", ({key}) => key === "Escape" && card()?.removeAttribute("data-expanded"))
  // On pointerdown, since a playing run may redraw the legend before the button is let go.
  const legend = onChange((entries) => keys.replaceChildren(...entries.map(([label, colour, shape, shown], at) => h(
    "span",
    shown === null ? {} : {role: "button", tabindex: 0, "aria-pressed": String(shown), onpointerdown: (event) => { event.preventDefault(); send(at) }, onkeydown: onEnter(() => send(at))},
    h("i", {class: shape, style: colour && `--colour: ${colour}`}), label,
  ))))
  const explain = onChange((help) => note.replaceChildren(...(help ? helpButton(help) : [])))
  const draw = (state) => {
    title.textContent = state.title
    csv.hidden = !state.csv
    save.hidden = expand.hidden = Boolean(state.plain)
    explain(state.help)
    const focused = [...keys.children].indexOf(keys.getRootNode().activeElement)
    legend(state.keys)
    keys.children[focused]?.focus()
    if (card()) Object.assign(card(), {role: "region", ariaLabel: state.title})
  }
  const bar = h("div", {class: "title"}, title, note, h("span", {class: "space"}), h("span", {class: "tools"}, save, menu, expand))
  return {node: h("div", {}, bar, keys), draw}
}

widgets.progress = (send, host) => {
  const [bar, words] = [h("progress", {"aria-label": "Progress"}), h("span")]
  const stop = button({}, () => send("cancel"), "Cancel"), again = button({class: "primary"}, () => send("resume"))
  const job = h("div", {class: "job"}, bar, words, stop)
  const draw = ({running, share, text, cancel, resume}) => {
    host.toggleAttribute("data-empty", !running && !resume)
    job.hidden = !running
    Object.assign(again, {hidden: !resume, textContent: resume})
    if (share === null) bar.removeAttribute("value")
    else bar.value = share
    words.textContent = text
    stop.hidden = !cancel
  }
  return {node: h("div", {}, job, again), draw}
}

widgets.notices = () => {
  const node = h("div")
  const show = (text, kind, seconds) => {
    for (const old of [...node.children]) if (old.textContent === text) old.remove()
    const notice = h("div", {class: `notice text ${kind}`, role: "alert"},
      h("span", {}, text), iconButton("close", "Dismiss", () => notice.remove()))
    node.append(notice)
    if (node.children.length > 3) node.firstChild.remove()
    if (seconds) setTimeout(() => notice.remove(), 1000 * seconds)
  }
  addEventListener("workbench-lost", () => show(
    "The connection to the server is lost. Reload the page: your work is kept.", "error"))
  addEventListener("workbench-notice", ({detail}) => show(detail, "info", 8))
  let seen = 0
  const draw = ({notices}) => {
    for (const [number, text, kind] of notices) {
      if (number > seen) show(text, kind, {info: 8, error: 30}[kind])
      seen = Math.max(seen, number)
    }
  }
  return {node, draw}
}
