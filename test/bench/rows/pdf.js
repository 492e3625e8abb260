import { createWriteStream, existsSync } from "node:fs";
import { pipeline } from "node:stream/promises";
import { range, timed, workbench } from "../tools.js";

const [PAGES, ROWS_ON_PAGE] = [100, 50];

/** A statement with no rules, made once by pdfkit and shared by the tries. */
async function statementAt({ scale, cache }) {
  const path = `${cache}/statement-${scale}.pdf`;
  if (existsSync(path)) return path;
  const { default: PDFDocument } = await import("pdfkit");
  const doc = new PDFDocument({ size: "A4", margin: 0, autoFirstPage: false });
  for (const page of range(PAGES * scale)) {
    const rows = range(ROWS_ON_PAGE).map((n) => [
      n ? `Shop ${page}` : "Imke Voss",
      n % 2 ? "12.50" : "",
      n % 2 ? "" : "40.00",
      "1,100.00",
    ]);
    doc.addPage().fontSize(9);
    for (const [y, row] of [["Payee", "Paid out", "Paid in", "Balance"], ...rows].entries()) {
      for (const [x, text] of row.entries()) doc.text(text, 50 + 120 * x, 50 + 14 * y, { lineBreak: false });
    }
  }
  doc.end();
  await pipeline(doc, createWriteStream(path));
  return path;
}

const row = (title, answer, call) => ({
  title,
  scales: true,
  prepare: statementAt,
  answer,
  async ours(given) {
    const { documents } = await import("foundry-workbench/stdlib");
    const { env, script } = await workbench({ stdlib: [documents()] });
    await env.mount(await statementAt(given), "/inbox/a.pdf");
    return timed(await script(`import { pdf } from "env:documents"; export default async () => ${call}`));
  },
});

export const PDF_ROWS = {
  pdfTable: row(
    "Get a 5,000-row table with no rules out of a 100-page PDF",
    (scale) => 1 + PAGES * ROWS_ON_PAGE * scale,
    '(await pdf.extractTables("/inbox/a.pdf"))[0].rows.length',
  ),
  pdfRedact: row(
    "Redact a name on each page of that PDF",
    (scale) => PAGES * scale,
    '(await pdf.redact("/inbox/a.pdf", "/out/a.pdf", { text: "Imke Voss" })).matches[0].count',
  ),
};
