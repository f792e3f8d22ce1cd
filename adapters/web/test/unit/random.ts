/** A seeded source of whole numbers below a bound. */
export function seeded(seed: number) {
  return (bound: number) => {
    seed = (seed * 48271) % 2147483647
    return seed % bound
  }
}
