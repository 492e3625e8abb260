import type { DrawnChart } from "../support/findings.js";
import { pace } from "../support/pace.js";
import type { FileChange, SystemRecord } from "../vfs/changes.js";
import { isSystemPath, isUnder } from "../vfs/paths.js";
import type { Tree } from "../vfs/tree.js";
import type { Json } from "../vfs/types.js";
import { type PackedDetails, packDetails, unpackDetails } from "./details.js";
import { anyFenced } from "./fences.js";
import type { Listing } from "./listings.js";
import { type Original, originalsFor, originalsIn } from "./originals.js";
import { originRecord } from "./origins.js";
import { fileAt } from "./overlay.js";
import type { Session } from "./session.js";

/** Enough of an output's SHA-256 to tell that it was replaced behind the gateway. */
const OUTPUT_HASH_LENGTH = 12;
const PATH_IN_TEXT = /(?<=^|[\s"'(=])\/[^\s"',;)]*[^\s"',;).:]/g;

/** How a file was made. */
export interface FileProvenance {
  runId: string;
  /** ISO time. */
  at: string;
  script: string;
  args: Json;
  /** The script, its imports and the files that it read, as they were then. */
  inputs: Array<{ path: string; sha256: string }>;
}

/** A chart that a run drew, and the files that the calls with it named. */
export interface ChartRecord {
  into: string[];
  chart: DrawnChart;
}

/** One run in the making of a file. */
export interface Making extends FileProvenance {
  /** Each is left out if it is empty, and release 0.1.0 stored neither. */
  listings?: Listing[];
  charts?: ChartRecord[];
  /** Where the run wrote the file, and where it was copied or moved to. */
  copy?: { from: string; to: string } | undefined;
}

/** `earlier` has the runs that made the files which this one read and then changed or removed, oldest first. */
type Details = Making & { earlier?: Making[] };

/** Gives each file that a run's session wrote the run's provenance. Files that it only moved keep their own. */
export async function stampOutputs(
  tree: Tree,
  session: Session,
  changes: readonly FileChange[],
  { charts = [], ...run }: Omit<Making, "inputs" | "listings" | "copy">,
): Promise<void> {
  await pace();
  const writes = changes.filter((change) => change.op === "write");
  const outputs = writes.filter(({ path }) => !session.origins.has(path));
  if (outputs.length === 0) return;
  const moved = new Set(writes.filter(({ path }) => session.origins.has(path)).map(({ movedFrom }) => movedFrom));
  const lineages = new Lineages(tree);
  const inputs: FileProvenance["inputs"] = [];
  const altered = new Set<string>();
  // One for each script, so that a file which is updated for ever has a lineage that ends.
  const byScript = new Map<string, Making>();
  for (const [path, content] of session.inputs) {
    await pace();
    if (isSystemPath(path)) continue;
    if (!session.stored.written(path) && (await session.lookup(path))) {
      inputs.push({ path, sha256: await content.hash() });
      continue;
    }
    // As an input, it would make the outputs stale from the start. What it was made from stands in for it.
    altered.add(path);
    if (moved.has(path)) continue;
    for (const making of await lineages.of(path)) byScript.set(making.script, making);
  }
  byScript.delete(run.script);
  const earlier = Array.from(byScript.values(), (making) => ({
    ...making,
    inputs: making.inputs.filter(({ path }) => !altered.has(path) && !session.stored.written(path)),
  })).sort((a, b) => (a.runId < b.runId ? -1 : 1));
  // Scratch files come and go, and the reference and the log are no data.
  const listings = [...session.listings.values()].filter(({ of }) => !isUnder(of, "/tmp") && !isSystemPath(of));
  const lists = Object.entries({ earlier, listings, charts }).filter(([, list]) => list.length > 0);
  const details = { ...run, inputs, ...Object.fromEntries(lists) };
  const shared = packDetails(details, outputs.length);
  let outOfLine: PackedDetails | undefined;
  for (const { path, entry } of outputs) {
    await pace();
    const hash = (await entry.content.hash()).slice(0, OUTPUT_HASH_LENGTH);
    const originals = await originalsFor(tree, path, session.inputs);
    if (originals.length === 0) {
      session.origins.set(path, { value: { ...shared.value, hash }, contents: shared.contents });
      continue;
    }
    outOfLine ??= packDetails(details, Infinity);
    const contents = [...outOfLine.contents, ...originals.map(({ content }) => content)];
    session.origins.set(path, { value: { hash, originals: originals.map((original) => original.path) }, contents });
  }
}

/** Null unless a run wrote the file as it is now, and all that the run names can still be read. */
export async function provenanceOf(tree: Tree, path: string): Promise<FileProvenance | null> {
  const last = (await new Lineages(tree).of(path)).at(-1);
  if (!last) return null;
  const { runId, at, script, args, inputs } = last;
  return structuredClone({ runId, at, script, args, inputs });
}

/** What a file may be an edit of, but for any that is fenced. */
export async function originalsOf(tree: Tree, path: string): Promise<Original[]> {
  const record = await originRecord(tree, path);
  if (!record || !(await isAsWritten(tree, path, record))) return [];
  return originalsIn(record).filter((original) => tree.access(original.path) !== "none");
}

/** Whether a run's output has been replaced or removed behind the gateway, as in a shared mount. */
export async function isReplaced(tree: Tree, path: string): Promise<boolean> {
  const record = await originRecord(tree, path);
  return record !== null && !(await isAsWritten(tree, path, record));
}

async function isAsWritten(tree: Tree, path: string, { value }: SystemRecord): Promise<boolean> {
  const hash = await (await fileAt(tree, path))?.content.hash();
  return hash?.slice(0, OUTPUT_HASH_LENGTH) === (value as { hash: string }).hash;
}

/** One look at how files were made. A run's details are opened once, however many files it wrote. */
export class Lineages {
  private readonly tree: Tree;
  private readonly opened = new Map<unknown, Details | null>();

  constructor(tree: Tree) {
    this.tree = tree;
  }

  /** The runs that made a file, oldest first. None if it has no provenance, or they name a path that is fenced. */
  async of(path: string): Promise<Making[]> {
    const { tree } = this;
    const record = await originRecord(tree, path);
    if (!record || !(await isAsWritten(tree, path, record))) return [];
    const { madeAs = path } = record.value as { madeAs?: string };
    const details = await this.open(record);
    if (!details || (await anyFenced(tree, [madeAs]))) return [];
    const { earlier = [], ...last } = details;
    return [...earlier, { ...last, copy: madeAs === path ? undefined : { from: madeAs, to: path } }];
  }

  private async open(record: SystemRecord): Promise<Details | null> {
    const key = (await record.contents?.[0]?.hash()) ?? record;
    if (!this.opened.has(key)) {
      const details = await unpackDetails<Details>(record);
      const named = [details, ...(details.earlier ?? [])].flatMap(({ script, inputs, args, copy }: Making) => [
        script,
        ...inputs.map((input) => input.path),
        ...pathsIn([args, copy]),
      ]);
      this.opened.set(key, (await anyFenced(this.tree, named)) ? null : details);
    }
    return this.opened.get(key) ?? null;
  }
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
