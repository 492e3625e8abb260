import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import ExcelJS from "exceljs";
import { createWorkingEnvironment } from "foundry-workbench";
import { documents } from "foundry-workbench/stdlib";
import JSZip from "jszip";
import sharp from "sharp";
import { beforeEach, expect, test } from "vitest";
import { needs } from "../../support/programs.js";
import {
  add,
  ask,
  choose,
  download,
  drop,
  eventually,
  focused,
  gate,
  installedDesk,
  open,
  openPage,
  say,
  startDesk,
} from "./drive.js";

const app = installedDesk();
const textOf = ({ path }) => execFileSync("pdftotext", ["-layout", path, "-"], { encoding: "utf8" });
const csv = (lines: string) => lines.replaceAll(" / ", "\r\n");
const notices = () => page.locator("#notices span").allTextContents();
const shown = (text) => page.locator("#preview-body").getByText(text).waitFor();

let desk;
let page;
let problems;
beforeEach(async (context) => {
  needs(context, "chromium", "pdftotext");
  desk ??= await startDesk(app, {});
  if (!page) ({ page, problems } = await openPage(desk.url));
  return () => expect(problems).toEqual([]);
});

function workbook(sheets: Record<string, unknown[][]>) {
  const book = new ExcelJS.Workbook();
  for (const [name, rows] of Object.entries(sheets)) book.addWorksheet(name).addRows(rows);
  return book.xlsx.writeBuffer() as Promise<any>;
}

async function pdfOf(pages: number) {
  const env = await createWorkingEnvironment({ stdlib: [documents()] });
  const content = Array.from({ length: pages }, (_, at) => [{ pageBreak: true }, { text: `Page ${at}` }])
    .flat()
    .slice(1);
  await env.fs.writeFile(
    "/scripts/a.js",
    'import { pdf } from "env:documents"; export default (spec) => pdf.create("/out/a.pdf", spec);',
  );
  await env.runScript("/scripts/a.js", { content });
  await env.close();
  return env.fs.readBytes("/out/a.pdf");
}

test("an upload becomes a brief, and a second brief has its own name, caption and place", async () => {
  await page.getByText("No API key is set: a scripted model").waitFor();
  expect(await ask(page, "Hello")).toMatch(/^Upload a table first/);
  await page.locator("#picker").setInputFiles(join(app, "sales-q3.csv"));
  expect(await ask(page, "A brief, please")).toMatch(
    /Revenue by Region.*no findings: its form.*Not checked.*from \/inbox\/sales-q3.csv.*I added up Revenue in sales-q3.csv, by Region/s,
  );
  await page.getByAltText("Page 1 of sales-q3-revenue-by-region.pdf").waitFor();
  const rows = readFileSync(join(app, "sales-q3.csv"), "utf8").trim().split("\n").slice(1);
  const total = rows.reduce((sum, row) => sum + Number(row.split(",")[5]), 0);
  const first = await download(page, page.locator(".presented"));
  expect(textOf(first)).toMatch(
    new RegExp(`Total +36 +${total.toLocaleString("en-US", { minimumFractionDigits: 2 })}`),
  );

  expect(await ask(page, "A second brief by product")).toMatch(/Revenue by Product, from.*I reused/s);
  const second = await download(page, page.locator(".presented").last());
  expect(textOf(second)).toContain("Revenue by Product");
  await eventually(() => page.locator("#folders section:has-text('Deliverables') .link").allTextContents()).toEqual([
    second.name,
    first.name,
  ]);
});

test("a name that matches nothing gets the choices, and never another file or column", async () => {
  expect(await ask(page, "amount=profit")).toMatch(
    /^No column of figures is plainly “profit”.*Add up Revenue.*Add up Units/s,
  );
  expect(await ask(page, "units")).toContain("Units by Product, from sales-q3.csv");
  expect(await ask(page, "A brief on sales-q4.csv")).toMatch(/^I have no file called sales-q4.csv.*\nsales-q3.csv$/s);
  await add(page, { "sales-q3.csv": csv("Region,Sales Rep,Revenue / North,Ann,5 / South,Bo,7") });
  expect(await ask(page, "Sales Q3.CSV, by=Sales Rep amount=revenue")).toMatch(
    /Revenue by Sales Rep.* 12, over 2 rows.*I used the newest, kept as sales-q3-2.csv/s,
  );
});

test("a cover sheet, a total and an average are not added up, nor are codes", async () => {
  const rows = [
    ["Cost center", "Department", "Amount"],
    [4100, "IT", 100.5],
    [4200, "HR", 200.25],
    [4300, "PR", 50.25],
  ];
  const summed = [...rows, [null, "Gesamtergebnis", 351], [null, "Average", 117]];
  await add(page, {
    "costs.xlsx": await workbook({ Cover: [["Costs, 2026"], ["Prepared by Finance"]], Data: summed }),
  });
  expect(await ask(page, "A brief")).toMatch(
    /Amount comes to 351.00, over 3 rows.*no findings.*Left out as totals or averages: 2 rows/s,
  );
});

test("a sheet named in passing is used and kept, and a group named once covers the rows under it", async () => {
  const month = (cost: number) => [
    ["Team", "Item", "Cost"],
    ["IT", "Laptop", cost],
    [null, "Cable", 7],
    ["HR", "Course", 30],
    [null, "Advert", 12],
  ];
  await add(page, { "teams.xlsx": await workbook({ January: month(100), February: month(200) }) });
  expect(await ask(page, "February, by team")).toContain("Team is blank in 2 of 4 rows.");
  expect(await choose(page, "Yes, the same as above")).toContain("Cost comes to 249,");
  expect(await ask(page, "And the average?")).toMatch(/The average is 62.25.*no findings/s);
  expect(textOf(await download(page, page.locator(".presented").last()))).toMatch(/IT +2 +207 +103.50/);
  expect(await ask(page, "Now January")).toContain("Team is blank");
});

test("a table saved as text is the one that was just added", async () => {
  await add(page, { "export.txt": csv("Shop\tSales / North\t5 / South\t7") });
  expect(await ask(page, "A brief")).toContain("from export.txt. Sales comes to 12,");
});

test("questions come with buttons, and the answers are remembered, even after a crash", async () => {
  await add(page, { "umsatz.csv": Buffer.from(csv("Region;Plan;Ist / Nord;1.250;1.100 / Süd;2.500;2.750"), "latin1") });
  await add(page, { "other.csv": csv("A,B / x,1 / y,2") });
  expect(await ask(page, "A brief on umsatz")).toContain("Which of these looks right?");
  expect(await choose(page, "Süd (Western European)")).toContain("Plan has 1.250. Which is that?");

  await desk.stop("SIGKILL");
  await page.getByRole("status").getByText("The desk is not running").waitFor();
  await say(page, '{ decimal: "," }');
  await eventually(notices).toEqual(["The desk is not running. Start it again with npm start."]);
  desk = await startDesk(app, { PORT: desk.port });
  await eventually(notices).toEqual([]);

  expect(await ask(page, await page.getByLabel("Message").inputValue())).toContain("Which shall I add up?");
  expect(await choose(page, "Add up Ist")).toContain("Ist by Region, from umsatz.csv. Ist comes to 3,850,");
  expect(await choose(page, "Add up Plan")).toContain("Plan comes to 3,750,");
  await open(page, "umsatz.csv");
  await shown("Süd");
  expect(await page.getByLabel("Alphabet").inputValue()).toBe("windows-1252");
});

test("a file with no rows, and text that is named as a workbook, are refused", async () => {
  await add(page, {
    "bare.csv": "Region;Umsatz\n",
    "letter.xlsx": "Dear Ann,\nthanks, and goodbye\n",
    "song.mp3": "x",
  });
  expect(await ask(page, "A brief")).toMatch(/^You added several tables. Which do you mean/);
  expect(await choose(page, "bare.csv")).toMatch(/^bare.csv has only one line, with no rows under it/);
  expect(await ask(page, "letter.xlsx")).toMatch(/^letter.xlsx is plain text, not a workbook/);
  expect(await ask(page, "song.mp3")).toMatch(/song.mp3 is not one/);
});

test("a restore is confirmed, the preview follows it, and a deleted file goes", async () => {
  await add(page, { "note.txt": "First" });
  await page.locator("#versions li").first().getByText("note.txt").waitFor();
  const version = await page.locator("#versions strong").first().textContent();
  await open(page, "note.txt");
  await shown("First");
  await page.getByLabel("Delete note.txt").click();
  await shown("That file is no longer among your files. Look for it under History.");
  await eventually(() => focused(page)).toBe("files");
  await add(page, { "note.txt": "Second" });
  await shown("Second");

  page.once("dialog", (dialog) => dialog.accept());
  await page.getByLabel(`Restore ${version.toLowerCase()}`, { exact: true }).click();
  await shown("First");
  await page.getByText(", a restore").waitFor();
  expect(await notices()).toEqual([`Your files are back as they were in ${version.toLowerCase()}.`]);
  expect(readFileSync((await download(page, page.locator("#preview"))).path, "utf8")).toBe("First");
});

test("the focus stays through a restore and a save", async () => {
  const restore = page.getByLabel(/^Restore version/).first();
  const id = await restore.getAttribute("id");
  page.once("dialog", (dialog) => dialog.accept());
  await restore.click();
  await page.getByText(", a restore").nth(1).waitFor();
  expect(await focused(page)).toBe(id);
  await add(page, { "pages.pdf": await pdfOf(6) });
  await page.getByLabel("Delete pages.pdf").waitFor();
  expect(await focused(page)).toBe(id);
});

test("pages turn by button, key and number, no click is lost, and they zoom", async () => {
  await open(page, "pages.pdf");
  await page.getByAltText("Page 1 of pages.pdf").waitFor();
  const held = gate();
  await page.route(/\/preview.*page=2/, (route) => held.opened.then(() => route.continue()), { times: 1 });
  await page.getByLabel("Next page").click({ clickCount: 3 });
  held.open();
  await page.getByAltText("Page 4 of pages.pdf").waitFor();
  expect(await focused(page)).toBe("next");
  await page.keyboard.press("ArrowLeft");
  await page.getByAltText("Page 3 of pages.pdf").waitFor();
  await page.getByLabel("Page number").fill("99");
  await page.keyboard.press("Enter");
  const picture = page.getByAltText("Page 6 of pages.pdf");
  const { width } = await picture.boundingBox();
  await page.getByLabel("Zoom in").click({ clickCount: 2 });
  expect((await picture.boundingBox()).width).toBeCloseTo(2 * width, 0);
});

test("a workbook is a grid with its sheets' tabs, and can be drawn with its formats", async () => {
  const orders = Array.from({ length: 250 }, (_, at) => [`Order ${at + 1}`, at + 0.5]);
  await add(page, { "book.xlsx": await workbook({ Notes: [["<b>Hello</b>"]], Orders: orders }) });
  await open(page, "book.xlsx");
  await shown("<b>Hello</b>");
  await page.locator("#sheets").getByText("Orders").click();
  await page.getByLabel("Next page").click({ clickCount: 2 });
  await shown("Order 250");
  expect(await page.locator("#preview tr").last().locator("th, td").allTextContents()).toEqual([
    "250",
    "Order 250",
    "249.5",
  ]);
  await page.getByRole("button", { name: "Formats and charts" }).click();
  await page.getByAltText("Page 1 of book.xlsx").waitFor();
  expect(await page.locator("#sheets [aria-pressed=true]").textContent()).toBe("Orders");
});

test("a photo, a mail, a zip and a locked file are shown, or get a sentence for a person", async () => {
  const bmp = "Qk06AAAAAAAAADYAAAAoAAAAAQAAAAEAAAABABgAAAAAAAQAAAATCwAAEwsAAAAAAAAAAAAAAAD/AA==";
  const { PDFDocument } = await import("@cantoo/pdf-lib");
  const locked = await PDFDocument.create();
  locked.addPage();
  locked.encrypt({ userPassword: "secret", ownerPassword: "secret" });
  await add(page, {
    "a.jfif": await sharp({ create: { width: 9, height: 9, channels: 3, background: "red" } })
      .jpeg()
      .toBuffer(),
    "a.bmp": Buffer.from(bmp, "base64"),
    "a.heic": "\0\0\0\x18ftypheic\0\0\0\0mif1heic",
    "a.eml": "From: Ann <ann@example.com>\r\nSubject: Lunch\r\n\r\nAt noon?",
    "a.zip": await new JSZip().file("q3/sales.csv", "x").generateAsync({ type: "uint8array" }),
    "locked.pdf": await locked.save(),
    "broken.docx": "PK\x03\x04\0\0",
    "a.bin": "\0\x01\x02",
  });
  for (const name of ["a.jfif", "a.bmp"]) {
    await open(page, name);
    await eventually(() =>
      page.getByAltText(`Page 1 of ${name}`).evaluate((image) => image.naturalWidth),
    ).toBeGreaterThan(0);
  }
  for (const [name, text] of Object.entries({
    "a.heic": /Export it as JPEG/,
    "a.eml": /From: Ann <ann@example.com>\s+Subject: Lunch\s+At noon\?/,
    "a.zip": /^q3\/sales.csv$/,
    "locked.pdf": /locked with a password. To see it here, save a copy without one/,
    "broken.docx": /damaged.*Download it/,
    "a.bin": /can't show this kind of file/,
  })) {
    await open(page, name);
    await shown(text);
  }
});

test("text in another encoding is shown as a script reads it, or asks for its alphabet", async () => {
  const wide = Buffer.from(csv("Ort;Wert / Łódź;1"), "utf16le");
  await add(page, {
    "old.csv": Buffer.from(csv("Ort;Preis / K\xf6ln;5 \x80"), "latin1"),
    "old.txt": Buffer.from("\xd2\xf3\xeb\xe0", "latin1"),
    "marked.csv": Buffer.concat([Buffer.from([0xff, 0xfe]), wide]),
    "unmarked.csv": wide,
  });
  const cells = () => page.locator("#preview td").allTextContents();
  const alphabet = page.getByLabel("Alphabet");
  const unsaid = "This file doesn't say which alphabet it is in. Choose one above.";
  await open(page, "old.csv");
  await shown(unsaid);
  await alphabet.selectOption("Western European");
  await eventually(cells).toEqual(["Ort", "Preis", "Köln", "5 €"]);
  await alphabet.selectOption("Cyrillic");
  await eventually(cells).toContain("Kцln");
  await alphabet.selectOption("Western European");
  await eventually(cells).toContain("Köln");

  await open(page, "old.txt");
  await shown(unsaid);
  await alphabet.selectOption("Cyrillic");
  await shown("Тула");

  await open(page, "marked.csv");
  await eventually(cells).toContain("Łódź");
  expect(await alphabet.isVisible()).toBe(false);
  await open(page, "unmarked.csv");
  await shown(unsaid);
  await alphabet.selectOption("Unicode (UTF-16)");
  await eventually(cells).toContain("Łódź");
});

test("a drop of 205 files is one version, its refusals come first, and the lists go on", async () => {
  const latest = async () => Number((await page.locator("#versions strong").first().textContent()).match(/\d+/));
  const before = await latest();
  const files = Array.from({ length: 205 }, (_, at): [string, string] => [`scan-${at}.txt`, `Scan ${at}`]);
  await drop(page, [...files, ["big.bin", 33 * 1024 * 1024], ["empty.csv", ""]]);
  expect(await notices()).toEqual([
    "big.bin: not uploaded. It is larger than the limit of 32 MB.",
    "empty.csv: not uploaded. It is empty.",
    "205 files: uploaded",
  ]);
  await page.locator("#versions").getByText("and 201 more").waitFor();
  expect(await latest()).toBe(before + 1);
  await page
    .getByRole("button", { name: /^Show \d+ more/ })
    .first()
    .click();
  await page.getByLabel("Delete sales-q3.csv").waitFor();
  await page.getByText("Show older versions").click();
  await eventually(() => page.locator("#versions > li").last().textContent()).toMatch(/Restore.*sales-q3.csv/);
});

test("a drop that doesn't fit says what to do, until room is made", async () => {
  await drop(
    page,
    Array.from({ length: 5 }, (_, at) => [`film-${at}.bin`, 26 * 1024 * 1024]),
  );
  expect(await notices()).toEqual([
    "5 files: not uploaded. The desk has no room for this. Delete some files under Files, or add fewer at a time.",
  ]);
  await page.getByLabel("Delete book.xlsx").click();
  await eventually(notices).toEqual(["book.xlsx is deleted. Its earlier versions are under History."]);
});
