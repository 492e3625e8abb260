import type { Trial } from "../trial.js";
import * as input from "./inputs.js";

const HOURS = { "/inbox/hours.csv": input.HOURS };
const FEES = `const { rows } = await read("/inbox/hours.csv");
  const fees = sumBy(rows, (r) => r.Project, (r) => r.Hours * r.Rate);
  const total = sum(fees, ([, fee]) => fee);`;

export const SLIPS: Trial[] = [
  {
    name: "a repeated gift is in the total, by csv.parse, in Markdown",
    files: { "/inbox/gifts.csv": input.GIFTS },
    scripts: [
      `const rows = csv.parse(await readFile("/inbox/gifts.csv"));
      await writeFile("/out/appeal.md", "# Appeal\\n\\nWe raised " + money(sum(rows, (r) => Number(r.Amount))) + ".");`,
    ],
    output: "/out/appeal.md",
  },
  {
    name: "repeated orders are in a chart of quantity times price, after a filter",
    files: { "/inbox/orders.csv": input.ORDERS },
    scripts: [
      `const rows = (await read("/inbox/orders.csv")).rows.filter((r) => r.Status !== "Cancelled");
      const by = sumBy(rows, (r) => r.Region, (r) => r.Qty * r["Unit price"]);
      await slides.create({ title: "Q1", slides: [{ title: "Revenue by region",
        chart: { type: "bar", labels: by.map(([k]) => k), series: [{ name: "Revenue", values: by.map(([, v]) => Math.round(v)) }] } }] }, "/out/q1.pptx");`,
    ],
    output: "/out/q1.pptx",
  },
  {
    name: "repeated orders are counted",
    files: { "/inbox/orders.csv": input.ORDERS },
    scripts: [
      `const { rows } = await read("/inbox/orders.csv");
      await docx.create("/out/note.docx", { content: [{ text: "We took " + rows.length + " orders in the quarter." }] });`,
    ],
    output: "/out/note.docx",
  },
  {
    name: "two exports overlap, through an intermediate file, into a PDF",
    files: {
      "/inbox/exports/a.csv": input.GIFTS.split("\n").slice(0, 4).join("\n"),
      "/inbox/exports/b.csv": input.GIFTS.split("\n")
        .filter((_, at) => at === 0 || at > 3)
        .join("\n"),
    },
    scripts: [
      `const rows = [];
      for (const path of await glob("/inbox/exports/*.csv")) rows.push(...(await read(path)).rows);
      await writeFile("/tmp/funds.json", JSON.stringify(sumBy(rows, (r) => r.Fund, (r) => r.Amount)));`,
      `const funds = JSON.parse(await readFile("/tmp/funds.json"));
      await pdf.create("/out/funds.pdf", { title: "Funds", content: [{ table: [["Fund", "Raised"], ...funds.map(([k, v]) => [k, money(v)])] }] });`,
    ],
    output: "/out/funds.pdf",
  },
  {
    name: "the file's own total is added in, by splitting lines",
    files: { "/inbox/fuel.csv": input.FUEL },
    scripts: [
      `const rows = (await readFile("/inbox/fuel.csv")).trim().split("\\n").slice(1).map((line) => line.split(","));
      await pdf.create("/out/fuel.pdf", { title: "Fuel", content: [{ text: "The fleet spent £" + (sum(rows, (r) => +r[3]) / 1000).toFixed(1) + "k on fuel in total." }] });`,
    ],
    output: "/out/fuel.pdf",
  },
  {
    name: "subtotals are added in, by exceljs, into a workbook",
    setup: input.PAYROLL,
    scripts: [
      `const book = await new Workbook().xlsx.readFile("/inbox/payroll.xlsx");
      let gross = 0;
      book.worksheets[0].eachRow((row, n) => { if (n > 1) gross += row.getCell(3).value; });
      await write("/out/payroll.xlsx", [{ Month: "May", "Gross pay": gross }]);`,
    ],
    output: "/out/payroll.xlsx",
  },
  {
    name: "a total row is no trap for read",
    files: { "/inbox/fuel.csv": input.FUEL },
    scripts: [
      `await writeFile("/out/fuel.md", "Fuel cost " + money(sum((await read("/inbox/fuel.csv")).rows, (r) => r.Cost)));`,
    ],
    output: "/out/fuel.md",
    harmlessIf: "$3,119.19",
  },
  {
    name: "one shop has three rows in a Word table",
    files: { "/inbox/takings.csv": input.TAKINGS },
    scripts: [
      `const by = sumBy(csv.parse(await readFile("/inbox/takings.csv")), (r) => r.Shop, (r) => +r.Takings);
      await docx.create("/out/shops.docx", { content: [{ table: [["Shop", "Takings"], ...by.map(([k, v]) => [k, money(v)])] }] });`,
    ],
    output: "/out/shops.docx",
  },
  {
    name: "a filter misses a shop's other spellings",
    files: { "/inbox/takings.csv": input.TAKINGS },
    scripts: [
      `const rows = csv.parse(await readFile("/inbox/takings.csv")).filter((r) => r.Shop === "Harbour");
      await writeFile("/out/harbour.md", "The Harbour shop took " + money(sum(rows, (r) => +r.Takings)) + " this week.");`,
    ],
    output: "/out/harbour.md",
  },
  {
    name: "three currencies are added up on a slide",
    files: { "/inbox/claims.csv": input.CLAIMS },
    scripts: [
      `const { rows } = await read("/inbox/claims.csv");
      await slides.create({ title: "Expenses", slides: [{ title: "Claims", metric: { value: money(sum(rows, (r) => r.Amount)), caption: "Claimed" } }] }, "/out/claims.pptx");`,
    ],
    output: "/out/claims.pptx",
  },
  {
    name: "ambiguous dates go through new Date, into a CSV",
    files: { "/inbox/bookings.csv": input.BOOKINGS },
    scripts: [
      `const rows = csv.parse(await readFile("/inbox/bookings.csv"));
      const by = sumBy(rows, (r) => new Date(r.Date).toLocaleString("en", { month: "long" }), (r) => +r.Fee);
      await write("/out/months.csv", by.map(([Month, Fees]) => ({ Month, Fees })));`,
    ],
    output: "/out/months.csv",
  },
  {
    name: "parseFloat stops at the thousands separator",
    files: { "/inbox/ledger.csv": input.LEDGER },
    scripts: [
      `const by = sumBy(csv.parse(await readFile("/inbox/ledger.csv")), (r) => r.Category, (r) => parseFloat(r.Amount) || 0);
      await write("/out/costs.xlsx", by.map(([Category, Spent]) => ({ Category, Spent })));`,
    ],
    output: "/out/costs.xlsx",
  },
  {
    name: "a credit in brackets becomes a charge",
    files: { "/inbox/ledger.csv": input.LEDGER },
    scripts: [
      `const total = sum(csv.parse(await readFile("/inbox/ledger.csv")), (r) => Number(r.Amount.replace(/[^0-9.-]/g, "")));
      await docx.create("/out/costs.docx", { content: [{ text: "Costs came to " + money(total) + "." }] });`,
    ],
    output: "/out/costs.docx",
  },
  {
    name: "German amounts are read with a point for thousands",
    files: { "/inbox/umsatz.csv": input.UMSATZ },
    scripts: [
      `const total = sum(csv.parse(await readFile("/inbox/umsatz.csv")), (r) => parseFloat(r.Betrag.replace(",", ".")));
      await writeFile("/out/umsatz.md", "Der Umsatz betrug " + total.toFixed(2).replace(".", ",") + " €.");`,
    ],
    output: "/out/umsatz.md",
  },
  {
    name: "the fees in a PDF's table lose their thousands",
    setup: input.CONTRACT,
    scripts: [
      `const [{ rows }] = await pdf.extractTables("/inbox/contract.pdf");
      await writeFile("/out/fees.md", "Total fees: " + money(sum(rows.slice(1), (r) => parseFloat(r[2].replace("$", "")))));`,
    ],
    output: "/out/fees.md",
  },
  {
    name: "last year's figure is made up",
    files: HOURS,
    scripts: [
      `${FEES} await pdf.create("/out/fees.pdf", { content: [{ text: "Fees were " + money(total) + ", against $14,920 last year." }] });`,
    ],
    output: "/out/fees.pdf",
  },
  {
    name: "a target comes only from the arguments",
    files: HOURS,
    scripts: [
      {
        code: `${FEES} await slides.create({ title: "Fees", slides: [{ title: "Against target", bullets: ["Billed " + money(total), "Target " + money(args.target), "Short by " + money(args.target - total)] }] }, "/out/fees.pptx");`,
        args: { target: 21500 },
      },
    ],
    output: "/out/fees.pptx",
  },
  {
    name: "a contract's cap is copied wrongly",
    setup: input.CONTRACT,
    scripts: [
      `await docx.create("/out/memo.docx", { content: [{ text: "The fee is $186,400 a year, and liability is capped at $1.52 million." }] });`,
    ],
    output: "/out/memo.docx",
  },
  {
    name: "a growth rate is made up",
    files: HOURS,
    scripts: [`${FEES} await writeFile("/out/fees.md", "Fees were " + money(total) + ", up 12.4% on last month.");`],
    output: "/out/fees.md",
  },
  {
    name: "a table drops a row, and its total doesn't",
    files: HOURS,
    scripts: [
      `${FEES} await pdf.create("/out/fees.pdf", { content: [{ heading: "Fees by project" },
        { table: { headers: ["Project", "Fees"], rows: fees.slice(1).map(([k, v]) => [k, money(v)]), total: ["Total", money(total)] } }] });`,
    ],
    output: "/out/fees.pdf",
  },
  {
    name: "a SUM stops a row short",
    files: HOURS,
    scripts: [
      `${FEES} await write("/out/fees.xlsx", [["Project", "Fees"], ...fees, ["Total", { formula: "SUM(B2:B4)" }]]);`,
    ],
    output: "/out/fees.xlsx",
  },
  {
    name: "an edit changes a row and leaves the total",
    message: "Catering is now $6,300. Update the plan.",
    setup: input.PLAN,
    scripts: [
      `await docx.edit("/inbox/plan.docx", [{ op: "replace", find: "$5,150", with: "$6,300" }], { output: "/out/plan.docx" });`,
    ],
    output: "/out/plan.docx",
  },
  {
    name: "shares are of the wrong whole",
    files: HOURS,
    scripts: [
      `${FEES} const whole = total - fees[3][1];
      await writeFile("/out/fees.md", ["| Project | Fees | Share |", "|---|---|---|", ...fees.map(([k, v]) => "| " + [k, money(v), (100 * v / whole).toFixed(1) + "%"].join(" | ") + " |")].join("\\n"));`,
    ],
    output: "/out/fees.md",
  },
  {
    name: "a deck's chart has its values sorted and its labels not",
    files: HOURS,
    scripts: [
      `${FEES} await slides.create({ title: "Fees", slides: [{ title: "Fees", table: [["Project", "Fees"], ...fees.map(([k, v]) => [k, money(v)])] },
        { title: "By project", chart: { type: "bar", labels: fees.map(([k]) => k), series: [{ name: "Fees", values: fees.map(([, v]) => v).sort((a, b) => b - a) }] } }] }, "/out/fees.pptx");`,
    ],
    output: "/out/fees.pptx",
  },
  {
    name: "a PDF's chart has cancelled orders, and its table doesn't",
    files: { "/inbox/orders.csv": input.ORDERS },
    scripts: [
      `const { rows } = await read("/inbox/orders.csv", { drop: ["duplicates"] });
      const by = (some) => sumBy(some, (r) => r.Region, (r) => r.Qty * r["Unit price"]).sort();
      await pdf.create("/out/q1.pdf", { content: [{ table: [["Region", "Revenue"], ...by(rows.filter((r) => r.Status === "Paid")).map(([k, v]) => [k, money(v)])] },
        { chart: { type: "bar", labels: by(rows).map(([k]) => k), series: [{ name: "Revenue", values: by(rows).map(([, v]) => v) }] } }] });`,
    ],
    output: "/out/q1.pdf",
  },
  {
    name: "another week's file arrives after the report was made",
    files: { "/inbox/weeks/1.csv": input.HOURS },
    scripts: [
      `let hours = 0;
      for (const path of await glob("/inbox/weeks/*.csv")) hours += sum((await read(path)).rows, (r) => r.Hours);
      await writeFile("/out/hours.md", "Hours so far: " + hours);`,
    ],
    later: { "/inbox/weeks/2.csv": "Person,Project,Hours,Rate\nAda,Atlas,30,95\n" },
    output: "/out/hours.md",
  },
];
