import { docx } from "env:documents";
import { dollars } from "./lib/format.js";
import { readRisks } from "./lib/risks.js";

/** Briefs the board on the annual report's open risks, with their pages. */
export default async function ({ report, output = "/out/briefing.docx" } = {}) {
  const { open, over } = await readRisks(report);
  const total = dollars(open.reduce((sum, { amount }) => sum + amount, 0));
  return docx.create(output, {
    title: "Risk briefing",
    subtitle: "Open matters of $1 million or more in the annual report",
    content: [
      { text: [{ text: `${open.length} open matters could cost the company ${total} in all.`, bold: true }] },
      {
        table: {
          headers: ["Other party", "At stake", "Page"],
          rows: open.map(({ party, amount, page }) => [party, dollars(amount), page]),
          total: ["Total", total, null],
        },
      },
      { heading: "What the report says" },
      { bullets: open.map(({ sentence, status, page }) => `${sentence} ${status} (Page ${page}.)`) },
      { heading: "Not counted" },
      ...over.map(({ party, amount, page, status }) => ({
        text: `Page ${page} quotes another claim by ${party}, for ${dollars(amount)}. ${status}`,
      })),
    ],
  });
}
