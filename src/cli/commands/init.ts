import { lstatSync } from "node:fs";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import type { Command } from "commander";
import { plural } from "../../support/wording.js";
import { someOf } from "../../verbs/reply/budget.js";
import { UsageError } from "../exit.js";
import { action, type CommandOutcome, columns, progress } from "../output.js";
import { manifest, packageRoot, packedFiles, packSelf } from "../package.js";

interface Template {
  name: string;
  manifest: { description?: string; scripts?: Record<string, string>; dependencies?: Record<string, string> };
  /** Relative to its folder. */
  files: string[];
}

/** A version range would ask a registry, which has no such package or, worse, someone else's. */
const TARBALL = `vendor/${manifest.name}-${manifest.version}.tgz`;

export function addInit(program: Command): void {
  program
    .command("init")
    .description("copy a template, or list them")
    .argument("[template]", "its name")
    .argument("[dir]", "where to put it (default: a folder of that name)")
    .action(action(init));
}

async function templates(): Promise<Template[]> {
  const paths = await packedFiles("templates");
  const names = paths.flatMap((path) => /^templates\/([^/]+)\/package\.json$/.exec(path)?.[1] ?? []);
  return Promise.all(
    names.map(async (name) => {
      const folder = `templates/${name}/`;
      return {
        name,
        manifest: JSON.parse(await readFile(join(packageRoot, folder, "package.json"), "utf8")),
        files: paths.filter((path) => path.startsWith(folder)).map((path) => path.slice(folder.length)),
      };
    }),
  );
}

/** The copy's files by path, but for the tarball. */
async function copyOf(template: Template): Promise<Map<string, string | Uint8Array>> {
  const files = new Map<string, string | Uint8Array>();
  for (const path of template.files) {
    // npm leaves a .gitignore out of a package.
    const name = path.replace(/(^|\/)_gitignore$/, "$1.gitignore");
    files.set(name, await readFile(join(packageRoot, "templates", template.name, path)));
  }
  const dependencies = { ...template.manifest.dependencies, [manifest.name]: `file:${TARBALL}` };
  return files.set("package.json", `${JSON.stringify({ ...template.manifest, dependencies }, null, 2)}\n`);
}

function quoted(word: string): string {
  return /^[\w./][\w./-]*$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

async function init(_options: unknown, name: string | undefined, given: string | undefined): Promise<CommandOutcome> {
  const all = await templates();
  const listed = all.map(({ name, manifest }) => ({ name, description: manifest.description ?? "" }));
  const list = columns(listed.map(({ name, description }) => [name, description]));
  if (name === undefined) return { json: listed, text: list };
  const template = all.find((candidate) => candidate.name === name);
  if (!template) throw new UsageError(`there is no template "${name}". There are:\n${list}`);

  const dir = given ?? name;
  progress(`copying ${name}`);
  const files = await copyOf(template);
  const taken = [...files.keys(), TARBALL].filter((path) => lstatSync(join(dir, path), { throwIfNoEntry: false }));
  if (taken.length > 0)
    throw new Error(`${dir} already has ${someOf(taken)}. Nothing was copied: pick another folder.`);
  files.set(TARBALL, await packSelf());
  for (const [path, content] of files) {
    await mkdir(dirname(join(dir, path)), { recursive: true });
    await writeFile(join(dir, path), content, { flag: "wx" });
  }
  const next = [`cd ${quoted(dir)}`, "npm install", ...(template.manifest.scripts?.start ? ["npm start"] : [])];
  return {
    json: { template: name, dir: resolve(dir), files: [...files.keys()] },
    text: [`Copied ${plural(files.size, "file")} to ${dir}. Its README.md says more. Next:`, ...next].join("\n  "),
  };
}
