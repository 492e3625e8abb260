// Fails if an import points down the layout or round in a circle, or if a stdlib module uses something private.
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { sourcesEnding } from "./build/bundle.js";
import { publicEntries } from "./manifest.js";

/** A folder may import only from those before it. */
const LAYOUT = [
  "src/support/",
  "stdlib/formats/",
  "src/vfs/",
  "src/net/",
  "persistence/",
  "src/workspace/",
  "src/scripts/",
  "src/runtime/",
  "src/modules/",
  "src/verbs/",
  "src/environment/",
  "src/glove/",
  "src/foundry/",
  "src/ai-sdk/",
  "src/index.ts",
  "src/execution/",
  "stdlib/",
  "src/testing/",
  "src/cli/",
];

/** What our own modules may use beyond the public names. */
const SHARED = [
  "src/support/",
  "src/net/",
  "stdlib/formats/",
  "stdlib/calls/",
  "stdlib/programs/",
  "stdlib/libraries/",
];

interface Import {
  target: string;
  names: string[];
}

const STATEMENT = /^(?:import|export)\b([^;"'=(]*?)(?:from )?"(\.[^"?]+)\.js";|\bimport\("(\.[^"?]+)\.js"\)/gm;

function importsOf(file: string): Import[] {
  return Array.from(readFileSync(file, "utf8").matchAll(STATEMENT), ([, clause = "*", fixed, dynamic]) => ({
    target: join(dirname(file), `${fixed ?? dynamic}.ts`),
    names: clause.replace(/\btype\b|\bas \w+/g, "").match(/[\w*]+/g) ?? [],
  }));
}

const graph = new Map(sourcesEnding(".ts").map((file) => [file, importsOf(file)]));
const published = new Set(
  publicEntries.flatMap((entry) =>
    (graph.get(entry.in) ?? []).flatMap(({ target, names }) => names.map((name) => `${target}#${name}`)),
  ),
);
const rank = (file: string): number => LAYOUT.findIndex((folder) => file.startsWith(folder));

function faultsOf(file: string, { target, names }: Import): string[] {
  if (rank(file) === -1) return [`${file} is outside the layout`];
  if (file.startsWith("stdlib/formats/")) {
    // A module's `api` is only types: the shapes of its results, declared once, where the model reads them.
    const isAllowed = /^src\/support\/|^stdlib\/(formats\/|\w+\/api\.ts$)/.test(target);
    return isAllowed ? [] : [`${file} imports ${target}, but a format knows nothing of trees, verbs or scripts`];
  }
  if (rank(target) === -1 || rank(target) > rank(file)) return [`${file} imports ${target}, which is below it`];
  const module = /^stdlib\/[^/]+\//.exec(file)?.[0];
  if (!module || [module, ...SHARED].some((folder) => target.startsWith(folder))) return [];
  return names
    .filter((name) => target.startsWith("stdlib/") || !published.has(`${target}#${name}`))
    .map((name) => `${file} imports ${name} from ${target}, which a third party's module could not`);
}

const cleared = new Set<string>();
function circlesFrom(file: string, trail: string[]): string[] {
  if (trail.includes(file)) return [`circle: ${[...trail.slice(trail.indexOf(file)), file].join(" > ")}`];
  if (cleared.has(file)) return [];
  const circles = (graph.get(file) ?? []).flatMap(({ target }) => circlesFrom(target, [...trail, file]));
  cleared.add(file);
  return circles;
}

const faults = [...graph].flatMap(([file, imports]) => [
  ...imports.flatMap((entry) => faultsOf(file, entry)),
  ...circlesFrom(file, []),
]);
for (const fault of new Set(faults)) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;
