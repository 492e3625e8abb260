import { createWorkingEnvironment } from "foundry-workbench";
import { expect, onTestFinished, test } from "vitest";
import { HOSTILE } from "./hostile.js";

async function environment() {
  const env = await createWorkingEnvironment();
  onTestFinished(() => env.close());
  return env;
}

test("a refused script is not saved, and the corrected one runs and gets its declaration", async () => {
  const env = await environment();
  const write = (text: string) => env.fs.writeFile("/scripts/count.ts", text);
  const script = (imported: string, call: string) =>
    `import { ${imported} } from "env:std";\nexport default (args: { text: string }): number => ${call}(args.text).length;`;
  await expect(write(script("parse", "parse"))).rejects.toThrow(`import { csv } from "env:std";`);
  await expect(write(script("csv", "csv.read"))).rejects.toThrow("The nearest is csv.parse");
  expect(await env.fs.exists("/scripts/count.ts")).toBe(false);
  await write(script("csv", "csv.parse"));
  expect(await env.runScript("/scripts/count.ts", { text: "a,b\n1,2\n3,4" })).toMatchObject({ ok: true, result: 2 });
  expect(await env.fs.readFile("/scripts/count.d.ts")).toContain("(args: { text: string }): number;");
});

test("a run whose import has lost an export fails before any of its code runs", async () => {
  const env = await environment();
  await env.fs.writeFile("/scripts/lib/rate.js", "export const rate = 2;");
  await env.fs.writeFile(
    "/scripts/a.js",
    `import { rate } from "./lib/rate";\nconsole.log("ran");\nexport default () => rate;`,
  );
  await env.fs.writeFile("/scripts/lib/rate.js", "export const rates = [2];");
  expect(await env.runScript("/scripts/a.js")).toMatchObject({
    stdout: "",
    error: expect.stringContaining("It exports: rates"),
  });
});

test("a long script is checked, outlined and run as a short one is", async () => {
  const env = await environment();
  const rows = Array.from({ length: 4000 }, (_, id) => `  { id: ${id}, name: "row number ${id}" },\n`).join("");
  const write = (last: string) =>
    env.fs.writeFile(
      "/scripts/long.ts",
      `import { csv } from "env:std";\nconst rows: object[] = [\n${rows}];\n${last}`,
    );
  await expect(write("export default (): string => csv.write(rows);")).rejects.toMatchObject({
    name: "ScriptError",
    line: 4004,
    column: 34,
    message: expect.stringContaining("The nearest is csv.stringify"),
  });
  await write("/** Counts. */ export default (): number => rows.length;");
  expect((await env.fs.stat("/scripts/long.ts"))?.size).toBeGreaterThan(150_000);
  expect(await env.fs.readFile("/scripts/long.d.ts")).toContain("/** Counts. */\nexport default function (): number;");
  expect(await env.runScript("/scripts/long.ts")).toMatchObject({ ok: true, result: 4000 });
});

test("a parser that backtracks is stopped, and the host has turns meanwhile", async () => {
  const env = await environment();
  let turns = 0;
  const timer = setInterval(() => turns++, 1);
  onTestFinished(() => clearInterval(timer));
  const writing = env.fs.writeFile("/scripts/slow.ts", HOSTILE["generic arrows"]);
  await expect(writing).rejects.toThrow("takes too long to parse");
  expect(turns).toBeGreaterThan(3);
});

test("a stack frame on the first line has its own column", async () => {
  const env = await environment();
  await env.fs.writeFile("/scripts/a.js", `export default function main() { throw new Error("here"); }`);
  expect((await env.runScript("/scripts/a.js")).error).toContain("(/scripts/a.js:1:40)");
});
