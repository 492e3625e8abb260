import { documentedModules } from "../modules/reference.js";
import { loadSkill } from "../modules/skills.js";
import { storeRules } from "../vfs/access/stored-rules.js";
import { normalizePath } from "../vfs/paths.js";
import { snapshotOf } from "../vfs/snapshot-format.js";
import { createHandle, directChannel } from "../workspace/handle.js";
import { migrateUpstream } from "../workspace/upstream.js";
import { assembleParts, type Parts, type Start } from "./assemble.js";
import { followKeeper } from "./follow-keeper.js";
import { type EnvironmentOptions, unknownOptions } from "./options.js";
import { changedVersions, hiddenFiles, makeDirectories, missingImports } from "./startup.js";
import { exportFiles, mountFiles } from "./transfer.js";
import type { RunResult, WorkingEnvironment } from "./types.js";

export async function openEnvironment(start: Start): Promise<{ env: WorkingEnvironment; parts: Parts }> {
  const { options, settings } = start;
  const parts = assembleParts(start);
  const { gateway, modules, runner } = parts;
  followKeeper(parts);
  let closing: Promise<void> | undefined;

  async function close(graceMs: number): Promise<void> {
    gateway.close();
    await parts.activity.stop(graceMs);
    await gateway.release();
    for (const failure of await modules.close()) parts.warn(failure);
    await gateway.tree.findKeeper()?.flush().finally(parts.unfollow);
  }

  try {
    await prepare(parts, options);
  } catch (error) {
    await close(0).catch(() => {});
    throw error;
  }

  const tools = parts.toolsFor(options);
  const channel = directChannel(gateway);
  const env: WorkingEnvironment = {
    tools,
    toolsWithPrefix: (prefix) => tools.map((tool) => ({ ...tool, name: prefix + tool.name })),
    fs: createHandle(gateway, () => channel),
    limits: settings.limits,
    moduleDescriptions: new Map(documentedModules(modules).map(({ name, description }) => [name, description])),
    skills: parts.skills.map(({ skill }) => skill),
    counters: parts.counters,
    warnings: parts.warnings,
    runScript: (path, args = {}, { timeoutMs, signal } = {}) => runScript(parts, path, args, { timeoutMs, signal }),
    mount: (source, destination) => mountFiles(gateway, [[destination, source]]),
    mountAll: (files) => mountFiles(gateway, Object.entries(files)),
    export: (glob) => exportFiles(gateway, glob),
    snapshot: async () => gateway.tree.findKeeper()?.snapshot() ?? snapshotOf(await gateway.tree.capture()),
    warmup: () => runner.warmup(),
    close({ graceMs = settings.execution.shutdownGraceMs } = {}) {
      closing ??= close(graceMs);
      return closing;
    },
  };
  return { env, parts };
}

async function prepare(parts: Parts, options: EnvironmentOptions): Promise<void> {
  const { gateway, modules, outlines, skills } = parts;
  for (const adapter of options.stdlib ?? []) modules.mount(adapter);
  const canImport = (name: string): boolean => modules.imports.has(name) || modules.imports.has(`env:${name}`);
  for (const loaded of await Promise.all((options.skills ?? []).map((source) => loadSkill(source, canImport)))) {
    if (skills.some(({ skill }) => skill.name === loaded.skill.name))
      throw new Error(`skill "${loaded.skill.name}" is given twice`);
    skills.push(loaded);
  }
  await parts.catchUp();
  if ((options.storedRules ?? "replace") === "replace") {
    const rules = gateway.zones.readOnlyPaths.map((path) => ({ path, access: "read" as const }));
    await storeRules(gateway.tree, [...gateway.tree.policies(), ...(rules.length > 0 ? [{ rules }] : [])]);
  }
  const migration = await migrateUpstream(gateway.tree);
  await makeDirectories(gateway);
  const missing = await missingImports(gateway, modules, outlines, options.strictAdapters === true);
  if (options.strictAdapters && missing.length > 0) throw new Error(`strictAdapters: ${missing.join("; ")}`);
  const versions = await changedVersions(gateway.tree, modules);
  const hidden = await hiddenFiles(gateway.tree);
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
