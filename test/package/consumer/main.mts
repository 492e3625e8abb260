// A user's program, which must compile and run with no optional peer installed.
import { readFile, writeFile } from "node:fs/promises";
import { createWorkingEnvironment, defineWorkingEnvironment, type RunResult } from "foundry-workbench";
import { directoryPersistence, directoryStore, openWorkspace } from "foundry-workbench/persistence";
import { documents, spreadsheets } from "foundry-workbench/stdlib";

const stdlib = [documents(), spreadsheets()];
export const workbench = defineWorkingEnvironment({
  persistence: directoryPersistence({ dir: ".workbench" }),
  options: ({ assembly }) => ({ stdlib, onPresent: ({ name }) => console.log(assembly.agentId, name) }),
});

// @ts-expect-error Were the types lost, anything would compile.
export const mistake = () => directoryPersistence({ dir: 1 });

const workspace = await openWorkspace(directoryStore(".workbench"), "program");
const env = await createWorkingEnvironment({ filesystem: workspace.fs, stdlib });
await env.mount("sales.xlsx", "/inbox/sales.xlsx");
await env.fs.writeFile("/scripts/report.js", await readFile("report.js", "utf8"));
const run: RunResult = await env.runScript("/scripts/report.js", { input: "/inbox/sales.xlsx", output: "/out/a.pdf" });
if (!run.ok) throw new Error(run.error);
await writeFile("from-program.pdf", await env.fs.readBytes("/out/a.pdf"));
await env.close();
await workspace.close();
