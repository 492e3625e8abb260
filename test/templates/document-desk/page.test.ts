import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { installedTemplate } from "../../support/installed-template.js";
import { needs } from "../../support/programs.js";
import { fakeProvider } from "../../support/provider.js";
import { tempDir } from "../../support/temp.js";
import { download, drop, openPage, say, startDesk } from "./drive.js";

// A browser, a server and its children share the cores.
vi.setConfig({ testTimeout: 300_000 });

const app = installedTemplate("document-desk");
const textOf = ({ path }) => execFileSync("pdftotext", ["-layout", path, "-"], { encoding: "utf8" });

test("with no key, an upload becomes a brief, and all of it is there after a crash", async (context) => {
  needs(context, "chromium", "pdftotext");
  const DESK_DATA = tempDir();
  const desk = await startDesk(app, { DESK_DATA });
  const { page, problems } = await openPage(desk.url);
  await page.getByText("No API key is set: a scripted model").waitFor();

  await page.locator("#picker").setInputFiles(join(app, "sales-q3.csv"));
  await say(page, "A brief, please");
  await page.getByText("I wrote and kept /scripts/summarise.ts").waitFor();
  const steps = await page.locator(".step[data-status=success] strong").allTextContents();
  expect(steps).toEqual(["describe", "write_file", "run_script", "present"]);
  const cards = page.locator(".presented");
  expect(await cards.textContent()).toMatch(/no findings.*Made by \/scripts\/summarise.ts from \/inbox\/sales-q3.csv/);
  await page.getByAltText("Page 1 of sales-q3-brief.pdf").waitFor();
  const rows = readFileSync(join(app, "sales-q3.csv"), "utf8").trim().split("\n").slice(1);
  const total = rows.reduce((sum, row) => sum + Number(row.split(",")[5]), 0);
  const totalRow = new RegExp(`Total +36 +${total.toLocaleString("en-US", { minimumFractionDigits: 2 })}`);
  const brief = await download(page, cards);
  expect(brief.name).toBe("sales-q3-brief.pdf");
  expect(textOf(brief)).toMatch(totalRow);

  await desk.stop("SIGKILL");
  await page.getByText("The desk is not running").waitFor();
  await startDesk(app, { DESK_DATA, PORT: desk.port });
  await page.getByText("No API key is set").waitFor();
  await say(page, "Again, with by=Product");
  await page.getByText("I reused /scripts/summarise.ts").waitFor();
  expect(await page.locator(".user").allTextContents()).toEqual(["A brief, please", "Again, with by=Product"]);
  // The second brief has taken the first one's path, and each card still gives its own.
  expect(textOf(await download(page, cards.first()))).toContain("Revenue by Region");
  expect(textOf(await download(page, cards.last()))).toContain("Revenue by Product");

  await page.setViewportSize({ width: 375, height: 700 });
  await page.getByRole("button", { name: "Files", exact: true }).click();
  page.once("dialog", (dialog) => dialog.accept());
  await page.getByRole("button", { name: "Restore version" }).last().click();
  await page.getByText(", a restore").waitFor();
  expect(await page.locator("#folders .link").allTextContents()).toEqual(["sales-q3.csv"]);
  await page.locator("#folders .link").click();
  await page.locator("#preview").getByText("Order,Date,Region").waitFor();
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
  expect(problems).toEqual([]);
});

test("with a provider: streaming, progress, stopping, findings, and markup that stays text", async (context) => {
  needs(context, "chromium");
  const markup = "<img src=x onerror=document.title='ran'>";
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="90" height="90" onload="document.title='ran'"/>`;
  const twoPages = `import { pdf } from "env:documents";
    export default () => pdf.create("/out/two.pdf", { content: [{ text: "A" }, { pageBreak: true }, { text: "B" }] });`;
  let release;
  const provider = await fakeProvider([
    {
      tool: "write_file",
      input: { path: "/scripts/spin.js", content: 'export default () => { console.log("row 1 of many"); for (;;); };' },
    },
    { tool: "run_script", input: { path: "/scripts/spin.js" } },
    { fail: 401 },
    { tool: "write_file", input: { path: "/scripts/two.js", content: twoPages } },
    { tool: "run_script", input: { path: "/scripts/two.js" } },
    { tool: "write_file", input: { path: `/out/${markup}`, content: "A name that the agent chose" } },
    { tool: "write_file", input: { path: "/out/logo.svg", content: svg } },
    { tool: "write_file", input: { path: "/out/letter.html", content: `<p>Dear {{name}}</p>${markup}` } },
    { tool: "present", input: { path: "/out/letter.html", caption: markup, accept: "It is a template" } },
    { say: ["First half, ", new Promise((resolve) => (release = resolve)), markup] },
  ]);
  const desk = await startDesk(app, { DESK_DATA: tempDir(), OPENAI_API_KEY: "key", WORKBENCH_BASE_URL: provider.url });
  const { page, problems } = await openPage(desk.url);
  await page.getByText("Model: openai").waitFor();

  const name = `${markup}.txt`;
  const stored = "_img src=x onerror=document.title='ran'_";
  await drop(page, [
    [name, "one"],
    ["big.bin", 33 * 1024 * 1024],
    ["empty.csv", ""],
    [name, "two"],
  ]);
  expect(await page.locator("#notices li").allTextContents()).toEqual([
    `${name}: uploaded as ${stored}.txt`,
    "big.bin: not uploaded. It is larger than the limit of 32 MB.",
    "empty.csv: not uploaded. It is empty.",
    `${name}: uploaded as ${stored}-2.txt`,
  ]);

  await say(page, "Spin");
  await page.locator(".progress", { hasText: "row 1 of many" }).waitFor();
  await page.getByRole("button", { name: "Stop" }).click();
  await page.getByText("Stopped.", { exact: true }).waitFor();
  expect(await page.locator(".step[data-status=aborted] strong").textContent()).toBe("run_script");
  await say(page, "Are you there?");
  await page.getByText(/The agent failed: .*401/).waitFor();

  await say(page, "Write the letter");
  await page.locator(".agent", { hasText: "First half," }).waitFor();
  release();
  await page.getByRole("button", { name: "Send" }).waitFor();
  expect(await page.locator(".agent").allTextContents()).toEqual([`First half, ${markup}`]);
  expect(await page.locator(".findings").textContent()).toMatch(/\{\{name\}\}.*It is a template/);
  await page.locator("#preview").getByText("<p>Dear {{name}}</p>").waitFor();

  const open = (file) => page.locator("#folders").getByText(file, { exact: true }).click();
  await open(markup);
  await page.locator("#preview").getByText("A name that the agent chose").waitFor();
  await open("logo.svg");
  expect(await page.getByAltText("Page 1 of logo.svg").getAttribute("src")).toMatch(/^data:image\/png;base64,iVBOR/);
  await open("two.pdf");
  await page.getByLabel("Next page").click();
  await page.getByAltText("Page 2 of two.pdf").waitFor();
  await open(`${stored}.txt`);
  await page.locator("#preview").getByText("one", { exact: true }).waitFor();
  expect([await page.title(), await page.locator("img, svg, iframe").count(), problems]).toEqual([
    "Document desk",
    0,
    [],
  ]);
});
