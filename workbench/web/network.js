// A network from its inputs on the left to its output on the right, with a picture in each node.
const LARGEST_PICTURE = 76, SMALLEST_PICTURE = 16, PICTURE_GAP = 4, SHORTEST_LINK = 10

// Tidy positions across the levels (Reingold and Tilford), for vertices of these breadths.
function tidy(children, breadths) {
  const places = breadths.map(() => 0), outlines = []
  for (let locus = breadths.length - 1; locus >= 0; locus--) {
    const outline = outlines[locus] = [[-breadths[locus] / 2, breadths[locus] / 2]]
    if (!children[locus].length) continue
    const [first, second] = children[locus], [a, b] = [outlines[first], outlines[second]]
    const shift = Math.max(...a.slice(0, b.length).map(([, high], level) => high - b[level][0])) / 2
    places[first] = -shift
    places[second] = shift
    for (let level = 0; level < Math.max(a.length, b.length); level++) {
      outline.push([a[level] ? a[level][0] - shift : b[level][0] + shift, b[level] ? b[level][1] + shift : a[level][1] - shift])
    }
  }
  children.forEach((pair, locus) => pair.forEach((child) => { places[child] += places[locus] }))
  const low = Math.min(...outlines[0].map(([edge]) => edge))
  return {places: places.map((place) => place - low), breadth: Math.max(...outlines[0].map(([, edge]) => edge)) - low}
}

// The largest pictures that fit. A tree too broad for that lies top to bottom, or else scrolls.
function arranged({parents, labels}, width, height, letter) {
  const children = parents.map(() => []), levels = []
  parents.forEach((parent, locus) => {
    levels[locus] = parent === null ? 0 : levels[parent] + 1
    children[parent]?.push(locus)
  })
  const depth = Math.max(...levels), textWidth = (locus) => 0.62 * letter * labels[locus].length + 5
  const attempt = (size, upright) => {
    const {places, breadth} = tidy(children, children.map((pair, locus) =>
      pair.length ? size + PICTURE_GAP : upright ? textWidth(locus) : letter + 2))
    const leafRoom = upright ? letter + 2 : Math.max(...levels.map((_, locus) => children[locus].length ? 0 : textWidth(locus)))
    const [along, across] = upright ? [height, width] : [width, height]
    // A leaf stands at the near edge of its level, so the last level needs room for text alone.
    const needed = Math.max(size, depth > 1 ? leafRoom : 0) + Math.max(SHORTEST_LINK, 0.4 * size)
    const pitch = Math.min(size + 110, Math.max(needed, (along - leafRoom - 6) / depth))
    const length = depth * pitch + leafRoom + 6
    const [spareAlong, spareAcross] = [Math.max(0, along - length) / 2, Math.max(0, across - breadth)]
    const stretch = Math.min(1.5, 1 + spareAcross / breadth), margin = Math.max(0, across - stretch * breadth) / 2
    const points = places.map((place, locus) => {
      const fromRoot = spareAlong + 3 + levels[locus] * pitch, sideways = margin + stretch * place
      return upright ? [sideways, fromRoot] : [Math.max(along, length) - fromRoot, sideways]
    })
    const extent = [Math.max(along, length), Math.max(across, breadth)]
    return {size, upright, points, children, extent: upright ? extent.reverse() : extent, fits: length <= along + 1 && breadth <= across}
  }
  for (const upright of [false, true]) {
    for (let size = LARGEST_PICTURE * Math.max(1, height / 300); size >= SMALLEST_PICTURE; size -= 2) {
      const found = attempt(Math.round(size), upright)
      if (found.fits) return found
    }
  }
  return attempt(SMALLEST_PICTURE, false)
}

function paintPicture(canvas, values, {picture, across, target, colours}, size) {
  const context = canvas.getContext("2d")
  if (picture === "surface") {
    const side = canvas.width = canvas.height = Math.sqrt(values.length), image = context.createImageData(side, side)
    values.forEach((value, at) => {
      const colour = 3 * (value >> 2)
      image.data.set([...colours.subarray(colour, colour + 3), 255], 4 * ((side - 1 - Math.floor(at / side)) * side + at % side))
    })
    return context.putImageData(image, 0, 0)
  }
  const side = canvas.width = canvas.height = 2 * size, at = (value) => 3 + (side - 6) * value / 255
  const dots = (xs, ys, colour) => {
    context.fillStyle = colour
    ys.forEach((y, row) => context.fillRect(at(xs[row]) - 1.5, side - at(y) - 1.5, 3, 3))
  }
  if (picture === "scatter") return dots(target, values, "#1f83c4")
  dots(across, target, "#868e9988")
  values.forEach((value, step) => context.lineTo(at(255 * (step + 0.5) / values.length), side - at(value)))
  Object.assign(context, {strokeStyle: "#1f83c4", lineWidth: 3.5})
  context.stroke()
}

widgets.network = (send, host) => {
  const links = h("svg", {"aria-hidden": "true"}), board = h("div", {class: "board"}), words = h("div")
  const note = h("div", {class: "polynomial", role: "status"}, words, iconButton("close", "Follow the best tree", () => send(null)))
  const node = h("div", {class: "assembly", role: "group", "aria-label": "Network"}, h("div", {class: "scroller"}, board), note)
  let state

  function paint() {
    const focused = [...board.children].indexOf(node.getRootNode().activeElement)
    board.replaceChildren(links)
    links.replaceChildren()
    note.hidden = !state?.note
    if (!state?.parents.length || !host.clientWidth) return
    const letter = Math.max(11, 0.8 * parseFloat(getComputedStyle(host).fontSize))
    board.style.fontSize = `${letter}px`
    const {size, upright, points, children, extent, fits} = arranged(state, host.clientWidth, host.clientHeight, letter)
    Object.assign(board.style, {width: `${extent[0]}px`, height: `${extent[1]}px`})
    board.parentElement.style.overflow = fits ? "hidden" : ""  // Rounding must not bring scroll bars.
    board.classList.toggle("upright", upright)
    const each = state.pictures.length / children.filter((pair) => pair.length).length
    let painted = 0
    points.forEach(([x, y], locus) => {
      const isNode = children[locus].length > 0, changed = state.changed.includes(locus)
      const vertex = h("button", {
        type: "button", title: state.titles[locus], "aria-label": state.titles[locus],
        class: [isNode ? "node" : "leaf", changed && "changed", locus === state.picked && "picked"].filter(Boolean).join(" "),
        style: `left: ${x}px; top: ${y}px; --size: ${size}px`,
        // On pointerdown, since a playing run may redraw the tree before the button is let go.
        onpointerdown(event) { event.preventDefault(); send(locus) }, onkeydown: onEnter(() => send(locus)),
      }, isNode ? h("canvas") : h("bdi", {}, state.labels[locus]))
      if (isNode) paintPicture(vertex.firstChild, state.pictures.subarray(painted, painted += each), state, size)
      board.append(vertex)
      if (locus === 0) return
      const [px, py] = points[state.parents[locus]], [toX, toY] = upright ? [px, py + size] : [px - size, py]
      const bend = upright ? `${x} ${(y + toY) / 2} ${toX} ${(y + toY) / 2}` : `${(x + toX) / 2} ${y} ${(x + toX) / 2} ${toY}`
      const thickness = 0.6 + Math.min(1.2, state.weights[locus]) * Math.min(4, size / 8)
      links.append(h("path", {d: `M${x} ${y}C${bend} ${toX} ${toY}`, class: changed && "changed", "stroke-width": thickness}))
    })
    words.textContent = state.note
    note.classList.toggle("above", (points[state.picked]?.[1] ?? 0) > extent[1] / 2)
    board.children[focused]?.focus()
  }

  new ResizeObserver(paint).observe(host)
  return {node, draw(next) { state = next; paint() }}
}
