// Anyone can edit a snapshot, and a store keeps what it is given. These are the fields that readers count on.
import type { SystemRecord } from "./changes.js";
import { isNormalPath } from "./paths.js";
import type { Json } from "./types.js";

type Check = (value: unknown) => boolean;

const present: Check = (value) => value !== undefined;
const printable: Check = (value) => Object(value) !== value;
const text: Check = (value) => typeof value === "string";
const path: Check = (value) => typeof value === "string" && value.startsWith("/") && isNormalPath(value);
const time: Check = (value) => typeof value === "number" && !Number.isNaN(new Date(value).getTime());

function optional(check: Check): Check {
  return (value) => value === undefined || value === null || check(value);
}

function list(check: Check): Check {
  return (value) => Array.isArray(value) && value.every(check);
}

function fields(checks: Record<string, Check>): Check {
  const entries = Object.entries(checks);
  return (value) =>
    typeof value === "object" && value !== null && entries.every(([name, check]) => check(Reflect.get(value, name)));
}

const usage = fields({ bytes: Number.isFinite, entries: Number.isFinite });
const making = { runId: text, at: text, script: text, args: present, inputs: list(fields({ path, sha256: text })) };

/** By shelf. */
const VALUES = new Map<string, Check>([
  ["undo", fields({ path, stack: text, op: text, ts: time, run: optional(text), by: optional(text) })],
  ["conflicts", fields({ path, keptAs: path, ts: time, told: optional(list(text)) })],
  ["conversations", fields({ stamp: text })],
  ["checkpoint-owners", fields({ by: text, ts: time })],
  ["checkpoint-work", fields({ by: text, ts: time })],
  [
    "checkpoints",
    fields({ created: text, paths: list(path), dirs: list(path), skipped: list(text), by: optional(text) }),
  ],
  [
    "runs",
    fields({
      id: text,
      ts: text,
      script: text,
      args: present,
      durationMs: printable,
      changed: printable,
      resultPreview: optional(text),
      error: optional(text),
    }),
  ],
  ["provenance", fields({ hash: text, madeAs: optional(path), originals: optional(list(path)) })],
  ["scripts", fields({ summary: text, declaration: text, imports: list(text) })],
  ["usage", fields({ all: usage, used: usage })],
  ["search", fields({ hash: text, length: Number.isFinite, counts: text })],
  [
    "meta",
    fields({
      metadata: fields({ summary: optional(text), tags: list(text), links: list(fields({ kind: text, id: text })) }),
      provenance: Array.isArray,
      updatedAt: printable,
      vector: optional(Array.isArray),
    }),
  ],
]);

/** By shelf, for a record that has its details in line rather than as a content. */
const DETAILS = new Map<string, Check>([
  ["runs", fields({ details: fields({ touched: list(text), madeDirs: list(path) }) })],
  ["provenance", fields({ details: fields({ ...making, earlier: optional(list(fields(making))) }) })],
]);

/** Any record passes on a shelf that this release doesn't read. */
export function isWellFormed(shelf: string, { value, contents = [] }: SystemRecord): boolean {
  const checks = [VALUES.get(shelf), contents.length === 0 ? DETAILS.get(shelf) : undefined];
  if (!checks.every((check) => check?.(value) ?? true)) return false;
  // An undo step carries the provenance that undoing it brings back.
  const { origin, after } = shelf === "undo" ? (value as { origin?: Json; after?: Json }) : {};
  const ownContents = contents.slice(1, after === "kept" ? -1 : undefined);
  return origin === undefined || isWellFormed("provenance", { value: origin, contents: ownContents });
}
