const page = document.documentElement

// Plots read their colours and type sizes from the page, but only when they are painted.
function repaintPlots() {
  for (const view of Bokeh.index.all_views()) {
    if (view.request_repaint && view.request_layout) {
      view.request_layout(true)
      view.request_repaint()
    }
  }
}

function toggleTheme() {
  page.dataset.theme = page.dataset.theme === "dark" ? "light" : "dark"
  localStorage.setItem("theme", page.dataset.theme)
  repaintPlots()
}

function togglePresentation() {
  sessionStorage.setItem("present", page.toggleAttribute("data-present"))
  repaintPlots()
}

const KEYS = `Space: play or pause
→ or Page Down: one step
← or Page Up: one step back
Home: rewind to the start
P: large type for presenting
Tab: move between the controls`

widgets.header = (send, host) => {
  const nav = h("nav", {"aria-label": "Pages"})
  let state
  // Browsers refuse to rewrite the address more than a few times a second.
  const address = onChange(throttled(400, (query) => history.replaceState(null, "", `?${query}`)))
  const build = onChange((pages) => nav.replaceChildren(...pages.map(([name, label]) => h("a", {
    href: `?page=${name}`,
    onclick(event) {
      event.preventDefault()
      send(name)
    },
  }, label))))

  const scrollUp = onChange(() => {
    for (const part of host.getRootNode().querySelectorAll(".main, .sidebar")) {
      part.scrollTo(0, 0)
      // Panel restores the last position that it heard of, and a redrawn box reports none.
      part.dispatchEvent(new Event("scroll"))
    }
  })

  function share() {
    const link = new URL(`?${state.query}`, location).href
    // The clipboard is only offered to pages from localhost or over HTTPS.
    if (!navigator.clipboard) return prompt(`Copy this link. ${state.caveat}`, link)
    navigator.clipboard.writeText(link).then(
      () => dispatchEvent(new CustomEvent("workbench-notice", {detail: `Link copied. ${state.caveat}`})),
      () => prompt(`Copy this link. ${state.caveat}`, link))
  }

  const node = h("header", {}, h("h1", {}, icon("logo"), h("span", {}, "PNN Workbench")), nav,
    iconButton("link", "Copy a link to this run", share),
    iconButton("present", "Presentation mode", togglePresentation),
    iconButton("theme", "Light or dark", toggleTheme),
    helpButton(KEYS, "Keys"))
  const draw = (next) => {
    state = next
    build(state.pages)
    state.pages.forEach(([name], at) => { nav.children[at].ariaCurrent = name === state.page ? "page" : null })
    scrollUp(state.page, new URLSearchParams(state.query).get("lesson"))
    if (state.query) address(state.query)
  }
  return {node, draw}
}
