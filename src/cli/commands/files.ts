import { createReadStream, existsSync, statSync } from "node:fs";
import * as host from "node:path";
import type { Command } from "commander";
import type { Vfs } from "foundry-workbench";
import { notFound } from "../../support/errors.js";
import { mapPaced } from "../../support/pace.js";
import { formatBytes } from "../../support/sizes.js";
import { treeOf } from "../../vfs/foreign.js";
import { basename, childPath, normalizePath } from "../../vfs/paths.js";
import type { VfsStat } from "../../vfs/types.js";
import { addLimitOption, type LimitOptions, withEnvironment } from "../environment.js";
import { UsageError } from "../exit.js";
import { assertIsFile, STANDARD_STREAM, writeHostFile } from "../host-files.js";
import { action, type CommandOutcome, columns, progress, timestamp } from "../output.js";
import { type StoreOptions, withStoredWorkspace } from "../store.js";
import { parseCount } from "../values.js";

interface ReadOptions extends StoreOptions {
  at?: number;
}

type Listed = VfsStat & { path: string };

export function addFileCommands(program: Command): void {
  addLimitOption(program.command("put"))
    .description("copy a file into the tree")
    .argument("<file>", "a file on this machine, or - for standard input")
    .argument("[path]", "its path in the tree, or a directory there", "/inbox/")
    .action(action(put));
  program
    .command("get")
    .description("copy a file out of the tree")
    .argument("<path>", "its path in the tree")
    .argument("[file]", "a file or folder on this machine, or - for standard output (default: its name, here)")
    .option("--at <version>", "read an earlier version", parseCount)
    .action(action(get));
  program
    .command("ls")
    .description("list the stored files")
    .argument("[path]", "a directory, whose whole contents are listed", "/")
    .option("--at <version>", "list an earlier version", parseCount)
    .action(action(ls));
}

async function put(options: StoreOptions & LimitOptions, file: string, given: string): Promise<CommandOutcome> {
  const place = normalizePath(given);
  const isPiped = file === STANDARD_STREAM;
  if (!isPiped) await assertIsFile(file);
  else if (given.endsWith("/")) throw new UsageError("standard input has no name, so give one: put - /inbox/data.csv");
  // A path lets the size be checked before anything is read.
  const source = isPiped ? process.stdin : statSync(file).isFile() ? file : createReadStream(file);
  return withEnvironment(options, {}, async (env, workspace) => {
    const isFolder = !isPiped && (given.endsWith("/") || (await env.fs.stat(place))?.kind === "dir");
    const path = isFolder ? childPath(place, host.basename(file)) : place;
    const replaced = await env.fs.exists(path);
    progress(`putting ${path}`);
    await env.mount(source, path);
    await workspace.flush();
    const size = (await env.fs.stat(path))?.size ?? 0;
    const { version } = workspace;
    return {
      json: { path, size, replaced, version },
      text: `${replaced ? "replaced" : "put"} ${path} (${formatBytes(size)}), version ${version}`,
    };
  });
}

/** Reads the stored tree directly, so that looking saves nothing and meets no limit. */
function withTree<Result>(options: ReadOptions, work: (tree: Vfs) => Promise<Result>): Promise<Result> {
  return withStoredWorkspace(options, async (workspace) =>
    work(options.at === undefined ? workspace.fs : await workspace.openVersion(options.at)),
  );
}

/** An agent chose the file's name, so that name never replaces anything here. */
function targetOf(path: string, given = "."): string {
  const isFolder = given.endsWith("/") || statSync(given, { throwIfNoEntry: false })?.isDirectory();
  if (given === STANDARD_STREAM || !isFolder) return given;
  const file = host.join(given, host.basename(basename(path)));
  if (existsSync(file)) throw new Error(`${file} exists already. To replace it, name it: get ${path} ${file}`);
  return file;
}

async function get(options: ReadOptions, path: string, given: string | undefined): Promise<CommandOutcome | undefined> {
  return withTree(options, async (tree) => {
    progress(`getting ${path}`);
    const { content } = await treeOf(tree).open(normalizePath(path));
    const file = targetOf(normalizePath(path), given);
    await writeHostFile(file, content.pieces());
    if (file === STANDARD_STREAM) return undefined;
    return { json: { path, file, size: content.size }, text: `wrote ${file} (${formatBytes(content.size)})` };
  });
}

/** The files at or under a path, and the directories that are empty. */
async function leaves(tree: Vfs, path: string): Promise<Listed[]> {
  const stat = await tree.stat(path);
  if (!stat) throw notFound(path);
  const children = stat.kind === "dir" ? await tree.list(path) : [];
  if (children.length === 0) return [{ path, ...stat }];
  return (await mapPaced(children, ({ name }) => leaves(tree, childPath(path, name)))).flat();
}

async function ls(options: ReadOptions, path: string): Promise<CommandOutcome> {
  const entries = await withTree(options, (tree) => leaves(tree, normalizePath(path)));
  const row = ({ path, kind, size, mtime }: Listed): string[] =>
    kind === "file" ? [formatBytes(size), timestamp(mtime), path] : ["", "", childPath(path, "")];
  return { json: entries, text: columns(entries.map(row)) };
}
