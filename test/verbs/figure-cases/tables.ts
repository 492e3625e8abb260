// Careful work whose totals, shares or charts rightly differ from the rows beside them.
import { deck, onFiles, onFreight, onProducts, TO_DECK, TO_WORKBOOK } from "./parts.js";

export const TABLES = [
  onProducts(
    "common-size P&L",
    `const l = (n, v) => [n, money(v), pc(v / total)], opex = total * 0.18; await md("# P&L", table(["Line", "Amount", "% of revenue"], l("Revenue", total), l("Cost of sales", cost), l("Gross profit", total - cost), l("Overheads", opex), l("Operating profit", total - cost - opex)));`,
  ),
  onFreight(
    "funnel",
    `const l = (n, k) => { const c = rows.filter(r => r.Charge > k).length; return [n, c, pc(c / rows.length)]; }; await md(table(["Stage", "Invoices", "% of total"], l("Received", 0), l("Reviewed", 1000), l("Escalated", 3000)));`,
  ),
  onFreight(
    "overlapping flags",
    `const l = (n, t) => { const c = rows.filter(t).length; return [n, c, pc(c / rows.length)]; }; await md(table(["Flag", "Invoices", "Share of invoices"], l("Heavy", r => r["Weight kg"] > 400), l("Dear", r => r.Charge > 2000), l("Early", r => r.Shipped < "2025-04")));`,
  ),
  onProducts(
    "cumulative share",
    `let c = 0; await md(table(["Product", "Revenue", "Share", "Cum. share", "Cum %"], ...rows.map(r => [r.Product, money(r.Revenue), pc(r.Revenue / total), pc((c += r.Revenue) / total), pc(c / total)])));`,
  ),
  onProducts(
    "gains and losses",
    `await md(table(["Step", "Amount"], ["Opening", money(last)], ["Won", money(sum(rows, r => Math.max(0, r.Revenue - r["Revenue last year"])))], ["Churned", money(sum(rows, r => Math.max(0, r["Revenue last year"] - r.Revenue)))], ["Total", money(total)]));`,
  ),
  onProducts(
    "kpi list 2",
    `await md(table(["", "Value"], ["Best product", money(rows[0].Revenue)], ["Weakest product", money(rows[6].Revenue)], ["Last year", money(last)], ["Total revenue", money(total)]));`,
  ),
  onProducts(
    "total excluding",
    `await md(table(["Product", "Revenue"], ...rows.map(r => [r.Product, money(r.Revenue)]), ["Total", money(total)], ["Total excluding Timer", money(total - rows[6].Revenue)], ["Total last year", money(last)]));`,
  ),
  onProducts(
    "total inc vat",
    `await md(table(["Product", "Net"], ...rows.map(r => [r.Product, money(r.Revenue)]), ["Total incl. 20% VAT", money(total * 1.2)]));`,
  ),
  onProducts(
    "row total with tax",
    `await md(table(["Product", "Qty", "Price", "Tax", "Total"], ...rows.map((r, i) => { const q = i === 2 ? 2 : 1; return [r.Product, q, money(r.Cost), money(q * r.Cost * 0.2), money(q * r.Cost * 1.2)]; })));`,
  ),
  onFreight(
    "distinct routes",
    `await md(table(["Carrier", "Active days", "Months"], ...[...Map.groupBy(rows, r => r.Carrier), ["Total", rows]].map(([k, s]) => [k, new Set(s.map(r => r.Shipped.slice(8))).size, new Set(s.map(r => r.Shipped.slice(0, 7))).size])));`,
  ),
  onFreight(
    "all row",
    `await md(table(["Carrier", "Charges", "Share"], ...by.map(([k, v]) => [k, money(v), pc(v / total)]), ["Top two together", money(by[0][1] + by[1][1]), pc((by[0][1] + by[1][1]) / total)]));`,
  ),
  onFreight(
    "q1 chart and half table",
    deck(
      `[{ title: "Heavy shipments", chart: { type: "bar", labels: by.map(b => b[0]), series: [{ name: "Charges", values: by.map(([k]) => sum(rows.filter(r => r.Carrier === k && r["Weight kg"] > 400), r => r.Charge)) }] } }, { title: "All shipments", table: [["Carrier", "Charges"], ...by.map(([k, v]) => [k, money(v)])] }]`,
    ),
    TO_DECK,
  ),
  onProducts(
    "chart of one region",
    deck(
      `[{ title: "Europe", chart: { type: "bar", labels: rows.map(r => r.Product), series: [{ name: "Revenue", values: rows.map(r => r.Cost) }] } }, { title: "Americas", table: [["Product", "Revenue"], ...rows.map(r => [r.Product, money(r.Revenue)])] }]`,
    ),
    TO_DECK,
  ),
  onFiles(
    "survey",
    {
      "/inbox/s.csv":
        "Id,Tools\n" +
        Array.from(
          { length: 40 },
          (_, i) => `${i + 1},${["Excel;SQL", "Excel", "SQL;Python;Excel", "Python"][((i * i) % 7) % 4]}`,
        ).join("\n"),
    },
    `const rows = csv.parse(await readFile("/inbox/s.csv"), { delimiter: "," }); await md(table(["Tool", "Respondents", "Share of respondents"], ...["Excel", "SQL", "Python"].map(k => { const n = rows.filter(r => r.Tools.includes(k)).length; return [k, n, pc(n / 40)]; })));`,
  ),
  onProducts(
    "top n other pie",
    deck(
      `[{ title: "Mix", chart: { type: "pie", labels: ["Kettle", "Toaster", "Other"], series: [{ name: "Share", values: [rows[0].Revenue, rows[1].Revenue, sum(rows.slice(2), r => r.Revenue)].map(v => Math.round(100 * v / total)) }] }, table: [["Product", "Revenue", "Share"], ...rows.slice(0, 4).map(r => [r.Product, money(r.Revenue), pc(r.Revenue / total)]), ["Other", money(sum(rows.slice(4), r => r.Revenue)), pc(sum(rows.slice(4), r => r.Revenue) / total)], ["Total", money(total), "100%"]] }]`,
    ),
    TO_DECK,
  ),
  onProducts(
    "cost pct only",
    `await md(table(["Product", "Cost as % of sales"], ...rows.map(r => [r.Product, pc(r.Cost / r.Revenue)])));`,
  ),
  onFreight(
    "row shares pivot",
    `await md(table(["Carrier", "Q1 share", "Q2 share", "Total"], ...Array.from(Map.groupBy(rows, r => r.Carrier), ([k, s]) => { const q = sum(s.filter(r => r.Shipped < "2025-04"), r => r.Charge) / sum(s, r => r.Charge); return [k, pc(q), pc(1 - q), "100%"]; })));`,
  ),
  onProducts(
    "balance sheet",
    `await md(table(["", "2025"], ["Stock", money(cost)], ["Debtors", money(total)], ["Total assets", money(cost + total)], ["Creditors", money(last)], ["Total liabilities", money(last)], ["Net assets", money(cost + total - last)], ["Total liabilities and equity", money(cost + total)]));`,
  ),
  onProducts(
    "stats block",
    `const v = rows.map(r => r.Revenue); await md(table(["Statistic", "Revenue"], ["Min", money(Math.min(...v))], ["Q1", money(v[5])], ["Q3", money(v[1])], ["Max", money(Math.max(...v))], ["Sum", money(total)]));`,
  ),
  onProducts(
    "overall row",
    `await md(table(["Product", "Revenue each", "Days of stock", "Basket value"], ...rows.map(r => [r.Product, money(r.Revenue / r.Units), Math.round(r.Units / 9), money(r.Cost / r.Units)]), ["Overall", money(total / sum(rows, r => r.Units)), Math.round(sum(rows, r => r.Units) / 63), money(cost / sum(rows, r => r.Units))]));`,
  ),
  onFreight(
    "sentence total subset",
    `await md("# Baltic Line", table(["Invoice", "Charge"], ...rows.slice(0, 30).map(r => [r.Invoice, money(r.Charge)])), "Showing 30 of 48 invoices.", "Total: " + money(total));`,
  ),
  onFreight(
    "total vat sentence",
    `await md(table(["Carrier", "Net"], ...by.map(([k, v]) => [k, money(v)])), "VAT: " + money(total * 0.2), "", "Total: " + money(total * 1.2));`,
  ),
  onFreight(
    "workbook chart",
    `await write("/out/a.xlsx", [...by.map(([Carrier, Charge]) => ({ Carrier, Charge })), { Carrier: "Total", Charge: { formula: "SUM(B2:B6)" } }], { operations: [{ op: "chart", at: "E2", type: "pie", labels: "A2:A6", series: [{ name: "Charge", values: "B2:B6" }] }] });`,
    TO_WORKBOOK,
  ),
  onFreight(
    "mom pivot",
    `const M = [1,2,3,4,5,6], m = k => sum(rows.filter(r => +r.Shipped.slice(5, 7) === k), r => r.Charge); await md(table(["", "Jan", "Feb", "Mar", "Apr", "May", "Jun", "Total"], ["Charges", ...M.map(k => money(m(k))), money(total)], ["Running", ...M.map(k => money(sum(M.slice(0, k), m))), money(total)], ["Carriers", ...M.map(k => new Set(rows.filter(r => +r.Shipped.slice(5, 7) === k).map(r => r.Carrier)).size), 5], ["Change", "", ...M.slice(1).map(k => money(m(k) - m(k - 1))), ""]));`,
  ),
  onFreight(
    "quarters and months",
    `const m = k => sum(rows.filter(r => +r.Shipped.slice(5, 7) === k), r => r.Charge), l = (n, x) => [n, ...[m(1), m(2), m(3), m(1) + m(2) + m(3), m(4), m(5), m(6), m(4) + m(5) + m(6), total].map(v => money(v * x))]; await md(table(["", "Jan", "Feb", "Mar", "Q1", "Apr", "May", "Jun", "Q2", "Total"], l("Net", 1), l("Tax", 0.2)));`,
  ),
  onProducts(
    "chart in euros",
    deck(
      `[{ title: "Revenue in EUR", chart: { type: "bar", labels: rows.map(r => r.Product), series: [{ name: "Revenue", values: rows.map(r => r.Revenue * 0.92) }] } }, { title: "Revenue by product", table: [["Product", "Revenue"], ...rows.map(r => [r.Product, money(r.Revenue)])] }]`,
    ),
    TO_DECK,
  ),
];
