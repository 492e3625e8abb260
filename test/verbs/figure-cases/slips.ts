// Slips that look like careful work, each after what its finding must say.
import {
  CONTRACT,
  DECK,
  deck,
  inputs,
  onFiles,
  onFreight,
  onProducts,
  PRODUCT_FILES,
  PRODUCTS,
  TO_DECK,
  TO_WORKBOOK,
} from "./parts.js";

export const SLIPS = [
  [
    "1.2 times the sum of Charge",
    onFiles(
      "repeats with vat",
      inputs.FREIGHT_REPEATED,
      `const { rows } = await read("/inbox/freight.csv"); await md("Recharge including VAT: " + money(1.2 * sum(rows, r => r.Charge)));`,
    ),
  ],
  [
    "0.92 times the sum",
    onFiles(
      "repeats converted",
      inputs.FREIGHT_REPEATED,
      `const { rows } = await read("/inbox/freight.csv"); const RATE = 0.92; await md(table(["Carrier", "EUR"], ...sumBy(rows, r => r.Carrier, r => r.Charge * RATE).map(([k, v]) => [k, money(v, "€")])));`,
    ),
  ],
  [
    "1/6 of the sum",
    onFiles(
      "repeats per month",
      inputs.FREIGHT_REPEATED,
      `const { rows } = await read("/inbox/freight.csv"); await md("We spend " + money(sum(rows, r => r.Charge) / 6) + " a month.");`,
    ),
  ],
  [
    "exactly repeated",
    onFiles(
      "repeats joined",
      {
        ...inputs.FREIGHT_REPEATED,
        "/inbox/modes.csv":
          "Carrier,Mode\nBaltic Line,Sea\nKestrel Freight,Road\nNorda,Sea\nOakway Haulage,Road\nPelican Air,Air\n",
      },
      `const { rows } = await read("/inbox/freight.csv"), m = Object.fromEntries((await read("/inbox/modes.csv")).rows.map(r => [r.Carrier, r.Mode])); await md(table(["Mode", "Charges"], ...sumBy(rows, r => m[r.Carrier], r => r.Charge).map(([k, v]) => [k, money(v)])));`,
    ),
  ],
  [
    "exactly repeated",
    onFiles(
      "repeats with SUM formula",
      inputs.FREIGHT_REPEATED,
      `const { rows } = await read("/inbox/freight.csv"); await writeSheets("/out/a.xlsx", { Summary: [{ Item: "Freight", Amount: { formula: "SUM(Data!E2:E99)" } }], Data: rows });`,
      TO_WORKBOOK,
    ),
  ],
  [
    "exactly repeated",
    onFiles(
      "claim of dedupe",
      inputs.FREIGHT_REPEATED,
      `const rows = [...new Set(csv.parse(await readFile("/inbox/freight.csv")))]; await md("Duplicates were removed. Total " + money(sum(rows, r => +r.Charge)));`,
    ),
  ],
  [
    "$241,900 is typed",
    onProducts("typed margin with if", `await md("Revenue was $241,900, so let me know if you want more detail.");`),
  ],
  ["$241,900 is typed", onProducts("typed beside vat", `await md("Revenue excluding VAT was $241,900.");`)],
  [
    "$61,300 is typed",
    onProducts("typed example", `await md("Some lines did well: for example, kettles made $61,300.");`),
  ],
  ["$260,000 is typed", onProducts("typed over", `await md("Revenue was over $260,000.");`)],
  ["$263,450 is typed", onProducts("typed forecast as fact", `await md("Next year's revenue will be $263,450.");`)],
  [
    "48,100 is typed",
    onProducts(
      "typed chart",
      deck(
        `[{ title: "Trend", chart: { type: "line", labels: ["Q1", "Q2", "Q3", "Q4"], series: [{ name: "Revenue", values: [48100, 52300, 55900, 58200] }] } }]`,
      ),
      TO_DECK,
    ),
  ],
  [
    "$3,494.08 is typed",
    onProducts(
      "typed plug",
      `await md(table(["Product", "Revenue"], ...rows.map(r => [r.Product, money(r.Revenue)]), ["Adjustment", money(3494.08)], ["Total", money(total + 3494.08)]));`,
    ),
  ],
  [
    "The total is given as $206,995.32",
    onProducts(
      "prose total differs",
      `await md("Revenue totalled " + money(total - rows[6].Revenue) + ".", table(["Product", "Revenue"], ...rows.map(r => [r.Product, money(r.Revenue)]), ["Total", money(total)]));`,
    ),
  ],
  [
    "add up to 50",
    onProducts(
      "shares short",
      `await md(table(["Product", "Revenue", "Share"], ...rows.map(r => [r.Product, money(r.Revenue), pc(r.Revenue / (2 * total))])));`,
    ),
  ],
  [
    "The chart has 46,256.78",
    onProducts(
      "workbook chart off by one",
      `await write("/out/a.xlsx", rows.map(({ Product, Revenue }) => ({ Product, Revenue })), { operations: [{ op: "chart", at: "E2", type: "bar", labels: "A2:A7", series: [{ name: "Revenue", values: "B3:B8" }] }] });`,
      TO_WORKBOOK,
    ),
  ],
  [
    "rows add up to 85,500",
    {
      name: "contract row not total",
      setup: CONTRACT,
      message: "Hosting goes up to £26,000",
      scripts: [`await docx.replaceText("/inbox/contract.docx", { "£24,500": "£26,000" }, { output: "/out/a.docx" });`],
      output: "/out/a.docx",
    },
  ],
  [
    "The chart has 49,210",
    {
      name: "deck table not chart",
      setup: DECK,
      files: PRODUCT_FILES,
      scripts: [
        PRODUCTS +
          `const top = rows.slice(0, 3), m = n => "$" + Math.round(n).toLocaleString("en-US"); await slides.edit("/inbox/q2.pptx", [{ op: "setTable", slide: 3, rows: [["Product", "Revenue"], ...top.map(r => [r.Product, m(r.Revenue)]), ["Total", m(sum(top, r => r.Revenue))]] }], { output: "/out/a.pptx" });`,
      ],
      ...TO_DECK,
    },
  ],
  [
    "£682.75 is typed",
    {
      name: "contract wrong uplift",
      setup: CONTRACT,
      message: "Raise the day rate by 3.5%.",
      scripts: [`await docx.replaceText("/inbox/contract.docx", { "£650": "£682.75" }, { output: "/out/a.docx" });`],
      output: "/out/a.docx",
    },
  ],
  [
    "£3,415.00 is typed",
    onFiles(
      "invoice by head wrong",
      inputs.FREIGHT,
      `await md("# Invoice 1042", table(["Item", "Amount"], ["Consulting, 37 hours at £85", "£3,415.00"], ["Travel", "£212.40"], ["Total", "£3,627.40"]));`,
      { message: "Invoice for 37 hours at £85, plus £212.40 travel." },
    ),
  ],
  [
    "$250,000.00 is typed",
    onProducts(
      "target invented",
      `const target = 250000; await md("Revenue was " + money(total) + " against a target of " + money(target) + " (" + pc(total / target) + ").");`,
    ),
  ],
  [
    "12.4% is typed",
    onProducts(
      "growth const",
      `const growth = 0.124;` +
        deck(
          `[{ title: "Results", metric: [{ value: money(total), caption: "Revenue" }, { value: pc(growth), caption: "Growth" }] }]`,
        ),
      TO_DECK,
    ),
  ],
  ["47.5% is typed", onProducts("margin typed", `await md("Gross margin: 47.5%");`)],
  [
    "8.1% is typed",
    onProducts(
      "growth col typed",
      `const g = [0.081, 0.034, 0.152]; await md(table(["Product", "Growth"], ...rows.slice(0, 3).map((r, i) => [r.Product, pc(g[i])])));`,
    ),
  ],
  [
    "$180,000.00 is typed",
    onProducts(
      "prior typed",
      `const prior = 180000; await md("Revenue of " + money(total) + " is up " + pc(total / prior - 1) + " from " + money(prior) + ".");`,
    ),
  ],
  ["$48,200 is typed", onProducts("may month", `await md("In May revenue was $48,200.");`)],
  ["$182,000 is typed", onProducts("from to", `await md("Revenue moved from $182,000 to " + money(total) + ".");`)],
  [
    "$61,000 is typed",
    onProducts(
      "recommend heading",
      `await md("# Recommendations", "Kettles earned $61,000 last year, so stock more.");`,
    ),
  ],
  [
    "$241,900 is typed",
    onProducts("assumption elsewhere", `await md("Assuming the export is complete, revenue was $241,900.");`),
  ],
  [
    "$61,200 is typed",
    onProducts(
      "minmax typed",
      `await md(table(["Product", "Revenue to date"], ["Kettle", "$61,200"], ["Toaster", "$38,700"]));`,
    ),
  ],
  [
    "$93,011.37 is typed",
    onProducts(
      "typed right then wrong",
      `await md("Revenue was $214,505.92 and cost $124,194.55, leaving $93,011.37.");`,
    ),
  ],
  [
    "add up to 110%",
    onFiles(
      "shares no input",
      {},
      `await md(table(["Region", "Share"], ["North", "45%"], ["South", "35%"], ["East", "30%"]));`,
    ),
  ],
  [
    "not 100%",
    onFreight(
      "shares of filtered",
      `const b = sum(rows.filter(r => r.Charge > 3000), r => r.Charge); await md(table(["Carrier", "Charges", "Share"], ...by.map(([k, v]) => [k, money(v), pc(v / b)])));`,
    ),
  ],
  [
    "its 5 rows add up to 127,274.16",
    onFreight(
      "total missing",
      `await md(table(["Carrier", "Charges"], ...by.map(([k, v]) => [k, money(v)]), ["Total charges", money(total - by[4][1])]));`,
    ),
  ],
  [
    "its 5 rows add up to 48",
    onFreight(
      "count total wrong",
      `await md(table(["Carrier", "Invoices"], ...sumBy(rows, r => r.Carrier, r => 1), ["Total", rows.length - 1]));`,
    ),
  ],
  [
    "The chart has",
    onFreight(
      "chart takeaway",
      deck(
        `[{ title: "Baltic Line leads our spend", chart: { type: "bar", labels: by.map(b => b[0]), series: [{ name: "Charges", values: by.map(b => b[1] * 0.9) }] } }, { title: "Charges by carrier", table: [["Carrier", "Charges"], ...by.map(([k, v]) => [k, money(v)])] }]`,
      ),
      TO_DECK,
    ),
  ],
];
