import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { ocr } from "foundry-workbench/stdlib";
import { expect, onTestFinished, test, vi } from "vitest";
import { withModule } from "../../support/module-calls.js";
import { needs } from "../../support/programs.js";
import { tempDir } from "../../support/temp.js";
import { invoice, pdfOf, roughlyScanned } from "./scans.js";

const EVENTUALLY = { timeout: 90_000, interval: 100 };

test("cancelling a run in the middle of OCR leaves no process and no temporary file", async (context) => {
  needs(context, "ps");
  const temp = tempDir();
  vi.stubEnv("TMPDIR", temp);
  onTestFinished(() => void vi.unstubAllEnvs());
  // An engine's process is told its private folder on its command line.
  const engines = () =>
    execFileSync("ps", ["-A", "-ww", "-o", "stat=,args="], { encoding: "utf8" })
      .split("\n")
      .filter((line) => line.includes(`${temp}/workbench-`));
  const page = await roughlyScanned(invoice("2041", [["Labour", 7, 315]]).draw, 1);
  const { env, fs, call } = await withModule(ocr({ maxPages: 100 }), {
    "/inbox/a.pdf": pdfOf(...Array(100).fill(page)),
  });
  await call("recognize", "/inbox/a.pdf", { pages: 1 });
  await expect.poll(engines, EVENTUALLY).toEqual([expect.stringMatching(/^S/)]);
  expect(readdirSync(temp)).toHaveLength(1);

  await fs.writeFile(
    "/scripts/all.js",
    `import { recognize } from "env:ocr"; export default () => recognize("/inbox/a.pdf");`,
  );
  const cancel = new AbortController();
  const run = env.runScript("/scripts/all.js", {}, { signal: cancel.signal });
  await expect.poll(engines, EVENTUALLY).toEqual([expect.stringMatching(/^R/)]);
  cancel.abort();

  expect(await run).toMatchObject({ ok: false, error: expect.stringContaining("cancelled") });
  // Well inside the 30 s after which an idle process would end by itself.
  await expect.poll(() => [engines(), readdirSync(temp)], { ...EVENTUALLY, timeout: 20_000 }).toEqual([[], []]);
});
