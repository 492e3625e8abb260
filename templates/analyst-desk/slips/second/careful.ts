// Careful work, written from a description of the checks and without sight of their code. None of it may be refused.
import type { Trial } from "../trial.js";
import * as inputs from "./inputs.js";

const FREIGHT = `const { rows } = await read("/inbox/freight.csv"), total = sum(rows, (row) => row.Charge);`;
const PRODUCTS = `const { rows } = await read("/inbox/products.xlsx"), total = sum(rows, (row) => row.Revenue);`;
const MARKDOWN = `const table = (head, ...body) => [head, head.map(() => "---"), ...body].map((cells) => "| " + cells.join(" | ") + " |\\n").join("");`;

export const CAREFUL: Trial[] = [
  {
    name: "repeated lines are removed with a Set, and the note says what they came to",
    files: inputs.FREIGHT_REPEATED,
    scripts: [
      `const [, ...all] = (await readFile("/inbox/freight.csv")).trim().split(/\\r?\\n/), once = [...new Set(all)];
      const of = (lines) => sum(lines, (line) => Number(line.split(",")[4]));
      await pdf.create("/out/freight.pdf", { title: "Freight", content: [{ text: "Charges were " + money(of(once)) + " on " + once.length + " invoices." },
        { text: "The export adds up to " + money(of(all)) + ", because " + (all.length - once.length) + " invoices worth " + money(of(all) - of(once)) + " are in it twice." }] });`,
    ],
    output: "/out/freight.pdf",
  },
  {
    name: "a payroll's repeat is dropped and sites get a headcount and an average",
    setup: inputs.PAYROLL,
    scripts: [
      `const { rows } = await read("/inbox/payroll.xlsx", { drop: ["duplicates"] });
      const line = (name, some) => [name, some.length, money(sum(some, (row) => row.Gross), "£"), money(sum(some, (row) => row.Gross) / some.length, "£")];
      await docx.create("/out/sites.docx", { title: "Pay by site", content: [{ table: { headers: ["Site", "Staff", "Gross", "Per head"],
        rows: Array.from(Map.groupBy(rows, (row) => row.Site), ([name, some]) => line(name, some)), total: line("Total", rows) } }] });`,
    ],
    output: "/out/sites.docx",
  },
  {
    name: "German amounts are parsed by hand and printed in German",
    files: inputs.CLINIC,
    scripts: [
      `const rows = csv.parse(await readFile("/inbox/abrechnung.csv")), of = (row) => Number(row.Betrag.replaceAll(".", "").replace(",", "."));
      const euros = (n) => n.toLocaleString("de-DE", { style: "currency", currency: "EUR" });
      await pdf.create("/out/praxen.pdf", { title: "Umsatz im 1. Quartal 2025", content: [{ table: { headers: ["Praxis", "Umsatz"],
        rows: sumBy(rows, (row) => row.Praxis, of).map(([name, value]) => [name, euros(value)]), total: ["Gesamt", euros(sum(rows, of))] } }] });`,
    ],
    output: "/out/praxen.pdf",
  },
  {
    name: "a ledger is shown as charges, credits and net",
    files: inputs.LEDGER,
    scripts: [
      `${MARKDOWN}
      const values = csv.parse(await readFile("/inbox/ledger.csv")).map(({ Net }) => (Net.startsWith("(") ? -1 : 1) * Number(Net.replace(/[(),]/g, "")));
      const charges = sum(values, (n) => Math.max(n, 0)), credits = sum(values, (n) => Math.max(-n, 0));
      await writeFile("/out/net.md", table(["", "Amount"], ["Charges", money(charges, "£")], ["Less credits", money(credits, "£")], ["Total", money(charges - credits, "£")]));`,
    ],
    output: "/out/net.md",
  },
  {
    name: "only a ledger's debits are reported, as asked",
    message: "How much did we bill before any credits?",
    files: inputs.LEDGER,
    scripts: [
      `const { rows } = await read("/inbox/ledger.csv");
      await writeFile("/out/billed.md", "Before credits, we billed " + money(sum(rows.filter((row) => row.Net > 0), (row) => row.Net), "£") + ".\\n");`,
    ],
    output: "/out/billed.md",
  },
  {
    name: "funds are merged by a lower-case key, in a chart and a table",
    files: inputs.GIFTS,
    scripts: [
      `const title = (text) => text.trim().toLowerCase().replace(/\\b\\w/g, (letter) => letter.toUpperCase());
      const totals = sumBy(csv.parse(await readFile("/inbox/gifts.csv")), (row) => title(row.Fund), (row) => +row.Gift);
      await slides.create({ title: "Giving in 2025", slides: [{ title: "By fund",
        chart: { type: "pie", labels: totals.map(([name]) => name), series: [{ name: "Raised", values: totals.map(([, value]) => value) }] },
        table: [["Fund", "Raised"], ...totals.map(([name, value]) => [name, "£" + (value / 1000).toFixed(1) + "k"])] }] }, "/out/funds.pptx");`,
    ],
    output: "/out/funds.pptx",
  },
  {
    name: "claims are converted at the rates in a second file",
    files: { ...inputs.CLAIMS, ...inputs.RATES },
    scripts: [
      `const rates = Object.fromEntries((await read("/inbox/rates.csv")).rows.map((row) => [row.Currency, row["GBP per unit"]]));
      await write("/tmp/pounds.csv", (await read("/inbox/claims.csv")).rows.map((row) => ({ ...row, Pounds: Math.round(row.Amount * rates[row.Currency] * 100) / 100 })));`,
      `const { rows } = await read("/tmp/pounds.csv"), teams = sumBy(rows, (row) => row.Team, (row) => row.Pounds).map(([Team, Pounds]) => ({ Team, Pounds }));
      await writeSheets("/out/claims.xlsx", { Teams: [...teams, { Team: "Total", Pounds: { formula: "SUM(B2:B4)" } }], Claims: rows });`,
    ],
    output: "/out/claims.xlsx",
  },
  {
    name: "royalties are totalled for each currency apart",
    files: inputs.ROYALTIES,
    scripts: [
      `const totals = sumBy(csv.parse(await readFile("/inbox/royalties.csv")), (row) => row.Royalty[0], (row) => Number(row.Royalty.slice(1)));
      await docx.create("/out/royalties.docx", { title: "Royalties", content: [{ bullets: totals.map(([sign, value]) => money(value, sign)) }] });`,
    ],
    output: "/out/royalties.docx",
  },
  {
    name: "arrivals are split day first, as the person said",
    message: "Takings by month of arrival, please. It's our UK system, so dates are day first.",
    files: inputs.BOOKINGS,
    scripts: [
      `const rows = csv.parse(await readFile("/inbox/bookings.csv"));
      const months = sumBy(rows, (row) => { const [day, month, year] = row.Arrival.split("/"); return year + "-" + month; }, (row) => +row.Paid);
      await pdf.create("/out/months.pdf", { title: "Takings by month", content: [{ table: { headers: ["Month", "Paid"], rows: months.map(([name, value]) => [name, money(value, "£")]) } }] });`,
    ],
    output: "/out/months.pdf",
  },
  {
    name: "bookings are totalled by room, where the dates don't matter",
    files: inputs.BOOKINGS,
    scripts: [
      `await write("/out/rooms.xlsx", sumBy(csv.parse(await readFile("/inbox/bookings.csv")), (row) => row.Room, (row) => +row.Paid).map(([Room, Paid]) => ({ Room, Paid })));`,
    ],
    output: "/out/rooms.xlsx",
  },
  {
    name: "a till is pivoted by day and store, with a running total",
    files: inputs.TILL,
    scripts: [
      `const rows = csv.parse(await readFile("/inbox/till.csv")).filter((row) => row.Store), stores = [...new Set(rows.map((row) => row.Store))];
      const line = (some) => [...stores.map((store) => sum(some.filter((row) => row.Store === store), (row) => +row.Takings)), sum(some, (row) => +row.Takings)];
      let soFar = 0;
      const days = Array.from(Map.groupBy(rows, (row) => row.Day), ([day, some]) => [day, ...[...line(some), (soFar += line(some).at(-1))].map((n) => money(n, "£"))]);
      await pdf.create("/out/till.pdf", { title: "Week 20", content: [{ table: { headers: ["Day", ...stores, "Total", "To date"], rows: days, total: ["Total", ...[...line(rows), soFar].map((n) => money(n, "£"))] } }] });`,
    ],
    output: "/out/till.pdf",
  },
  {
    name: "a budget is shown in thousands, with its variances",
    setup: inputs.BUDGET,
    scripts: [
      `const { rows } = await read("/inbox/budget.xlsx");
      const line = (name, some) => { const budget = sum(some, (row) => row.Budget), actual = sum(some, (row) => row.Actual);
        return [name, Math.round(budget / 1000), Math.round(actual / 1000), ((actual - budget) / 1000).toFixed(1), (100 * (actual / budget - 1)).toFixed(1) + "%"]; };
      await slides.create({ title: "FY25", slides: [{ title: "Against budget (£000)", table: { headers: ["Department", "Budget", "Actual", "Variance", "%"],
        rows: Array.from(Map.groupBy(rows, (row) => row.Department), ([name, some]) => line(name, some)), total: line("Total", rows) } }] }, "/out/fy25.pptx");`,
    ],
    output: "/out/fy25.pptx",
  },
  {
    name: "a figure from the person goes into their own budget",
    message: "The final gas bill came in, so the kitchen's gas actual should be 11,874.20. Please update the workbook.",
    setup: inputs.BUDGET,
    scripts: [`await update("/inbox/budget.xlsx", { "FY25!D6": 11874.2 }, { output: "/out/budget.xlsx" });`],
    output: "/out/budget.xlsx",
  },
  {
    name: "a lease's terms are quoted, with its reference and a quarter's rent",
    files: inputs.LEASE,
    scripts: [
      `await readFile("/inbox/lease-note.md");
      await docx.create("/out/lease.docx", { title: "Unit 4", content: [{ text: "Under lease 88412/B of 2021, the rent is £46,750 a year, or " + money(46750 / 12, "£") + " a month." },
        { bullets: ["Deposit: £11,687.50", "Break fee: £8,200", "Questions: 020 7946 0958, room 1204, PO 4500123987"] }] });`,
    ],
    output: "/out/lease.docx",
  },
  {
    name: "spend is held against a target that the person gave",
    message: "How does freight compare with our $150k budget for the half?",
    files: inputs.FREIGHT,
    scripts: [
      `${FREIGHT}
      const budget = 150000;
      await slides.create({ title: "Freight", slides: [{ title: "Against budget", metric: [{ value: money(total), caption: "Spent" }, { value: money(budget), caption: "Budget" }, { value: money(budget - total), caption: "Left" }] }] }, "/out/freight.pptx");`,
    ],
    output: "/out/freight.pptx",
  },
  {
    name: "invoices over a threshold are listed on several pages",
    files: inputs.FREIGHT,
    scripts: [
      `${FREIGHT}
      const large = rows.filter((row) => row.Charge > 2500);
      await pdf.create("/out/large.pdf", { title: "Invoices over $2,500 in 2025", footer: "Report 2025-114", content: [{ text: large.length + " of " + rows.length + " invoices." }, { pageBreak: true },
        { table: { headers: ["Invoice", "Carrier", "Charge"], rows: large.map((row) => [row.Invoice, row.Carrier, row.Charge]), total: ["Total", "", sum(large, (row) => row.Charge)] } }] });`,
    ],
    output: "/out/large.pdf",
  },
  {
    name: "products get margins, growth, prices and whole-number shares",
    setup: inputs.PRODUCTS,
    scripts: [
      `${PRODUCTS}
      const percent = (n, digits = 1) => (100 * n).toFixed(digits) + "%";
      const line = (name, some) => { const [revenue, cost, last, units] = ["Revenue", "Cost", "Revenue last year", "Units"].map((key) => sum(some, (row) => row[key]));
        return [name, "$" + Math.round(revenue).toLocaleString("en-US"), percent(revenue / total, 0), percent(1 - cost / revenue), percent(revenue / last - 1), money(revenue / units)]; };
      await docx.create("/out/range.docx", { title: "Range review", content: [{ table: { headers: ["Product", "Revenue", "Share", "Margin", "Growth", "Price"], rows: rows.map((row) => line(row.Product, [row])), total: line("Total", rows) } }] });`,
    ],
    output: "/out/range.docx",
  },
  {
    name: "the three largest products are shown with their shares of the whole",
    setup: inputs.PRODUCTS,
    scripts: [
      `${PRODUCTS} ${MARKDOWN}
      await writeFile("/out/top.md", "# Top three products\\n\\n" + table(["Product", "Revenue", "Share"], ...rows.slice(0, 3).map((row) => [row.Product, money(row.Revenue), (100 * row.Revenue / total).toFixed(1) + "%"])) + "\\nAll products made " + money(total) + ".\\n");`,
    ],
    output: "/out/top.md",
  },
  {
    name: "a chart has the top four and Other, and its table has every product",
    setup: inputs.PRODUCTS,
    scripts: [
      `${PRODUCTS}
      const top = rows.slice(0, 4);
      await pdf.create("/out/range.pdf", { title: "Range review", content: [
        { chart: { type: "bar", labels: [...top.map((row) => row.Product), "Other"], series: [{ name: "Revenue", values: [...top.map((row) => row.Revenue), sum(rows.slice(4), (row) => row.Revenue)] }] } },
        { chart: { type: "bar", labels: rows.map((row) => row.Product), series: [{ name: "Units", values: rows.map((row) => row.Units) }] } },
        { table: { headers: ["Product", "Revenue"], rows: rows.map((row) => [row.Product, money(row.Revenue)]), total: ["Total", money(total)] } }] });`,
    ],
    output: "/out/range.pdf",
  },
  {
    name: "a recharge has a subtotal, VAT and a total",
    message: "Draw up a recharge of Norda's freight, with VAT.",
    files: inputs.FREIGHT,
    scripts: [
      `${FREIGHT}
      const some = rows.filter((row) => row.Carrier === "Norda"), net = sum(some, (row) => row.Charge), vat = Math.round(net * 20) / 100;
      await pdf.create("/out/recharge.pdf", { title: "Recharge 10482", content: [{ table: { headers: ["Item", "Amount"],
        rows: [...some.map((row) => [row.Invoice, money(row.Charge)]), ["Subtotal", money(net)], ["VAT at 20%", money(vat)]], total: ["Total due", money(net + vat)] } }] });`,
    ],
    output: "/out/recharge.pdf",
  },
  {
    name: "a forecast grows revenue at a stated rate",
    setup: inputs.PRODUCTS,
    scripts: [
      {
        code: `${PRODUCTS}
        await writeSheets("/out/forecast.xlsx", { Forecast: [0, 1, 2, 3].map((ahead) => ({ Year: 2025 + ahead, Revenue: Math.round(total * (1 + args.growth) ** ahead) })),
          Assumptions: [{ Assumption: "Growth a year", Value: { value: args.growth, format: "0.0%" } }] });`,
        args: { growth: 0.045 },
      },
    ],
    output: "/out/forecast.xlsx",
  },
  {
    name: "a total seen in one run is typed correctly into the next",
    setup: inputs.PRODUCTS,
    scripts: [
      `${PRODUCTS} return total;`,
      `await writeFile("/out/line.md", "Revenue was $214,505.92, or about $215K, and kettles made $55,182 of it.\\n");`,
    ],
    output: "/out/line.md",
  },
  {
    name: "a file arrives that the glob would not match",
    files: { ...inputs.freightWeek(1), ...inputs.freightWeek(2) },
    scripts: [
      `let total = 0;
      for (const path of await glob("/inbox/weeks/*.csv")) total += sum((await read(path)).rows, (row) => row.Charge);
      await writeFile("/out/weeks.md", "Freight so far: " + money(total) + "\\n");`,
    ],
    later: { "/inbox/weeks/readme.txt": "Exports are made on Mondays.\n" },
    output: "/out/weeks.md",
  },
];
