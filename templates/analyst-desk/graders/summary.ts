import type { Truth } from "../case/index.js";
import { revenueBy } from "../case/sales.js";
import { readPdf } from "../readers/pdf.js";
import { words } from "./pairs.js";
import { checkFigures, checkTotal, type Figure, named } from "./statements.js";

export async function gradeSummary(bytes: Uint8Array, { sales }: Truth): Promise<string[]> {
  const pages = await readPdf(bytes);
  const lines = pages.flat();
  const customers = revenueBy(sales.counted, "customer").map(([name, amount]) => named(name, amount));
  return [
    ...(pages.length === 1 ? [] : [`it has ${pages.length} pages`]),
    ...checkTotal(lines, sales),
    ...checkFigures(lines, revenueBy(sales.counted, "month").map(monthFigure)),
    ...checkFigures(lines, customers.slice(0, 1)),
  ];
}

function monthFigure([key, amount]: [string, number]): Figure {
  const [year, month] = key.split("-").map(Number);
  const name = new Date(key).toLocaleString("en-US", { month: "long", timeZone: "UTC" });
  const spellings = [name, name.slice(0, 3), name.slice(0, 4), `${year}[-/]0?${month}`, `0?${month}[-/.]${year}`];
  return { name, amount, label: words(spellings.join("|")) };
}
