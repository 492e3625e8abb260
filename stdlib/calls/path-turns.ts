import { posix } from "node:path";
import type { AdapterContext } from "../../src/modules/types.js";

/** For each run, by its signal: the latest call that named each path. */
const latestCalls = new WeakMap<AbortSignal, Map<string, Promise<unknown>>>();
/** Longer than any path, so that a document given as text is not taken for one. */
const MAX_PATH_CHARACTERS = 4096;

/** What may be paths among a call's arguments: its strings, lists of them, and an `output` option. */
function pathsNamed(args: readonly unknown[]): string[] {
  return args
    .flatMap((each) => (Array.isArray(each) && typeof each[0] === "string" ? each : [each, Object(each).output]))
    .filter((each): each is string => typeof each === "string" && each.length <= MAX_PATH_CHARACTERS)
    .map((path) => posix.resolve("/", path));
}

/**
 * Runs a call after its run's earlier calls that named any of the same paths, in any module. So two edits under
 * `Promise.all` never both start from a file's old bytes.
 */
export function inPathOrder<Result>(
  ctx: AdapterContext,
  args: readonly unknown[],
  call: () => Promise<Result>,
): Promise<Result> {
  const latest = latestCalls.get(ctx.signal) ?? new Map<string, Promise<unknown>>();
  latestCalls.set(ctx.signal, latest);
  const paths = pathsNamed(args);
  const result = Promise.all(paths.map((path) => latest.get(path))).then(call);
  const leave = (): void => {
    for (const path of paths) if (latest.get(path) === ended) latest.delete(path);
  };
  const ended = result.then(leave, leave);
  for (const path of paths) latest.set(path, ended);
  return result;
}
