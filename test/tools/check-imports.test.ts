import { spawnSync } from "node:child_process";
import { resolve } from "node:path";
import { expect, test } from "vitest";
import { project } from "../support/project.js";

test("the import check finds an import that points down, a circle, and a module or format that uses too much", () => {
  const files = {
    "package.json": JSON.stringify({
      exports: { ".": { types: "./dist/types/src/index.d.ts", default: "./dist/index.js" } },
    }),
    "src/index.ts": 'export { shown } from "./vfs/a.js";',
    "src/vfs/a.ts": 'import { b } from "./b.js";',
    "src/vfs/b.ts": 'import type {\n  A,\n} from "./a.js";\nawait import("../verbs/c.js");',
    "persistence/d.ts": 'import { b } from "../src/vfs/b.js";',
    "stdlib/e/index.ts": 'import { shown, hidden } from "../../src/vfs/a.js";',
    "stdlib/formats/f.ts": 'import { shown } from "../../src/vfs/a.js";',
  };
  const { status, stderr } = spawnSync(resolve("node_modules/.bin/tsx"), [resolve("tools/check-imports.ts")], {
    cwd: project(files),
    encoding: "utf8",
  });
  expect(status).toBe(1);
  expect(stderr.trim().split("\n").sort()).toEqual([
    "circle: src/vfs/a.ts > src/vfs/b.ts > src/vfs/a.ts",
    "src/vfs/b.ts imports src/verbs/c.ts, which is below it",
    "stdlib/e/index.ts imports hidden from src/vfs/a.ts, which a third party's module could not",
    "stdlib/formats/f.ts imports src/vfs/a.ts, but a format knows nothing of trees, verbs or scripts",
  ]);
});
