import { execFile, execFileSync } from "node:child_process";
import { cpSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { promisify } from "node:util";
import ExcelJS from "exceljs";
import { expect, onTestFinished, test } from "vitest";
import { needs } from "../support/programs.js";
import { project, stripTypes } from "../support/project.js";
import { tempDir } from "../support/temp.js";

/** Runs it with no key but those given. */
function node(args, env = {}) {
  return promisify(execFile)(process.execPath, args, { env: { PATH: process.env.PATH, ...env } });
}

/** The program without its types, which starts sooner. */
function start(args, env?) {
  const dir = join(project({ "package.json": '{ "type": "module" }' }), "templates");
  for (const name of ["first-brief", "document-desk"])
    cpSync(`templates/${name}`, join(dir, name), { recursive: true });
  stripTypes(dir);
  return node([join(dir, "first-brief/main.js"), ...args], env);
}
const textOf = (pdf) => execFileSync("pdftotext", ["-layout", pdf, "-"], { encoding: "utf8" });
const money = (value) => value.toLocaleString("en-US", { minimumFractionDigits: 2, maximumFractionDigits: 2 });

test("two messages in two processes make two briefs with the right totals, from one script", async (context) => {
  needs(context, "pdftotext");
  const dir = tempDir();
  const { stdout } = await node(["--import", "tsx", "templates/first-brief/main.ts", "--out", dir]);
  expect(stdout).toMatch(/a scripted model makes the calls/);
  expect(new Set(stdout.match(/process \d+/g)).size).toBe(2);
  expect(stdout.match(/(?<=> )\w+(?= \/scripts\/summarise.ts)/g)).toEqual(["write_file", "run_script", "run_script"]);
  for (const [index, quarter] of ["q3", "q4"].entries()) {
    const pdf = join(dir, `message-${index + 1}`, "brief.pdf");
    expect(stdout).toContain(pdf);
    const rows = (await new ExcelJS.Workbook().xlsx.readFile(join(dir, `sales-${quarter}.xlsx`))).worksheets[0]
      .getSheetValues()
      .slice(4, -1);
    const revenue = (region) =>
      money(rows.filter((row) => !region || row[3] === region).reduce((sum, row) => sum + row[6], 0));
    const text = textOf(pdf);
    for (const region of ["North", "South", "East", "West", "Central"])
      expect(text).toMatch(new RegExp(`${region} +\\d+ +${revenue(region)}`));
    expect(text).toMatch(new RegExp(`Total +240 +${revenue()} +100.0%`));
    expect(text.match(/\f/g)).toHaveLength(1);
  }
});

test("a user's own CSV, as a European spreadsheet saves it", async (context) => {
  needs(context, "pdftotext");
  const dir = tempDir();
  const file = join(dir, "Umsätze 2026.csv");
  writeFileSync(
    file,
    "Umsatz 2026;;\r\n\r\nKunde Nr;Stadt;Betrag\r\n007;Köln;1.200,50\r\n008;Zürich;99,25\r\n009;köln ;0,25\r\n",
    "latin1",
  );
  await expect(start([file, "--table", "two"])).rejects.toMatchObject({
    code: 2,
    stderr: expect.stringContaining("--table takes a number from 1, not two"),
  });
  await expect(start([file, "--out", dir])).rejects.toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/Köln, Zürich \(Western European\): add --encoding windows-1252/),
  });
  await start([file, "--out", dir, "--encoding", "windows-1252"]);
  expect(textOf(join(dir, "message-2", "brief.pdf"))).toMatch(
    /Köln +2 +1,200.75.*Zürich +1 +99.25.*Total +3 +1,300.00/s,
  );
});

test("with a key set, the provider drives, and is sent no file bytes", async () => {
  const requests = [];
  const calls = [
    ["write_file", { path: "/out/brief.txt", content: "From the provider" }],
    ["present", { path: "/out/brief.txt", caption: "x" }],
  ];
  const server = createServer(async (request, response) => {
    const body = await json(request);
    requests.push({ key: request.headers.authorization, body });
    const [name, input] = calls[body.messages.filter(({ role }) => role === "tool").length] ?? [];
    const tool_calls = name && [
      { id: `c${requests.length}`, type: "function", function: { name, arguments: JSON.stringify(input) } },
    ];
    response.setHeader("content-type", "application/json");
    response.end(
      JSON.stringify({ choices: [{ message: { role: "assistant", content: name ? "" : "All done", tool_calls } }] }),
    );
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void server.close());
  const { stdout } = await start(["--out", tempDir()], {
    OPENAI_API_KEY: "test-key",
    WORKBENCH_BASE_URL: `http://127.0.0.1:${server.address().port}`,
  });
  expect(stdout).toMatch(/^Model: openai\.[\s\S]*> present \/out\/brief.txt[\s\S]*agent: All done/);
  expect(requests[0].key).toBe("Bearer test-key");
  expect(JSON.stringify(requests[0].body.messages)).toMatch(/^(?!.*UEsDB).*\/inbox\/sales-q3.xlsx/);
});
