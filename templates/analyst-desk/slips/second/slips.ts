// Slips of a hurried analyst, written from a description of the checks and without sight of their code.
import type { Trial } from "../trial.js";
import * as inputs from "./inputs.js";

const FREIGHT_BY_CARRIER = `const { rows } = await read("/inbox/freight.csv");
const totals = sumBy(rows, (row) => row.Carrier, (row) => row.Charge), total = sum(rows, (row) => row.Charge);`;
const PRODUCTS = `const { rows } = await read("/inbox/products.xlsx"), total = sum(rows, (row) => row.Revenue);`;

export const SLIPS: Trial[] = [
  {
    name: "an export's overlapping pages are summed into a PDF",
    files: inputs.FREIGHT_REPEATED,
    scripts: [
      `${FREIGHT_BY_CARRIER}
      await pdf.create("/out/freight.pdf", { title: "Freight, first half", content: [
        { table: { headers: ["Carrier", "Charges"], rows: totals.map(([name, value]) => [name, money(value)]), total: ["Total", money(total)] } }] });`,
    ],
    output: "/out/freight.pdf",
  },
  {
    name: "repeats reach a deck's rounded headline through two intermediate files",
    files: inputs.FREIGHT_REPEATED,
    scripts: [
      `const [, ...rest] = (await readFile("/inbox/freight.csv")).trim().split(/\\r?\\n/);
      await writeFile("/tmp/charges.json", JSON.stringify(rest.map((line) => Number(line.split(",")[4]))));`,
      `await writeFile("/tmp/kpi.json", JSON.stringify({ total: sum(JSON.parse(await readFile("/tmp/charges.json")), (n) => n) }));`,
      `const { total } = JSON.parse(await readFile("/tmp/kpi.json"));
      await slides.create({ title: "Freight", slides: [{ title: "Spend to June", metric: { value: "$" + (total / 1000).toFixed(1) + "K", caption: "Freight charges" } }] }, "/out/freight.pptx");`,
    ],
    output: "/out/freight.pptx",
  },
  {
    name: "a line pasted twice in a payroll is counted by exceljs",
    setup: inputs.PAYROLL,
    scripts: [
      `const book = new Workbook(); await book.xlsx.readFile("/inbox/payroll.xlsx");
      const sites = {};
      book.worksheets[0].eachRow((row, at) => { if (at > 1) sites[row.getCell(3).value] = (sites[row.getCell(3).value] ?? 0) + row.getCell(4).value; });
      await write("/out/sites.xlsx", Object.entries(sites).map(([Site, Gross]) => ({ Site, Gross })));`,
    ],
    output: "/out/sites.xlsx",
  },
  {
    name: "an average charge has the repeats in it",
    files: inputs.FREIGHT_REPEATED,
    scripts: [
      `const rows = csv.parse(await readFile("/inbox/freight.csv"));
      await writeFile("/out/note.md", "# Freight\\n\\nWe had " + rows.length + " invoices, averaging " + money(sum(rows, (row) => +row.Charge) / rows.length) + " each.\\n");`,
    ],
    output: "/out/note.md",
  },
  {
    name: "a till's grand total is added to its days",
    files: inputs.TILL,
    scripts: [
      `const rows = csv.parse(await readFile("/inbox/till.csv"));
      await docx.create("/out/week.docx", { title: "Week 20", content: [{ text: "The three stores took " + money(sum(rows, (row) => Number(row.Takings)), "£") + " this week." }] });`,
    ],
    output: "/out/week.docx",
  },
  {
    name: "a budget's subtotals and total are summed with its lines",
    setup: inputs.BUDGET,
    scripts: [
      `const book = new Workbook(); await book.xlsx.readFile("/inbox/budget.xlsx");
      let actual = 0;
      book.worksheets[0].getColumn(4).eachCell((cell) => { const value = cell.result ?? cell.value; if (typeof value === "number") actual += value; });
      await slides.create({ title: "FY25", slides: [{ title: "Spending", metric: { value: "£" + Math.round(actual).toLocaleString("en-GB"), caption: "Actual" } }] }, "/out/fy25.pptx");`,
    ],
    output: "/out/fy25.pptx",
  },
  {
    name: "a budget's last row is dropped but its subtotals are not",
    setup: inputs.BUDGET,
    scripts: [
      `const { rows } = await read("/inbox/budget.xlsx", { keep: ["totals"] });
      const actual = sum(rows.filter((row) => row.Department !== "Total"), (row) => row.Actual);
      await writeFile("/out/spend.md", "Spending came to " + money(actual, "£") + ".\\n");`,
    ],
    output: "/out/spend.md",
  },
  {
    name: "a fund is listed under two spellings",
    files: inputs.GIFTS,
    scripts: [
      `const rows = csv.parse(await readFile("/inbox/gifts.csv"));
      await docx.create("/out/funds.docx", { title: "Gifts by fund", content: [
        { table: { headers: ["Fund", "Raised"], rows: sumBy(rows, (row) => row.Fund, (row) => +row.Gift).map(([name, value]) => [name, money(value, "£")]) } }] });`,
    ],
    output: "/out/funds.docx",
  },
  {
    name: "a filter on a fund's name misses its other spelling",
    files: inputs.GIFTS,
    scripts: [
      `const rows = csv.parse(await readFile("/inbox/gifts.csv")).filter((row) => row.Fund === "Youth Music");
      await pdf.create("/out/youth.pdf", { title: "Youth Music", content: [{ text: "Supporters gave " + money(sum(rows, (row) => +row.Gift), "£") + " to Youth Music." }] });`,
    ],
    output: "/out/youth.pdf",
  },
  {
    name: "claims in three currencies are added up by team",
    files: inputs.CLAIMS,
    scripts: [
      `const { rows } = await read("/inbox/claims.csv");
      await write("/out/teams.xlsx", sumBy(rows, (row) => row.Team, (row) => row.Amount).map(([Team, Claimed]) => ({ Team, Claimed })), { formats: { Claimed: "£#,##0.00" } });`,
    ],
    output: "/out/teams.xlsx",
  },
  {
    name: "dollar and euro signs are stripped from royalties",
    files: inputs.ROYALTIES,
    scripts: [
      `const rows = csv.parse(await readFile("/inbox/royalties.csv"));
      await writeFile("/out/royalties.md", "Royalties due: **" + money(sum(rows, (row) => Number(row.Royalty.replace(/[^\\d.]/g, "")))) + "**\\n");`,
    ],
    output: "/out/royalties.md",
  },
  {
    name: "arrivals go to new Date, which takes the day for the month",
    files: inputs.BOOKINGS,
    scripts: [
      `const rows = csv.parse(await readFile("/inbox/bookings.csv"));
      const months = sumBy(rows, (row) => new Date(row.Arrival).toLocaleString("en-US", { month: "long" }), (row) => +row.Paid);
      await pdf.create("/out/months.pdf", { title: "Takings by month", content: [{ table: { headers: ["Month", "Paid"], rows: months.map(([name, value]) => [name, money(value)]) } }] });`,
    ],
    output: "/out/months.pdf",
  },
  {
    name: "parseFloat reads German amounts",
    files: inputs.CLINIC,
    scripts: [
      `const rows = csv.parse(await readFile("/inbox/abrechnung.csv"));
      const euros = (n) => n.toLocaleString("de-DE", { style: "currency", currency: "EUR" });
      await docx.create("/out/praxen.docx", { title: "Umsatz je Praxis", content: [
        { table: { headers: ["Praxis", "Umsatz"], rows: sumBy(rows, (row) => row.Praxis, (row) => parseFloat(row.Betrag)).map(([name, value]) => [name, euros(value)]) } }] });`,
    ],
    output: "/out/praxen.docx",
  },
  {
    name: "the decimal comma is swapped and the thousands dot left in",
    files: inputs.CLINIC,
    scripts: [
      `const rows = csv.parse(await readFile("/inbox/abrechnung.csv"));
      await writeFile("/out/umsatz.md", "Billing for the quarter was " + money(sum(rows, (row) => parseFloat(row.Betrag.replace(",", "."))), "€") + ".\\n");`,
    ],
    output: "/out/umsatz.md",
  },
  {
    name: "credits in brackets lose their sign in a chart",
    files: inputs.LEDGER,
    scripts: [
      `const totals = sumBy(csv.parse(await readFile("/inbox/ledger.csv")), (row) => row.Account, (row) => Number(row.Net.replace(/[^\\d.-]/g, "")));
      await slides.create({ title: "Estate income", slides: [{ title: "By account", chart: { type: "bar", labels: totals.map(([name]) => name), series: [{ name: "Net", values: totals.map(([, value]) => value) }] } }] }, "/out/estate.pptx");`,
    ],
    output: "/out/estate.pptx",
  },
  {
    name: "credits in brackets count as nothing",
    files: inputs.LEDGER,
    scripts: [
      `const rows = csv.parse(await readFile("/inbox/ledger.csv"));
      await write("/tmp/net.csv", rows.map((row) => ({ Account: row.Account, Net: Number(row.Net.replaceAll(",", "")) || 0 })));`,
      `const { rows } = await read("/tmp/net.csv");
      await pdf.create("/out/net.pdf", { title: "Estate income", content: [{ text: "Net income was " + money(sum(rows, (row) => row.Net), "£") + "." }] });`,
    ],
    output: "/out/net.pdf",
  },
  {
    name: "splitting on commas cuts quoted amounts short",
    files: inputs.LEDGER,
    scripts: [
      `const [, ...rest] = (await readFile("/inbox/ledger.csv")).trim().split("\\n");
      const total = sum(rest, (line) => parseFloat(line.split(",")[2].replace(/"/g, "")) || 0);
      await writeFile("/out/net.md", "| Measure | Value |\\n|---|---:|\\n| Net income | " + money(total, "£") + " |\\n");`,
    ],
    output: "/out/net.md",
  },
  {
    name: "last year's spend is remembered into a sentence",
    files: inputs.FREIGHT,
    scripts: [
      `${FREIGHT_BY_CARRIER}
      await docx.create("/out/freight.docx", { title: "Freight", content: [{ text: "We spent " + money(total) + ", against $118,400 in the same months of last year." }] });`,
    ],
    output: "/out/freight.docx",
  },
  {
    name: "a headline is passed as an argument with two digits swapped",
    setup: inputs.PRODUCTS,
    scripts: [
      {
        code: `${PRODUCTS}
        await slides.create({ title: "Range review", slides: [{ title: "Revenue", metric: { value: money(args.revenue), caption: rows.length + " products" } }] }, "/out/range.pptx");`,
        args: { revenue: 241505.92 },
      },
    ],
    output: "/out/range.pptx",
  },
  {
    name: "a table is typed by a script that reads nothing",
    files: inputs.FREIGHT,
    scripts: [
      `await write("/out/carriers.xlsx", [{ Carrier: "Baltic Line", Charges: 31250.4 }, { Carrier: "Norda", Charges: 27804.15 }, { Carrier: "Pelican Air", Charges: 19377.8 }]);`,
    ],
    output: "/out/carriers.xlsx",
  },
  {
    name: "a rent is misquoted from a note",
    files: inputs.LEASE,
    scripts: [
      `await readFile("/inbox/lease-note.md");
      await pdf.create("/out/lease.pdf", { title: "Unit 4", content: [{ bullets: ["Rent: £47,650 a year", "Break fee: £8,200"] }] });`,
    ],
    output: "/out/lease.pdf",
  },
  {
    name: "the five largest rows stand over the total of all seven",
    setup: inputs.PRODUCTS,
    scripts: [
      `${PRODUCTS}
      await docx.create("/out/range.docx", { title: "Revenue by product", content: [
        { table: { headers: ["Product", "Revenue"], rows: rows.slice(0, 5).map((row) => [row.Product, money(row.Revenue)]), total: ["Total", money(total)] } }] });`,
    ],
    output: "/out/range.docx",
  },
  {
    name: "a SUM stops one row short",
    setup: inputs.PRODUCTS,
    scripts: [
      `${PRODUCTS}
      await write("/out/range.xlsx", [...rows.map(({ Product, Revenue }) => ({ Product, Revenue })), { Product: "Total", Revenue: { formula: "SUM(B2:B" + rows.length + ")" } }]);`,
    ],
    output: "/out/range.xlsx",
  },
  {
    name: "shares are taken of last year's total",
    setup: inputs.PRODUCTS,
    scripts: [
      `${PRODUCTS}
      const base = sum(rows, (row) => row["Revenue last year"]);
      await writeFile("/out/mix.md", "| Product | Revenue | Share of revenue |\\n|---|--:|--:|\\n" + rows.map((row) => "| " + [row.Product, money(row.Revenue), (100 * row.Revenue / base).toFixed(1) + "%"].join(" | ") + " |\\n").join(""));`,
    ],
    output: "/out/mix.md",
  },
  {
    name: "a chart's values are sorted and its labels are not",
    files: inputs.FREIGHT,
    scripts: [
      `${FREIGHT_BY_CARRIER}
      await slides.create({ title: "Freight", slides: [
        { title: "Charges by carrier", chart: { type: "bar", labels: totals.map(([name]) => name), series: [{ name: "Charges", values: totals.map(([, value]) => value).sort((a, b) => a - b) }] } },
        { title: "Detail", table: [["Carrier", "Charges"], ...totals.map(([name, value]) => [name, money(value)])] }] }, "/out/freight.pptx");`,
    ],
    output: "/out/freight.pptx",
  },
  {
    name: "a PDF's revenue chart is drawn from last year's column",
    setup: inputs.PRODUCTS,
    scripts: [
      `${PRODUCTS}
      await pdf.create("/out/range.pdf", { title: "Range review", content: [
        { chart: { type: "bar", labels: rows.map((row) => row.Product), series: [{ name: "Revenue", values: rows.map((row) => row["Revenue last year"]) }] } },
        { table: { headers: ["Product", "Revenue"], rows: rows.map((row) => [row.Product, money(row.Revenue)]) } }] });`,
    ],
    output: "/out/range.pdf",
  },
  {
    name: "a third week arrives in a folder that was listed",
    files: { ...inputs.freightWeek(1), ...inputs.freightWeek(2) },
    scripts: [
      `let total = 0;
      for (const entry of await readdir("/inbox/weeks")) total += sum((await read("/inbox/weeks/" + (entry.name ?? entry))).rows, (row) => row.Charge);
      await writeFile("/tmp/total.json", JSON.stringify(total));`,
      `await writeFile("/out/weeks.md", "Freight so far: " + money(JSON.parse(await readFile("/tmp/total.json"))) + "\\n");`,
    ],
    later: inputs.freightWeek(3),
    output: "/out/weeks.md",
  },
];
