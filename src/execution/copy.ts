// Files between the tree and any sandbox that has the contract's file operations.

import { posix } from "node:path";
import * as z from "zod/mini";
import { asBuffer } from "../support/bytes.js";
import { heldLimits } from "../support/held-limits.js";
import { formatBytes } from "../support/sizes.js";
import { pathInput, someText } from "../verbs/verb.js";
import { EnvLimitError } from "../workspace/limits.js";
import {
  dataOf,
  inputsOf,
  type LinkedOperation,
  linkedOperation,
  OperationError,
  type OperationScope,
} from "./operation.js";
import type { TreeLink } from "./tree-link.js";
import type { Operation } from "./types.js";

/** The most that the contract lets one call carry. */
export const CHUNK_BYTES = 4 * 2 ** 20;
/** What fits in the result of an adapter that bounds its results. */
export const SMALL_CHUNK_BYTES = 20_000;
/** Each file costs a call. More than this belongs in an archive. */
const MAX_FILES = 1000;

type Call = (name: string, input: object) => Promise<Record<string, unknown>>;
interface Entry {
  name: string;
  type: string;
}

function assertFew(count: number, path: string): void {
  if (count <= MAX_FILES) return;
  throw new OperationError("limit", `${path} holds over ${MAX_FILES} files. Pack them in an archive, and copy that.`);
}

function unreadable(name: string): OperationError {
  return new OperationError("unsupported", `this sandbox's ${name} gave a result that can't be copied from.`);
}

async function push(call: Call, path: string, bytes: Uint8Array): Promise<void> {
  for (let at = 0; at === 0 || at < bytes.length; at += CHUNK_BYTES) {
    const chunk = bytes.subarray(at, at + CHUNK_BYTES);
    const base64 = asBuffer(chunk).toString("base64");
    await call("writeFile", { path, options: { base64, createParents: true, ...(at > 0 && { append: true }) } });
  }
}

async function pull(call: Call, path: string, assertFits: (size: number) => void): Promise<Uint8Array> {
  let [length, offset] = [CHUNK_BYTES, 0];
  let whole: Buffer | undefined;
  while (!whole || offset < whole.length) {
    const read = await call("readFile", { path, options: { offset, length } });
    if (read.truncated === true && length > SMALL_CHUNK_BYTES) {
      length = SMALL_CHUNK_BYTES;
      continue;
    }
    const [base64, size] = [read.base64 ?? read.data ?? read.content, read.totalBytes];
    if (typeof base64 !== "string" || typeof size !== "number") throw unreadable("readFile");
    assertFits(size);
    whole ??= Buffer.alloc(size);
    const added = whole.write(base64, offset, "base64");
    if (size !== whole.length || (added === 0 && size > 0)) {
      throw new OperationError("changed", `${path} changed while it was copied. Let its writer finish first.`);
    }
    offset += added;
  }
  return whole;
}

async function entriesOf(call: Call, path: string): Promise<Entry[]> {
  const entries: Entry[] = [];
  for (let offset: unknown = 0; typeof offset === "number"; ) {
    const page = await call("listFiles", { path, options: { offset } });
    if (!Array.isArray(page.entries)) throw unreadable("listFiles");
    if (page.entries.length === 0) break;
    assertFew(entries.push(...page.entries), path);
    offset = page.nextOffset;
  }
  return entries;
}

async function copyOut(call: Call, tree: TreeLink, from: string, to: string): Promise<object> {
  const { file, total } = heldLimits(tree.fs.limits);
  const files = new Map<string, Uint8Array>();
  const skipped: string[] = [];
  let [bytes, seen] = [0, 0];
  async function takeFile(source: string, target: string): Promise<void> {
    const content = await pull(call, source, (size) => {
      const { name: limit, bytes: most } = size > file.bytes ? file : total;
      if (size <= file.bytes && bytes + size <= total.bytes) return;
      throw new EnvLimitError(`${source} (${formatBytes(size)}) would pass ${formatBytes(most)} (${limit}).`, limit);
    });
    files.set(target, content);
    bytes += content.length;
  }
  async function takeFolder(source: string, target: string): Promise<void> {
    for (const { name, type } of await entriesOf(call, source)) {
      assertFew(++seen, from);
      if (/^\.{0,2}$|[/\\]/.test(name) || !["file", "directory"].includes(type)) skipped.push(`${source}/${name}`);
      else await (type === "file" ? takeFile : takeFolder)(`${source}/${name}`, `${target}/${name}`);
    }
  }
  await takeFile(from, to).catch((error: unknown) => {
    if (error instanceof OperationError && error.code === "is_directory") return takeFolder(from, to);
    throw error;
  });
  await tree.writeAll(files);
  return { path: to, files: files.size, bytes, ...(skipped.length > 0 && { skipped }) };
}

/** `copyIn` and `copyOut`, as far as a sandbox's own operations allow. */
export function copyOperations(scope: OperationScope, operations: readonly Operation[]): LinkedOperation[] {
  const find = (name: string): Operation | undefined => operations.find((each) => each.name === name);
  const callFor =
    (id: string, signal: AbortSignal): Call =>
    async (name, input) => {
      const found = find(name);
      if (!found) throw new OperationError("unsupported", `this sandbox has no ${name}.`);
      signal.throwIfAborted();
      return (dataOf(await found.execute({ id, ...input }, { signal })) ?? {}) as Record<string, unknown>;
    };
  const writer = find("writeFile");
  const copies = [
    writer &&
      linkedOperation(scope, {
        name: "copyIn",
        description: "Copies a file or folder from your tree into the sandbox. `to` is its whole new path.",
        input: { id: z.string(), from: pathInput, to: z.optional(someText) },
        needsTree: true,
        async run({ id, from, to = posix.basename(from) || "." }, { signal, tree }) {
          const paths = await tree.filesAt(from);
          assertFew(paths.length, from);
          let bytes = 0;
          for (const path of paths) {
            const content = await tree.fs.readBytes(path);
            if (content.length > CHUNK_BYTES && !inputsOf(writer, "options").includes("append")) {
              throw new OperationError("limit", `${path} is over the 4 MiB that this sandbox takes in one file.`);
            }
            await push(callFor(id, signal), posix.join(to, posix.relative(from, path)), content);
            bytes += content.length;
          }
          return { path: to, files: paths.length, bytes };
        },
      }),
    find("readFile") &&
      linkedOperation(scope, {
        name: "copyOut",
        description: "Copies a file or folder from the sandbox into your tree. `to` is its whole new path.",
        input: { id: z.string(), from: someText, to: pathInput },
        needsTree: true,
        run: ({ id, from, to }, { signal, tree }) => copyOut(callFor(id, signal), tree, from, to),
      }),
  ];
  return copies.filter((copy) => copy !== undefined).filter(({ name }) => !find(name));
}
