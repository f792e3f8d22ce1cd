// The user, session and other ids that everything within a function carries.
import { context, createContextKey, trace, type Attributes, type Context } from "@opentelemetry/api";
import { AsyncLocalStorageContextManager } from "@opentelemetry/context-async-hooks";

// Not baggage, which would carry a user's id to every service that is called.
const KEY = createContextKey("mcpd-correlation");

export const PROJECT = "mcpd.project";

const ATTRIBUTES = {
  userId: "mcpd.user_id",
  sessionId: "mcpd.session_id",
  threadId: "mcpd.thread_id",
  resourceId: "mcpd.resource_id",
  runId: "mcpd.run_id",
  requestId: "mcpd.request_id",
  experimentId: "mcpd.experiment_id",
};
export const CORRELATION_ATTRIBUTES = Object.values(ATTRIBUTES);

export type Correlation = Partial<Record<keyof typeof ATTRIBUTES, string>>;
type Ids = Record<string, string>;

/** Gives these ids to every span, log and score within, other libraries' spans included. */
export function correlate<T>(ids: Correlation, within: () => T): T {
  followAsyncCalls();
  return context.with(withIds(context.active(), attributesOf(ids)), within);
}

let following = false;

/** Without a context manager OpenTelemetry carries nothing. Runs need their ids even if `init` is never called. */
export function followAsyncCalls(): void {
  if (!following) context.setGlobalContextManager(new AsyncLocalStorageContextManager().enable()); // unless there is one
  following = true;
}

export function attributesOf(ids: Correlation): Ids {
  const attributes: Ids = {};
  for (const [field, name] of Object.entries(ATTRIBUTES)) {
    const id = ids[field as keyof Correlation];
    if (id != null) attributes[name] = String(id);
  }
  return attributes;
}

/** The same ids, by the names that the API has for them. */
export function fieldsOf(attributes: Ids): Ids {
  return Object.fromEntries(Object.entries(attributes).map(([name, id]) => [name.slice("mcpd.".length), id]));
}

export function withIds(parent: Context, attributes: Ids): Context {
  return parent.setValue(KEY, { ...idsIn(parent), ...attributes });
}

/** The ids in force, as attributes. */
export function idsIn(within: Context): Ids {
  const ids = within.getValue(KEY) as Ids | undefined;
  if (ids) return ids;
  // Some libraries hand on only the parent span.
  const parent = (trace.getSpan(within) as { attributes?: Attributes } | undefined)?.attributes;
  const inherited: Ids = {};
  for (const name of parent ? [...CORRELATION_ATTRIBUTES, PROJECT] : []) {
    if (typeof parent?.[name] === "string") inherited[name] = parent[name];
  }
  return inherited;
}
