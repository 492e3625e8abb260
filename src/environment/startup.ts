import type { Modules } from "../modules/registry.js";
import type { Outlines } from "../modules/script-files.js";
import { isStoredScript } from "../scripts/kinds.js";
import { mapPaced } from "../support/pace.js";
import type { FileChange } from "../vfs/changes.js";
import { glanceAt } from "../vfs/overview.js";
import type { Tree } from "../vfs/tree.js";
import type { Gateway } from "../workspace/gateway.js";
import { STANDARD_DIRS } from "../workspace/zones.js";

const NOTES = "notes";
/** The newest. Each costs a record at every start, and an older one says what it lacks when it is run. */
const MAX_SCRIPTS_CHECKED = 100;

/** Makes the directories that the model is told of, wherever the tree allows it. */
export async function makeDirectories({ tree, zones }: Gateway): Promise<void> {
  const files: FileChange[] = [];
  for (const path of [...STANDARD_DIRS, ...zones.readOnlyPaths]) {
    const change = { op: "mkdir", path } as const;
    if (await tree.lookup(path)) continue;
    await tree.check({ files: [change] }).then(
      () => files.push(change),
      () => {},
    );
  }
  if (files.length > 0) await tree.apply({ files });
}

/** One line for each generated directory that hides stored files. */
export async function hiddenFiles(tree: Tree): Promise<string[]> {
  const lines: string[] = [];
  for (const dir of ["/skills", "/std"]) {
    if ((await tree.lookup(dir))?.kind === "dir" && (await tree.children(dir)).length > 0)
      lines.push(
        `${dir} is generated, so the tree's own files there are not shown. Move them, or use the skills option`,
      );
  }
  return lines;
}

/** One line for each stored script that imports something that is not mounted. */
export async function missingImports(
  { tree }: Gateway,
  modules: Modules,
  outlines: Outlines,
  isStrict: boolean,
): Promise<string[]> {
  if ((await tree.lookup("/scripts"))?.kind !== "dir") return [];
  const { newest } = await glanceAt(tree, "/scripts", isStrict ? Infinity : MAX_SCRIPTS_CHECKED);
  const scripts = newest
    .map(({ path }) => path)
    .filter(isStoredScript)
    .sort();
  const lines = await mapPaced(scripts, async (path) => {
    const { imports } = await outlines.of(path, (await tree.open(path)).content);
    const missing = imports.filter((specifier) => !/^[./]/.test(specifier) && !modules.imports.has(specifier));
    return missing.length > 0
      ? [`${path} imports ${missing.join(" and ")}, which is not mounted, so it can't run`]
      : [];
  });
  return lines.flat();
}

/** Notes the modules' versions, and returns one line for each that differs from when the tree was last opened. */
export async function changedVersions(tree: Tree, modules: Modules): Promise<string[]> {
  const lines: string[] = [];
  for (const [name, { adapter }] of modules.mounted) {
    if (adapter.version === undefined) continue;
    const key = `version:${name}`;
    const before = (await tree.record(NOTES, key))?.value;
    if (before === adapter.version) continue;
    if (before !== undefined)
      lines.push(`env:${name} was version ${before} and is now ${adapter.version}: stored scripts may need changes`);
    await tree.apply({ records: [{ shelf: NOTES, key, record: { value: adapter.version } }] });
  }
  return lines;
}
