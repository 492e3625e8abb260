import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import { createWorkingEnvironment } from "foundry-workbench";
import { media, motion, render } from "foundry-workbench/stdlib";
import { expect, onTestFinished, test, vi } from "vitest";
import { needs } from "../support/programs.js";
import { tempDir } from "../support/temp.js";
import { made } from "./media/samples.js";

const EVENTUALLY = { timeout: 100_000, interval: 50 };

/** The command lines of the processes that work in a folder or name it, whoever their parent has become. */
function processesIn(dir: string) {
  return readdirSync("/proc").flatMap((pid) => {
    try {
      const command = readFileSync(`/proc/${pid}/cmdline`, "utf8");
      return command.includes(dir) || readlinkSync(`/proc/${pid}/cwd`).startsWith(dir) ? [command] : [];
    } catch {
      return [];
    }
  });
}

const CASES = [
  {
    program: "ffmpeg",
    adapter: media,
    file: () => ["/inbox/a.mp4", made("a.mp4", "-f lavfi -i color=red:32x32:r=1/600:d=6000")],
    call: 'transcode("/inbox/a.mp4", "/out/a.webm", { fps: 240 })',
    busy: [/libvpx/, /output\.webm/],
  },
  {
    program: "chromium",
    adapter: motion,
    file: () => ["/scenes/a.jsx", "export default () => <p>{Date.now()}</p>;"],
    call: 'render("/scenes/a.jsx", "/out/a.mp4", { width: 64, height: 64, durationSeconds: 60 })',
    busy: [/--type=renderer/, /frame-0001\.png/],
  },
  {
    program: "soffice",
    adapter: render,
    file: () => ["/inbox/a.rtf", `{\\rtf1 ${"Words\\page ".repeat(50_000)}}`],
    call: 'render("/inbox/a.rtf", "/out/pages")',
    busy: [/soffice\.bin/, /\.rtf/],
  },
];

test.for(CASES)("a run cancelled in the middle of $program leaves no process or file", async (given, context) => {
  needs(context, given.program);
  const [adapter, file, dir] = [given.adapter(), given.file(), tempDir()];
  vi.stubEnv("TMPDIR", dir);
  onTestFinished(() => void vi.unstubAllEnvs());
  const env = await createWorkingEnvironment({ stdlib: [adapter], limits: { runTimeoutMs: 110_000 } });
  onTestFinished(() => env.close());
  await env.fs.writeFile(...file);
  await env.fs.writeFile(
    "/scripts/a.js",
    `import * as it from "env:${adapter.name}"; export default () => it.${given.call};`,
  );
  const files = () => readdirSync(dir, { recursive: true });

  const cancel = new AbortController();
  const running = env.runScript("/scripts/a.js", {}, { signal: cancel.signal });
  await expect.poll(() => processesIn(dir).join(), EVENTUALLY).toMatch(given.busy[0]);
  await expect.poll(() => files().join(), EVENTUALLY).toMatch(given.busy[1]);
  cancel.abort();
  expect(await running).toMatchObject({ ok: false, error: expect.stringMatching(/cancel/i) });
  // Far sooner than any of the three would end by itself.
  await expect.poll(() => [processesIn(dir), files()], { timeout: 20_000 }).toEqual([[], []]);
  expect(await env.fs.glob("/out/**")).toEqual([]);
});
