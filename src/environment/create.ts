import { documentedModules } from "../modules/reference.js";
import { loadSkill } from "../modules/skills.js";
import { verbsFor } from "../verbs/index.js";
import { type ToolHost, toolOf } from "../verbs/tool.js";
import type { SaveNotice } from "../vfs/keeper.js";
import { normalizePath } from "../vfs/paths.js";
import { snapshotOf } from "../vfs/snapshot-format.js";
import { createHandle, directChannel } from "../workspace/handle.js";
import { migrateUpstream } from "../workspace/upstream.js";
import { assemble, type Parts } from "./assemble.js";
import { type EnvironmentOptions, settle, tell, unknownOptions } from "./options.js";
import { changedVersions, hiddenFiles, makeDirectories, missingImports } from "./startup.js";
import { exportFiles, mountFile } from "./transfer.js";
import type { RunResult, WorkingEnvironment } from "./types.js";

/** Keyed by the handle, so that an environment which a host has spread into another object is still found. */
const partsByHandle = new WeakMap<object, Parts>();

export function partsOf(env: Pick<WorkingEnvironment, "fs">): Parts {
  const parts = partsByHandle.get(env?.fs);
  if (!parts) throw new TypeError("env must be what `await createWorkingEnvironment()` returned");
  return parts;
}

/**
 * Makes a file tree with a script runtime, and the verbs that let a model work in it.
 *
 * @example
 * const env = await createWorkingEnvironment({ stdlib: [documents(), spreadsheets()] });
 * await env.mount("./q3.xlsx", "/inbox/q3.xlsx");
 * mountWorkingEnvironment(agent, { env });
 */
export async function createWorkingEnvironment(options: EnvironmentOptions = {}): Promise<WorkingEnvironment> {
  const settings = settle(options);
  const parts = assemble(options, settings);
  const { workspace, modules, runner } = parts;
  followKeeper(parts);
  let closing: Promise<void> | undefined;

  async function close(graceMs: number): Promise<void> {
    workspace.close();
    await parts.activity.stop(graceMs);
    await workspace.release();
    for (const failure of await modules.close()) parts.warn(failure);
    await workspace.tree.findKeeper()?.flush().finally(parts.unfollow);
  }

  try {
    await open(parts, options);
  } catch (error) {
    await close(0).catch(() => {});
    throw error;
  }

  const host: ToolHost = {
    context: parts,
    onVerb: (event) => tell(options.onVerb, event),
    takeNotices: () => parts.notices.take(),
  };
  const tools = verbsFor(parts).map((verb) => toolOf(verb, host));
  const channel = directChannel(workspace);
  const env: WorkingEnvironment = {
    tools,
    toolsWithPrefix: (prefix) => tools.map((tool) => ({ ...tool, name: prefix + tool.name })),
    fs: createHandle(workspace, () => channel),
    limits: settings.limits,
    moduleDescriptions: new Map(documentedModules(modules).map(({ name, description }) => [name, description])),
    skills: parts.skills.map(({ skill }) => skill),
    counters: parts.counters,
    warnings: parts.warnings,
    runScript: (path, args = {}, { timeoutMs, signal } = {}) => runScript(parts, path, args, { timeoutMs, signal }),
    mount: (source, destination) => mountFile(workspace, source, destination),
    export: (glob) => exportFiles(workspace, glob),
    snapshot: async () => workspace.tree.findKeeper()?.snapshot() ?? snapshotOf(await workspace.tree.capture()),
    warmup: () => runner.warmup(),
    close({ graceMs = settings.execution.shutdownGraceMs } = {}) {
      closing ??= close(graceMs);
      return closing;
    },
  };
  partsByHandle.set(env.fs, parts);
  return env;
}

async function open(parts: Parts, options: EnvironmentOptions): Promise<void> {
  const { workspace, modules, outlines, skills } = parts;
  for (const adapter of options.stdlib ?? []) modules.mount(adapter);
  const canImport = (name: string): boolean => modules.imports.has(name) || modules.imports.has(`env:${name}`);
  for (const loaded of await Promise.all((options.skills ?? []).map((source) => loadSkill(source, canImport)))) {
    if (skills.some(({ skill }) => skill.name === loaded.skill.name))
      throw new Error(`skill "${loaded.skill.name}" is given twice`);
    skills.push(loaded);
  }
  const migration = await migrateUpstream(workspace.tree);
  await makeDirectories(workspace);
  const missing = await missingImports(workspace, modules, outlines);
  if (options.strictAdapters && missing.length > 0) throw new Error(`strictAdapters: ${missing.join("; ")}`);
  const versions = await changedVersions(workspace.tree, modules);
  const hidden = await hiddenFiles(workspace.tree);
  for (const warning of [
    ...unknownOptions(options),
    ...modules.warnings,
    ...migration,
    ...hidden,
    ...missing,
    ...versions,
  ])
    parts.warn(warning);
  if (options.execution?.prewarm) await parts.runner.warmup();
}

/** Passes on what the tree's keeper says, if it has one by now. */
export function followKeeper(parts: Parts): void {
  parts.unfollow ??= parts.workspace.tree.findKeeper()?.onNotice((notice) => report(parts, notice));
}

function report({ notices, warn, callbacks }: Parts, notice: SaveNotice): void {
  tell(callbacks.onSave, notice);
  if (notice.type === "failed") warn(`a save failed, and will be tried again: ${notice.message}`);
  if (notice.type !== "conflict") return;
  const text = `Another run changed ${notice.path} too, and its version is kept as ${notice.keptAs}.`;
  warn(text);
  notices.addOnce(`${text} Compare the two, and remove the one that isn't needed.`, [notice.path, notice.keptAs]);
}

async function runScript(
  parts: Parts,
  path: string,
  args: unknown,
  options: { timeoutMs: number | undefined; signal: AbortSignal | undefined },
): Promise<RunResult> {
  const request = { path: normalizePath(path), args: JSON.parse(JSON.stringify(args)), ...options };
  const { id: runId, ok, json, stdout, stderr, durationMs, error } = await parts.run(request);
  const result: unknown = json === undefined ? undefined : JSON.parse(json);
  return { ok, result, stdout, stderr, durationMs, runId, ...(error !== undefined && { error }) };
}
