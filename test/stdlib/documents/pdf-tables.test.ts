import sharp from "sharp";
import { describe, expect, test } from "vitest";
import { fuzzRandom, rounds } from "../../support/fuzz.js";
import { desk, drawn } from "./desk.js";
import { on, textOf } from "./pdf-files.js";

const bare = { lineBreak: false };
const PROSE =
  "The survey asked each household about its income and the rent that it paid over the year before. ".repeat(6);

/** Labels on the left, and the other cells flush right at `ends`. A line end in a cell wraps it. Gives the bottom. */
function table(doc, rows, { x = 50, y = 60, ends = [260, 330, 400], pitch = 14, grid = false } = {}) {
  doc.fontSize(9);
  for (const row of rows) {
    const height = pitch + 11 * Math.max(...row.map((cell) => cell.split("\n").length - 1));
    for (const [at, cell] of row.entries()) {
      for (const [down, text] of cell.split("\n").entries()) {
        if (text)
          doc.text(text, at === 0 ? x + 3 : ends[at - 1] - 3 - doc.widthOfString(text), y + 3 + 11 * down, bare);
      }
    }
    const sides = [x, ends[0] - 60, ...ends].slice(0, row.length + 1);
    for (const [at, side] of grid ? sides.slice(1).entries() : [])
      doc.rect(sides[at], y, side - sides[at], height).stroke();
    y += height;
  }
  return y;
}

const rule = (doc, y, from = 50, to = 400) => doc.moveTo(from, y).lineTo(to, y).stroke();
const flat = (rows) => rows.map((row) => row.map((cell) => cell.replace(/\n/g, " ").trim()));
const tablesIn = async (paint, options?) => (await on(await drawn(paint, options), "extractTables")).result;
const rowsIn = async (paint) => (await tablesIn(paint)).map(({ rows }) => rows);

const LEDGER = [
  ["Details", "Paid out", "Paid in", "Balance"],
  ["Card payment\nAlder Lettings", "900.00", "", "1,100.00"],
  ["Transfer", "", "2,500.00", "3,600.00"],
  ["Cedar Stores", "45.10", "", "3,554.90"],
];

test.each([true, false])("empty cells keep their columns and wrapped ones are whole (ruled: %s)", async (grid) => {
  const bytes = await drawn((doc) => table(doc, LEDGER, { grid }));
  expect((await on(bytes, "extractTables")).result).toEqual([
    { pages: [1], rows: flat(LEDGER), headerRows: 1, spans: [] },
  ]);
  expect((await textOf(bytes)).split("\n")).toEqual(flat(LEDGER).map((row) => row.join("\t")));
});

describe("a printed spreadsheet, with text flush left and figures flush right in cells that touch", () => {
  const print = (rows) => (doc) => {
    doc.fontSize(10);
    for (const [down, row] of rows.entries()) {
      for (const [at, text] of row.entries()) {
        const x = /^\d/.test(text) ? 129 - doc.widthOfString(text) : 51;
        if (text) doc.text(text, x + 80 * at, 60 + 14 * down, bare);
      }
    }
  };
  const BOOK = [
    ["Date", "Details", "Out", "In", "Note"],
    ["13/03/2024", "First deposit", "", "1,000.00", "cash"],
    ["14/03/2024", "Office rent", "800.00", "", ""],
    ["15/03/2024", "Pay for March", "", "2,400.00", "late"],
    ["20/03/2024", "Power", "90.50", "", ""],
  ];
  const SALES = [
    ["Region", "Jan", "Feb", "Mar"],
    ["North", "120", "135", "150"],
    ["South", "80", "", "70"],
    ["East", "60", "45", "90"],
  ];
  test.each([
    ["figures under their own headings", SALES],
    ["them there under an empty corner", SALES.with(0, ["", "Jan", "Feb", "Mar"])],
    ["them there beside an empty column", SALES.map((row, at) => [...row, at === 0 ? "Note" : ""])],
    ["a figure apart from the text after it", BOOK],
    ["its columns on a page with no header", BOOK.slice(1).map((row) => row.slice(0, 4))],
  ])("keeps %s", async (_, rows) => {
    expect(await rowsIn(print(rows))).toEqual([rows]);
  });
});

test("a table on a turned page reads the same", async () => {
  const paint = (doc) => table(doc.rotate(-90).translate(-800, 0), LEDGER, { grid: true });
  expect(await rowsIn(paint)).toEqual([flat(LEDGER)]);
});

test("a statistical table has headings over columns, sections, leaders and labels that wrap", async () => {
  const ends = [260, 320, 380, 440];
  const dots = (label) => `${label} ${".".repeat(12)}`;
  const [found, ...others] = await tablesIn((doc) => {
    doc
      .fontSize(10)
      .text("Table 4. Households by tenure", 50, 40)
      .fontSize(9)
      .text("Owners", 252, 63)
      .text("Renters", 372, 63);
    for (const [y, from, to] of [
      [60, 50, 440],
      [74, 215, 320],
      [74, 335, 440],
      [90, 50, 440],
      [150, 50, 440],
    ])
      rule(doc, y, from, to);
    table(doc, [["Group", "Count", "Percent", "Count", "Percent"]], { y: 75, ends });
    const body = [
      ["Age"],
      [dots("   Under 35"), "1,204", "12.5", "980", "(X)"],
      ["   Over 65 and living with one or"],
      [dots("     more children"), "77", "0.8", "—", "3.1"],
      [dots("Total"), "1,281", "13.3", "980", "3.1"],
    ];
    table(doc, body, { y: 91, ends, pitch: 11 });
    doc.fontSize(8).text("SOURCE: The survey of 2024.", 50, 154);
  });
  expect(others).toEqual([]);
  expect(found.rows).toEqual([
    ["", "Owners", "", "Renters", ""],
    ["Group", "Count", "Percent", "Count", "Percent"],
    ["Age", "", "", "", ""],
    ["Under 35", "1,204", "12.5", "980", "(X)"],
    ["Over 65 and living with one or more children", "77", "0.8", "—", "3.1"],
    ["Total", "1,281", "13.3", "980", "3.1"],
  ]);
  expect(found).toMatchObject({
    headerRows: 2,
    spans: [1, 3].map((column) => ({ row: 0, column, rows: 1, columns: 2 })),
  });
});

test("a cell with no rule under it spans rows, and a title in the frame is no row", async () => {
  const [{ rows, spans }] = await tablesIn((doc) => {
    doc.fontSize(9).rect(50, 40, 300, 20).stroke().text("Table 2. Sales", 55, 46);
    const cells = [
      ["Region", 0, 0],
      ["Town", 1, 0],
      ["Sales", 2, 0],
      ["North", 0, 1, 2],
      ["Leeds", 1, 1],
      ["400", 2, 1],
      ["York", 1, 2],
      ["200", 2, 2],
    ];
    for (const [text, column, row, tall = 1] of cells as any) {
      doc
        .rect(50 + 100 * column, 60 + 20 * row, 100, 20 * tall)
        .stroke()
        .text(text, 55 + 100 * column, 56 + 20 * row + 10 * tall);
    }
  });
  expect(rows).toEqual([
    ["Region", "Town", "Sales"],
    ["North", "Leeds", "400"],
    ["", "York", "200"],
  ]);
  expect(spans).toEqual([{ row: 1, column: 0, rows: 2, columns: 1 }]);
});

test("a typed table is read by its spaces and dashes", async () => {
  const lines = [
    "Age group     Men     Women",
    "---------------------------",
    "2-11 months 1,087     1,022",
    "80+        11,823 3,576,194",
    "Total      12,910 3,577,216",
  ];
  expect(await rowsIn((doc) => doc.font("Courier").text(lines.join("\n"), 50, 50))).toEqual([
    [
      ["Age group", "Men", "Women"],
      ["2-11 months", "1,087", "1,022"],
      ["80+", "11,823", "3,576,194"],
      ["Total", "12,910", "3,577,216"],
    ],
  ]);
});

test("a table beside a column of prose takes none of it", async () => {
  const bytes = await drawn((doc) => {
    doc.fontSize(9).text(PROSE, 420, 63, { width: 150, lineGap: 3.6 });
    table(doc, LEDGER);
  });
  expect((await on(bytes, "extractTables")).result.map(({ rows }) => rows)).toEqual([flat(LEDGER)]);
  expect((await textOf(bytes)).replace(/\s+/g, " ")).toContain(PROSE.trim());
});

test.each([
  [
    "columns of prose",
    (doc) => doc.text(PROSE.repeat(2), 50, 50, { columns: 2, width: 480, height: 170, align: "justify" }),
  ],
  [
    "a numbered list",
    (doc) => [1, 2, 3, 4].map((n) => doc.text(`${n}.`, 50, 20 * n).text("Lock the gate", 90, 20 * n)),
  ],
  [
    "a contents page",
    (doc) =>
      table(
        doc,
        ["Aims", "Method", "Results", "Notes"].map((name, at) => [`${name} ........`, `${2 + 3 * at}`]),
      ),
  ],
  [
    "a chart with an axis",
    (doc) => {
      for (const n of [0, 1, 2, 3, 4]) rule(doc.text(`${80 - 20 * n}`.padStart(2, "0"), 30, 56 + 30 * n), 60 + 30 * n);
      for (const [at, value] of [60, 40, 60, 20].entries()) {
        doc
          .rect(70 + 80 * at, 180 - 1.5 * value, 40, 1.5 * value)
          .stroke()
          .text(`${value}`, 80 + 80 * at, 168 - 1.5 * value)
          .text(`${2020 + at}`, 75 + 80 * at, 185);
      }
    },
  ],
  [
    "a chart of bars",
    (doc) =>
      [70, 72, 35, 50].map((value, at) =>
        doc
          .rect(120, 50 + 20 * at, 3 * value, 12)
          .fill()
          .text(`Shop ${"ABCD"[at]}`, 50, 50 + 20 * at)
          .text(`${value}`, 125 + 3 * value, 50 + 20 * at),
      ),
  ],
])("%s is no table", async (_, paint) => {
  expect(await tablesIn(paint)).toEqual([]);
});

test.each([6, 9])("a table under a chart of %i sideways bars is whole, and has none of the chart", async (count) => {
  const values = [800, 500, 273, 120, 120, 100, 100, 78, 50].slice(0, count);
  const labels = values.map((_, at) => `Office ${"ABCDEFGHI"[at]}`);
  const rows = [["Item", "Amount", "Share"], ...labels.map((label, at) => [label, values[at].toFixed(2), "10.0%"])];
  const chart = { type: "bar", horizontal: true, labels, series: [{ name: "Amount", values }] };
  const { call } = await desk();
  await call("pdf.create", "/tmp/a.pdf", { content: [{ chart }, { table: rows }] });
  expect(await call("pdf.extractTables", "/tmp/a.pdf")).toMatchObject([{ rows }]);
});

describe("a table that runs over pages", () => {
  const [header, ...body] = LEDGER;
  const twoPages =
    (second, title = "") =>
    (doc) => {
      table(doc, LEDGER, { y: 740 });
      doc.text("Page 1", 280, 820, bare).addPage().font("Helvetica-Bold").text(title, 50, 45).font("Helvetica");
      table(doc, second);
    };

  test.each([
    ["under its header again", LEDGER, ""],
    ["with no header", body, ""],
    ["with no header and an empty column", [body[0], body[2], body[2]], ""],
    ["under a title that says so", LEDGER, "Table 1 (continued)"],
  ])("is one %s", async (_, second, title) => {
    const rest = second.filter((row) => row !== header);
    expect(await tablesIn(twoPages(second, title))).toMatchObject([
      { pages: [1, 2], rows: flat([...LEDGER, ...rest]) },
    ]);
  });

  test("ends at another title", async () => {
    expect((await tablesIn(twoPages(LEDGER, "Savings account"))).map(({ pages }) => pages)).toEqual([[1], [2]]);
  });
});

test("a scan says that it is one", async () => {
  const scan = await sharp({ create: { width: 6, height: 8, channels: 3, background: "#ddd" } })
    .png()
    .toBuffer();
  const bytes = await drawn((doc) => table(doc.image(scan, 0, 0, { width: 595, height: 842 }).addPage(), LEDGER));
  await expect(on(bytes, "extractTables", { pages: 1 })).rejects.toThrow(
    /is a scan.*recognize\("\/a.pdf", { pages: "1" }\)/,
  );
  expect(await on(bytes, "extractTables")).toMatchObject({
    result: [{ pages: [2] }],
    warnings: expect.stringContaining("Scanned pages"),
  });
});

test("every amount of any sparse table stays in its row and column", async () => {
  const random = fuzzRandom();
  for (let round = 0; round < rounds(20, 500); round++) {
    const ends = Array.from({ length: 2 + Math.floor(random() * 4) }, (_, at) => 250 + 70 * at);
    const amount = () => (random() * 10 ** (1 + random() * 5)).toFixed(2);
    const rows = Array.from({ length: 3 + Math.floor(random() * 12) }, (_, row) => [
      `Item ${row}`,
      ...ends.map((_, at) => (at === row % ends.length || random() < 0.6 ? amount() : "")),
    ]);
    rows.unshift(["Name", ...ends.map((_, at) => `Fund ${"ABCDEF"[at]}`)]);
    expect(await rowsIn((doc) => table(doc, rows, { ends, grid: random() < 0.3, pitch: 11 + random() * 12 }))).toEqual([
      rows,
    ]);
  }
});
