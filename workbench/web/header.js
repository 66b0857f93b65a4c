const page = document.documentElement

// An address that names a theme goes on naming the one in use.
function setAddress(query) {
  const themed = new URLSearchParams(location.search).has("theme")
  const named = (search) => new URLSearchParams(search).get("page")
  // Another page is another entry of the history, so that Back and Forward move between pages.
  const turned = history.state?.ours && named(location.search) !== named(query)
  history[turned ? "pushState" : "replaceState"]({ours: true}, "", `?${query}${themed ? `&theme=${encodeURIComponent(page.dataset.theme)}` : ""}`)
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
Esc: shrink an enlarged card
Tab: move between the controls

A control reached with Tab keeps its own keys until Enter. Page Down and Page Up always step.`

widgets.header = (send, host) => {
  const nav = h("nav", {"aria-label": "Pages"})
  let state
  // Browsers refuse to rewrite the address more than a few times a second.
  let returning = null  // the page that Back or Forward asked for, until it is there
  const rewrite = throttled(400, () => returning || setAddress(state.query)), address = onChange(rewrite)
  addEventListener("popstate", () => {
    const name = new URLSearchParams(location.search).get("page")
    if (links.has(name)) send(returning = name)
  })
  const save = iconButton("save", "Save", () => send("save")), menu = iconButton("folder", "Your work", () => send("menu"))
  addEventListener("keydown", ({key}) => key === "Escape" && state?.menu && send("menu"))
  const links = new Map()
  const link = ([name, label]) => links.set(name, h("a", {
    href: `?page=${name}`,
    class: name === "lessons" && "invites",
    onclick(event) {
      event.preventDefault()
      send(name)
    },
  }, label)).get(name)
  const build = onChange((groups) => nav.replaceChildren(...groups.map(([title, pages]) => h(
    "div", {role: "group", "aria-label": title}, h("small", {"aria-hidden": "true"}, title), pages.map(link)))))

  let arrived = false
  const arrive = onChange((name) => {
    const root = host.getRootNode(), main = root.querySelector(".main")
    scrollTo(0, 0)
    for (const part of root.querySelectorAll(".main, .sidebar")) part.scrollTo(0, 0)
    // With a negative tabIndex, Tab would skip all that is in its shadow root.
    if (main) Object.assign(main, {role: "main", ariaLabel: links.get(name).textContent, tabIndex: 0})
    if (arrived) main?.focus({preventScroll: true})
    arrived = true
  })

  function share() {
    const link = new URL(`?${state.query}`, location).href
    // The clipboard is only offered to pages from localhost or over HTTPS.
    if (!navigator.clipboard) return prompt(`Copy this link. ${state.caveat}`, link)
    navigator.clipboard.writeText(link).then(
      () => dispatchEvent(new CustomEvent("workbench-notice", {detail: `Link copied. ${state.caveat}`})),
      () => prompt(`Copy this link. ${state.caveat}`, link))
  }

  const [printedName, printedLink] = [h("b", {class: "on-paper"}), h("span", {class: "on-paper"})]
  addEventListener("beforeprint", () => {
    printedName.textContent = links.get(state.page)?.textContent ?? ""
    printedLink.textContent = new URL(`?${state.query}`, location).href.slice(0, 400)
  })

  const node = h("header", {}, h("h1", {}, icon("logo"), h("span", {}, "PNN Workbench")), printedName, printedLink, nav, save, menu,
    iconButton("link", "Copy a link to this run", share),
    iconButton("present", "Presentation mode", togglePresentation),
    iconButton("theme", "Light or dark", () => {
      toggleTheme()
      draw(state)
    }),
    helpButton(KEYS, "Keys"))
  const draw = (next) => {
    state = next
    build(state.groups)
    for (const [name, link] of links) link.ariaCurrent = name === state.page ? "page" : null
    menu.ariaExpanded = String(Boolean(state.menu))
    if (state.forgotten) {
      for (const storage of [sessionStorage, localStorage]) storage.removeItem("work")
      return location.replace(location.pathname)
    }
    if (!state.page) return
    arrive(state.page, new URLSearchParams(state.query).get("lesson"))
    const returned = returning === state.page
    if (returned) returning = null
    if (!returning && (returned || new URLSearchParams(location.search).get("page") !== state.page)) setAddress(state.query)
    address(state.query, page.dataset.theme)
  }
  return {node, draw}
}

// On a phone it folds the sidebar, down to the widgets marked `data-essential`.
widgets.drawer = (send, host) => {
  const unfold = (open) => { node.ariaExpanded = String(host.toggleAttribute("data-open", open)) }
  const node = button({class: "fold"}, () => unfold(!host.hasAttribute("data-open")), icon("fold"), "All controls")
  const begin = onChange(unfold)
  const draw = ({shown, open}) => {
    host.toggleAttribute("data-empty", !shown)
    begin(open)
  }
  return {node, draw}
}
