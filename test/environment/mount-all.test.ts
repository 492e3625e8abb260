import { createWorkingEnvironment, EnvLimitError } from "foundry-workbench";
import { expect, onTestFinished, test } from "vitest";

test("mountAll brings in all of its files or none", async () => {
  const env = await createWorkingEnvironment({ limits: { maxVfsBytes: 100 } });
  onTestFinished(() => env.close());
  const files = (size) => ({ "/inbox/a": { text: "a".repeat(size) }, "/inbox/b": new Uint8Array(size) });
  await expect(env.mountAll(files(60))).rejects.toBeInstanceOf(EnvLimitError);
  expect(await env.fs.glob("/inbox/*")).toEqual([]);
  await env.mountAll(files(40));
  expect(await env.fs.glob("/inbox/*")).toEqual(["/inbox/a", "/inbox/b"]);
});
