import { join } from "node:path";

const REGIONS = ["North", "South", "East", "West", "Central"];
const PRODUCTS: ReadonlyArray<[name: string, price: number]> = [
  ["Standing desk", 649],
  ["Task chair", 329.5],
  ["Monitor arm", 119.9],
  ["Desk lamp", 54.25],
];
const ORDERS_A_QUARTER = 240;

/** Two quarters of made-up orders, as a person would save them: under a title, and with a totals row. */
export function writeSamples(dir: string): Promise<string[]> {
  return Promise.all([3, 4].map((quarter) => writeQuarter(join(dir, `sales-q${quarter}.xlsx`), quarter)));
}

async function writeQuarter(path: string, quarter: number): Promise<string> {
  const { default: ExcelJS } = await import("exceljs");
  let seed = quarter * 7919;
  const random = (): number => {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed / 2_147_483_647;
  };
  const orders = Array.from({ length: ORDERS_A_QUARTER }, (_, index) => {
    const [product, price] = PRODUCTS[Math.floor(random() * PRODUCTS.length)] ?? ["", 0];
    const units = 1 + Math.floor(random() * 4 * quarter);
    const date = new Date(Date.UTC(2026, (quarter - 1) * 3, 1 + Math.floor((index * 92) / ORDERS_A_QUARTER)));
    const region = REGIONS[Math.floor(random() ** 1.5 * REGIONS.length)];
    return {
      id: `Q${quarter}-${String(index + 1).padStart(4, "0")}`,
      date,
      region,
      product,
      units,
      cents: Math.round(units * price * 100),
    };
  });
  const sum = (key: "units" | "cents"): number => orders.reduce((total, order) => total + order[key], 0);

  const workbook = new ExcelJS.Workbook();
  const sheet = workbook.addWorksheet("Orders");
  sheet.addRow([`Sales, Q${quarter} 2026`]).font = { bold: true, size: 14 };
  sheet.addRow([]);
  sheet.addRow(["Order", "Date", "Region", "Product", "Units", "Revenue"]).font = { bold: true };
  for (const { id, date, region, product, units, cents } of orders)
    sheet.addRow([id, date, region, product, units, cents / 100]);
  sheet.addRow(["Total", null, null, null, sum("units"), sum("cents") / 100]).font = { bold: true };
  for (const column of sheet.columns) column.width = 15;
  sheet.getColumn(2).numFmt = "yyyy-mm-dd";
  sheet.getColumn(6).numFmt = "#,##0.00";
  await workbook.xlsx.writeFile(path);
  return path;
}
