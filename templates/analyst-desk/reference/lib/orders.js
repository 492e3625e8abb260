import { read } from "env:spreadsheets";

/** The orders that are revenue, once each, and a sentence on what was left out. */
export async function readOrders(path = "/inbox/orders.csv") {
  const { rows, changes, findings } = await read(path, { drop: ["duplicates"] });
  if (findings.length > 0) throw new Error(findings.map(({ message }) => message).join("\n"));
  // The export's own note says that cancelled orders are not revenue.
  const orders = rows.filter((row) => row.Status.toLowerCase() !== "cancelled");
  const repeats = changes.find(({ kind }) => kind === "duplicate-rows")?.count ?? 0;
  const basis = `Revenue is net of refunds. It leaves out ${rows.length - orders.length} cancelled orders, and ${repeats} rows that the export repeats.`;
  return { orders, basis };
}

export function revenue(orders) {
  return orders.reduce((cents, order) => cents + Math.round(order.Amount * 100), 0) / 100;
}

/** Groups as { name, amount }, largest first. */
export function revenueBy(orders, nameOf) {
  return Array.from(Map.groupBy(orders, nameOf), ([name, some]) => ({ name, amount: revenue(some) })).sort(
    (a, b) => b.amount - a.amount,
  );
}
