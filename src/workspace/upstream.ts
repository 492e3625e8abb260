// Opens what glove-working-environment stored: its run log, undo data and checkpoints become our records.
import { type FileChange, LOOSE_FILES, type RecordChange, type Records } from "../vfs/changes.js";
import { Content } from "../vfs/content.js";
import { basename, isUnder } from "../vfs/paths.js";
import { isWellFormed } from "../vfs/record-shapes.js";
import type { Tree } from "../vfs/tree.js";
import type { Snapshot } from "../vfs/types.js";
import { checkpointRecord } from "./checkpoints.js";
import { newStamp } from "./ids.js";
import { type RunRecord, runRecord } from "./run-log.js";
import { type Stack, stepRecord } from "./undo-log.js";

const RUN_LOG = "/.env/history.jsonl";
const VERSIONS = "/.env/versions";
const BRANCHES = "/.env/branches";

type StoredStep = { blob: string | null; ts: number; op: string };

/** A file that can't be understood is left as it is, and named in the warnings that this returns. */
export async function migrateUpstream(tree: Tree): Promise<string[]> {
  const loose = new Map(await tree.records(LOOSE_FILES));
  const hasDocs = (await tree.lookup("/std/README.md")) !== null;
  if (!hasDocs && ![...loose.keys()].some((path) => isUnder(path, "/.env"))) return [];
  const paths = [...(await tree.capture()).files.keys()];
  const records: RecordChange[] = [];
  const warnings: string[] = [];
  for (const [path, { contents }] of loose) {
    const migrate = migrationOf(path, loose, paths);
    if (!migrate) continue;
    try {
      const made = migrate(new TextDecoder().decode(await contents?.[0]?.bytes()));
      const bad = made.find(({ shelf, record }) => record && !isWellFormed(shelf, record));
      if (bad) throw new Error(`one of its ${bad.shelf} records is malformed`);
      const done = path.startsWith(VERSIONS) ? [...loose.keys()].filter((key) => isUnder(key, VERSIONS)) : [path];
      for (const change of [...made, ...done.map((key) => ({ shelf: LOOSE_FILES, key, record: null }))])
        records.push(change);
    } catch (error) {
      warnings.push(`${path} is damaged, so it was kept but not carried over: ${String(error)}`);
    }
  }
  const generated = hasDocs ? ["/std", "/skills", ...paths.filter((path) => isDeclaration(path, paths))] : [];
  const files = generated
    .filter((path) => tree.access(path) !== "read")
    .map((path): FileChange => ({ op: "rm", path }));
  if (files.length + records.length > 0) await tree.adopt({ files, records });
  return warnings;
}

function migrationOf(path: string, loose: Records, paths: string[]): ((text: string) => RecordChange[]) | undefined {
  if (path === RUN_LOG) return (text) => runsOf(text, paths);
  if (path === `${VERSIONS}/index.json`) return (text) => stepsOf(text, loose);
  if (isUnder(path, BRANCHES)) return (text) => [checkpointOf(basename(path).replace(/\.json$/, ""), text)];
  if (path === "/.env/orientation.md" || path === "/.env/adapters.json") return () => [];
  return undefined;
}

function runsOf(text: string, paths: string[]): RecordChange[] {
  const runs = text
    .split("\n")
    .filter(Boolean)
    .map((line): RunRecord & { spill?: unknown } => JSON.parse(line));
  // What these runs read was not recorded, so fencing any file of that time hides them. They share that list.
  const shared = runs[0] && runRecord(runs[0], { touched: paths, madeDirs: [] }).record?.contents;
  return runs.map(({ spill: _spill, ...run }) => {
    const touched = shared?.length ? [] : paths;
    const change = runRecord({ ...run, args: run.args ?? {}, changed: 0 }, { touched, madeDirs: [] });
    return { ...change, record: change.record && { ...change.record, contents: shared ?? [] } };
  });
}

function stepsOf(text: string, loose: Records): RecordChange[] {
  const index: { paths: Record<string, Record<Stack, StoredStep[]>> } = JSON.parse(text);
  const steps = Object.entries(index.paths).flatMap(([path, stacks]) =>
    (["undo", "redo"] as const).flatMap((stack) => stacks[stack].map((step) => ({ ...step, path, stack }))),
  );
  return steps
    .sort((a, b) => a.ts - b.ts)
    .map(({ blob, path, stack, op, ts }) => {
      const content = blob === null ? null : loose.get(`${VERSIONS}/blobs/${blob}`)?.contents?.[0];
      if (content === undefined) throw new Error(`version ${blob} of ${path} is missing`);
      return stepRecord({ key: `${newStamp()}.0`, path, stack, op, ts, content, origin: null });
    });
}

function checkpointOf(name: string, text: string): RecordChange {
  const { created, snapshot }: { created: string; snapshot: Snapshot } = JSON.parse(text);
  const paths = snapshot.files.map(({ path }) => path);
  const isOwn = (path: string): boolean =>
    path !== "/" && !["/std", "/skills", "/.vfs"].some((root) => isUnder(path, root)) && !isDeclaration(path, paths);
  const files = snapshot.files.filter(({ path }) => isOwn(path));
  return checkpointRecord(name, {
    created,
    paths: files.map(({ path }) => path),
    dirs: snapshot.dirs.filter(isOwn),
    skipped: [],
    contents: files.map(({ data }) => Content.copyOf(Buffer.from(data, "base64"))),
  });
}

function isDeclaration(path: string, paths: string[]): boolean {
  return isUnder(path, "/scripts") && path.endsWith(".d.ts") && paths.includes(path.replace(/\.d\.ts$/, ".js"));
}
