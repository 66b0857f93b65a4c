const VERTEX_HEIGHT = 22, CLOSEST_LEVELS = 29, FARTHEST_LEVELS = 62

widgets.tree = (send, host) => {
  const node = h("svg", {class: "network", role: "group"})
  let state

  // Levels spread to fill the height that the tree's width leaves them.
  function paint() {
    const {vertices, picks, colours = {}, picked, cuts = []} = state
    const focused = [...node.querySelectorAll("g")].indexOf(node.getRootNode().activeElement)
    node.replaceChildren()
    if (!vertices.length || !host.clientWidth) return
    const left = Math.min(...vertices.map((v) => v.x - v.width / 2)) - 4
    const width = Math.max(...vertices.map((v) => v.x + v.width / 2)) + 4 - left
    const levels = Math.max(1, ...vertices.map((v) => v.level)), edge = VERTEX_HEIGHT + 8
    const largest = parseFloat(getComputedStyle(host).fontSize) / 10
    const scale = Math.min(largest, host.clientWidth / width, host.clientHeight / (levels * CLOSEST_LEVELS + edge))
    const [roomX, roomY] = [host.clientWidth / scale, host.clientHeight / scale]
    const gap = Math.min(FARTHEST_LEVELS, (roomY - edge) / levels)
    node.setAttribute("viewBox", [left - (roomX - width) / 2, (levels * gap - roomY) / 2, roomX, roomY].join(" "))

    vertices.forEach((v, locus) => v.parent === null || node.append(h("line", {
      class: cuts.includes(locus) && "cut", x1: vertices[v.parent].x, x2: v.x,
      y1: (v.level - 1) * gap + VERTEX_HEIGHT / 2 - 1, y2: v.level * gap - VERTEX_HEIGHT / 2 + 1,
    })))
    const groups = vertices.map((v, locus) => h(
      "g",
      {
        class: [v.leaf ? "leaf" : "node", colours[locus] && "coloured", locus === picked && "picked"].filter(Boolean).join(" "),
        transform: `translate(${v.x} ${v.level * gap})`, style: colours[locus] && `--colour: ${colours[locus]}`,
        // On pointerdown, since a playing run may redraw the tree before the button is let go.
        ...(picks && {role: "button", tabindex: 0, onpointerdown: () => send(locus), onkeydown: onEnter(() => send(locus))}),
      },
      h("title", {}, v.title),
      h("rect", {x: -v.width / 2, y: -VERTEX_HEIGHT / 2, width: v.width, height: VERTEX_HEIGHT, rx: v.leaf ? 4 : 11}),
      h("text", {}, v.label),
    ))
    node.append(...groups)
    groups[focused]?.focus()
  }

  new ResizeObserver(paint).observe(host)
  const draw = (next) => {
    state = next
    node.ariaLabel = state.label
    paint()
  }
  return {node, draw}
}
