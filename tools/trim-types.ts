// tsc declares every source file. This removes the declarations that no entry point's types lead to.
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { publicEntries } from "./manifest.js";

const FOLDER = "dist/types";

const needed = new Set(publicEntries.map((entry) => join(FOLDER, entry.in.replace(/\.ts$/, ".d.ts"))));
for (const file of needed) {
  for (const [, path] of readFileSync(file, "utf8").matchAll(/(?:from |import[ (])"(\.[^"]+)\.js"/g)) {
    needed.add(join(dirname(file), `${path}.d.ts`));
  }
}

for (const name of readdirSync(FOLDER, { recursive: true, encoding: "utf8" })) {
  if (name.endsWith(".d.ts") && !needed.has(join(FOLDER, name))) rmSync(join(FOLDER, name));
}
