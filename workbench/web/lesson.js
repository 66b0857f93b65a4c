// The trees of lessons/markup.py, which has chosen every tag and attribute from its lists.
function built(node, inMath = false) {
  if (typeof node === "string") return node
  const [tag, attributes, children] = node
  if (!inMath && tag !== "math") return h(tag, attributes, children.map((child) => built(child)))
  const element = document.createElementNS("http://www.w3.org/1998/Math/MathML", tag)
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value)
  element.append(...children.map((child) => built(child, true)))
  return element
}
const prose = (nodes, attributes = {}) => h("div", {class: "prose", ...attributes}, nodes.map((node) => built(node)))

widgets.prose = () => {
  const node = h("div")
  return {node, draw: onChange(({nodes}) => node.replaceChildren(prose(nodes)))}
}

widgets.question = (send) => {
  let key  // under which a half-written reply outlasts another page and a reload
  const node = h("form", {
    "aria-labelledby": "ask",
    oninput: () => key && sessionStorage.setItem(key, node.elements.reply.value),
    onsubmit(event) {
      event.preventDefault()
      send(node.elements.reply.value)
    },
  })
  const draw = onChange(({ask, kind, choices, given, longest, label, draft}) => {
    const open = given === null, common = {name: "reply", disabled: !open, autocomplete: "off"}
    const typed = {...common, "aria-labelledby": "ask", maxlength: longest}
    const choice = ([value, nodes]) => h("label", {}, h("input", {...common, type: "radio", value, checked: value === given}), prose(nodes))
    const field = kind === "choice" ? h("div", {role: "radiogroup", "aria-labelledby": "ask"}, choices.map(choice))
      : !open ? h("p", {class: "given"}, given)
      : kind === "sentence" ? h("textarea", {...typed, rows: 4})
      : h("input", {...typed, type: "text", inputmode: kind === "number" && "decimal"})
    node.replaceChildren(prose(ask, {id: "ask"}), field, open ? h("button", {class: "primary"}, label) : "")
    key = draft && `draft ${draft}`
    if (!open) sessionStorage.removeItem(key)
    else if (key) node.elements.reply.value = sessionStorage.getItem(key) ?? ""
  })
  return {node, draw}
}

// Only the browser knows the address under which it reached the server.
widgets.handin = (send) => {
  const node = button({}, () => send(location.origin + location.pathname), "Hand in")
  return {node, draw: ({primary}) => node.classList.toggle("primary", primary)}
}
