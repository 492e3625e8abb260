import { writeSheets } from "env:spreadsheets";
import { readOrders, revenueBy } from "./lib/orders.js";

/** Writes the cleaned orders, and revenue by region as formulas over them. */
export default async function ({ input, output = "/out/sales.xlsx" } = {}) {
  const { orders, basis } = await readOrders(input);
  const column = (header) => {
    const letter = String.fromCharCode(65 + Object.keys(orders[0]).indexOf(header));
    return `Orders!${letter}:${letter}`;
  };
  const regions = revenueBy(orders, (order) => order.Region);
  const totalRow = regions.length + 2;
  const summary = regions.map(({ name }, index) => ({
    Region: name,
    Revenue: { formula: `SUMIF(${column("Region")},A${index + 2},${column("Amount")})` },
    Share: { formula: `B${index + 2}/B$${totalRow}` },
  }));
  summary.push({
    Region: "Total",
    Revenue: { formula: `SUM(B2:B${totalRow - 1})` },
    Share: { formula: `SUM(C2:C${totalRow - 1})` },
  });
  return writeSheets(
    output,
    { Regions: summary, Orders: orders, Notes: [{ Note: basis }] },
    { formats: { Revenue: "$#,##0.00", Amount: "$#,##0.00", Share: "0.0%" } },
  );
}
