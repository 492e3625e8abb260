import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll } from "vitest";
import { stripTypes } from "./project.js";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/**
 * A copy of a template that can import only what its package.json lists, with a `.js` beside each `.ts` file. It is
 * removed when the file ends.
 */
export function installedTemplate(template: string) {
  const dir = mkdtempSync(join(tmpdir(), "workbench-template-"));
  afterAll(() => rmSync(dir, { recursive: true, force: true }));
  cpSync(join(ROOT, "templates", template), dir, { recursive: true });
  stripTypes(dir);
  for (const name of Object.keys(JSON.parse(readFileSync(join(dir, "package.json"), "utf8")).dependencies)) {
    const link = join(dir, "node_modules", name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(name === "foundry-workbench" ? ROOT : join(ROOT, "node_modules", name), link);
  }
  return dir;
}
