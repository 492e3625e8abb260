// What the tree does for files under /scripts: checks them when written, and shows a .d.ts beside each.
import { offload } from "../runtime/offload/offload.js";
import { analyseScript } from "../scripts/analyse.js";
import { checkScript } from "../scripts/check.js";
import { declarationPath, isRunnable, isStoredScript } from "../scripts/kinds.js";
import { outlineScript } from "../scripts/outline.js";
import type { Apart, ImportScope, ProvidedModule, ScriptOutline } from "../scripts/types.js";
import type { FileEntry, RecordChange } from "../vfs/changes.js";
import { Content } from "../vfs/content.js";
import { basename, childPath, isUnder } from "../vfs/paths.js";
import { filePaths, type Tree, walk } from "../vfs/tree.js";
import type { VfsEntry } from "../vfs/types.js";
import { fileAt, type Reader, statOf } from "../workspace/overlay.js";

const SHELF = "scripts";
/** In the order in which they claim a `.d.ts` that several share. */
const EXTENSIONS = [".ts", ".mts", ".js", ".mjs"];

const SCRIPT_JOBS = new URL("./script-jobs.offload.js", import.meta.url);
/** Enough for the largest script, whatever a run may use. */
const PARSER_MEMORY_MB = 1024;

/** A job's time is limited and its result is shared, so no caller cancels it. */
const apart: Apart = (...args) =>
  offload(SCRIPT_JOBS, "perform", args, {
    signal: new AbortController().signal,
    memoryMb: PARSER_MEMORY_MB,
    repeatable: true,
  });

export function importScope(modules: ReadonlyMap<string, ProvidedModule>, reader: Reader): ImportScope {
  return {
    modules,
    apart,
    file: async (path) => (await fileAt(reader, path))?.content ?? null,
    filesUnder: async (dir) => ((await reader.lookup(dir))?.kind === "dir" ? filePaths(await walk(reader, dir)) : []),
  };
}

export function vetScript(
  modules: ReadonlyMap<string, ProvidedModule>,
  { path, content, after }: { path: string; content: Content; after: Reader },
): Promise<void> | undefined {
  return isStoredScript(path) ? checkScript(path, content, importScope(modules, after)) : undefined;
}

export function parsesAsScript(path: string, content: Content): Promise<boolean> {
  return analyseScript(path, content, { apart }).then(
    () => true,
    () => false,
  );
}

/** Outlines are kept with the tree, by content hash, so that listing the scripts neither fetches nor parses them. */
export class Outlines {
  private readonly tree: Tree;
  private readonly made = new WeakMap<Content, { path: string; outline: ScriptOutline }>();

  constructor(tree: Tree) {
    this.tree = tree;
  }

  async of(path: string, content: Content): Promise<ScriptOutline> {
    const made = this.made.get(content);
    if (made?.path === path) return made.outline;
    const kept = (await this.tree.record(SHELF, `@${path}`))?.value as (ScriptOutline & { hash: string }) | undefined;
    const outline = kept && kept.hash === (await content.hash()) ? kept : await outlineScript(path, content, apart);
    this.made.set(content, { path, outline });
    return outline;
  }

  /** The record to keep for a script that is written or removed. */
  async annotate(path: string, entry: FileEntry | null): Promise<RecordChange[]> {
    const value = entry && { ...(await this.of(path, entry.content)), hash: await entry.content.hash() };
    return [{ shelf: SHELF, key: `@${path}`, record: value && { value } }];
  }
}

/** The `.d.ts` files are views, so they follow every move, undo, merge and access rule of their scripts. */
export function withDeclarations(stored: Reader, outlines: Outlines): Reader {
  const isDeclaration = (path: string): boolean => path.endsWith(".d.ts") && isUnder(path, "/scripts");

  async function declaration(path: string): Promise<FileEntry | undefined> {
    for (const extension of EXTENSIONS) {
      const script = path.replace(/\.d\.ts$/, extension);
      const entry = isRunnable(script) && (await fileAt(stored, script));
      if (entry) return { ...entry, content: Content.copyOf((await outlines.of(script, entry.content)).declaration) };
    }
    return undefined;
  }

  async function withGenerated(dir: string, entries: VfsEntry[]): Promise<VfsEntry[]> {
    const byName = new Map(entries.map((entry) => [entry.name, entry]));
    for (const script of entries.map(({ name }) => childPath(dir, name)).filter(isRunnable)) {
      const name = basename(declarationPath(script));
      const made = await declaration(childPath(dir, name));
      if (made) byName.set(name, { name, kind: "file", size: made.content.size });
    }
    return [...byName.values()];
  }

  return {
    async lookup(path) {
      const made = isDeclaration(path) && (await declaration(path));
      return made ? statOf(made) : stored.lookup(path);
    },
    open: async (path) => (isDeclaration(path) && (await declaration(path))) || stored.open(path),
    async children(path) {
      const entries = await stored.children(path);
      return isUnder(path, "/scripts") ? withGenerated(path, entries) : entries;
    },
  };
}
