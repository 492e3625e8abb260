// The files of /std and /skills.
import { Content } from "../vfs/content.js";
import { BUILTIN_DOCS, BUILTIN_IMPORTS } from "./builtins/index.js";
import scriptsGuide from "./guides/scripts.md?raw";
import type { Modules } from "./registry.js";
import type { LoadedSkill } from "./skills.js";
import type { Adapter, Recipe } from "./types.js";

type Documented = Pick<Adapter, "name" | "description" | "types" | "docs" | "skills">;

const SCRIPTS_RECIPE: Recipe = { name: "scripts", summary: "Write, run and test a script", body: scriptsGuide };
/** An import line shows a module's commonest exports, which come first. */
const EXPORTS_SHOWN = 8;

export interface Reference {
  files: Map<string, () => Content>;
  /** One line for each module's folder, recipe and skill, by path. */
  summaries: Map<string, string>;
}

export function documentedModules(modules: Modules): Documented[] {
  return [...BUILTIN_DOCS, ...Array.from(modules.mounted.values(), ({ adapter }) => adapter)];
}

export function buildReference(modules: Modules, skills: readonly LoadedSkill[]): Reference {
  const { files, summaries }: Reference = { files: new Map(), summaries: new Map() };
  const add = (path: string, text: string): void => void files.set(path, () => Content.copyOf(text));
  const documented = documentedModules(modules);
  for (const { name, description, types, docs } of documented) {
    summaries.set(`/std/${name}`, description);
    add(`/std/${name}/index.d.ts`, types);
    add(`/std/${name}/README.md`, docs ?? `# env:${name}\n\n${description}\n\n    ${importLine(modules, name)}\n`);
  }
  add("/std/README.md", moduleIndex(modules, documented));

  const usable = (recipe: Recipe): boolean => (recipe.needs ?? []).every((name) => modules.imports.has(`env:${name}`));
  const index: string[] = [];
  for (const { name, summary, body } of [SCRIPTS_RECIPE, ...documented.flatMap((m) => m.skills ?? [])].filter(usable)) {
    summaries.set(`/skills/${name}.md`, summary);
    add(`/skills/${name}.md`, body);
    index.push(`- /skills/${name}.md: ${summary}`);
  }
  for (const { skill, files: own } of skills) {
    summaries.set(`/skills/${skill.name}`, skill.description);
    for (const [path, content] of own) files.set(path, () => content);
    index.push(`- ${skill.path}: ${skill.description}`);
  }
  add(
    "/skills/README.md",
    `# Recipes and skills\n\nRead the one that fits before you write a script.\n\n${index.join("\n")}\n`,
  );
  return { files, summaries };
}

function importLine(modules: Modules, name: string): string {
  // A library's own names would lead away from the module's calls.
  const hidden = ["default", ...Object.keys(modules.mounted.get(name)?.adapter.reexports ?? {})];
  const names = (modules.imports.get(`env:${name}`)?.exports ?? []).filter((exported) => !hidden.includes(exported));
  return `import { ${names.slice(0, EXPORTS_SHOWN).join(", ")} } from "env:${name}";`;
}

function moduleIndex(modules: Modules, documented: Documented[]): string {
  const nodeModules = BUILTIN_IMPORTS.map(({ specifier }) => specifier).filter((name) => !name.includes(":"));
  return [
    "# What a script can import",
    "Each module has its types in /std/<name>/index.d.ts and a guide in /std/<name>/README.md.",
    ...documented.map(({ name, description }) => `env:${name}: ${description}\n    ${importLine(modules, name)}`),
    ...(modules.libraries.size > 0
      ? [`Real npm libraries, whose paths mean this tree: ${[...modules.libraries.keys()].join(", ")}.`]
      : []),
    `From Node, over this tree only, with or without "node:": ${nodeModules.join(", ")}.`,
    "Your own files, by relative or absolute path. Nothing else can be imported.\n",
  ].join("\n\n");
}
