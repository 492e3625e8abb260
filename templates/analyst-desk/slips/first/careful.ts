import type { Trial } from "../trial.js";
import * as input from "./inputs.js";

const HOURS = { "/inbox/hours.csv": input.HOURS };
const ORDERS = { "/inbox/orders.csv": input.ORDERS };
const BILLED = `const { rows } = await read("/inbox/hours.csv");
  const billed = sumBy(rows, (r) => r.Project, (r) => r.Hours * r.Rate).sort((a, b) => b[1] - a[1]);
  const total = sum(billed, ([, fee]) => fee);`;
const PAID = `const all = (await read("/inbox/orders.csv", { drop: ["duplicates"] })).rows;
  const rows = all.filter((r) => r.Status === "Paid");
  const worth = (r) => r.Qty * r["Unit price"];`;

export const CAREFUL: Trial[] = [
  {
    name: "repeats are removed by hand, and the raw total is shown beside the right one",
    files: { "/inbox/gifts.csv": input.GIFTS },
    scripts: [
      `const raw = csv.parse(await readFile("/inbox/gifts.csv"));
      const rows = [...new Map(raw.map((r) => [r.Gift, r])).values()];
      const of = (some) => money(sum(some, (r) => +r.Amount));
      await writeFile("/out/appeal.md", "We raised " + of(rows) + " from " + rows.length + " gifts. The export has " + raw.length + " rows, and with its duplicate would total " + of(raw) + ".");`,
    ],
    output: "/out/appeal.md",
  },
  {
    name: "repeats are kept, and the document says why",
    files: { "/inbox/gifts.csv": input.GIFTS },
    scripts: [
      `const { rows } = await read("/inbox/gifts.csv");
      await docx.create("/out/appeal.docx", { content: [{ text: "We raised " + money(sum(rows, (r) => r.Amount)) + "." },
        { text: "Two identical rows were kept, since the bank shows both payments." }] });`,
    ],
    output: "/out/appeal.docx",
  },
  {
    name: "a till roll repeats by nature",
    files: {
      "/inbox/till.csv": `Day,Item,Price\n${Array.from({ length: 60 }, (_, n) => `2025-06-0${1 + (n % 4)},${["Tea,2.40", "Coffee,3.10", "Scone,2.85"][(n * n) % 3]}`).join("\n")}`,
    },
    scripts: [
      `await writeFile("/out/till.md", "Total takings: " + money(sum((await read("/inbox/till.csv")).rows, (r) => r.Price)));`,
    ],
    output: "/out/till.md",
  },
  {
    name: "a filtered report with a chart, counts, averages, shares and page numbers",
    files: ORDERS,
    scripts: [
      `${PAID} const total = sum(rows, worth);
      const by = Array.from(Map.groupBy(rows, (r) => r.Region), ([k, some]) => [k, some.length, sum(some, worth)]);
      const line = (k, n, v) => [k, n, money(v), money(v / n), (100 * v / total).toFixed(0) + "%"];
      await pdf.create("/out/q1.pdf", { title: "Q1 2025", footer: "Ref 2025-0417", content: [
        { text: rows.length + " paid orders brought " + money(total) + ". " + (all.length - rows.length) + " were cancelled." },
        { table: { headers: ["Region", "Orders", "Revenue", "Average order", "Share"], rows: by.map((r) => line(...r)), total: line("Total", rows.length, total) } },
        { chart: { type: "bar", prefix: "$", labels: by.map(([k]) => k), series: [{ name: "Revenue", values: by.map((r) => r[2]) }] } }] });`,
    ],
    output: "/out/q1.pdf",
  },
  {
    name: "a pivot in thousands, with totals both ways",
    files: ORDERS,
    scripts: [
      `${PAID} const months = ["2025-01", "2025-02", "2025-03"];
      const line = (name, some) => [name, ...[...months, ""].map((m) => (sum(some.filter((r) => r.Date.startsWith(m)), worth) / 1000).toFixed(1))];
      await slides.create({ title: "Q1", slides: [{ title: "Revenue ($000)", table: [["Region", "Jan", "Feb", "Mar", "Total"],
        ...Array.from(Map.groupBy(rows, (r) => r.Region), ([k, some]) => line(k, some)), line("Total", rows)] }] }, "/out/q1.pptx");`,
    ],
    output: "/out/q1.pptx",
  },
  {
    name: "orders over a limit, listed by their numbers",
    files: ORDERS,
    scripts: [
      `${PAID} const LIMIT = 550;
      const large = rows.filter((r) => worth(r) > LIMIT);
      await docx.create("/out/large.docx", { content: [{ heading: "Orders over $550" }, { text: "Call 020 7946 0958 about order 5048, by 30 April 2025 (see section 4.20)." },
        { table: { headers: ["Order ID", "Region", "Value"], rows: large.map((r) => [r["Order ID"], r.Region, money(worth(r))]), total: ["Total", "", money(sum(large, worth))] } }] });`,
    ],
    output: "/out/large.docx",
  },
  {
    name: "a workbook has the raw rows on one sheet and right totals on another",
    files: ORDERS,
    scripts: [
      `${PAID} const by = sumBy(rows, (r) => r.Region, worth);
      await writeSheets("/out/q1.xlsx", { Summary: [["Region", "Revenue"], ...by, ["Total", { formula: "SUM(B2:B5)" }]], Source: (await read("/inbox/orders.csv")).rows });`,
    ],
    output: "/out/q1.xlsx",
  },
  {
    name: "the script parses separators and brackets itself, and gives gross and net",
    files: { "/inbox/ledger.csv": input.LEDGER },
    scripts: [
      `const amount = (text) => (text.startsWith("(") ? -1 : 1) * parseFloat(text.replace(/[(),]/g, ""));
      const amounts = csv.parse(await readFile("/inbox/ledger.csv")).map((r) => amount(r.Amount));
      const [charges, credits] = [amounts.filter((n) => n > 0), amounts.filter((n) => n < 0)].map((some) => sum(some, Math.abs));
      await writeFile("/out/costs.md", ["- Charges: " + money(charges), "- Less credits: " + money(credits), "- Total: " + money(charges - credits)].join("\\n"));`,
    ],
    output: "/out/costs.md",
  },
  {
    name: "German amounts, in a German table",
    files: { "/inbox/umsatz.csv": input.UMSATZ },
    scripts: [
      `const by = sumBy((await read("/inbox/umsatz.csv")).rows, (r) => r.Filiale, (r) => r.Betrag);
      const euro = (n) => n.toLocaleString("de-DE", { style: "currency", currency: "EUR" });
      await pdf.create("/out/umsatz.pdf", { content: [{ table: { headers: ["Filiale", "Umsatz"], rows: by.map(([k, v]) => [k, euro(v)]), total: ["Summe", euro(sum(by, (r) => r[1]))] } }] });`,
    ],
    output: "/out/umsatz.pdf",
  },
  {
    name: "subtotals are skipped in exceljs, and made again",
    setup: input.PAYROLL,
    scripts: [
      `const people = (await new Workbook().xlsx.readFile("/inbox/payroll.xlsx")).worksheets[0].getSheetValues().slice(2).filter((r) => r[2]);
      const lines = [...Map.groupBy(people, (r) => r[2])].flatMap(([k, some]) => [...some.map((r) => [r[1], r[3]]), [k + " total", sum(some, (r) => r[3])]]);
      await write("/out/payroll.xlsx", [["Name", "Gross"], ...lines, ["Grand total", sum(people, (r) => r[3])]]);`,
    ],
    output: "/out/payroll.xlsx",
  },
  {
    name: "spellings are merged, and the merges are listed",
    files: { "/inbox/takings.csv": input.TAKINGS },
    scripts: [
      `const rows = csv.parse(await readFile("/inbox/takings.csv"));
      const name = (r) => r.Shop.trim().toUpperCase();
      await docx.create("/out/shops.docx", { content: [{ table: [["Shop", "Takings"], ...sumBy(rows, name, (r) => +r.Takings).map(([k, v]) => [k, money(v)])] },
        { table: [["Spelling", "Rows"], ...sumBy(rows, (r) => r.Shop, () => 1)] }] });`,
    ],
    output: "/out/shops.docx",
  },
  {
    name: "each currency has its own row",
    files: { "/inbox/claims.csv": input.CLAIMS },
    scripts: [
      `const by = sumBy((await read("/inbox/claims.csv")).rows, (r) => r.Currency, (r) => r.Amount);
      await write("/out/claims.csv", by.map(([Currency, Claimed]) => ({ Currency, Claimed: Claimed.toFixed(2) })));`,
    ],
    output: "/out/claims.csv",
  },
  {
    name: "currencies are converted at the rates given",
    files: { "/inbox/claims.csv": input.CLAIMS, "/inbox/rates.csv": input.RATES },
    scripts: [
      `const rates = Object.fromEntries((await read("/inbox/rates.csv")).rows.map((r) => [r.Currency, r.Rate]));
      const by = sumBy((await read("/inbox/claims.csv")).rows, (r) => r.Team, (r) => r.Amount * rates[r.Currency]);
      await slides.create({ title: "Expenses", slides: [{ title: "Claims in dollars", body: "At $1.08 to the euro and $1.27 to the pound.",
        table: [["Team", "Claimed"], ...by.map(([k, v]) => [k, money(v)]), ["Total", money(sum(by, (r) => r[1]))]] }] }, "/out/claims.pptx");`,
    ],
    output: "/out/claims.pptx",
  },
  {
    name: "the order of day and month is given",
    message: "Fees by month, please. We are in London.",
    files: { "/inbox/bookings.csv": input.BOOKINGS },
    scripts: [
      `const { rows } = await read("/inbox/bookings.csv", { dateOrder: "dmy" });
      await write("/out/months.xlsx", sumBy(rows, (r) => new Date(r.Date).toLocaleString("en", { month: "long" }), (r) => r.Fee).map(([Month, Fees]) => ({ Month, Fees })));`,
    ],
    output: "/out/months.xlsx",
  },
  {
    name: "figures are quoted from a contract that no script read",
    setup: input.CONTRACT,
    scripts: [
      `await docx.create("/out/memo.docx", { content: [{ text: "The fee is $186,400 a year, or $46,600 a quarter. Liability stops at $1,250,000. Quay House costs about $99k." }] });`,
    ],
    output: "/out/memo.docx",
  },
  {
    name: "the target is the person's own",
    message: "How do our fees compare with the target of $21.5k?",
    files: HOURS,
    scripts: [
      `${BILLED} await pdf.create("/out/fees.pdf", { content: [{ text: "We billed " + money(total) + ", which is " + money(21500 - total) + " short of the $21,500 target." }] });`,
    ],
    output: "/out/fees.pdf",
  },
  {
    name: "figures that one run printed are typed into the next",
    files: HOURS,
    scripts: [
      `${BILLED} return { total, weighted: sum(rows, (r) => r.Hours * r.Rate ** 2) / 37 };`,
      `await writeFile("/out/fees.md", "We billed about $17,000 (exactly $17,232.50). The weighted value is $42,851.69.");`,
    ],
    output: "/out/fees.md",
  },
  {
    name: "the top two, with their shares of the whole, and the total of all",
    files: HOURS,
    scripts: [
      `${BILLED} await docx.create("/out/top.docx", { content: [{ heading: "Top 2 projects" }, { table: { headers: ["Project", "Fees", "Share"],
        rows: billed.slice(0, 2).map(([k, v]) => [k, money(v), (100 * v / total).toFixed(1) + "%"]), total: ["Total, all projects", money(total), "100%"] } }] });`,
    ],
    output: "/out/top.docx",
  },
  {
    name: "an invoice has a subtotal, a discount and tax",
    message: "Invoice these hours, less 5%, plus VAT.",
    files: HOURS,
    scripts: [
      `${BILLED} const net = total * 0.95;
      await pdf.create("/out/invoice.pdf", { title: "Invoice 20417", content: [{ table: [["Project", "Amount"], ...billed.map(([k, v]) => [k, money(v)]),
        ["Subtotal", money(total)], ["Discount (5%)", money(total - net)], ["VAT at 20%", money(net * 0.2)], ["Total due", money(net * 1.2)]] }] });`,
    ],
    output: "/out/invoice.pdf",
  },
  {
    name: "a deck charts shares and hours beside a table of fees, and lists key figures",
    files: HOURS,
    scripts: [
      `${BILLED} const hours = new Map(sumBy(rows, (r) => r.Project, (r) => r.Hours));
      const chart = (type, name, of) => ({ type, labels: billed.map(([k]) => k), series: [{ name, values: billed.map(of) }] });
      await slides.create({ title: "Fees", slides: [
        { title: "In brief", table: [["Measure", "Value"], ["People", 5], ["Projects", billed.length], ["Total fees", money(total)]] },
        { title: "Fees", table: [["Project", "Fees"], ...billed.map(([k, v]) => [k, "$" + (v / 1000).toFixed(1) + "k"]), ["Total", "$" + (total / 1000).toFixed(1) + "k"]] },
        { title: "Share of fees", chart: chart("pie", "Fees", ([, v]) => Math.round(100 * v / total)) },
        { title: "Hours", chart: chart("bar", "Hours", ([k]) => hours.get(k)) }] }, "/out/fees.pptx");`,
    ],
    output: "/out/fees.pptx",
  },
  {
    name: "an edit changes a row and its total",
    message: "Catering is now $6,300. Update the plan.",
    setup: input.PLAN,
    scripts: [
      `await docx.edit("/inbox/plan.docx", [{ op: "replace", find: "$5,150", with: "$6,300" }, { op: "replace", find: "$14,470", with: "$15,620" }], { output: "/out/plan.docx" });`,
    ],
    output: "/out/plan.docx",
  },
  {
    name: "a file that the glob doesn't match arrives later",
    files: { "/inbox/weeks/1.csv": input.HOURS },
    scripts: [`await writeFile("/out/weeks.md", "Weeks so far: " + (await glob("/inbox/weeks/*.csv")).length);`],
    later: { "/inbox/weeks/notes.txt": "Week 2 is late." },
    output: "/out/weeks.md",
  },
];
