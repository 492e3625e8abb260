import { isDirectory, messageOf } from "../support/errors.js";
import { atOnce, paced, type Steps } from "../support/pace.js";
import { formatBytes } from "../support/sizes.js";
import { encodeBase64, exactBase64 } from "./base64.js";
import { type FileEntry, LOOSE_FILES, type Shelf, type SystemRecord, type TreeState } from "./changes.js";
import { Content } from "./content.js";
import { wholeState } from "./nodes.js";
import { ancestors, isSystemPath, normalizePath } from "./paths.js";
import { lazyShelf } from "./shelves.js";
import { packRecords, unpackRecords } from "./snapshot-records.js";
import type { Snapshot } from "./types.js";

/** What each lazy snapshot stands for. */
export const lazyStates: WeakMap<Snapshot, TreeState> = new WeakMap();

/** As base64, a little more would pass the length that a string can have. */
const MAX_SNAPSHOT_FILE_BYTES = 383 * 1024 * 1024;

/** The portable form of a captured tree. */
export async function snapshotOf(captured: TreeState): Promise<Snapshot> {
  const state = await wholeState(captured);
  const all = new Map([...state.files, ...(await packRecords(state))]);
  const dirs = new Set(["/", ...state.dirs]);
  const files: Snapshot["files"] = [];
  for (const path of [...all.keys()].sort()) {
    const { content, mtime } = all.get(path) as FileEntry;
    if (content.size > MAX_SNAPSHOT_FILE_BYTES) {
      const sizes = `${formatBytes(content.size)}, and a snapshot holds files of up to ${formatBytes(MAX_SNAPSHOT_FILE_BYTES)}`;
      throw new RangeError(`${path} is ${sizes}. To copy a stored workspace of any size, use its fork.`);
    }
    for (const dir of ancestors(path)) dirs.add(dir);
    files.push({ path, data: await encodeBase64(await content.bytes()), mtime });
  }
  return { version: 1, dirs: [...dirs].sort(), files };
}

/** What a snapshot holds, whether portable or lazy. */
export function stateOf(snapshot: Snapshot): TreeState {
  return atOnce(opening(snapshot));
}

/** `stateOf`, letting the event loop turn between files. */
export function pacedStateOf(snapshot: Snapshot): Promise<TreeState> {
  return paced(opening(snapshot));
}

function* opening(snapshot: Snapshot): Steps<TreeState> {
  try {
    return lazyStates.get(snapshot) ?? (yield* parse(snapshot));
  } catch (cause) {
    throw new TypeError(`this snapshot can't be opened: ${messageOf(cause)}`, { cause });
  }
}

function* parse(snapshot: Snapshot): Steps<TreeState> {
  checkOutline(snapshot);
  const all = new Map<string, FileEntry>();
  for (const [index, file] of snapshot.files.entries()) {
    if (typeof file?.path !== "string" || typeof file.data !== "string" || !Number.isFinite(file.mtime)) {
      throw new Error(`files[${index}] must be { path: string, data: base64 string, mtime: number }`);
    }
    const path = normalizePath(file.path);
    if (all.has(path)) throw new Error(`it lists ${path} twice`);
    const bytes = yield* exactBase64(file.data, `the data of ${path}`);
    all.set(path, { content: Content.owning(bytes), mtime: file.mtime });
    yield;
  }
  const shelves: Map<string, Shelf> = unpackRecords(all);
  yield;
  const loose = new Map<string, SystemRecord>();
  for (const [path, { content, mtime }] of all) {
    if (!isSystemPath(path)) continue;
    loose.set(path, { value: mtime, contents: [content] });
    all.delete(path);
  }
  if (loose.size > 0) {
    const packed = shelves.get(LOOSE_FILES);
    shelves.set(
      LOOSE_FILES,
      lazyShelf(async () => new Map([...((await packed?.load()) ?? []), ...loose])),
    );
  }
  const dirs = new Set(snapshot.dirs.map(normalizePath).filter((dir) => dir !== "/" && !isSystemPath(dir)));
  for (const path of [...dirs, ...all.keys()]) for (const dir of ancestors(path)) dirs.add(dir);
  for (const dir of dirs) if (all.has(dir)) throw new Error(`${dir} is a file and a directory`);
  if (all.has("/")) throw isDirectory("/");
  return { files: all, dirs, shelves };
}

function checkOutline(snapshot: Snapshot): void {
  if (typeof snapshot !== "object" || snapshot === null) {
    const hint = typeof snapshot === "string" ? " Pass it through JSON.parse first." : "";
    throw new Error(
      `expected { version: 1, dirs, files }, got ${snapshot === null ? "null" : typeof snapshot}.${hint}`,
    );
  }
  if (snapshot instanceof Promise) throw new Error("it is a promise. Await it first.");
  if (snapshot.version !== 1) {
    throw new Error(`it has version ${JSON.stringify(snapshot.version)}, and this release reads version 1`);
  }
  if (!Array.isArray(snapshot.dirs) || !Array.isArray(snapshot.files)) throw new Error("dirs and files must be arrays");
}
