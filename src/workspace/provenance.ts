import { pace } from "../vfs/pace.js";
import { isSystemPath, isUnder } from "../vfs/paths.js";
import type { Json } from "../vfs/types.js";
import { packDetails, unpackDetails } from "./details.js";
import { originsOf } from "./origins.js";
import { fileAt } from "./overlay.js";
import type { Session } from "./session.js";
import type { Workspace } from "./workspace.js";

/** Enough of an output's SHA-256 to tell that it was replaced behind the gateway. */
const OUTPUT_HASH_LENGTH = 12;
const PATH_IN_TEXT = /(?<=^|[\s"'(=])\/[^\s"',;)]*[^\s"',;).:]/g;

/** How a file was made. */
export interface Provenance {
  runId: string;
  /** ISO time. */
  at: string;
  script: string;
  args: Json;
  /** The script, its imports and the files that it read, as they were then. */
  inputs: Array<{ path: string; sha256: string }>;
}

export interface Staleness {
  /** What is no longer as it was, such as `/inbox/q3.xlsx changed`. */
  changes: string[];
  /** The runs that rebuild the file, in order. */
  rebuild: Array<{ path: string; args: Json }>;
}

/** Gives each file that a run's session wrote the run's provenance. Files that it only moved keep their own. */
export async function stampOutputs(session: Session, run: Omit<Provenance, "inputs">): Promise<void> {
  const outputs = session.stored
    .changes()
    .filter((change) => change.op === "write")
    .filter(({ path }) => !session.origins.has(path));
  if (outputs.length === 0) return;
  const inputs: Provenance["inputs"] = [];
  for (const [path, content] of session.inputs) {
    await pace();
    // A file that the run rewrote or removed would make its outputs stale from the start.
    const kept = !isSystemPath(path) && !session.stored.written(path) && (await session.lookup(path));
    if (kept) inputs.push({ path, sha256: await content.hash() });
  }
  const { value, contents } = packDetails({ ...run, inputs }, outputs.length);
  for (const { path, entry } of outputs) {
    await pace();
    const hash = (await entry.content.hash()).slice(0, OUTPUT_HASH_LENGTH);
    session.origins.set(path, { value: { ...value, hash }, contents });
  }
}

/** Null unless a run wrote the file as it is now, and all that the run names can still be read. */
export async function provenanceOf({ tree }: Workspace, path: string): Promise<Provenance | null> {
  const record = (await originsOf(tree))(path);
  const file = record && (await fileAt(tree, path));
  if (!record || !file || !(await file.content.hash()).startsWith((record.value as { hash: string }).hash)) return null;
  const provenance = await unpackDetails<Provenance>(record);
  const named = [provenance.script, ...provenance.inputs.map((input) => input.path), ...pathsIn(provenance.args)];
  return named.some((other) => tree.access(other) === "none") ? null : structuredClone(provenance);
}

/** Null unless something that the file was made from has changed since, directly or through another output. */
export async function stalenessOf(workspace: Workspace, path: string): Promise<Staleness | null> {
  const changes = new Set<string>();
  const rebuild = new Map<string, Staleness["rebuild"][number]>();
  const verdicts = new Map<string, boolean>();

  async function isStale(output: string): Promise<boolean> {
    const made = await provenanceOf(workspace, output);
    if (!made) return false;
    const known = verdicts.get(made.runId);
    if (known !== undefined) return known;
    verdicts.set(made.runId, false);
    for (const input of made.inputs) {
      await pace();
      const change = await changeTo(workspace, input);
      if (change) changes.add(`${input.path} ${change}`);
      if ((await isStale(input.path)) || change) verdicts.set(made.runId, true);
    }
    if (verdicts.get(made.runId)) rebuild.set(made.runId, { path: made.script, args: made.args });
    return rebuild.has(made.runId);
  }

  return (await isStale(path)) ? { changes: [...changes], rebuild: [...rebuild.values()] } : null;
}

async function changeTo({ view }: Workspace, input: Provenance["inputs"][number]): Promise<string | undefined> {
  const file = await fileAt(view, input.path);
  // Clearing /tmp is housekeeping, and makes nothing wrong.
  if (!file) return isUnder(input.path, "/tmp") ? undefined : "was removed";
  return (await file.content.hash()) === input.sha256 ? undefined : "changed";
}

/** What looks like a path in a run's arguments: a whole string, or a word in one. */
export function pathsIn(args: unknown): string[] {
  const paths = new Set<string>();
  JSON.stringify(args, (key, value: unknown) => {
    for (const text of [key, value].filter((part) => typeof part === "string")) {
      if (text.startsWith("/")) paths.add(text);
      for (const [word] of text.matchAll(PATH_IN_TEXT)) paths.add(word);
    }
    return value;
  });
  return [...paths];
}
