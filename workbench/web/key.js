// The secret under which the server keeps this tab's work. It is never part of an address.
window.workbenchGreeting = new Promise((resolve) => {
  const own = sessionStorage.getItem("work"), inherits = document.currentScript.dataset.inherits === "True"
  const wanted = own ?? (inherits ? localStorage.getItem("work") : null), tabs = new BroadcastChannel("work")
  const fresh = () => [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, "0")).join("")
  let key
  function settle(chosen) {
    if (key) return
    sessionStorage.setItem("work", key = chosen)
    const remember = () => inherits && sessionStorage.getItem("work") === key && localStorage.setItem("work", key)
    remember()
    addEventListener("pagehide", remember)
    const reloaded = Boolean(own) && performance.getEntriesByType("navigation")[0]?.type !== "navigate"
    resolve({key, reloaded, original: key === own ? null : own})  // A duplicate begins as a copy.
  }
  // A duplicated or a second tab must not write over the work of one that is still open.
  tabs.onmessage = ({data}) => {
    if (key && data.asked === key) tabs.postMessage({taken: key})
    if (data.taken === wanted) settle(fresh())
  }
  if (!wanted) return settle(fresh())
  tabs.postMessage({asked: wanted})
  setTimeout(() => settle(wanted), 300)
})
// A page that the browser has put aside has lost its connection.
addEventListener("pageshow", ({persisted}) => persisted && location.reload())
