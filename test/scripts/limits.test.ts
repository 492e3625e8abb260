import { expect, test } from "vitest";
import { performApart } from "../../src/scripts/bounded.js";
import { checkScript } from "../../src/scripts/check.js";
import { ScriptError } from "../../src/scripts/errors.js";
import { Content } from "../../src/vfs/content.js";
import { scopeOf } from "./harness.js";
import { HOSTILE } from "./hostile.js";

const scope = scopeOf({ "/tmp/a.js": "export let n, v, x; export default 1" });
const check = (name: string, text: string | Uint8Array) => checkScript(`/tmp/${name}`, Content.copyOf(text), scope);

test("a script over the size limit is refused, and a long ordinary one is not", async () => {
  await expect(check("big.js", " ".repeat(2 * 1024 * 1024 + 1))).rejects.toThrow("at most 2 MB");
  const functions = Array.from(
    { length: 800 },
    (_, n) => `function f${n}(rows: number[]): number {\n  return rows[${n}] + 1;\n}\n`,
  );
  await check("long.ts", functions.join(""));
  await check(
    "nested.ts",
    `${"[".repeat(200)}${"]".repeat(200)}; ${"if (a) b; else ".repeat(500)}c; ""${' + "a"'.repeat(500)}`,
  );
});

test("a script with too many exports is refused", async () => {
  const names = Array.from({ length: 10_001 }, (_, n) => `a as a${n}`);
  await expect(check("many.js", `let a; export { ${names} };`)).rejects.toThrow("10001 names, and the most is 10000");
});

test("bytes that are not text are refused", async () => {
  await expect(check("binary.js", Uint8Array.of(0x89, 0xff, 0))).rejects.toThrow("not UTF-8 text");
});

test.each(Object.entries(HOSTILE))("%s end in a short error or pass", async (_, text) => {
  for (const name of ["hostile.js", "hostile.ts"]) {
    const error = await check(name, text).catch((thrown) => thrown);
    if (error !== undefined) expect(error).toBeInstanceOf(ScriptError);
    expect(error?.message ?? "").not.toContain("a script may be at most");
    expect(error?.message.length ?? 0).toBeLessThan(2000);
  }
});

test("time spent waiting for the processor doesn't fail a step", async () => {
  const idle = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 300);
  const job = { name: "idle", perform: (step) => step(idle) };
  expect(await performApart(job, { path: "/a.js", text: "" }, undefined)).toEqual({ result: "timed-out" });
});
