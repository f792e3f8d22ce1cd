// Any value as JSON, in bounded time and space.
import { isUtf8 } from "node:buffer";

export const MAX_CHARACTERS = 4 << 20;
export const CUT = "[cut]";
const MAX_DEPTH = 64;
const VALUE_COST = 16; // so that a great many small values also use up the room

/** Never throws and consumes no iterator. What is cut stays valid JSON, so redaction finds its fields. */
export function toJSON(value: unknown): string {
  return new Encoder().encode(value);
}

/** Encodes values until MAX_CHARACTERS are used up. */
export class Encoder {
  room = MAX_CHARACTERS;
  readonly #enclosing: object[] = [];

  encode(value: unknown): string {
    this.room -= VALUE_COST;
    switch (typeof value) {
      case "string":
        return this.#text(value);
      case "number":
        return Number.isFinite(value) ? String(value) : `"${value}"`;
      case "bigint":
      case "boolean":
        return String(value);
      case "undefined":
        return "null";
      case "object":
        return value === null ? "null" : this.#guarded(value);
      default:
        return `"[${typeof value}]"`;
    }
  }

  #text(text: string): string {
    const room = Math.max(this.room, 0);
    this.room -= text.length;
    return JSON.stringify(text.length <= room ? text : text.slice(0, room) + CUT);
  }

  #guarded(value: object): string {
    if (this.#enclosing.includes(value)) return '"[circular]"';
    if (this.#enclosing.length >= MAX_DEPTH) return `"${CUT}"`;
    this.#enclosing.push(value);
    try {
      return this.#object(value);
    } catch {
      return '"[unreadable]"';
    } finally {
      this.#enclosing.pop();
    }
  }

  #object(value: object): string {
    if (Array.isArray(value) || value instanceof Set) return this.#items(value);
    if (value instanceof Map) return this.#members(value);
    if (value instanceof Error) return this.#text(`${value.name}: ${value.message}`);
    if (value instanceof Uint8Array) {
      const bytes = Buffer.from(value.buffer, value.byteOffset, value.length);
      // As text, its fields can be redacted.
      return this.#text(bytes.toString(isUtf8(bytes) ? "utf8" : "base64", 0, 4 * Math.max(this.room, 1)));
    }
    if (ArrayBuffer.isView(value) && Symbol.iterator in value) return this.#items(value as Iterable<unknown>);
    if ("toJSON" in value && typeof value.toJSON === "function") return this.encode((value.toJSON as () => unknown)());
    const prototype = Object.getPrototypeOf(value) as object | null;
    if (prototype === null || Object.getPrototypeOf(prototype) === null) return this.#members(Object.entries(value));
    // Not its properties: a client or a connection would show its secrets.
    return JSON.stringify(`[${value.constructor.name || "object"}]`);
  }

  #items(items: Iterable<unknown>): string {
    const parts: string[] = [];
    for (const item of items) {
      if (this.room <= 0) {
        parts.push(`"${CUT}"`);
        break;
      }
      parts.push(this.encode(item));
    }
    return `[${parts.join()}]`;
  }

  #members(members: Iterable<[unknown, unknown]>): string {
    const parts: string[] = [];
    for (const [key, member] of members) {
      if (this.room <= 0) {
        parts.push(`"${CUT}":"${CUT}"`);
        break;
      }
      if (member !== undefined) parts.push(`${this.#text(String(key))}:${this.encode(member)}`);
    }
    return `{${parts.join()}}`;
  }
}
