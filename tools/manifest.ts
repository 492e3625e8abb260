import { readFileSync } from "node:fs";
import { basename } from "node:path";

interface Manifest {
  name: string;
  version: string;
  exports: Record<string, string | { types: string; default: string }>;
  dependencies: Record<string, string>;
  devDependencies: Record<string, string>;
  peerDependencies: Record<string, string>;
}

export const manifest: Manifest = JSON.parse(readFileSync("package.json", "utf8"));

/** The package's entry points: each one's source file, and its name in `dist/`. */
export const publicEntries: Array<{ in: string; out: string }> = Object.values(manifest.exports)
  .filter((entry) => typeof entry !== "string")
  .map((entry) => ({
    in: entry.types.replace("./dist/types/", "").replace(".d.ts", ".ts"),
    out: basename(entry.default, ".js"),
  }));

/** What users import them as. */
export const publicSpecifiers: string[] = Object.entries(manifest.exports)
  .filter(([, entry]) => typeof entry !== "string")
  .map(([path]) => manifest.name + path.slice(1));
