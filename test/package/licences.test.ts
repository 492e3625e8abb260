import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { transform } from "esbuild";
import { expect, test } from "vitest";
import { project } from "../support/project.js";

const { code } = await transform(readFileSync("tools/check-licences.ts"), { loader: "ts" });
const check = (cwd: string) =>
  spawnSync(process.execPath, ["--input-type=module"], { cwd, input: code, encoding: "utf8" });

test("what we install and bundle has permissive licences", () => {
  expect(check(".")).toMatchObject({
    status: 0,
    stderr: "",
    stdout: expect.stringMatching(/\d\d installed and \d{3} bundled/),
  });
});

test("a copyleft or unstated licence is refused, unless there is a choice", () => {
  const packages = {
    "node_modules/choice": { license: "(MIT OR GPL-3.0-only) AND ISC" },
    "node_modules/both": { license: "(MIT OR ISC) AND GPL-3.0-only" },
    "node_modules/a/node_modules/silent": {},
    "node_modules/tool": { license: "GPL-3.0-only", dev: true },
    "node_modules/peer": { license: "LGPL-3.0-or-later", dev: true },
  };
  const { status, stderr } = check(
    project({
      "package.json": JSON.stringify({ peerDependencies: { peer: "*" } }),
      "package-lock.json": JSON.stringify({ packages }),
      "dist/THIRD_PARTY_NOTICES.md": "## fine 1.0.0 (MIT)\n\n## inside 1.0.0 (AGPL-3.0-only)\n",
    }),
  );
  expect([status, stderr.match(/^\w+/gm)]).toEqual([1, ["both", "silent", "peer", "inside"]]);
});
