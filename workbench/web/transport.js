const TEXT_BOX = "input[type=text], textarea"
const REMOTE_KEYS = ["PageDown", "PageUp"]

// The widgets used with the pointer or confirmed with Enter since the last Tab, by their shadow roots.
// One of these may still have the focus, but it has no claim to the keys.
const finished = new Set()
const finish = (target) => target.matches?.(TEXT_BOX) || finished.add(target.getRootNode())
addEventListener("pointerdown", (event) => finish(event.composedPath()[0]), true)
// On its way up, since a menu's open list keeps the key's way down to itself.
addEventListener("keyup", (event) => event.key === "Enter" && finish(event.composedPath()[0]), true)

// Whether the focused element has a use of its own for the key.
function takesKey(target, key) {
  if (REMOTE_KEYS.includes(key)) return false
  if (target.matches(TEXT_BOX)) return true
  if (finished.has(target.getRootNode())) return false
  if (target.matches("input[type=range]")) return SLIDER_KEYS.includes(key)
  if (target.matches("button, input, [role=button], tr")) return key === " "
  return target.matches("select")
}

// Hears a key before the focused control does. `act(key)` says whether it has used the key.
function onPresenterKey(act) {
  addEventListener("keydown", (event) => {
    const target = event.composedPath()[0], {key} = event
    if (key === "Tab") finished.clear()
    if (event.ctrlKey || event.metaKey || event.altKey || takesKey(target, key)) return
    // Unused, these would still move a slider or pick from a menu. A remote blanks the screen with B.
    const harmful = target.matches("input, select") && (REMOTE_KEYS.includes(key) || key.length === 1)
    if (act(key) || harmful) {
      event.preventDefault()
      event.stopPropagation()
    }
  }, true)
}

widgets.transport = (send, host) => {
  let state, dragging = false
  const order = (name, value = null) => {
    releaseSlider()  // so that a step uses the value on show
    send({name, value})
  }
  const command = (name, label, hint) => button({title: hint}, () => order(name), icon(name), ` ${label}`)
  const play = command("play", "Play", "Space"), pause = command("pause", "Pause", "Space")
  const back = command("back", "Back", "← or Page Up"), step = command("step", "Step", "→ or Page Down")
  const reset = command("reset", "Reset", "Start again with the present settings")
  const fork = command("fork", "Fork", "Branch here, and keep this run to compare with")
  const [position, status] = [h("output", {"aria-live": "off"}), h("span", {class: "status"})]
  const seek = throttled(80, (value) => order("seek", value))
  const timeline = h("input", {
    type: "range", "aria-label": "Timeline", min: 0, oninput: () => seek(Number(timeline.value)),
    onpointerdown: () => { dragging = true },
  })
  for (const end of ["pointerup", "pointercancel"]) addEventListener(end, () => { dragging = false })
  const speed = h("select", {"aria-label": "Speed", onchange: () => order("speed", speed.value)})
  const stop = textBox("Run to", (value) => order("stop", value), "numeric")
  stop.title = "Type a generation and press Enter. Play pauses there."
  stop.placeholder = "Run to"
  const offer = onChange((speeds) => speed.replaceChildren(
    ...speeds.map((value) => h("option", {value}, value === "max" ? "fastest" : `${value} a second`))))

  onPresenterKey((key) => {
    if (key.toLowerCase() === "p") {
      togglePresentation()
      return true
    }
    if (!state?.shown) return false
    const name = {
      " ": state.playing || !state.enabled ? "pause" : "play", ArrowRight: "step", PageDown: "step",
      ArrowLeft: "back", PageUp: "back", Home: "seek",
    }[key]
    if (name && (state.enabled || name === "pause")) order(name, 0)
    return Boolean(name)
  })

  const draw = (next) => {
    state = next
    host.toggleAttribute("data-empty", !state.shown)
    if (!state.shown) return
    for (const control of [play, back, step, reset, timeline, fork, stop, speed]) control.disabled = !state.enabled
    play.className = state.playing ? "" : "primary"
    pause.className = state.playing ? "primary" : ""
    position.textContent = `${state.unit} ${state.position}`
    status.textContent = state.status
    fork.hidden = !state.forks
    timeline.max = state.length
    if (!dragging) timeline.value = state.position
    fill(stop, state.stop ?? "")
    offer(state.speeds)
    if (speed.value !== state.speed) speed.value = state.speed
  }
  const node = h("div", {class: "controls", role: "group", "aria-label": "Run"},
    play, pause, back, step, reset, position, timeline, fork, status,
    h("label", {}, h("span", {}, "Run to"), stop), h("label", {}, h("span", {}, "Speed"), speed))
  return {node, draw}
}
