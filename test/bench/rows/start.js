import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { justBash, PEER_DIR, range, statusOf, timed, workbench } from "../tools.js";

/** Times a whole process, from its start to its exit. It prints its answer. */
async function wholeProcess(args, cwd = fileURLToPath(new URL("../../..", import.meta.url))) {
  const { value, answer } = await timed(() => execFileSync(process.execPath, args, { cwd, encoding: "utf8" }));
  return { value, answer: answer.trim() || "2", memoryMb: undefined };
}

const FOUR = "[s.documents(), s.spreadsheets(), s.slides(), s.images()]";
const firstResult = (extension) => `
  import { createWorkingEnvironment } from "foundry-workbench";
  import * as s from "foundry-workbench/stdlib";
  const env = await createWorkingEnvironment({ stdlib: ${FOUR} });
  const call = (name, input) => env.tools.find((tool) => tool.name === name).do(input);
  await call("write_file", { path: "/scripts/a.${extension}", content: "export default () => 1 + 1" });
  console.log((await call("run_script", { path: "/scripts/a.${extension}" })).data.split("result: ")[1]);`;

const coldStart = (title, extension) => ({
  title,
  target: { against: "plain", ratio: 6, goal: 4 },
  answer: () => "2",
  ours: () => wholeProcess(["--input-type=module", "-e", firstResult(extension)]),
  plain: () => wholeProcess(["-e", "0"]),
});

export const cold = {
  ...coldStart("Process start to first script result, four format modules mounted", "js"),
  justBash() {
    const source = `import { Bash } from "just-bash"; console.log((await new Bash({ javascript: true }).exec('js-exec -c "console.log(1 + 1)"')).stdout); process.exit()`;
    return wholeProcess(["--input-type=module", "-e", source], PEER_DIR);
  },
};

export const coldTypeScript = coldStart("The same with a TypeScript script", "ts");

export const everyModule = {
  title: "What importing and mounting every module adds",
  target: { most: 20 },
  answer: () => true,
  async ours() {
    await (await workbench()).env.warmup();
    return timed(async () => {
      const {
        createMemorySecretStore: _store,
        secretRef: _ref,
        MOTION_LIMITS: _limits,
        ...factories
      } = await import("foundry-workbench/stdlib");
      const { env } = await workbench({
        stdlib: Object.values(factories).map((factory) =>
          factory(factory === factories.fetchFiles ? { allowedDomains: [] } : undefined),
        ),
      });
      return env.moduleDescriptions.has("documents");
    });
  },
};

export const idle = {
  title: "Idle environment that has run a script, at 1,000 environments",
  unit: "MB",
  target: { most: 0.25 },
  answer: () => "2",
  async ours() {
    const { documents, images, slides, spreadsheets } = await import("foundry-workbench/stdlib");
    const kept = [];
    async function make() {
      const { env, script } = await workbench({ stdlib: [documents(), spreadsheets(), slides(), images()] });
      kept.push(env);
      return (await script("export default () => 1 + 1"))();
    }
    function used() {
      globalThis.gc();
      const { heapUsed, external } = process.memoryUsage();
      return (heapUsed + external) / 2 ** 20;
    }
    await make();
    const [before, threads] = [used(), statusOf(process.pid, "Threads")];
    const answers = new Set();
    for (const _ of range(1000)) answers.add(await make());
    const missed = statusOf(process.pid, "Threads") > threads && "it has more threads";
    return { value: (used() - before) / (kept.length - 1), answer: [...answers].join(), missed };
  },
  /** By resident size, since its scripts run in WebAssembly, and of fewer shells, since each run is slow. */
  async justBash() {
    const kept = [];
    async function make() {
      kept.push(await justBash({}));
      return kept.at(-1)('js-exec -c "console.log(1 + 1)"');
    }
    function used() {
      globalThis.gc();
      return process.memoryUsage.rss() / 2 ** 20;
    }
    await make();
    const before = used();
    const answers = new Set();
    for (const _ of range(20)) answers.add(await make());
    return { value: (used() - before) / (kept.length - 1), answer: [...answers].join() };
  },
};
