import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { buffer } from "node:stream/consumers";
import ExcelJS from "exceljs";
import { unlock } from "foundry-workbench/stdlib";
import PDFDocument from "pdfkit";
import { expect, test } from "vitest";
import { codeBlocks } from "../../support/examples.js";
import { withModule } from "../../support/module-calls.js";
import { needs } from "../../support/programs.js";
import { unzipped, zipped } from "../../support/zipped.js";

const fixture = (name) => readFileSync(`test/fixtures/unlock/${name}`);

function pdf(options = {}) {
  const document = new PDFDocument(options).text("Payroll");
  document.end();
  return buffer(document);
}

async function unlocked(bytes, password) {
  const { script, fs } = await withModule(unlock(), { "/inbox/file": bytes });
  const [{ code }] = codeBlocks(unlock().docs, "js");
  expect(await script(code, { input: "/inbox/file", output: "/tmp/open", password })).toBe("/tmp/open");
  expect(Buffer.compare(await fs.readBytes("/inbox/file"), await bytes)).toBe(0);
  return Buffer.from(await fs.readBytes("/tmp/open"));
}

test("its types match", async () => {
  expect((await (await withModule(unlock())).audit()).problems).toEqual([]);
});

test("an agile workbook opens in exceljs", async () => {
  const workbook = await new ExcelJS.Workbook().xlsx.load(await unlocked(fixture("agile.xlsx"), "Sésame 42"));
  expect(workbook.worksheets[0].getRow(1).values.slice(1)).toEqual(["Payroll", 1234.5]);
});

test("a document with standard encryption opens", async () => {
  const file = unzipped(await unlocked(fixture("standard.docx"), "Sésame 42"));
  expect(file["word/document.xml"]).toContain(">Payroll<");
});

test.each(["aes.zip", "zipcrypto.zip"])("%s keeps its names and contents", async (name) => {
  const zip = unzipped(await unlocked(fixture(name), "Sesame 42"));
  expect(Object.fromEntries(Object.entries(zip).map(([entry, bytes]) => [entry, bytes.toString()]))).toEqual({
    "résumé.txt": "Payroll",
    "notes/rows.csv": "row,1\n".repeat(500),
    "empty.txt": "",
  });
});

test.for([
  ["40-bit RC4", "1.3", "usér"],
  ["128-bit RC4", "1.4", "owner"],
  ["AES-128", "1.7", "usér"],
  ["AES-256", "1.7ext3", "usér"],
  ["only restrictions", "1.7", ""],
])("a PDF with %s opens in Poppler", async ([, pdfVersion, password], context) => {
  needs(context, "pdftotext", "pdfinfo");
  const input = await unlocked(pdf({ pdfVersion, userPassword: password && "usér", ownerPassword: "owner" }), password);
  expect(execFileSync("pdftotext", ["-", "-"], { input, encoding: "utf8" })).toContain("Payroll");
  expect(execFileSync("pdfinfo", ["-"], { input, encoding: "utf8" })).toMatch(/Encrypted:\s+no/);
});

test("each refusal names its cause, and writes nothing", async () => {
  const flipped = (name, at) => fixture(name).map((byte, index) => (index === at ? ~byte : byte));
  const cases = [
    ...["agile.xlsx", "standard.docx", "aes.zip", "zipcrypto.zip"].map((name) => [
      fixture(name),
      "nope",
      "password is wrong",
    ]),
    // This one gets past ZipCrypto's one-byte check.
    [fixture("zipcrypto.zip"), "no 43", "password is wrong"],
    [fixture("aes.zip"), "", "password is wrong"],
    [await pdf({ userPassword: "user" }), "nope", "password is wrong"],
    [await pdf(), "x", "is not encrypted"],
    [zipped({ "a.txt": "a" }), "x", "is not encrypted"],
    [zipped({ "META-INF/manifest.xml": "<manifest:encryption-data/>" }), "x", "OpenDocument's encryption"],
    [flipped("agile.xlsx", 6000), "Sésame 42", "don't match their checksum"],
    [fixture("aes.zip").subarray(0, 300), "Sesame 42", "is damaged"],
    [flipped("aes.zip", fixture("aes.zip").indexOf("rows.csv") + 45), "Sesame 42", "is damaged"],
    ["plain text", "x", "is not a PDF, Office or zip file"],
  ];
  const { call, fs } = await withModule(unlock());
  for (const [bytes, password, message] of cases) {
    await fs.writeFile("/inbox/file", bytes);
    await expect(call("unlock", "/inbox/file", "/out/open", { password })).rejects.toThrow(message);
  }
  await expect(call("unlock", "/inbox/file", "/inbox/./file", { password: "x" })).rejects.toThrow("a new path");
  await expect(call("unlock", "/inbox/file", "/out/open", "x")).rejects.toThrow("options must be an object");
  expect(await fs.readdir("/out")).toEqual([]);
});
