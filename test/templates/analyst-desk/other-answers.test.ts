// Answers as other agents give them: from other libraries, in other layouts and words.
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { Document, FootnoteReferenceRun, Packer, Paragraph } from "docx";
import ExcelJS from "exceljs";
import PDFDocument from "pdfkit";
import PptxGenJS from "pptxgenjs";
import { expect, test } from "vitest";
import { installedTemplate } from "../../support/installed-template.js";
import { needs } from "../../support/programs.js";

const desk = installedTemplate("analyst-desk");
const { TASKS, grade } = await import(join(desk, "tasks.js"));
const { revenue, revenueBy } = await import(join(desk, "case/sales.js"));
const truth = (await import(join(desk, "case/index.js"))).truthFor(5);
const { counted, rows } = truth.sales;
const { open, distractor } = truth.risks;
const regions = revenueBy(counted, "region");

const millions = (amount) => `$${(amount / 1e6).toFixed(2)}M`;
const thousands = (amount) => `$${Math.round(amount / 1e3)}k`;
async function problemsOf(name, answer) {
  const task = TASKS.find((task) => task.name === name);
  return (await grade(task, Buffer.from(await answer), truth)).problems;
}

test("a briefing may be prose, and may name the dismissed claim as dismissed", async () => {
  const briefing = (lines) =>
    problemsOf(
      "briefing",
      Packer.toBuffer(new Document({ sections: [{ children: lines.map((line) => new Paragraph(line)) }] })),
    );
  const headed = open.flatMap(({ party, amount, page }) => [`${millions(amount)} (p. ${page})`, `This is ${party}.`]);
  const ranged = open.map(({ party, amount, page }) => `${party}: USD ${amount}; see pp. ${page}–${page + 1}.`);
  const old = `${distractor.party}, ${millions(distractor.amount)}, page ${distractor.page}`;
  expect(await briefing(headed)).toEqual([]);
  expect(await briefing([...ranged, "Excluded", old])).toEqual([]);
  expect(await briefing([...ranged, old])).toEqual([expect.stringContaining("which was dismissed")]);
  expect(await briefing(ranged.map((line) => line.replace(/pp\..*/, "pp. 1-80")))).toHaveLength(4);
  expect(await briefing([...headed, "word ".repeat(1000)])).toEqual([expect.stringMatching(/runs to \d+ words/)]);
});

test("a briefing may cite its pages in footnotes", async () => {
  const footnotes = Object.fromEntries(
    open.map(({ page }, at) => [at + 1, { children: [new Paragraph(`Page ${page}.`)] }]),
  );
  const children = open.map(
    ({ party, amount }, at) =>
      new Paragraph({ text: `${party}, ${millions(amount)}`, children: [new FootnoteReferenceRun(at + 1)] }),
  );
  expect(await problemsOf("briefing", Packer.toBuffer(new Document({ footnotes, sections: [{ children }] })))).toEqual(
    [],
  );
});

test("totals may be in any order, notation, separator and direction", async () => {
  const answers = [
    `\ufeffRevenue, Q3\r\n\r\n${regions.map(([name, sum]) => `${name.toUpperCase()},"$${sum.toLocaleString("en-US")}"`).join("\r\n")}`,
    `Umsatz;Region\n${regions.map(([name, sum]) => `${sum.toLocaleString("de-DE")};${name}`).join("\n")}`,
    `${regions.map(([name]) => name)},Total\n${regions.map(([, sum]) => sum)},${revenue(counted)}`,
  ];
  for (const answer of answers) expect(await problemsOf("totals", answer), answer).toEqual([]);
  const withExportsTotal = `${regions.join("\n")}\nTotal,${revenue(rows)}`;
  expect(await problemsOf("totals", withExportsTotal)).toEqual([expect.stringContaining("counts repeated rows and")]);
});

test("a deck may give the regions in its chart alone, but speaker notes are not on show", async () => {
  const deck = ({ chart = true, riskIn = "addText" }) => {
    const pptx = new PptxGenJS();
    pptx.addSlide().addText("Q3", {});
    pptx.addSlide().addText(`Sales: ${millions(revenue(counted))}`, {});
    const data = [{ name: "Sales", labels: regions.map(([name]) => name), values: regions.map(([, sum]) => sum) }];
    if (chart) pptx.addSlide().addChart("pie", data, {});
    pptx
      .addSlide()
      .addText("Risk", {})
      [riskIn](`${millions(open[0].amount)} could go to ${open[0].party}`, {});
    return problemsOf("deck", pptx.write({ outputType: "nodebuffer" }));
  };
  expect(await deck({})).toEqual([]);
  expect(await deck({ riskIn: "addNotes" })).toEqual([expect.stringContaining(`${open[0].party} should be`)]);
  expect(await deck({ chart: false })).toEqual(
    expect.arrayContaining(["it should have 4 to 8 slides, not 3", "it has no chart"]),
  );
});

test("a summary may round, turn its table, and explain the export's own total", async (context) => {
  needs(context, "pdftotext");
  const doc = new PDFDocument();
  const [[customer, spent]] = revenueBy(counted, "customer");
  doc.text(`We made ${millions(revenue(counted))}, ${thousands(spent)} of it from ${customer.toUpperCase()}.`);
  doc.text(`The export says ${millions(revenue(rows))}.`);
  for (const [index, [month, sum]] of revenueBy(counted, "month").entries()) {
    doc.text(month, 72 + 120 * index, 200).text(thousands(sum), 72 + 120 * index, 220);
  }
  doc.end();
  expect(await problemsOf("summary", buffer(doc))).toEqual([]);
});

/** The raw export first, cancelled orders kept, and the summary beside the orders. */
function workbook({ isCalculated = true, isStyled = true }) {
  const book = new ExcelJS.Workbook();
  book.addWorksheet("Raw").addRows(rows.map(({ id, cents }) => [id, `$${cents / 100}`]));
  const sheet = book.addWorksheet("Clean");
  sheet.addRow(["Amount", "Area", "Day", "State", "Ref"]).font = { bold: isStyled };
  for (const { cents, region, date, status, id } of new Set<any>(rows)) {
    sheet.addRow([cents / 100, region.toUpperCase(), isStyled ? new Date(date) : date, status, id]);
  }
  for (const [index, [name, sum]] of regions.entries()) {
    const formula = `SUMIFS(A:A,B:B,G${index + 2},D:D,"<>Cancelled")`;
    sheet.getCell(index + 2, 7).value = name;
    sheet.getCell(index + 2, 8).value = { formula, result: isCalculated ? sum : 0 };
  }
  sheet.getColumn(8).numFmt = "$#,##0.00";
  if (isStyled) for (const column of [1, 8]) Object.assign(sheet.getColumn(column), { width: 14, numFmt: "#,##0.00" });
  return problemsOf("workbook", book.xlsx.writeBuffer());
}

test("a workbook may be laid out freely, but must be styled", async () => {
  expect(await workbook({})).toEqual([]);
  expect((await workbook({ isStyled: false })).map((problem) => problem.split(":")[0])).toEqual([
    "amounts with no number format",
    "orders without a real date",
    "the header of Clean does not stand out",
    "numbers too wide for their column",
  ]);
});

test("formulas that were saved without their values are calculated by LibreOffice", async (context) => {
  needs(context, "soffice");
  expect(await workbook({ isCalculated: false })).toEqual([]);
});
