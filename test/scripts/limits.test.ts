import { expect, test } from "vitest";
import { bounded } from "../../src/scripts/bounded.js";
import { checkScript } from "../../src/scripts/check.js";
import { ScriptError } from "../../src/scripts/errors.js";
import { outlineScript } from "../../src/scripts/outline.js";
import { Content } from "../../src/vfs/content.js";
import { seeded } from "../support/random.js";
import { GRAPHS } from "./graphs.js";
import { scopeOf } from "./harness.js";
import { HOSTILE } from "./hostile.js";

const scope = scopeOf({ "/tmp/a.js": "export let n, v, x; export default 1" });
const check = (name: string, text: string | Uint8Array) => checkScript(`/tmp/${name}`, Content.copyOf(text), scope);

test("a script over the size limit is refused, and a long ordinary one is not", async () => {
  await expect(check("big.js", " ".repeat(100 * 1024 + 1))).rejects.toThrow("at most 100 KB");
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

test("a parser that backtracks is stopped, and the host has turns meanwhile", async () => {
  let turns = 0;
  const timer = setInterval(() => turns++, 1);
  await expect(check("slow.ts", HOSTILE["generic arrows"])).rejects.toThrow("takes too long to parse");
  clearInterval(timer);
  expect(turns).toBeGreaterThan(3);
});

test("time spent waiting for the processor doesn't fail a step", async () => {
  const idle = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 150);
  expect(await bounded("/a.js", idle)).toBe("timed-out");
});

test("a damaged script gives a result or a ScriptError, and compiles to valid code if it parses", async () => {
  const random = seeded(Number(process.env.FUZZ_SEED ?? 7));
  const pick = <Item>(items: Item[]): Item => items[Math.floor(random() * items.length)];
  const sources = Object.values(GRAPHS).flatMap((files) => Object.entries(files));
  const tokensOf = (text: string) => text.match(/\w+|\s+|"[^"]*"|./g) ?? [];
  const outcomes = { passed: 0, refused: 0 };
  for (let round = 0; round < Number(process.env.FUZZ_ROUNDS ?? 600); round++) {
    const [name, source] = pick(sources);
    const tokens = tokensOf(source);
    tokens.splice(Math.floor(random() * tokens.length), pick([0, 1, 2]), pick(tokensOf(pick(sources)[1])) ?? "");
    const text = tokens.join("");
    const error = await check(`fuzz-${name}`, text).catch((thrown) => thrown);
    if (error !== undefined) expect(error, text).toBeInstanceOf(ScriptError);
    expect(error?.message ?? "", text).not.toContain("can't run this");
    expect((await outlineScript(`/${name}`, Content.copyOf(text))).declaration).toContain("export");
    outcomes[error ? "refused" : "passed"]++;
  }
  expect(Math.min(outcomes.passed, outcomes.refused)).toBeGreaterThan(50);
});
