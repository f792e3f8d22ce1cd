// Sending when the event loop will not run again: after process.exit() or an uncaught exception.
import { spawnSync } from "node:child_process";
import { basename } from "node:path";

// Inline, since a bundler would not carry a file along.
const COURIER = `
const requests = JSON.parse(require("node:fs").readFileSync(0, "utf8"));
(async () => {
  for (const { url, headers, body } of requests) {
    if (!(await fetch(url, { method: "POST", headers, body, redirect: "error" })).ok) process.exitCode = 1;
  }
})().catch(() => process.exit(1));
`;

export interface Post {
  url: string;
  headers: Record<string, string>;
  body: string;
}

/** Has a child process make the requests once, and waits for it. */
export function postAndWait(requests: Post[], timeoutMs: number): boolean {
  // In Electron or a single executable, the path is the application itself.
  if (!/^node(js|\.exe)?$/i.test(basename(process.execPath))) return false;
  const child = spawnSync(process.execPath, ["-e", COURIER], {
    input: JSON.stringify(requests),
    env: { ...process.env, NODE_OPTIONS: "" },
    stdio: ["pipe", "ignore", "ignore"],
    timeout: timeoutMs,
    windowsHide: true,
  });
  return child.status === 0;
}
