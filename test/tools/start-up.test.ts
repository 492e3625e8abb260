import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { promisify } from "node:util";
import { expect, test } from "vitest";

const entries = Object.keys(JSON.parse(readFileSync("package.json", "utf8")).exports).filter(
  // Whoever imports our entry for the AI SDK has loaded that already.
  (entry) => !entry.endsWith(".json") && entry !== "./ai-sdk",
);

/** The debugger names every script that a process has loaded, by `import` or by `require`. */
const PROGRAM = `
  import { Session } from "node:inspector";
  for (const entry of ${JSON.stringify(entries)}) await import("foundry-workbench" + entry.slice(1));
  const { createWorkingEnvironment } = await import("foundry-workbench");
  const { createMemorySecretStore, secretRef, MOTION_LIMITS, ...factories } = await import("foundry-workbench/stdlib");
  const env = await createWorkingEnvironment({ stdlib: Object.values(factories).map((factory) => factory(factory === factories.fetchFiles ? { allowedDomains: [] } : undefined)) });
  const loaded = [];
  const session = new Session();
  session.connect();
  session.on("Debugger.scriptParsed", ({ params: { url, length } }) => loaded.push({ url, length }));
  session.post("Debugger.enable");
  console.log(JSON.stringify({ loaded, modules: env.moduleDescriptions.size }));`;

test("importing every entry point and mounting every module loads none of their libraries", async () => {
  const { stdout } = await promisify(execFile)(process.execPath, ["--input-type=module", "-e", PROGRAM]);
  const { loaded, modules } = JSON.parse(stdout);
  expect(modules).toBeGreaterThan(10);
  expect(loaded.filter(({ url }) => /node_modules|\.offload\.js$/.test(url))).toEqual([]);
  // Bundled libraries have no path of their own. The smallest of the heavy ones is 200 KB.
  const ours = loaded.filter(({ url }) => url.includes("/dist/")).reduce((sum, { length }) => sum + length, 0);
  expect(ours).toBeGreaterThan(400_000);
  expect(ours).toBeLessThan(1_400_000);
});
