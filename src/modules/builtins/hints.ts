import type { ProvidedModule } from "../../scripts/types.js";

type Imports = ReadonlyMap<string, Pick<ProvidedModule, "exports">>;
type Hint = (mounted: Imports) => string;

const useImport: Hint = () => 'Scripts are ES modules: write `import fs from "node:fs"`, or `await import(...)`.';
const useExport: Hint = () => "Scripts are ES modules: write `export default async function (args) { ... }`.";
const useTreePaths: Hint = () => 'Use paths from the root of the tree, such as "/inbox/data.csv" or "/out/report.pdf".';
const noBrowser: Hint = () => "Scripts don't run in a browser. The global object is `globalThis`; keep data in files.";
const noNetwork: Hint = (mounted) =>
  mounted.has("env:fetch")
    ? 'Use `import { request, download } from "env:fetch"`; see /std/fetch/README.md.'
    : "Scripts have no network here. Work from the files in the tree, or ask for the data to be put in /inbox.";

/** The verbs that models call from scripts, and that no module exports. */
const VERBS = ["read_file", "write_file", "edit_file", "run_script", "view_image", "present", "ask_user"];
const USE_FS = 'A script reads and writes with `import { readFile, writeFile } from "env:fs"`.';

/** What a variable of this name usually holds, where that is no library or `env:` module of the same name. */
const USUAL_NAMES = new Map(Object.entries({ PDFDocument: "pdfkit", fs: "node:fs", path: "node:path" }));
/** Several modules may export one name, such as `describe`. */
const IMPORTS_OFFERED = 3;

const MISSING_GLOBALS = new Map<string, Hint>([
  ["require", useImport],
  ["module", useExport],
  ["exports", useExport],
  ["__dirname", useTreePaths],
  ["__filename", useTreePaths],
  ["window", noBrowser],
  ["document", noBrowser],
  ["localStorage", noBrowser],
  ["fetch", noNetwork],
  ["XMLHttpRequest", noNetwork],
  ["WebSocket", noNetwork],
  ["global", () => "The global object is `globalThis`."],
  ["Blob", () => "Use a Buffer or a Uint8Array, and write it to a file."],
  ["args", () => "Name the parameter: `export default async function (args) { ... }`."],
  ["env", () => 'There is no `env` object. Import what you need, as in `import { readFile } from "env:fs"`.'],
  ...VERBS.map((name): [string, Hint] => [name, () => `A script can't call a tool such as ${name}. ${USE_FS}`]),
  [
    "process",
    () =>
      "There is no `process`. Take input from the default export's `args`, print with console.log, return a result " +
      'or throw to stop, and use "/" for the working directory.',
  ],
]);

/** What to do about a run's error, for those of the language that don't say. */
export function hintFor(error: string, imports: Imports): string | undefined {
  if (error.includes("Code generation from strings disallowed")) {
    return "`eval` and `new Function` are off. Use JSON.parse for data; write code to a file and import it.";
  }
  const [, name] =
    /\b(\w{1,40}) is not defined\b/.exec(error) ?? /\bglobalThis\.(fetch) is not a function\b/.exec(error) ?? [];
  if (name) return MISSING_GLOBALS.get(name)?.(imports) ?? importHint(name, imports);
  if (/\bgot NaN\b/.test(error)) return "NaN means that a calculation met text, or a column that is not there.";
  if (/^TypeError: Cannot read properties of undefined\b/.test(error)) {
    return "A column, property or field of args is missing, or has another name. Print the object that should have it.";
  }
  if (/^TypeError: (?:\w+\.(?:map|filter|reduce|forEach|slice) is not a function|\w+ is not iterable)$/m.test(error)) {
    return "That is not an array. Print its keys: a module may give { rows } or { pages }, as its /std/<name>/index.d.ts says.";
  }
  return undefined;
}

/** The import lines that would define a name. */
function importHint(name: string, imports: Imports): string | undefined {
  // Node's other modules have names such as `url` and `events`, which are far more often variables.
  const whole = [USUAL_NAMES.get(name), `env:${name}`, name.toLowerCase()].find(
    (specifier) => specifier && imports.has(specifier) && !imports.has(`node:${specifier}`),
  );
  const lines = [
    ...[...imports]
      .filter(([specifier, { exports }]) => specifier.startsWith("env:") && exports?.includes(name))
      .map(([specifier]) => `import { ${name} } from "${specifier}"`),
    ...(whole ? [`import ${name} from "${whole}"`] : []),
  ];
  const offered = lines.slice(0, IMPORTS_OFFERED).map((line) => `\`${line}\``);
  return offered.length > 0 ? `If an import is missing, add ${offered.join(" or ")}.` : undefined;
}
