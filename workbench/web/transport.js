// Whether the focused element has a use of its own for the key.
function takesKey(event) {
  const target = event.composedPath()[0]
  if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return true
  if (target.matches?.("input[type=range]")) return event.key !== " " && event.key !== "p"
  if (target.matches?.("button, input[type=checkbox], input[type=file]")) return event.key === " "
  return target.matches?.("input, select, textarea")
}

widgets.transport = (send, host) => {
  let state, dragging = false
  const order = (name, value = null) => send({name, value})
  const command = (name, label, hint) => button({title: hint}, () => order(name), icon(name), ` ${label}`)
  const play = command("play", "Play", "Space"), pause = command("pause", "Pause", "Space")
  const back = command("back", "Back", "←"), step = command("step", "Step", "→")
  const reset = command("reset", "Reset", "Start again with the present settings")
  const fork = command("fork", "Fork", "Branch here, and keep this future to compare with")
  const [position, status] = [h("output", {"aria-live": "off"}), h("span", {class: "status"})]
  const seek = throttled(80, (value) => order("seek", value))
  const timeline = h("input", {
    type: "range", "aria-label": "Timeline", min: 0, oninput: () => seek(Number(timeline.value)),
    onpointerdown: () => { dragging = true },
  })
  for (const end of ["pointerup", "pointercancel"]) addEventListener(end, () => { dragging = false })
  const speed = h("select", {"aria-label": "Speed", onchange: () => order("speed", speed.value)})
  const offer = onChange((speeds) => speed.replaceChildren(
    ...speeds.map((value) => h("option", {value}, value === "max" ? "fastest" : `${value} a second`))))

  addEventListener("keydown", (event) => {
    if (takesKey(event)) return
    if (event.key === "p") return togglePresentation()
    const name = {
      " ": state.playing ? "pause" : "play", ArrowRight: "step", PageDown: "step",
      ArrowLeft: "back", PageUp: "back", Home: "seek",
    }[event.key]
    if (name && state.shown) {
      event.preventDefault()
      order(name, 0)
    }
  })

  const draw = (next) => {
    state = next
    host.toggleAttribute("data-empty", !state.shown)
    play.className = state.playing ? "" : "primary"
    pause.className = state.playing ? "primary" : ""
    position.textContent = `${state.unit} ${state.position}`
    status.textContent = state.status
    fork.hidden = !state.forks
    timeline.max = state.length
    if (!dragging) timeline.value = state.position
    offer(state.speeds)
    if (speed.value !== state.speed) speed.value = state.speed
  }
  const node = h("div", {class: "controls", role: "group", "aria-label": "Run"},
    play, pause, back, step, reset, position, timeline, fork, status, h("label", {}, h("span", {}, "Speed"), speed))
  return {node, draw}
}
