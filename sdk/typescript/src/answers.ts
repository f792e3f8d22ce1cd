// What a model's answer says beside its content, and the text in a streamed one.
import { CUT, Encoder, MAX_CHARACTERS } from "./values.js";

export interface Counts {
  [name: string]: number | Counts;
}

function member(value: unknown, ...path: (string | number)[]): unknown {
  for (const step of path) {
    if (typeof value !== "object" || value === null) return undefined;
    value = (value as Record<string | number, unknown>)[step];
  }
  return value;
}

/** Only the counts, since they are sent even when payloads are not. The daemon knows their names. */
export function tokenCounts(usage: unknown, depth = 2): Counts | undefined {
  if (typeof usage !== "object" || usage === null || depth === 0) return undefined;
  let counts: Counts | undefined;
  for (const [name, value] of Object.entries(usage)) {
    const count = /token/i.test(name) && (Number.isInteger(value) ? (value as number) : tokenCounts(value, depth - 1));
    if (count) (counts ??= {})[name] = count;
  }
  return counts;
}

/** The token counts and the model in a provider's response, or in a chunk of one. */
export function reported(answer: unknown): { counts?: Counts; model?: unknown } {
  for (const holder of [answer, member(answer, "message"), member(answer, "response")]) {
    const counts = tokenCounts(member(holder, "usage") ?? member(holder, "usageMetadata"));
    if (counts) return { counts, model: member(holder, "model") };
  }
  return {};
}

/** Gathers chunks into their text or, if they have none, into a list. Both are bounded. */
export class Gathered {
  #text = "";
  readonly #others: string[] = [];
  readonly #encoder = new Encoder();
  #decoder?: InstanceType<typeof TextDecoder>;

  add(chunk: unknown): void {
    if (this.#text.length > MAX_CHARACTERS) return;
    if (chunk instanceof Uint8Array) chunk = (this.#decoder ??= new TextDecoder()).decode(chunk, { stream: true });
    this.#text += textIn(chunk);
    if (!this.#text && this.#encoder.room > 0 && typeof chunk !== "string") this.#others.push(this.#encoder.encode(chunk));
  }

  json(): string {
    if (!this.#text) return `[${this.#others.join()}]`;
    return JSON.stringify(this.#text.length > MAX_CHARACTERS ? this.#text.slice(0, MAX_CHARACTERS) + CUT : this.#text);
  }
}

function textIn(chunk: unknown): string {
  if (typeof chunk === "string") return chunk;
  const text =
    member(chunk, "type") === "response.output_text.delta"
      ? member(chunk, "delta") // OpenAI's Responses
      : (member(chunk, "choices", 0, "delta", "content") ?? member(chunk, "delta", "text")); // Chat Completions, Anthropic
  return typeof text === "string" ? text : "";
}
