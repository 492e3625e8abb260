// The Markdown of a report of just over 30 pages, with made-up figures that add up.
import { seeded } from "./random.js";

const REGIONS = ["Highlands", "Lakes", "Borders", "Fens", "Downs", "Marches", "Dales", "Coast", "Weald"];
const PRODUCTS = ["Desks", "Lamps", "Chairs", "Shelves", "Rugs", "Screens"];
const MONTHS = "January February March April May June July August September October November December".split(" ");
const SENTENCES = [
  "Orders came in steadily through the spring, and the warehouse kept pace without extra shifts.",
  "Most of the growth came from **existing customers**, who bought more often and in larger lots.",
  "Deliveries were slower in the autumn, when two carriers changed their routes at short notice.",
  "The team answered by moving stock closer to the towns that order *little and often*.",
  "Returns fell after the new packaging came in, although it costs slightly more to make.",
  "Prices were held all year, so the change in revenue is a change in what was sold.",
  "Several schools renewed their contracts early, and one asked for a longer term.",
  "We expect the same pattern next year, unless the cost of timber rises again.",
];

const money = (value) => `£${value.toLocaleString("en-GB")}`;
const sum = (values) => values.reduce((total, value) => total + value, 0);
const table = (rows) =>
  [rows[0], rows[0].map(() => "---"), ...rows.slice(1)].map((row) => `| ${row.join(" | ")} |`).join("\n");
const chart = (spec) => `\`\`\`chart\n${JSON.stringify({ prefix: "£", ...spec })}\n\`\`\``;

/** It shows `picture`, a path from the Markdown's folder. */
export function longReport(picture) {
  const random = seeded(7);
  const prose = (count) => Array.from({ length: count }, () => random.pick(SENTENCES)).join(" ");
  const sales = REGIONS.map(() => PRODUCTS.map(() => MONTHS.map(() => 2000 + random.below(9000))));
  const byMonth = (region) => MONTHS.map((_, month) => sum(region.map((product) => product[month])));
  const totals = sales.map((region) => sum(region.flat()));
  const chapter = (name, at) => {
    const products = sales[at].map(sum);
    const kind = ["bar", "pie", "bar"][at % 3];
    return `## ${name}

${name} sold ${money(totals[at])}[^${at}] in the year. ${prose(6)}

[^${at}]: Before tax, and after returns in ${name}. ${prose(at % 3)}

${prose(7)}

### ${name} by product

${prose(5)}

${table([["Product", "Best month", "Revenue"], ...PRODUCTS.map((product, row) => [product, MONTHS[sales[at][row].indexOf(Math.max(...sales[at][row]))], money(products[row])]), ["Total", "", money(totals[at])]])}

Table: Revenue by product in ${name}

${chart({ type: kind, labels: PRODUCTS, series: [{ name: "Revenue", values: products }], caption: `What ${name} sold` })}

${prose(8)}

### ${name} through the year

${prose(6)}^[Counted on the day of delivery.]

${chart({ type: at % 2 ? "area" : "line", labels: MONTHS.map((month) => month.slice(0, 3)), series: [{ name, values: byMonth(sales[at]) }], caption: `${name}, month by month` })}

> ${prose(3)}

### Next steps in ${name}

${prose(7)}

1. Renew the contracts that end in spring.
   - Schools first, since their budgets close early.
   - Then offices. ${prose(2)}
2. Review the carriers, as [the method](#method) describes.
3. ~~Open a second store.~~ Extend the first.

${prose(8)}
`;
  };
  return `---
author: Alder Furniture, Finance
date: March 2026
subtitle: Sales by region, product and month
---

# Annual review

[TOC]

## Summary

Revenue was ${money(sum(totals))}. ${prose(5)} See <https://example.com/review> for earlier years.

${chart({ type: "bar", labels: REGIONS, series: [{ name: "Revenue", values: totals }], caption: "Revenue by region" })}

![The new warehouse](${picture})

${REGIONS.map(chapter).join("\n")}
## Method

Each figure is a sum over \`orders.csv\`, by this query.

\`\`\`sql
select region, sum(amount)
  from orders
 group by region
\`\`\`

## Every month

${table([["Region and product", ...MONTHS], ...sales.flatMap((region, at) => region.map((months, row) => [`${REGIONS[at]}, ${PRODUCTS[row]}`, ...months.map(money)]))])}

Table: Revenue by month

## Closing words

${prose(4)}
`;
}
