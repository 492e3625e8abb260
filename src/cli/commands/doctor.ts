import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Command } from "commander";
import { type Adapter, createWorkingEnvironment } from "foundry-workbench";
import { listWorkspaces } from "foundry-workbench/persistence";
import { OPTIONAL_FONTS, optionalFontFile } from "../../../stdlib/formats/fonts/files.js";
import { messageOf } from "../../support/errors.js";
import { plural } from "../../support/wording.js";
import { EXIT } from "../exit.js";
import { GRANTS } from "../grants.js";
import { standardModules } from "../modules.js";
import { action, type CommandOutcome, columns, progress } from "../output.js";
import { manifest } from "../package.js";
import { type StoreOptions, storeOf } from "../store.js";

interface Check {
  name: string;
  /** Only `failed` is a fault. `limited` and `missing` lack something optional. */
  status: "ok" | "limited" | "missing" | "failed";
  detail: string;
}

/** Scripts that use what an install can break: the runner, and each native or WASM engine. */
const TRIALS = [
  { name: "scripts", detail: "ran a script", source: "export default () => 1;" },
  {
    name: "PDF and images",
    detail: "made a PDF and drew its page",
    source: `import { pdf } from "env:documents";
      import { render } from "env:render";
      export default async () => {
        await pdf.create("/tmp/trial.pdf", { content: [{ text: "Trial" }] });
        await render("/tmp/trial.pdf", "/tmp/pages");
      };`,
  },
  {
    name: "Office pages",
    detail: "made a Word file and drew its page",
    source: `import { docx } from "env:documents";
      import { render } from "env:render";
      export default async () => {
        await docx.create("/tmp/trial.docx", { content: [{ text: "Trial" }] });
        await render("/tmp/trial.docx", "/tmp/pages");
      };`,
  },
  {
    name: "formulas",
    detail: "wrote a workbook and calculated it",
    source: `import { read, write } from "env:spreadsheets";
      export default async () => {
        await write("/tmp/trial.xlsx", [{ sum: { formula: "1+1" } }]);
        const { sum } = (await read("/tmp/trial.xlsx")).rows[0];
        if (sum !== 2) throw new Error("1+1 gave " + sum);
      };`,
  },
];

const PEERS = { "glove-core": "agents and runFoundryTurn", "glove-js": "the REPL", effect: "Foundry's data adapter" };

export function addDoctor(program: Command): void {
  program.command("doctor").description("say what works here, and how to install the rest").action(action(doctor));
}

async function attempt(
  name: string,
  work: () => Promise<string>,
  otherwise: Check["status"] = "failed",
): Promise<Check> {
  progress(`checking ${name}`);
  try {
    return { name, status: "ok", detail: await work() };
  } catch (error) {
    return { name, status: otherwise, detail: messageOf(error) };
  }
}

async function trials(stdlib: Adapter[]): Promise<Check[]> {
  const env = await createWorkingEnvironment({ stdlib });
  const checks: Check[] = [];
  for (const { name, detail, source } of TRIALS) {
    const run = async (): Promise<string> => {
      await env.fs.writeFile("/scripts/trial.js", source);
      const { error } = await env.runScript("/scripts/trial.js");
      if (error === undefined) return detail;
      throw new Error(
        `${error.split("\n")[0]}\n  Try installing ${manifest.name} again, with its optional dependencies.`,
      );
    };
    checks.push(await attempt(name, run));
  }
  await env.close();
  return checks;
}

async function findBrowser(): Promise<string> {
  const { localBrowser } = await import("foundry-workbench/execution");
  await localBrowser({ allowedDomains: [] }).close();
  if (!isInstalled("playwright-core")) throw new Error("it needs a driver: npm install playwright-core");
  return "found Chromium and its driver";
}

/** bubblewrap may be installed and still be refused its namespaces, as in many containers. */
async function trySandbox(): Promise<string> {
  const { localSandbox } = await import("foundry-workbench/execution");
  const dir = await mkdtemp(join(tmpdir(), "workbench-doctor-"));
  try {
    const sandbox = localSandbox({ dir });
    const result = await sandbox.operations.find(({ name }) => name === "create")?.execute({});
    await sandbox.close();
    if (result?.status !== "success") throw new Error(result?.error?.message);
    return "made a sandbox with bubblewrap";
  } finally {
    await rm(dir, { recursive: true, force: true });
  }
}

function moduleCheck({ name, description, unavailable, warnings = [] }: Adapter): Check {
  if (unavailable) return { name: `env:${name}`, status: "missing", detail: unavailable };
  return {
    name: `env:${name}`,
    status: warnings.length > 0 ? "limited" : "ok",
    detail: warnings.join(" ") || description,
  };
}

function optional(name: string, isThere: boolean, use: string, install: string): Check {
  return { name, status: isThere ? "ok" : "missing", detail: isThere ? `for ${use}` : `for ${use}: ${install}` };
}

function isInstalled(name: string): boolean {
  try {
    return Boolean(import.meta.resolve(name));
  } catch {
    return false;
  }
}

async function doctor(options: StoreOptions): Promise<CommandOutcome> {
  const store = storeOf(options);
  const modules = standardModules();
  const checks = [
    ...(await trials(modules)),
    await attempt(
      "store",
      async () => `${store.location} has ${plural((await listWorkspaces(store)).length, "workspace")}`,
    ),
    ...modules.map(moduleCheck),
    ...Object.entries(GRANTS).map(([name, flag]): Check => ({ name, status: "ok", detail: `mounted with ${flag}` })),
    await attempt("localBrowser", findBrowser, "missing"),
    await attempt("localSandbox", trySandbox, "missing"),
    ...OPTIONAL_FONTS.map((font) =>
      optional(font.family, Boolean(optionalFontFile(font, "regular")), font.use, `npm install ${font.package}`),
    ),
    ...Object.entries(PEERS).map(([name, use]) => optional(name, isInstalled(name), use, `npm install ${name}`)),
  ];
  const heading = `${manifest.name} ${manifest.version}, Node ${process.version}, ${process.platform} ${process.arch}`;
  return {
    json: { version: manifest.version, node: process.version, checks },
    text: `${heading}\n${columns(checks.map(({ status, name, detail }) => [status, name, detail]))}`,
    exitCode: checks.some(({ status }) => status === "failed") ? EXIT.failed : EXIT.done,
  };
}
