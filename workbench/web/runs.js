// Rows are kept between frames, so that a name can be typed while the run plays.
widgets.runs = (send) => {
  const [head, body] = [h("tr"), h("tbody")], lines = new Map()

  function line(number, state) {
    const tell = (action, value = null) => send({action, number, value})
    const tick = h("input", {type: "checkbox", "aria-label": `Overlay run ${number}`, onchange: () => tell("tick", tick.checked)})
    const name = textBox(`Name of run ${number}`, (text) => tell("rename", text))
    Object.assign(name, {placeholder: `Run ${number}`, maxLength: state.longest})
    const open = button({"aria-label": `Return to run ${number}`}, () => tell("open"), "Open")
    const remove = iconButton("close", `Delete run ${number}`, () => confirm(`Delete ${name.value || name.placeholder}?`) && tell("delete"))
    const cells = state.head.map((_, at) => h("td", {class: at ? "numeric" : "words"})), shown = h("span", {}, "on show")
    const node = h("tr", {}, h("td", {}, tick), h("td", {}, name), cells, h("td", {class: "numeric"}, shown, open, remove))
    return {node, draw(row) {
      node.className = row.on_show ? "marked" : ""
      tick.hidden = open.hidden = remove.hidden = row.on_show
      shown.hidden = !row.on_show
      tick.checked = row.ticked
      fill(name, row.name)
      cells.forEach((cell, at) => { cell.textContent = row.cells[at] })
    }}
  }

  const arrange = onChange((numbers) => {
    for (const number of lines.keys()) if (!numbers.includes(number)) lines.delete(number)
    body.replaceChildren(...numbers.map((number) => lines.get(number).node))
  })
  const draw = (state) => {
    const names = ["", "Name", ...state.head, ""]
    head.replaceChildren(...names.map((text, at) => h("th", {class: at > 2 && "numeric"}, text)))
    for (const row of state.rows) {
      if (!lines.has(row.number)) lines.set(row.number, line(row.number, state))
      lines.get(row.number).draw(row)
    }
    arrange(state.rows.map((row) => row.number))
  }
  return {node: h("table", {class: "runs"}, h("thead", {}, head), body), draw}
}
