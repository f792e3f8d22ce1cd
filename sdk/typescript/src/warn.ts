// Warnings, which stand in for the exceptions that recording never throws.
const QUIET_MS = 60_000;
const nextAt = new Map<string, number>();

/** Prints each kind of trouble once a minute at most. */
export function warn(trouble: string, detail?: string): void {
  const now = performance.now();
  if (now < (nextAt.get(trouble) ?? 0)) return;
  nextAt.set(trouble, now + QUIET_MS);
  console.warn(`mcpd: ${trouble}${detail ? `: ${detail}` : ""}`);
}

export function warnUnrecorded(error: unknown): void {
  // Only the type, since the message may quote a payload.
  warn("something could not be recorded", error instanceof Error ? error.name : typeof error);
}

export function messageOf(error: unknown): string {
  try {
    return String(error instanceof Error ? error.message : error);
  } catch {
    return "an error that cannot be printed";
  }
}
