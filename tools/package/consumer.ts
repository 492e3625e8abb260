// What a user does with the installed package.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import ExcelJS from "exceljs";
import { publicSpecifiers } from "../manifest.js";

/** Only ends a hang. */
const TIMEOUT_MS = 15 * 60_000;

/** Runs a program and gives its standard output. A failure throws, with all that it printed. */
export function run(cwd: string, [program = "", ...args]: string[], input = ""): string {
  const { status, stdout, stderr, error } = spawnSync(program, args, {
    cwd,
    input,
    encoding: "utf8",
    timeout: TIMEOUT_MS,
  });
  assert(status === 0, `${[program, ...args].join(" ")} failed: ${error?.message ?? ""}\n${stdout}${stderr}`);
  return stdout;
}

/** Makes a project with nothing installed, and with a workbook, a script and a program. */
export async function newProject(dir: string): Promise<string> {
  cpSync("test/package/consumer", dir, { recursive: true });
  writeFileSync(join(dir, "package.json"), JSON.stringify({ name: "consumer", private: true }));
  // That one imports the optional peer `ai`.
  const imports = publicSpecifiers.filter((name) => !name.endsWith("/ai-sdk")).map((name) => `import "${name}";\n`);
  writeFileSync(join(dir, "entries.mjs"), imports.join(""));
  // The types of that one name the optional peer glove-js.
  writeFileSync(join(dir, "entries.mts"), imports.filter((line) => !line.includes("/execution")).join(""));
  const workbook = new ExcelJS.Workbook();
  workbook.addWorksheet("Sales").addRows([
    ["Region", "Revenue"],
    ["North", 1200],
    ["South", 34],
  ]);
  await workbook.xlsx.writeFile(join(dir, "sales.xlsx"));
  return dir;
}

function assertReport(dir: string, file: string): void {
  assert.match(run(dir, ["pdftotext", file, "-"]), /Revenue was 1234\./);
}

/** Turns the workbook into a PDF, with a process for each step. */
export function useCommand(dir: string, command: string[], name: string): void {
  const cli = (args: string[], input?: string): string => run(dir, [...command, "--workspace", name, ...args], input);
  const [path, input, output] = ["/scripts/report.js", "/inbox/sales.xlsx", "/out/report.pdf"];
  cli(["put", "sales.xlsx"]);
  cli(["call", "write_file"], JSON.stringify({ path, content: readFileSync(join(dir, "report.js"), "utf8") }));
  cli(["call", "run_script", JSON.stringify({ path, args: { input, output } })]);
  cli(["get", output, `${name}.pdf`]);
  assertReport(dir, `${name}.pdf`);
}

/** Compiles the program, then runs it as Foundry would load it. */
export function useLibrary(dir: string): void {
  run(dir, ["node_modules/.bin/tsc"]);
  for (const file of ["entries.mjs", "main.mts"]) run(dir, ["node", "--import", "tsx", file]);
  assertReport(dir, "from-program.pdf");
}
