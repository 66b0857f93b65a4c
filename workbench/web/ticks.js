const MOST_TICKS = 6

// The finest of ever coarser ladders that puts few enough ticks between the ends.
window.workbench.logTicks = ({start, end}) => {
  const [low, high] = [Math.min(start, end), Math.max(start, end)]
  if (!(low > 0 && high > low && isFinite(high))) return []
  const run = (from, to, step) =>
    Array.from({length: Math.floor(to / step) - Math.ceil(from / step) + 1}, (_, k) => (Math.ceil(from / step) + k) * step)
  if (high < 8 * low) {
    const unit = 10 ** Math.floor(Math.log10((high - low) / MOST_TICKS))
    return [1, 2, 5, 10].map((m) => run(low, high, m * unit)).find((ticks) => ticks.length <= MOST_TICKS) ?? []
  }
  const [first, last] = [Math.log10(low), Math.log10(high)]
  const within = (digits) => run(Math.floor(first), last, 1)
    .flatMap((power) => digits.map((digit) => digit * 10 ** power)).filter((tick) => tick >= low && tick <= high)
  return [[1, 2, 5], [1, 3]].map(within).find((ticks) => ticks.length <= MOST_TICKS)
    ?? run(first, last, Math.ceil((last - first) / MOST_TICKS)).map((power) => 10 ** power)
}

window.workbench.logLabel = (tick, ticks) => {
  if (ticks.every((each) => each > 9e-5 && each < 2e5)) return String(Number(tick.toPrecision(8)))
  const [digits, power] = Number(tick.toPrecision(8)).toExponential().split("e")
  const raised = [...String(Number(power))].map((letter) => letter === "-" ? "⁻" : "⁰¹²³⁴⁵⁶⁷⁸⁹"[letter]).join("")
  return `${digits === "1" ? "" : `${digits}·`}10${raised}`
}
