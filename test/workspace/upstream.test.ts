import { readFileSync } from "node:fs";
import { fromSnapshot } from "foundry-workbench";
import { expect, test } from "vitest";
import { open } from "../support/workbench.js";

const saved = () => JSON.parse(readFileSync(new URL("../fixtures/upstream-snapshot.json", import.meta.url), "utf8"));
const reopened = async (snapshot) => (await open({ filesystem: fromSnapshot(snapshot) })).env.snapshot();

test.each([
  ["as it was saved", async () => saved()],
  ["after we have saved it twice", async () => reopened(await reopened(saved()))],
])("upstream's snapshot opens %s, with its script, run log, versions and checkpoint", async (_name, snapshot) => {
  const { env, fs, ok } = await open({ filesystem: fromSnapshot(await snapshot()) });
  expect(env.warnings).toEqual([]);
  expect([...(await fs.readBytes("/inbox/raw.bin"))]).toEqual([0, 1, 2, 253, 254, 255]);
  expect((await env.runScript("/scripts/total.js", { input: "/inbox/sales.csv" })).result).toBe(230);
  expect(await ok("history")).toMatch(/^run_my2yprx9_1 2026-12-25T12:24:11.431Z \/scripts\/total.js .* ok 230$/m);
  expect(await fs.readFile("/scripts/total.d.ts")).toMatch(/Adds up the amount column/);
  expect(await fs.readFile("/skills/README.md")).not.toMatch(/another implementation/);
  await ok("undo", { path: "/out/note.md" });
  expect(await fs.readFile("/out/note.md")).toBe("first draft\n");
  await ok("redo", { path: "/out/note.md" });
  expect(await fs.readFile("/out/note.md")).toBe("final: Zürich 東京\n");
  await ok("checkpoint", { action: "restore", name: "draft" });
  expect([await fs.readFile("/out/note.md"), await fs.exists("/out/total.txt")]).toEqual(["first draft\n", false]);
  expect((await env.snapshot()).files.filter(({ path }) => /^\/(std|skills)\/|\.d\.ts$|branches/.test(path))).toEqual(
    [],
  );
});

test("a damaged part is kept and named, and the rest carries over", async () => {
  const snapshot = saved();
  snapshot.files.find(({ path }) => path.endsWith("draft.json")).data = btoa("{cut off");
  const { env, ok } = await open({ filesystem: fromSnapshot(snapshot) });
  expect(env.warnings).toEqual([expect.stringMatching(/draft.json is damaged/)]);
  expect(await ok("history")).toMatch(/run_my2yprx9_1/);
  expect((await env.snapshot()).files.map(({ path }) => path)).toContain("/.env/branches/draft.json");
});
