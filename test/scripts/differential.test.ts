import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { transformSync } from "esbuild";
import { createWorkingEnvironment } from "foundry-workbench";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { seeded } from "../support/random.js";
import { GRAPHS, randomGraph } from "./graphs.js";
import { type Files, linkerFor } from "./harness.js";

const random = seeded(20260101);
const cases: [string, Files][] = [
  ...Object.entries(GRAPHS),
  ...Array.from({ length: 150 }, (_, index): [string, Files] => [`random graph ${index}`, randomGraph(random)]),
];

/** Runs in both, from its source. Failures to link are worded differently, so only their kind is compared. */
async function observe(global, load, settle) {
  const logged: string[] = [];
  global.log = (...values) => logged.push(JSON.stringify(values));
  const error = await load().then(
    () => null,
    ({ name, message, stack }) =>
      name === "SyntaxError" ? { name } : { name, message, at: /\w+\.[jt]s:\d+/.exec(stack)?.[0] },
  );
  await settle();
  return { logged, error };
}

const root = realpathSync(mkdtempSync(join(tmpdir(), "graphs-")));
let expected: unknown[];

beforeAll(() => {
  cases.forEach(([, files], index) => {
    for (const [name, text] of Object.entries(files)) {
      const path = join(root, String(index), name.replace(/\.ts$/, ".js"));
      mkdirSync(dirname(path), { recursive: true });
      const typed =
        name.endsWith(".ts") && transformSync(text, { loader: "ts", sourcemap: "inline", sourcefile: name });
      writeFileSync(path, typed ? typed.code : text);
    }
  });
  const driver = `const results = [];
    for (let index = 0; index < ${cases.length}; index++) {
      results.push(await (${observe})(globalThis, () => import("./" + index + "/main.js"), () => new Promise(setImmediate)));
    }
    console.log(JSON.stringify(results));`;
  writeFileSync(join(root, "package.json"), `{ "type": "module" }`);
  writeFileSync(join(root, "driver.js"), driver);
  const flags = ["--enable-source-maps", "--no-warnings"];
  expected = JSON.parse(execFileSync(process.execPath, [...flags, join(root, "driver.js")], { encoding: "utf8" }));
});

afterAll(() => rmSync(root, { recursive: true }));

function inTree(files: Files): { tree: Files; main: string } {
  const tree = Object.fromEntries(Object.entries(files).map(([name, text]) => [`/tmp/graph/${name}`, text]));
  return { tree, main: Object.keys(tree)[0] };
}

describe("the linker agrees with Node", () => {
  test.for(cases.map(([name, files], index) => ({ name, files, index })))("$name", async ({ files, index }) => {
    const { tree, main } = inTree(files);
    const { context, load } = await linkerFor(tree);
    expect(await observe(context, () => load(main), setImmediate)).toEqual(expected[index]);
  });
});

describe("a run agrees with Node", () => {
  const named = cases.slice(0, Object.keys(GRAPHS).length + 20);
  test.for(named.map(([name, files], index) => ({ name, files, index })))("$name", async ({ files, index }) => {
    const { tree, main } = inTree(files);
    const env = await createWorkingEnvironment();
    onTestFinished(() => env.close());
    for (const [path, text] of Object.entries(tree)) await env.mount({ text }, path);
    const settle = "() => new Promise((resolve) => setTimeout(resolve))";
    const driver = `export default ({ main }) => (${observe})(globalThis, () => import(main), ${settle})`;
    await env.fs.writeFile("/scripts/driver.js", driver);
    const { result, error } = await env.runScript("/scripts/driver.js", { main });
    expect(result ?? error).toEqual(expected[index]);
  });
});
