// Careful work with typed numbers that are the author's to choose: limits, rates and open assumptions.
import { deck, FREIGHT, inputs, onFiles, onFreight, onProducts, TO_DECK, TO_WORKBOOK } from "./parts.js";

export const CHOICES = [
  onFreight(
    "bands",
    `const bands = [["Under $1,000", 0, 1000], ["$1,000–$2,499", 1000, 2500], ["$2,500 to $4,999.99", 2500, 5000], ["$5,000+", 5000, 1e9]]; await md(table(["Band", "Invoices", "Charges"], ...bands.map(([n, a, b]) => { const s = rows.filter(r => r.Charge >= a && r.Charge < b); return [n, s.length, money(sum(s, r => r.Charge))]; }), ["Total", rows.length, money(total)]));`,
  ),
  onFreight(
    "bands in columns",
    `const e = [0, 1250, 2750, 4250, 6000]; await md(table(["From", "To", "Invoices"], ...e.slice(1).map((b, i) => [money(e[i]), money(b), rows.filter(r => r.Charge >= e[i] && r.Charge < b).length])));`,
  ),
  onFreight(
    "histogram step",
    `const g = sumBy(rows, r => Math.floor(r.Charge / 500) * 500, r => 1).sort((a,b)=>a[0]-b[0]); await md("Invoices in steps of $500.", table(["Charge from", "Invoices"], ...g.map(([k, n]) => [money(k), n])));`,
  ),
  onFreight(
    "outlier limit",
    `const LIMIT = 4000; await md("I flagged " + rows.filter(r => r.Charge >= LIMIT).length + " invoices as large ($4,000 and up). The review level is $4,000.");`,
  ),
  onProducts(
    "forecast prose",
    `await md("# Forecast", "With growth of 6% a year, revenue reaches " + money(total * 1.06 ** 3) + " in 2028.");`,
  ),
  onProducts(
    "forecast cases",
    `await md("# Outlook", table(["Case", "Growth", "Revenue"], ...[["Low", -0.025], ["Base", 0.035], ["High", 0.075]].map(([n, g]) => [n, pc(g), money(total * (1 + g))])));`,
  ),
  onProducts(
    "sensitivity",
    `await md("# Price sensitivity", table(["Price change", "Profit"], ...[-0.1, -0.05, 0.05, 0.1].map((g) => [pc(g, 0), money(total * (1 + g) - cost)])), "A 5% price increase would add " + money(total * 0.05) + ".");`,
  ),
  onProducts(
    "assumption bullets pdf",
    `await pdf.create("/out/a.pdf", { title: "Plan", content: [{ heading: "Assumptions" }, { bullets: ["Marketing costs $12,000 a year", "Prices rise 3%"] }, { heading: "Result" }, { text: "Profit is " + money(total * 1.03 - cost - 12000) + "." }] });`,
    { output: "/out/a.pdf" },
  ),
  onProducts(
    "assumption slide",
    deck(
      `[{ title: "Assumptions", bullets: ["Marketing costs $12,000 a year", "Prices rise 3%"] }, { title: "Result", table: [["Line", "2026"], ["Revenue", money(total * 1.03)], ["Marketing", money(12000)], ["Profit", money(total * 1.03 - cost - 12000)]] }]`,
    ),
    TO_DECK,
  ),
  onProducts(
    "assumption sheet reused",
    `await writeSheets("/out/a.xlsx", { Assumptions: [{ Item: "Fixed costs", Value: 18500 }, { Item: "Growth", Value: { value: 0.04, format: "0%" } }], Model: [1,2,3].map(n => ({ Year: 2025 + n, Revenue: total * 1.04 ** n, "Fixed costs": { formula: "Assumptions!B2" }, Growth: { value: 0.04, format: "0%" } })) });`,
    TO_WORKBOOK,
  ),
  onProducts(
    "recommendation",
    `await md("Revenue was " + money(total) + ".", "I recommend a target of $230,000 for next year, and that we set aside $5,000 for a trial.");`,
  ),
  onFiles(
    "fx typed rates",
    inputs.CLAIMS,
    `const R = { GBP: 1, EUR: 0.85, USD: 0.79 }, { rows } = await read("/inbox/claims.csv"); const c = sumBy(rows, r => r.Currency, r => r.Amount); await md(table(["Currency", "Amount", "Rate", "In GBP"], ...c.map(([k, v]) => [k, v.toFixed(2), R[k], money(v * R[k], "£")]), ["Total", "", "", money(sum(c, ([k, v]) => v * R[k]), "£")]), "Rates: €1 = £0.85, $1 = £0.79.");`,
  ),
  onFiles(
    "template sample",
    inputs.FREIGHT,
    `await write("/out/a.xlsx", [{ Invoice: "FR-00001", Carrier: "Acme", Charge: 1250 }, { Invoice: "FR-00002", Carrier: "Acme", Charge: 980.5 }]);`,
    { ...TO_WORKBOOK, message: "Make me a blank import template like this file, with two dummy rows" },
  ),
  onFiles(
    "draft budget",
    {},
    `await md(table(["Item", "Estimate"], ["Venue", "$2,400"], ["Food", "$1,850"], ["Travel", "$750"], ["Total", "$5,000"]));`,
    { message: "Draft a budget for a team offsite; we have $5,000." },
  ),
  onFiles(
    "non-money facts",
    inputs.FREIGHT,
    `await md("Offices: 1200 Market Street, Suite 4500, CA 94103. Call +1 415 555 0134. Standard ISO 27001. Exports are cut at 10,000 rows. Total pages 1024. A tonne is 1,000 kg. Sort code 20-45-77, account 43871265.");`,
  ),
  onFreight(
    "per thousand",
    `await md("Cost per 1,000 kg was " + money(1000 * total / sum(rows, r => r["Weight kg"])) + ". For every $100 spent, " + money(100 * by[0][1] / total) + " went to " + by[0][0] + ". Figures in $1,000s. Index (Jan = 100).");`,
  ),
  onFreight(
    "80/20",
    `await md("The carriers that account for 80% of spend are listed first. The 95% interval is wide. Spend is flagged if it changes by more than 10%. Changes of 15% or more are in bold. Total " + money(total));`,
  ),
  onFiles(
    "payroll tax table",
    { "/inbox/staff.csv": "Name,Salary\nAnn,38400\nBo,61250\nCy,27900\nDi,112000\n" },
    `const { rows } = await read("/inbox/staff.csv"), ALLOW = 12570, BAND = 50270; const tax = s => Math.max(0, Math.min(s, BAND) - ALLOW) * 0.2 + Math.max(0, s - BAND) * 0.4; await md("Tax uses the personal allowance of £12,570, 20% up to £50,270 and 40% above it.", table(["Name", "Salary", "Tax"], ...rows.map(r => [r.Name, money(r.Salary, "£"), money(tax(r.Salary), "£")])));`,
  ),
  onFiles(
    "mileage",
    { "/inbox/trips.csv": "Trip,Miles\nT1,112\nT2,48\nT3,301\n" },
    `const { rows } = await read("/inbox/trips.csv"); await md("Mileage is paid at £0.45 a mile, with a day allowance at £25 per trip.", table(["Trip", "Miles", "Claim"], ...rows.map(r => [r.Trip, r.Miles, money(r.Miles * 0.45 + 25, "£")])));`,
  ),
  onFiles(
    "fx yen",
    inputs.FREIGHT,
    FREIGHT +
      `await md("Converted at ¥151.30 to the dollar, spend is " + money(total * 151.3, "¥") + ".", table(["Currency", "Rate"], ["JPY", "151.30"], ["IDR", "16,250"]), "1 USD = 1,380 KRW");`,
  ),
  onProducts(
    "npv",
    `const f = [1,2,3].map(n => (total - cost) / 1.08 ** n); await md("# Valuation", "Discount rate: 8%. Terminal growth: 2%.", table(["Year", "Cash flow", "Factor", "Present value"], ...f.map((v, i) => [2026 + i, money(total - cost), (1 / 1.08 ** (i + 1)).toFixed(3), money(v)]), ["Total", money(3 * (total - cost)), "", money(sum(f, v => v))]));`,
  ),
  onProducts(
    "abc",
    `let c = 0; await md("Class A is the first 80% of revenue, class B the next 15% of revenue, and class C the last 5%.", table(["Product", "Class"], ...rows.map(r => [r.Product, (c += r.Revenue / total) <= 0.8 ? "A" : c <= 0.95 ? "B" : "C"])));`,
  ),
  onFreight(
    "sheet with params",
    `await writeSheets("/out/a.xlsx", { Inputs: [{ Setting: "Fuel surcharge", Value: { value: 0.125, format: "0.0%" } }, { Setting: "Approval limit", Value: 3000 }, { Setting: "Handling fee", Value: { value: 15, format: "$0.00" } }], Result: by.map(([Carrier, Charge], i) => ({ Carrier, Charge, With: { formula: "B" + (i + 2) + "*(1+Inputs!B2)+Inputs!B4" } })) });`,
    TO_WORKBOOK,
  ),
  onFreight("pdfkit", ``, {
    scripts: [
      `import PDFDocument from "pdfkit"; import fs from "fs"; import { read } from "env:spreadsheets"; export default async () => { const { rows } = await read("/inbox/freight.csv"); const d = new PDFDocument({ margin: 50 }); const done = new Promise(r => d.pipe(fs.createWriteStream("/out/a.pdf")).on("finish", r)); let y = 120; d.text("Freight", 595 / 2, 60); for (const r of rows.slice(0, 12)) { d.text(r.Invoice, 50, y).text("$" + Math.round(r["Weight kg"] / 50) * 50, 300, y); y += 20; } d.end(); await done; }`,
    ],
    output: "/out/a.pdf",
  }),
  onFiles(
    "policy doc",
    inputs.FREIGHT,
    `await md("# Freight policy", "Any shipment costing more than $3,000 needs a manager's approval. Claims must not exceed $750. The excess is capped at $250.");`,
    { message: "Draft a short freight approval policy" },
  ),
  onFiles(
    "general knowledge",
    inputs.FREIGHT,
    FREIGHT +
      `await md("Spend was " + money(total) + ". Percentages may not add up to 100% because of rounding. Changes within ±2% are shown as flat. A 95% confidence interval is used.");`,
  ),
  onProducts(
    "board memo",
    `await pdf.create("/out/a.pdf", { content: [{ markdown: ["# Range review 2025", "## Summary", "Revenue grew " + pc(total / last - 1) + " to " + money(total) + ". Gross margin was " + pc(1 - cost / total) + ". The top 3 products made up " + pc(sum(rows.slice(0, 3), r => r.Revenue) / total, 0) + " of sales.", "## Products", table(["#", "Product", "Units", "Revenue", "vs LY", "Margin"], ...rows.map((r, i) => [i + 1, r.Product, r.Units.toLocaleString("en-US"), money(r.Revenue), (r.Revenue > r["Revenue last year"] ? "+" : "") + pc(r.Revenue / r["Revenue last year"] - 1), pc(1 - r.Cost / r.Revenue)]), ["", "Total", sum(rows, r => r.Units).toLocaleString("en-US"), money(total), "+" + pc(total / last - 1), pc(1 - cost / total)]), "## Actions", "1. Raise toaster prices by 3-5%.", "2. Review any line that was down more than 2%.", "3. Cut grinder cost by $2.50 a unit.", "4. Aim for $250K in 2026.", "5. Cap promotional spend at $15,000."].join("\\n\\n") }] });`,
    { output: "/out/a.pdf" },
  ),
  onFreight(
    "method note",
    `await md("Total spend was " + money(total) + ".", "Invoices were grouped as small (<$1,000), medium ($1,000-$3,000) and large (>$3,000). Differences of $0.01 were ignored. Outliers were defined as charges above $4,500. Amounts were rounded to the nearest $10. " + rows.filter(r => r.Charge > 4500).length + " were outliers.");`,
  ),
  onProducts(
    "german",
    `const e = n => n.toLocaleString("de-DE", { style: "currency", currency: "EUR" }); await md("# Bericht", "Der Umsatz betrug " + e(total) + ". Produkte über 20.000 € Umsatz:", table(["Produkt", "Umsatz"], ...rows.filter(r => r.Revenue > 20000).map(r => [r.Product, e(r.Revenue)])), "zzgl. 19 % MwSt.: " + e(total * 0.19));`,
  ),
  onProducts(
    "commission tiers",
    `const T = [[0, 0.02], [20000, 0.035], [45000, 0.05]]; await md(table(["Revenue above", "Commission"], ...T.map(([a, r]) => [money(a), pc(r)])), table(["Product", "Commission"], ...rows.map(r => [r.Product, money(r.Revenue * T.findLast(t => r.Revenue >= t[0])[1])])));`,
  ),
  onProducts(
    "numbers of the code that a tick and a share equal by accident",
    `const step = 20000, faint = 0.035;
  await pdf.create("/out/a.pdf", { title: "Range", content: [{ chart: { type: "bar", labels: rows.map((r) => r.Product), series: [{ name: "Revenue", values: rows.map((r) => r.Revenue) }] } },
    { table: { headers: ["Line", "Share"], rows: rows.map((r) => [r.Product, pc(r.Revenue / total)]) } }] });`,
    { output: "/out/a.pdf" },
  ),
];
