// Pauses between tries.

/** Milliseconds to wait after so many failures in a row: from a quarter of a second to half a minute. */
export function backoff(failures: number): number {
  return Math.min(250 * 2 ** failures, 30_000) * (0.5 + Math.random() / 2);
}

/** Resolves after the time, or as soon as the signal is aborted. */
export function pause(ms: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const end = () => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", end);
      resolve();
    };
    const timer = setTimeout(end, signal?.aborted ? 0 : ms);
    signal?.addEventListener("abort", end);
  });
}
