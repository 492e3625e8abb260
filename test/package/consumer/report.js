import { pdf } from "env:documents";
import { read } from "env:spreadsheets";

/** Totals a workbook's revenue in a PDF. */
export default async function ({ input, output }) {
  const { rows } = await read(input);
  const total = rows.reduce((sum, row) => sum + row.Revenue, 0);
  await pdf.create(output, { title: "Sales", content: [{ text: `Revenue was ${total}.` }] });
  return { total };
}
