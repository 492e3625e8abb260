import { longReport } from "../../support/long-report.js";
import { timed, workbench } from "../tools.js";

const PICTURE =
  '<svg xmlns="http://www.w3.org/2000/svg" width="600" height="200"><circle cx="99" cy="99" r="90"/></svg>';
const TABLES = 10;

function reportRow(format, name, countTables) {
  async function ours() {
    const { documents } = await import("foundry-workbench/stdlib");
    const { env, script } = await workbench({ stdlib: [documents()] });
    await env.fs.writeFile("/tmp/picture.svg", PICTURE);
    const run = await script(`import { ${format} } from "env:documents";
      const path = "/tmp/report.${format}";
      export default async ({ markdown }) => markdown
        ? ${format}.create(path, { cover: true, header: "Annual review", content: [{ markdown, folder: "/tmp" }] })
        : ${countTables};`);
    const measured = await timed(() => run({ markdown: longReport("picture.svg") }));
    return { ...measured, answer: await run({}) };
  }
  return { title: `Write a 30-page report from Markdown, as ${name}`, answer: () => TABLES, ours };
}

export const REPORT_ROWS = {
  reportPdf: reportRow(
    "pdf",
    "a PDF",
    "(await pdf.extractTables(path)).filter(({ rows }) => /product/i.test(rows[0][0])).length",
  ),
  reportWord: reportRow("docx", "a Word file", "(await docx.describe(path)).tables"),
};
