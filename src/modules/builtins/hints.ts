type Hint = (mounted: ReadonlySet<string>) => string;

const useImport: Hint = () => 'Scripts are ES modules: write `import fs from "node:fs"`, or `await import(...)`.';
const useExport: Hint = () => "Scripts are ES modules: write `export default async function (args) { ... }`.";
const useTreePaths: Hint = () => 'Use paths from the root of the tree, such as "/inbox/data.csv" or "/out/report.pdf".';
const noBrowser: Hint = () => "Scripts don't run in a browser. The global object is `globalThis`; keep data in files.";
const noNetwork: Hint = (mounted) =>
  mounted.has("env:fetch")
    ? 'Use `import { request, download } from "env:fetch"`; see /std/fetch/README.md.'
    : "Scripts have no network here. Work from the files in the tree, or ask for the data to be put in /inbox.";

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
  ["fs", () => 'Add `import fs from "node:fs"`.'],
  ["path", () => 'Add `import path from "node:path"`.'],
  ["csv", () => 'Add `import { csv } from "env:std"`.'],
  [
    "process",
    () =>
      "There is no `process`. Take input from the default export's `args`, print with console.log, return a result " +
      'or throw to stop, and use "/" for the working directory.',
  ],
]);

/** What to use instead, if a run failed for want of something that scripts don't have. */
export function hintFor(errorMessage: string, mountedSpecifiers: Iterable<string>): string | undefined {
  if (errorMessage.includes("Code generation from strings disallowed")) {
    return "`eval` and `new Function` are off. Use JSON.parse for data; write code to a file and import it.";
  }
  const name = /\b(\w{1,20}) is not defined\b|\bglobalThis\.(fetch) is not a function\b/.exec(errorMessage);
  return MISSING_GLOBALS.get(name?.[1] ?? name?.[2] ?? "")?.(new Set(mountedSpecifiers));
}
