const farAbove = 30

/** Where to cut a chart that a few values would flatten, as a run that waits for days does to latency. Undefined if none would. */
export function ceilingOf(series: (number | null)[][]): number | undefined {
  const sorted = series.map((values) => values.filter((value) => value !== null).sort((a, b) => a - b))
  const usual = Math.max(...sorted.map((values) => values[Math.floor(values.length * 0.75)] ?? 0))
  const all = sorted.flat()
  const within = all.filter((value) => value <= usual * farAbove)
  return usual > 0 && within.length < all.length ? Math.max(...within) : undefined
}
