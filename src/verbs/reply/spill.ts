import { Content } from "../../vfs/content.js";
import { childPath } from "../../vfs/paths.js";
import type { Gateway } from "../../workspace/gateway.js";
import { newRunId } from "../../workspace/ids.js";
import type { Reader } from "../../workspace/overlay.js";
import type { VerbContext } from "../context.js";
import type { VerbCall } from "../verb.js";
import { type Budget, clipLine, head, Page } from "./budget.js";

/** The output of about the last ten runs that overflowed. */
const MAX_SPILL_FILES = 20;
/** Spilled output never takes more of the tree than this. */
const TREE_SHARE = 1 / 8;
const SPILL_NAME = /^run-run_\w+\.(out|log|err|diff|txt)$/;

export function spillPath(id: string, extension: string): string {
  return `/tmp/run-${id}.${extension}`;
}

/** Oldest first. */
export async function spillFiles(reader: Reader): Promise<Array<{ path: string; size: number }>> {
  const entries = (await reader.lookup("/tmp"))?.kind === "dir" ? await reader.children("/tmp") : [];
  return entries
    .filter(({ name, kind }) => kind === "file" && SPILL_NAME.test(name))
    .map(({ name, size }) => ({ path: childPath("/tmp", name), size }))
    .sort((a, b) => (a.path < b.path ? -1 : 1));
}

/** A reply that can't be asked for again in parts: whole if it fits, and spilled if not. */
export async function fitted(call: VerbCall, text: string, extension: "diff" | "txt"): Promise<string> {
  if (head(text, call.budget).length === text.length) return text;
  return spilled(call, { path: spillPath(newRunId(), extension), text, budget: call.budget });
}

/** The start of a text that is too long for a reply, and where the whole is. `saved` is the form to keep, if another. */
export async function spilled(
  { gateway, counters }: VerbContext,
  { path, text, saved = text, budget }: { path: string; text: string; saved?: string; budget: Budget },
): Promise<string> {
  counters.spillovers++;
  const page = new Page(budget);
  for (const line of text.split("\n", budget.lines)) if (!page.add(clipLine(line, budget))) break;
  return page.text(`cut from ${saved.length} characters; ${await save(gateway, path, saved)}`);
}

/** Older files of its kind make room. Returns where to find it, as a sentence. */
async function save(gateway: Gateway, path: string, text: string): Promise<string> {
  const { maxFileBytes, maxVfsBytes } = gateway.limits;
  const room = Math.floor(maxVfsBytes * TREE_SHARE);
  // A run can spill three files, and one must not push out another.
  const buffer = new Uint8Array(Math.min(maxFileBytes, Math.floor(room / 3), Buffer.byteLength(text)));
  const { read, written } = new TextEncoder().encodeInto(text, buffer);
  const entry = { content: Content.owning(buffer.subarray(0, written)), mtime: Date.now() };
  try {
    await gateway.transact({ op: "spill", undoable: false }, async (session) => {
      let bytes = written;
      const stale = (await spillFiles(session)).reverse().filter(({ size }, index) => {
        bytes += size;
        return index + 1 >= MAX_SPILL_FILES || bytes > room;
      });
      await session.change([
        ...stale.map((file) => ({ op: "rm" as const, path: file.path })),
        { op: "write", path, entry },
      ]);
    });
  } catch {
    return "the rest could not be saved in /tmp: make room with rm, or print less";
  }
  return `${read < text.length ? `the first ${read} are` : "all of it is"} in ${path}: use grep or read_file`;
}
