import { directoryStore, openWorkspace } from "foundry-workbench/persistence";
import { expect, test } from "vitest";
import { tempDir } from "../support/temp.js";
import { bytes, open } from "../support/workbench.js";

test("a conflict is warned of until its copy is removed", async () => {
  const store = directoryStore(tempDir());
  const [ours, theirs] = [await openWorkspace(store, "w"), await openWorkspace(store, "w")];
  const { env, fs } = await open({ filesystem: ours.fs });
  await theirs.fs.write("/out/plan.md", bytes("theirs"));
  await theirs.close();
  await fs.writeFile("/out/plan.md", "ours");
  await ours.flush();
  const [copy] = await fs.glob("/out/*conflict*");
  expect(await fs.readFile("/.env/orientation.md")).toMatch(/Warnings:\n- .*conflict/);
  await fs.rm(copy);
  expect(await fs.readFile("/.env/orientation.md")).not.toContain("conflict");
  await env.close();
  await ours.close();
});
