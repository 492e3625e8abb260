import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { defineWorkingEnvironment } from "foundry-workbench";
import { directoryPersistence } from "foundry-workbench/persistence";
import { runFoundryTurn, scriptedModel } from "foundry-workbench/testing";
import { withMeta } from "foundry-workbench/vfs";
import { expect, test, vi } from "vitest";
import { shell } from "./shell.js";

test("an operator finds and reads what a Foundry application stored", async () => {
  const { dir, ok, run } = shell();
  const persistence = directoryPersistence({ dir: join(dir, ".workbench") });
  const model = scriptedModel([{ tool: "write_file", input: { path: "/out/plan.md", content: "Plan" } }, "Done."]);
  const ids = { workspaceId: "acme", definitionId: "analyst", agentId: "a1" };
  await runFoundryTurn(
    { model, workingEnvironment: defineWorkingEnvironment({ persistence }) },
    { message: "Go", ...ids },
  );

  const id = "agent:acme:analyst:a1";
  expect(await ok("workspaces")).toBe(`${id}\n`);
  expect((await run("log")).stderr).toContain(`Pick one with --workspace: ${id}`);
  expect(await ok("--workspace", id, "get", "/out/plan.md", "-")).toBe("Plan");
});

test("a file's metadata follows a move", async () => {
  const { open, ok } = shell();
  const before = await open();
  const tree = withMeta(before.fs);
  await tree.write("/memory/a.md", Buffer.from("A"));
  await tree.setMeta("/memory/a.md", { tags: ["kept"] });
  await before.close();
  await ok("call", "mv", '{"from":"/memory/a.md","to":"/memory/b.md"}');
  expect(JSON.stringify(await withMeta((await open()).fs).getMeta("/memory/b.md"))).toContain('"tags":["kept"]');
});

test("log shows versions, restore brings one back, and gc forgets the old ones", async () => {
  const { save, stored, ok, json, run } = shell();
  await save({ "/out/a.md": "first" });
  await save({ "/out/a.md": "second", "/out/b.md": "", "/out/c.md": "", "/out/d.md": "" });
  expect(await ok("log")).toMatch(/\n2 .* save +\+\/out\/a\.md \S+ \S+ and 1 more\n1 /);
  expect(await ok("get", "/out/a.md", "-", "--at", "1")).toBe("first");
  expect(await ok("restore", "1")).toBe("version 1 is now version 3. To go back: restore 2\n");
  expect(await stored("/out/a.md")).toBe("first");
  expect(await json("gc")).toMatchObject([{ workspace: "default", oldestVersion: 1 }]);
  expect((await json("gc", "--keep", "0"))[0].freedBytes).toBeGreaterThan(0);
  expect(await run("restore", "2")).toMatchObject({ code: 1, stderr: expect.stringContaining("has no version 2") });
});

test("a save never forgets versions, since the application may keep them for longer than the default", async () => {
  const { open, ok } = shell({ "a.txt": "a" });
  const lastYear = vi.spyOn(Date, "now").mockReturnValue(Date.now() - 365 * 86_400_000);
  const workspace = await open();
  // The hundredth save starts a collection.
  while (workspace.version < 99) {
    await workspace.fs.write("/count.txt", Buffer.from(`${workspace.version}`));
    await workspace.flush();
  }
  await workspace.close();
  lastYear.mockRestore();
  await ok("put", "a.txt");
  expect((await (await open()).versions()).at(-1)?.version).toBe(1);
});

test("export and import copy a tree, and a bad snapshot loses nothing", async () => {
  const { dir, save, stored, ok, start, read } = shell({ "tree.json": "an earlier file that anyone may read" });
  await save({ "/out/a.md": "é" });
  await ok("export", "tree.json");
  expect(statSync(join(dir, "tree.json")).mode & 0o777).toBe(0o600);
  // As Windows PowerShell's redirection writes it.
  const utf16 = Buffer.from(`\ufeff${read("tree.json")}`, "utf16le");
  expect((await start(["import", "-", "--workspace", "copy"], utf16).result).code).toBe(0);
  expect(await start(["import", "-", "--workspace", "copy"], '{"name":"x"}').result).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("this snapshot can't be opened"),
  });
  expect(await stored("/out/a.md", "copy")).toBe("é");
});

test("verify names a damaged file, and still checks the other workspaces", async () => {
  const { dir, save, run } = shell();
  await save({ "/out/a.md": "PRECIOUS" }, "hurt");
  await save({ "/out/a.md": "fine" }, "whole");
  for (const entry of readdirSync(dir, { recursive: true, withFileTypes: true }).filter((it) => it.isFile())) {
    const file = join(entry.parentPath, entry.name);
    writeFileSync(file, readFileSync(file, "latin1").replace("PRECIOUS", "SPOILED!"), "latin1");
  }
  const { code, stdout } = await run("verify", "--all");
  expect(stdout).toMatch(
    /^hurt: 1 problem in 1 version.*\n {2}version 1, \/out\/a\.md: .*damaged.*\nwhole: no problems/,
  );
  expect(code).toBe(3);
});

test("a workspace whose latest version is damaged can be verified and restored", async () => {
  const { dir, save, run, stored } = shell();
  await save({ "/out/a.md": "first" });
  await save({ "/out/a.md": "second" });
  const files = readdirSync(dir, { recursive: true, encoding: "utf8" });
  writeFileSync(
    join(
      dir,
      files.find((path) => /packs.1-/.test(path)),
    ),
    "spoiled",
  );
  expect(await run("verify")).toMatchObject({ code: 3, stdout: expect.stringMatching(/version 2, .*damaged/) });
  expect(await run("restore", "1")).toMatchObject({ code: 0, stdout: "version 1 is now version 3\n" });
  expect(await stored("/out/a.md")).toBe("first");
});
