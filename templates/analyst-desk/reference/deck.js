import { create } from "env:slides";
import { dollars, share } from "./lib/format.js";
import { readOrders, revenue, revenueBy } from "./lib/orders.js";
import { readRisks } from "./lib/risks.js";

/** Makes the board's deck: the quarter's revenue, its regions, and the largest open risk. */
export default async function ({ input, report, output = "/out/board.pptx" } = {}) {
  const { orders, basis } = await readOrders(input);
  const [risk] = (await readRisks(report)).open;
  const total = revenue(orders);
  const regions = revenueBy(orders, (order) => order.Region);
  const slides = [
    {
      title: "The quarter",
      metric: [
        { value: dollars(total), caption: "Revenue" },
        { value: orders.filter(({ Amount }) => Amount > 0).length, caption: "Paid orders" },
      ],
      body: basis,
    },
    {
      title: `${regions[0].name} brought in the most`,
      chart: {
        type: "bar",
        labels: regions.map(({ name }) => name),
        series: [{ name: "Revenue", values: regions.map(({ amount }) => amount) }],
        prefix: "$",
      },
    },
    {
      title: "Revenue by region",
      table: {
        headers: ["Region", "Revenue", "Share"],
        rows: regions.map(({ name, amount }) => [name, dollars(amount), share(amount, total)]),
        total: ["Total", dollars(total), share(total, total)],
      },
    },
    {
      title: `The largest open risk is with ${risk.party}`,
      metric: { value: dollars(risk.amount), caption: `At stake (annual report, page ${risk.page})` },
      bullets: [risk.sentence, risk.status],
    },
  ];
  return create({ title: "Board update", subtitle: "The quarter's revenue and the largest open risk", slides }, output);
}
