widgets.upload = (send) => {
  const words = h("span")
  let file, state

  function sendFrom(offset) {
    const reader = new FileReader(), {name, size} = file
    words.textContent = `${name}: ${Math.round((100 * offset) / (size || 1))}%`
    reader.onload = () => send({name, size, offset, piece: reader.result.split(",")[1] ?? ""})
    reader.onerror = () => { words.textContent = `${name} could not be read. ${state.label}` }
    reader.readAsDataURL(file.slice(offset, offset + state.piece))
  }

  const hover = (over) => () => node.classList.toggle("over", over)
  const input = h("input", {
    type: "file", title: "", ondragenter: hover(true), ondragleave: hover(false), ondrop: hover(false),
    onchange() {
      file = input.files[0]
      if (file) sendFrom(0)
      input.value = ""  // so that the same file can be chosen again once it is mended
    },
  })
  const node = h("label", {class: "drop"}, words, input)
  return {
    node,
    draw(next) {
      state = next
      words.textContent = input.ariaLabel = state.label
      input.accept = state.accept
    },
    receive: ({next}) => (next === null ? (words.textContent = state.label) : sendFrom(next)),
  }
}
