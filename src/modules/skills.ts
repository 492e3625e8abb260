import { readdir, readFile } from "node:fs/promises";
import { basename, join, relative, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { messageOf } from "../support/errors.js";
import { formatBytes } from "../support/sizes.js";
import { decodeText } from "../support/text.js";
import { Content, sha256 } from "../vfs/content.js";
import { normalizePath } from "../vfs/paths.js";
import { EnvLimitError } from "../workspace/limits.js";

const SKILL_NAME = /^[a-z0-9][a-z0-9_-]{0,63}$/i;
const FRONT_MATTER = /^---\r?\n([\s\S]*?)\r?\n---[ \t]*(?:\r?\n|$)/;
/** Skills are read for every message and held in memory. */
const MAX_SKILL_BYTES = 64 * 1024 * 1024;

/** A folder with a `SKILL.md`: on the host's disk, or given as its files by relative path. */
export type SkillSource = ({ dir: string | URL } | { files: Readonly<Record<string, string | Uint8Array>> }) & {
  /** Instead of the name in its front matter, or that of its folder. */
  name?: string;
  /** Modules that it needs, beside those under `requires` in its front matter. */
  requires?: readonly string[];
  /** Refuses the skill unless its files have this hash. `env.skills` gives each one's. */
  sha256?: string;
};

/** An installed skill, in the shape that glove-core's `useReadSkill` takes. */
export interface InstalledSkill {
  name: string;
  description: string;
  /** Its `SKILL.md` in the tree. */
  path: string;
  /** That file without its front matter. */
  content: string;
  /** Its other Markdown files, by their paths without `.md`. */
  sections: Record<string, string>;
  sha256: string;
}

export interface LoadedSkill {
  skill: InstalledSkill;
  /** By path in the tree. */
  files: Map<string, Content>;
}

/** Reads a skill, and refuses it by name if it fails its pin or needs a module that `canImport` doesn't know. */
export async function loadSkill(
  given: string | SkillSource,
  canImport: (name: string) => boolean,
): Promise<LoadedSkill> {
  const source: SkillSource = typeof given === "string" ? { dir: given } : given;
  const dir = "dir" in source ? (source.dir instanceof URL ? fileURLToPath(source.dir) : source.dir) : undefined;
  let label = source.name ?? (dir && basename(dir));
  try {
    const files = "files" in source ? givenFiles(source.files) : await folderFiles(dir ?? "");
    const main = files.get("/SKILL.md");
    if (!main) throw new Error("it has no SKILL.md");
    const { fields, content } = await splitFrontMatter(decodeText(await main.bytes(), { path: "SKILL.md" }));
    label = source.name ?? (typeof fields.name === "string" ? fields.name : label);
    if (!label || !SKILL_NAME.test(label)) throw new Error(`its name must match ${SKILL_NAME}`);
    const hash = await hashOf(files);
    if (source.sha256 !== undefined && source.sha256.toLowerCase() !== hash) {
      throw new Error(
        `it is pinned to sha256 ${source.sha256}, but its files have ${hash}. Review it, then change the pin`,
      );
    }
    const needed = [source.requires, fields.requires]
      .flat()
      .flatMap((names) => String(names ?? "").match(/[^\s,]+/g) ?? []);
    const missing = needed.filter((name) => !canImport(name));
    if (missing.length > 0) throw new Error(`it needs ${missing.join(", ")}, which stdlib doesn't provide`);
    const root = `/skills/${label}`;
    const description = String(fields.description ?? "")
      .replace(/\s+/g, " ")
      .trim();
    return {
      skill: {
        name: label,
        description,
        path: `${root}/SKILL.md`,
        content,
        sections: await sectionsOf(files),
        sha256: hash,
      },
      files: new Map(Array.from(files, ([path, file]) => [root + path, file])),
    };
  } catch (cause) {
    throw new Error(`skill "${label ?? "(unnamed)"}" is refused: ${messageOf(cause)}.`, { cause });
  }
}

function givenFiles(files: Readonly<Record<string, string | Uint8Array>>): Map<string, Content> {
  return new Map(Object.entries(files).map(([path, data]) => [normalizePath(`/${path}`), Content.copyOf(data)]));
}

/** Links, dot files and `node_modules` are no part of a skill. */
async function folderFiles(root: string): Promise<Map<string, Content>> {
  const files = new Map<string, Content>();
  const dirs = [root];
  let bytes = 0;
  for (const dir of dirs) {
    for (const entry of await readdir(dir, { withFileTypes: true })) {
      if (entry.name.startsWith(".") || entry.name === "node_modules") continue;
      const path = join(dir, entry.name);
      if (entry.isDirectory()) dirs.push(path);
      if (!entry.isFile()) continue;
      const content = Content.owning(await readFile(path));
      bytes += content.size;
      if (bytes > MAX_SKILL_BYTES) throw new EnvLimitError(`it is over ${formatBytes(MAX_SKILL_BYTES)}`, "skills");
      files.set(normalizePath(`/${relative(root, path).replaceAll(sep, "/")}`), content);
    }
  }
  return files;
}

async function splitFrontMatter(text: string): Promise<{ fields: Record<string, unknown>; content: string }> {
  const match = FRONT_MATTER.exec(text);
  if (!match) return { fields: {}, content: text };
  const { default: yaml } = await import("yaml");
  return { fields: yaml.parse(match[1] ?? "") ?? {}, content: text.slice(match[0].length).trimStart() };
}

/** The SHA-256 of what `sha256sum` prints for the files, in order of their relative paths. */
async function hashOf(files: Map<string, Content>): Promise<string> {
  const lines = [...files.keys()].sort().map(async (path) => `${await files.get(path)?.hash()}  ${path.slice(1)}\n`);
  return sha256(Buffer.from((await Promise.all(lines)).join("")));
}

async function sectionsOf(files: Map<string, Content>): Promise<Record<string, string>> {
  const sections = [...files]
    .filter(([path]) => path.endsWith(".md") && path !== "/SKILL.md")
    .map(async ([path, file]) => [path.slice(1, -".md".length), decodeText(await file.bytes(), { path })]);
  return Object.fromEntries(await Promise.all(sections));
}
