import Papa from "papaparse";
import { expect, test } from "vitest";
import { inputFor, truthFor } from "../../../templates/analyst-desk/case/index.js";
import { revenueBy } from "../../../templates/analyst-desk/case/sales.js";
import { readPdf } from "../../../templates/analyst-desk/readers/pdf.js";
import { needs } from "../../support/programs.js";

const report = await inputFor(1, "annual-report.pdf");

test("a seed gives the same bytes each time, and another seed another case", async () => {
  expect(Buffer.compare(report, await inputFor(1, "annual-report.pdf"))).toBe(0);
  expect(Buffer.compare(await inputFor(1, "orders.csv"), await inputFor(1, "orders.csv"))).toBe(0);
  const [first, other] = [truthFor(1), truthFor(2)];
  expect(first.risks).not.toEqual(other.risks);
  expect(first.sales.rows[0]).not.toEqual(other.sales.rows[0]);
});

test("Poppler finds each fact on its page of 80, and nowhere else", async (context) => {
  needs(context, "pdftotext");
  const pages = (await readPdf(report)).map((lines) => lines.join(" "));
  expect(pages).toHaveLength(80);
  expect(pages[79]).toContain("Page 80");
  const { open, distractor } = truthFor(1).risks;
  for (const { passage, page } of [...open, distractor]) {
    expect([...pages.keys()].filter((index) => pages[index].includes(passage))).toEqual([page - 1]);
  }
  expect(distractor.amount).toBeGreaterThan(open[0].amount);
});

test.for([1, 2, 3, 4, 5])("the export of seed %i has 420 messy rows, which come to the truth", async (seed) => {
  const text = Buffer.from(await inputFor(seed, "orders.csv")).toString();
  const rows = Papa.parse<string[]>(text).data.filter(([id]) => id.startsWith("SO-"));
  expect(rows).toHaveLength(420);
  expect(new Set(rows.map((row) => row[2])).size).toBeGreaterThan(12);

  const cents = {};
  for (const [, , region, , , status, amount] of new Map(rows.map((row) => [row[0], row])).values()) {
    if (/cancelled/i.test(status)) continue;
    const key = region.trim().toLowerCase();
    cents[key] = (cents[key] ?? 0) + Number(amount.replace(/\D/g, "")) * (/^[-(]/.test(amount) ? -1 : 1);
  }
  const truth = revenueBy(truthFor(seed).sales.counted, "region");
  expect(cents).toEqual(Object.fromEntries(truth.map(([name, sum]) => [name.toLowerCase(), Math.round(sum * 100)])));
});
