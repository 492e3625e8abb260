import { pdf } from "env:documents";
import { dollars, share } from "./lib/format.js";
import { readOrders, revenue, revenueBy } from "./lib/orders.js";

/** Puts the quarter on one page. */
export default async function ({ input, output = "/out/summary.pdf" } = {}) {
  const { orders, basis } = await readOrders(input);
  const total = revenue(orders);
  const [customer] = revenueBy(orders, (order) => order.Customer);
  const months = revenueBy(orders, (order) => order.Date.slice(0, 7)).sort((a, b) => a.name.localeCompare(b.name));
  const labels = months.map(({ name }) =>
    new Date(name).toLocaleString("en-US", { month: "long", year: "numeric", timeZone: "UTC" }),
  );
  return pdf.create(output, {
    title: "The quarter in brief",
    subtitle: `${labels[0]} to ${labels.at(-1)}`,
    content: [
      { text: [{ text: `Revenue was ${dollars(total)}.`, bold: true }] },
      {
        text: `The largest customer was ${customer.name}, with ${dollars(customer.amount)}, or ${share(customer.amount, total)} of the whole.`,
      },
      { heading: "Revenue by month" },
      {
        chart: {
          type: "bar",
          labels,
          series: [{ name: "Revenue", values: months.map(({ amount }) => amount) }],
          prefix: "$",
        },
      },
      {
        table: {
          headers: ["Month", "Revenue", "Share"],
          rows: months.map(({ amount }, index) => [labels[index], dollars(amount), share(amount, total)]),
          total: ["Total", dollars(total), share(total, total)],
        },
      },
      { text: basis },
    ],
  });
}
