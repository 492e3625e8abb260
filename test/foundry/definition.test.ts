import { expect, test } from "vitest";

test("a definition needs no options and no persistence", async () => {
  const { defineWorkingEnvironment } = await import("foundry-workbench");
  expect(Object.keys(defineWorkingEnvironment()).sort()).toEqual(["configure", "create", "repl", "resources"]);
});
