import { constants } from "node:buffer";
import type { Command } from "commander";
import type { Snapshot } from "foundry-workbench";
import { listWorkspaces, type Workspace, type WorkspaceVersion } from "foundry-workbench/persistence";
import { formatBytes } from "../../support/sizes.js";
import { plural } from "../../support/wording.js";
import { readHostFile, STANDARD_STREAM, writeHostFile } from "../host-files.js";
import { action, type CommandOutcome, columns, progress, report, timestamp } from "../output.js";
import { type StoreOptions, storeOf, withStoredWorkspace, withWorkspace } from "../store.js";
import { parseCount, parseJson } from "../values.js";

const PATHS_A_LINE = 3;
/** A snapshot holds fenced files too, so it is as private as the store. */
const OWNER_ONLY = 0o600;

export function addHistoryCommands(program: Command): void {
  program.command("workspaces").description("list the store's workspaces").action(action(workspaces));
  program
    .command("log")
    .description("list the saved versions, newest first")
    .option("-n, --count <number>", "how many", parseCount, 20)
    .action(action(log));
  program
    .command("restore")
    .description("save an earlier version as the newest")
    .argument("<version>", "as log shows it", parseCount)
    .action(action(restore));
  program
    .command("export")
    .description("write the tree as a JSON snapshot")
    .argument("[file]", "a file, or - for standard output", STANDARD_STREAM)
    .option("--at <version>", "export an earlier version", parseCount)
    .action(action(exportTree));
  program
    .command("import")
    .description("save a snapshot as the newest version")
    .argument("<file>", "what export wrote, or - for standard input")
    .action(action(importTree));
}

async function workspaces(options: StoreOptions): Promise<CommandOutcome> {
  const store = storeOf(options);
  progress(`listing ${store.location}`);
  const ids = await listWorkspaces(store);
  if (ids.length === 0) report(`${store.location} has no workspaces`);
  return { json: ids, text: ids.join("\n") };
}

function changesOf({ changed, written, removed }: WorkspaceVersion): string {
  const named = [...written.map((path) => `+${path}`), ...removed.map((path) => `-${path}`)].slice(0, PATHS_A_LINE);
  if (changed === 0) return "no file changed";
  return named.join(" ") + (changed > named.length ? ` and ${changed - named.length} more` : "");
}

async function log(options: StoreOptions & { count: number }): Promise<CommandOutcome> {
  const versions = await withStoredWorkspace(options, (workspace) => workspace.versions({ limit: options.count }));
  const rows = versions.map((it) => [String(it.version), timestamp(it.time), it.reason, it.run ?? "", changesOf(it)]);
  return { json: versions, text: columns([["VERSION", "TIME", "REASON", "RUN", "FILES"], ...rows]) };
}

/** A replaced tree stays in the history unless it was damaged, so the reply says how to get it back. */
async function replaced(what: string, workspace: Workspace, previous: number): Promise<CommandOutcome> {
  const { version } = workspace;
  const isKept = version > previous && (await workspace.versions({ limit: 2 }))[1]?.version === previous;
  const wayBack = isKept ? `. To go back: restore ${previous}` : "";
  return { json: { version, previous }, text: `${what} is now version ${version}${wayBack}` };
}

function restore(options: StoreOptions, version: number): Promise<CommandOutcome> {
  return withStoredWorkspace(options, async (workspace) => {
    const previous = workspace.version;
    progress(`restoring version ${version}`);
    await workspace.restore(version);
    return replaced(`version ${version}`, workspace, previous);
  });
}

function textOf(snapshot: Snapshot): string {
  try {
    return JSON.stringify(snapshot);
  } catch (cause) {
    const most = formatBytes(constants.MAX_STRING_LENGTH);
    throw new RangeError(`a snapshot is at most ${most}. Copy the store's own folder or prefix instead.`, { cause });
  }
}

async function exportTree(options: StoreOptions & { at?: number }, file: string): Promise<CommandOutcome | undefined> {
  const snapshot = await withStoredWorkspace(options, (workspace) => {
    progress(`reading every file of ${workspace.id}`);
    return workspace.export({ version: options.at });
  });
  const text = textOf(snapshot);
  await writeHostFile(file, text, OWNER_ONLY);
  if (file === STANDARD_STREAM) return undefined;
  const size = Buffer.byteLength(text);
  return { json: { file, size }, text: `wrote ${file} (${formatBytes(size)})` };
}

async function importTree(options: StoreOptions, file: string): Promise<CommandOutcome> {
  const name = file === STANDARD_STREAM ? "the input" : file;
  const snapshot = parseJson(await readHostFile(file), name) as Snapshot;
  return withWorkspace(options, async (workspace) => {
    const previous = workspace.version;
    progress(`importing ${plural(snapshot?.files?.length ?? 0, "file")}`);
    await workspace.import(snapshot);
    return replaced(name, workspace, previous);
  });
}
