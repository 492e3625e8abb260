import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as stdlib from "foundry-workbench/stdlib";
import { expect, test } from "vitest";
import { shell } from "./shell.js";

test("doctor covers every module, and says how to install what is missing", async () => {
  const { checks } = await shell({}, { PATH: "" }).json("doctor");
  const { createMemorySecretStore: _store, secretRef: _ref, MOTION_LIMITS: _limits, ...factories } = stdlib;
  const names = checks.map(({ name }) => name).filter((name) => name.startsWith("env:"));
  expect(names.sort()).toEqual(
    Object.values(factories)
      .map((make) => `env:${(make === stdlib.fetchFiles ? make({ allowedDomains: [] }) : make()).name}`)
      .sort(),
  );
  expect(checks).toContainEqual({ name: "scripts", status: "ok", detail: "ran a script" });
  expect(checks).toContainEqual({
    name: "localSandbox",
    status: "missing",
    detail: expect.stringContaining("bubblewrap"),
  });
  expect(checks).toContainEqual({
    name: "env:render",
    status: "limited",
    detail: expect.stringContaining("apt-get install"),
  });
});

test("doctor fails when the store can't be used", async () => {
  const { code, stdout } = await shell({ "a-file": "" }).run("doctor", "--store", "a-file");
  expect([code, stdout]).toEqual([1, expect.stringMatching(/^failed +store +.*a-file/m)]);
});

test("init lists each folder of templates/ that has a manifest", async () => {
  const expected = readdirSync("templates").filter((name) => existsSync(`templates/${name}/package.json`));
  expect((await shell().json("init")).map(({ name }) => name)).toEqual(expected);
  expect(expected.filter((name) => !existsSync(`templates/${name}/_gitignore`))).toEqual([]);
});

test("init copies a template that depends on this very build", async () => {
  const { dir, ok, read } = shell();
  expect(await ok("init", "analyst-desk", "my desk")).toContain("cd 'my desk'\n  npm install\n  npm start");
  expect(read("my desk/.gitignore")).toBe(readFileSync("templates/analyst-desk/_gitignore", "utf8"));
  const spec = JSON.parse(read("my desk/package.json")).dependencies["foundry-workbench"];
  const tarball = join(dir, "my desk", spec.replace(/^file:/, ""));
  const packed = execFileSync("tar", ["-xzOf", tarball, "package/dist/index.js"], { encoding: "utf8" });
  expect(packed).toBe(readFileSync("dist/index.js", "utf8"));
  expect(execFileSync("tar", ["-tzf", tarball], { encoding: "utf8" })).not.toMatch(/first-brief|node_modules/);
});

test("init copies nothing if it would replace a file", async () => {
  const { dir, run, read } = shell({ "package.json": "{}" });
  expect(await run("init", "analyst-desk", ".")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("already has package.json"),
  });
  expect([readdirSync(dir), read("package.json")]).toEqual([["package.json"], "{}"]);
  expect((await run("init", "first-brief")).code).toBe(2);
});
