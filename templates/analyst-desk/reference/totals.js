import { write } from "env:spreadsheets";
import { readOrders, revenueBy } from "./lib/orders.js";

/** Writes each region's revenue as a CSV. */
export default async function ({ input, output = "/out/totals.csv" } = {}) {
  const { orders } = await readOrders(input);
  const regions = revenueBy(orders, (order) => order.Region);
  return write(
    output,
    regions.map(({ name, amount }) => ({ Region: name, Revenue: amount })),
  );
}
