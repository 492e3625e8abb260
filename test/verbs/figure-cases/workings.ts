// Careful work whose figures follow from what it was given, though they look typed or look like a slip.
import {
  CONTRACT,
  DECK,
  FREIGHT,
  inputs,
  onFiles,
  onProducts,
  PRODUCT_FILES,
  PRODUCTS,
  TO_DECK,
  TO_WORKBOOK,
} from "./parts.js";

export const WORKINGS = [
  onFiles(
    "invoice by head from message",
    inputs.FREIGHT,
    `await md("# Invoice 1042", table(["Item", "Amount"], ["Consulting, 37 hours at £85", "£3,145.00"], ["Travel", "£212.40"], ["Subtotal", "£3,357.40"], ["VAT 20%", "£671.48"], ["Total", "£4,028.88"]), "Please pay £4,028.88 within 30 days.");`,
    { message: "Invoice for 37 hours at £85, plus £212.40 travel, plus VAT." },
  ),
  {
    name: "printed then reasoned",
    files: PRODUCT_FILES,
    scripts: [
      PRODUCTS +
        `return { profit: total - cost, best: rows[0].Revenue - rows[0].Cost, second: rows[2].Revenue - rows[2].Cost };`,
      `await md("Gross profit was $90,311, a margin of 42.1%. Kettles and blenders made $39,493 of it. Revenue grew 11.0%, up $21,314.");`,
    ],
    output: "/out/a.md",
  },
  {
    name: "printed roughly",
    files: inputs.FREIGHT,
    scripts: [
      `${FREIGHT}return { total, by };`,
      `await md("We spent $127,000 on freight, nearly $130K. Baltic Line took over $50,000, a 42% share. That is about $21,200 a month.");`,
    ],
    output: "/out/a.md",
  },
  {
    name: "contract uplift",
    setup: CONTRACT,
    message: "Raise all the fees by 3.5%, tracked.",
    scripts: [
      `await docx.edit("/inbox/contract.docx", [["annual fee is £84,000", "annual fee is £86,940"], ["£7,000", "£7,245"], ["£650", "£672.75"], ["£48,000", "£49,680"], ["£24,500", "£25,357.50"], ["£11,500", "£11,902.50"]].map(([find, w]) => ({ op: "replace", find, with: w })).concat({ op: "setCell", row: "Total", column: "Fee", text: "£86,940" }), { track: "A", output: "/out/a.docx" });`,
    ],
    output: "/out/a.docx",
  },
  {
    name: "contract in words",
    setup: CONTRACT,
    message: "Make the liability cap half a million, and the day rate seven hundred and fifty.",
    scripts: [
      `await docx.replaceText("/inbox/contract.docx", { "£250,000": "£500,000", "£650": "£750" }, { output: "/out/a.docx" });`,
    ],
    output: "/out/a.docx",
  },
  {
    name: "contract doubled",
    setup: CONTRACT,
    message: "Double the liability cap.",
    scripts: [`await docx.replaceText("/inbox/contract.docx", { "£250,000": "£500,000" }, { output: "/out/a.docx" });`],
    output: "/out/a.docx",
  },
  {
    name: "contract summary",
    setup: CONTRACT,
    scripts: [
      `await md("Over a three-year term the fees come to £252,000. Support and hosting are £72,500 a year, 86% of the total. The cap is £250k.");`,
    ],
    output: "/out/a.md",
  },
  {
    name: "deck refreshed",
    setup: DECK,
    files: PRODUCT_FILES,
    scripts: [
      PRODUCTS +
        `const top = rows.slice(0, 3), m = n => "$" + Math.round(n).toLocaleString("en-US"); await slides.edit("/inbox/q2.pptx", [{ op: "replace", find: "$193,192", with: m(total) }, { op: "chartData", slide: 3, labels: top.map(r => r.Product), series: [{ name: "Revenue", values: top.map(r => r.Revenue) }] }, { op: "setTable", slide: 3, rows: [["Product", "Revenue"], ...top.map(r => [r.Product, m(r.Revenue)]), ["Total", m(sum(top, r => r.Revenue))]] }], { output: "/out/a.pptx" });`,
    ],
    ...TO_DECK,
  },
  {
    name: "budget new col",
    setup: inputs.BUDGET,
    message: "Add a variance column and next year's budget at +4%",
    scripts: [
      `import { edit } from "env:spreadsheets"; export default () => edit("/inbox/budget.xlsx", [{ op: "set", at: "E3", rows: [["Variance", "Variance %", "FY26"]] }, { op: "set", at: "E4:E16", formula: "D4-C4" }, { op: "set", at: "F4:F16", formula: "E4/C4" }, { op: "set", at: "G4:G16", formula: "ROUND(C4*1.04,-2)" }, {op:"format", at:"E:G", width: 20}], { output: "/out/a.xlsx" });`,
    ],
    ...TO_WORKBOOK,
  },
  onFiles(
    "duplicates report",
    inputs.FREIGHT_REPEATED,
    `const rows = csv.parse(await readFile("/inbox/freight.csv")), d = [...Map.groupBy(rows, r => r.Invoice).values()].filter(g => g.length > 1); await md("# Possible double billing", "Of " + rows.length + " invoices totalling " + money(sum(rows, r => +r.Charge)) + ", these appear twice:", table(["Invoice", "Charge"], ...d.map(([r]) => [r.Invoice, money(+r.Charge)]), ["Total", money(sum(d, ([r]) => +r.Charge))]));`,
    { message: "Find any duplicate invoices" },
  ),
  onFiles(
    "us dates told",
    inputs.BOOKINGS,
    `const rows = csv.parse(await readFile("/inbox/bookings.csv")); await md(table(["Month", "Paid"], ...sumBy(rows, r => new Date(r.Arrival).toLocaleString("en-US", { month: "long" }), r => +r.Paid).map(([k, v]) => [k, money(v)])));`,
    { message: "Monthly takings. Dates are MM-DD-YYYY" },
  ),
  onFiles(
    "ledger debits by hand",
    inputs.LEDGER,
    `const rows = csv.parse(await readFile("/inbox/ledger.csv")).filter(r => !r.Net.startsWith("(")); await md("Before credits, we billed " + money(sum(rows, r => Number(r.Net.replace(/,/g, ""))), "£") + ".");`,
  ),
  onFiles(
    "annualised equals double",
    inputs.TILL,
    `const { rows } = await read("/inbox/till.csv"); await md("At this pace, a fortnight's sales would total " + money(2 * sum(rows, r => r.Takings), "£") + ".");`,
  ),
  onFiles(
    "letter merge",
    inputs.LEASE,
    `await readFile("/inbox/lease-note.md"); await md("Dear tenant,", "From 1 April the rent rises by 3.2% from £46,750 to £48,246, which is £4,020.50 a month, an increase of £1,496 a year. The deposit must be topped up by £374 to £12,061.50.");`,
    { message: "Write the rent review letter: CPI was 3.2%. Deposit is always a quarter's rent." },
  ),
  onFiles(
    "split bill",
    {},
    `await md(table(["Who", "Paid", "Owes"], ["Ann", "$412.60", "-$171.90"], ["Bo", "$189.50", "$51.20"], ["Cy", "$120.00", "$120.70"], ["Total", "$722.10", "$0.00"]), "Each share is $240.70.");`,
    { message: "Ann paid $412.60, Bo $189.50 and Cy $120. Split it evenly." },
  ),
  onFiles(
    "quote with discount",
    { "/inbox/prices.csv": "SKU,Item,Price\nA1,Desk,349.00\nA2,Chair,129.50\nA3,Lamp,42.75\n" },
    `await md(table(["Item", "Qty", "Price", "Amount"], ["Desk", 6, "$349.00", "$2,094.00"], ["Chair", 14, "$129.50", "$1,813.00"], ["Subtotal", "", "", "$3,907.00"], ["Discount 10%", "", "", "-$390.70"], ["Total", "", "", "$3,516.30"]));`,
    { message: "Quote for 6 desks and 14 chairs, 10% off" },
  ),
  onFiles(
    "gifts audit plain",
    inputs.GIFTS,
    `const rows = csv.parse(await readFile("/inbox/gifts.csv")); await md("# Inconsistent names", table(["Fund", "Rows"], ...sumBy(rows, r => r.Fund, r => 1)), "Two of them are one fund and should be merged.");`,
  ),
  onFiles(
    "functional currency",
    {
      "/inbox/o.csv":
        "Order,Customer currency,Amount\n" +
        Array.from(
          { length: 12 },
          (_, i) => `O${i},${["EUR", "USD", "GBP"][i % 3]},${(100 + i * i * 37.13).toFixed(2)}`,
        ).join("\n"),
    },
    `const { rows } = await read("/inbox/o.csv"); await md("Sales were " + money(sum(rows, r => r.Amount), "£"));`,
    { message: "Total sales please. The amounts are already in sterling." },
  ),
  onProducts("lakh", `await md("Budget: ₹2,50,000. Revenue " + money(total, "₹"));`, {
    message: "Our budget is 2.5 lakh",
  }),
  onProducts("shorthand message", `await md("Target: $1,500,000, with $80,000 for ads and $2,000,000 as stretch.");`, {
    message: "target 1.5m, ads 80K, stretch 2 mil",
  }),
  onFiles(
    "cleaning log",
    inputs.FREIGHT_REPEATED,
    `const all = (await read("/inbox/freight.csv")).rows, { rows } = await read("/inbox/freight.csv", { drop: ["duplicates"] }); await md(table(["Step", "Invoices", "Charges"], ["Received", all.length, money(sum(all, r => r.Charge))], ["Removed", all.length - rows.length, money(sum(all, r => r.Charge) - sum(rows, r => r.Charge))], ["Total", rows.length, money(sum(rows, r => r.Charge))]));`,
  ),
  {
    name: "contract review",
    setup: CONTRACT,
    message: "Review this contract for me.",
    scripts: [
      `await md("- The cap of £250,000 is about 3 times the annual fee; market practice is 100-150% of fees (£84,000-£126,000).", "- Ask for a day rate of £550.", "- Ten extra days cost £6,500.");`,
    ],
    output: "/out/a.md",
  },
  onFiles(
    "json input",
    {
      "/inbox/k.json": JSON.stringify({
        invoices: [
          { id: "a", amount_cents: 482150 },
          { id: "b", amount_cents: 129900 },
        ],
      }),
    },
    `await md("Invoice a is for $4,821.50 and b for $1,299.00, $6,120.50 in all.");`,
  ),
];
