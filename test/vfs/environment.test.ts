import { createWorkingEnvironment } from "foundry-workbench";
import { expect, test } from "vitest";
import { get, STACKS } from "./trees.js";

const chosen = STACKS.filter(([name]) => !name.includes("<") || name.endsWith("mount < meta < access"));

test.each(chosen)("an environment writes and undoes over %s", async (_, make) => {
  const tree = await make();
  const env = await createWorkingEnvironment({ filesystem: tree });
  const use = (verb, input) => env.tools.find(({ name }) => name === verb)?.do(input);
  for (const content of ["first", "second"]) await use("write_file", { path: "/out/a.txt", content });
  expect(await get(tree, "/out/a.txt")).toBe("second");
  await use("undo", { path: "/out/a.txt" });
  expect(await get(tree, "/out/a.txt")).toBe("first");
  await env.close();
});
