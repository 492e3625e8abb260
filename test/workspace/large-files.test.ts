import { createHash } from "node:crypto";
import { inMemoryFs } from "foundry-workbench/vfs";
import { expect, test } from "vitest";
import { open } from "../support/workbench.js";

// Large files are worked on a megabyte at a time. These characters fall across every such edge.
const TEXT = "aé€😀\n".repeat(300_000);
const sha256 = (data) => createHash("sha256").update(data).digest("hex");

test.each(["", "x", "xx", "xxx"])("a large text is written, appended to and read as it is, after %j", async (start) => {
  const filesystem = inMemoryFs();
  const { fs } = await open({ filesystem });
  await fs.writeFile("/tmp/a", start + TEXT);
  await fs.appendFile("/tmp/a", Buffer.from(TEXT));
  const expected = sha256(start + TEXT + TEXT);
  expect(sha256(await fs.readBytes("/tmp/a"))).toBe(expected);
  expect(sha256(await fs.readFile("/tmp/a"))).toBe(expected);
  expect(await (await filesystem.open("/tmp/a")).content.hash()).toBe(expected);
});
