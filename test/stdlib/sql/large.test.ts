// A file over `maxWholeFileBytes` is scanned by DuckDB from a sample's shape. It must give what `read` gives of it whole.
import { spreadsheets, sql } from "foundry-workbench/stdlib";
import { expect, test } from "vitest";
import { withModule } from "../../support/module-calls.js";

const ROWS = process.env.WORKBENCH_LONG_TESTS ? 60_000 : 3000;
/** Between two of the places that are sampled. */
const UNSEEN = Math.round(ROWS * 0.29);
const REGIONS = ["North", "South", "East", "West"];
const PATH = "/inbox/big.csv";

const cents = (index) => ((index * 7919) % 250_000) + 1;
const day = (index) => new Date(Date.UTC(2024, 0, 1 + Math.floor((index * 360) / ROWS))).toISOString().slice(0, 10);
const record = (index) => [
  String(1000 + index),
  day(index),
  REGIONS[index % 4],
  `Customer ${(index * 31) % 997}`,
  (cents(index) / 100).toFixed(2),
];
const HEADER = ["id", "day", "region", "customer", "amount"];
const records = () => Array.from({ length: ROWS }, (_, index) => record(index));
const sumOf = (rows) => (rows.reduce((sum, row) => sum + Math.round(row[4] * 100), 0) / 100).toFixed(2);
const csv = (rows, separator = ",", end = "\n") => rows.map((row) => row.join(separator) + end).join("");

/** The plain file, with these cells in rows that no sample has. */
function planted(...cells: Array<[column: number, text: string]>) {
  const rows = records();
  for (const [at, [column, text]] of cells.entries()) rows[UNSEEN + at][column] = text;
  return csv([HEADER, ...rows]);
}

function inserted(...odd) {
  return csv([HEADER, ...records().toSpliced(UNSEEN, 0, ...odd)]);
}

function grouped(size, totalOf) {
  const rows = records();
  const groups = Array.from({ length: Math.ceil(ROWS / size) }, (_, at) => rows.slice(at * size, (at + 1) * size));
  return csv([HEADER, ...groups.flatMap((group) => [...group, totalOf(sumOf(group))])]);
}

/** Each group's total has no label that we know, and no empty cell. */
function filled(size, { isOnTop = false, end = [] } = {}) {
  const rows = records();
  const groups = Array.from({ length: Math.ceil(ROWS / size) }, (_, at) => {
    const group = rows.slice(at * size, (at + 1) * size);
    const branch = `Branch ${String.fromCharCode(65 + (at % 26))}`;
    const lines = group.map((row) => [branch, row[2], row[4]]);
    return lines.toSpliced(isOnTop ? 0 : size, 0, [branch, "Everywhere", sumOf(group)]);
  });
  return csv([["branch", "region", "amount"], ...groups.flat(), ...end]);
}

/** Each long group's total has all that a record has. */
function numbered(rows, size = UNSEEN) {
  const lines = rows.flatMap((row, at) => {
    const isLast = at % size === size - 1 || at === rows.length - 1;
    const total = ["", row[1], row[2], "Subtotal", isLast && sumOf(rows.slice(at - (at % size), at + 1))];
    return isLast ? [row, total] : [row];
  });
  return csv([HEADER, ...lines.map((row, at) => row.with(0, String(1000 + at)))]);
}

function german() {
  const amount = (text) => Number(text).toLocaleString("de", { minimumFractionDigits: 2 });
  const rows = records().map(([id, iso, region, customer, value]) => [
    id.padStart(8, "0"),
    iso.split("-").reverse().join("."),
    region.replace("South", "Süd"),
    customer,
    `${amount(value)} €`,
  ]);
  const foot = [["Summe", "", "", "", `${amount(sumOf(records()))} €`], [], ["Quelle: Buchhaltung"]];
  return csv([["Umsatz 2024"], [], HEADER, ...rows, ...foot], ";", "\r\n");
}

const FILES: Record<string, () => string | Buffer> = {
  "a title, decimal commas, padded codes, a total and a note": german,
  "the same in UTF-16": () => Buffer.from(`\ufeff${german()}`, "utf16le"),
  "a mark, a line that names the separator, and no last line end": () =>
    `\ufeffsep=|\n${csv([HEADER, ...records()], "|").trimEnd()}`,
  "a total with no label that fills every column": () =>
    csv([["customer", "amount"], ...records().map((row) => row.slice(3)), ["Company", sumOf(records())]]),
  "a late spelling among many categories": () => planted([3, "CUSTOMER 55"]).replace(/(?<=Customer \d)\d*(?=\d,)/g, ""),
  "no header": () => csv(records()),
  "one column": () => csv([["amount"], ...records().map((row) => [`${row[0]}${row[0]}${row[4]}`])]),
  "spaces after the commas, and names padded with NULs": () =>
    csv([HEADER, ...records()], ", ").replaceAll("East", "East\0\0"),
  "more decimals, a time and other spellings late in the file": () =>
    planted(
      [4, "1.23456"],
      [4, '"$1,200.50"'],
      [4, "n/a"],
      [4, "(12.00)"],
      [1, "2024-03-01 10:30"],
      [1, "5 March 2024"],
    ),
  "a late code with a leading zero": () => planted([0, "00123"]),
  "late text among the amounts": () => planted([4, "pending"]),
  "late spellings of names": () =>
    planted([2, "north "], [2, "Central"], [3, "CUSTOMER  5"], [3, "Ｃustomer 7"], [3, ""]),
  "quoted line ends and a stray quotation": () => planted([3, '"Two\r\nlines, ""quoted"""'], [3, '"Dune" by Herbert']),
  "a repeated header, an empty row and a short one": () =>
    inserted(HEADER, ["", "", "", "", ""], ["7", "2024-04-01", "East"]),
  "labelled subtotals, far apart": () => grouped(UNSEEN, (sum) => ["Subtotal", "", "", "", sum]),
  "subtotals with no label, close together": () => grouped(150, (sum) => ["", "", "", "", sum]),
  "an amount that dwarfs the rest, and is no total": () => planted([4, "98765432.10"]).replace(/^\w+,[^,]+,/gm, ""),
  "a customer called Total, and a total under only two columns": () =>
    csv([
      ["customer", "amount"],
      ...records().map((row, at) => [at === UNSEEN ? "Total Fitness" : row[3], row[4]]),
      ["Total", sumOf(records())],
    ]),
};

const scanning = (content) => withModule(sql(), { [PATH]: content }, { limits: { maxWholeFileBytes: 50_000 } });

test.each(Object.keys(FILES))("a scan gives the records that read does: %s", async (name) => {
  const content = FILES[name]();
  const whole = await (await withModule(spreadsheets(), { [PATH]: content })).call("read", PATH);
  const { columns, rows } = await (await scanning(content)).call("query", `select * from '${PATH}'`);
  expect(columns).toEqual(whole.headers);
  expect(rows.length).toBe(whole.rows.length);
  const at = rows.findIndex((row, index) => JSON.stringify(row) !== JSON.stringify(whole.rows[index]));
  expect(rows[at]).toEqual(whole.rows[at]);
});

test("a query that never looks at a total's label still leaves it out, and says so", async () => {
  const { run } = await scanning(grouped(UNSEEN, (sum) => ["", "", "", "Subtotal", sum]));
  const { result, stderr } = await run("query", `select sum(amount) as sum from '${PATH}'`);
  expect(result.rows).toEqual([{ sum: Number(sumOf(records())) }]);
  expect(stderr).toMatch(/totals and notes were set aside, such as "Subtotal/);
});

test.each([
  ["far apart", () => filled(UNSEEN + 400)],
  ["close together, with a total", () => filled(40, { end: [["Company", "Everywhere", sumOf(records())]] })],
  ["with a number and a date of their own", () => numbered(records())],
  ["on top of their groups", () => filled(UNSEEN, { isOnTop: true })],
])("subtotals that fill every column are not added in: %s", async (_, content) => {
  const { call } = await scanning(content());
  const { rows } = await call("query", `select count(*) as n, sum(amount) as sum from '${PATH}'`);
  expect(rows).toEqual([{ n: ROWS, sum: Number(sumOf(records())) }]);
});

test("subtotals are left out where the amounts cancel, so that they are no larger than a record's", async () => {
  const rows = records().map((row, at) => row.with(4, (at % 2 ? -cents(at - 1) + 37 : cents(at)) / 100));
  const { call } = await scanning(numbered(rows, 2 * Math.round(UNSEEN / 2)));
  const found = await call("query", `select count(*) as n, sum(amount) as sum from '${PATH}'`);
  expect(found.rows).toEqual([{ n: ROWS, sum: (37 * ROWS) / 200 }]);
});

test("a file with more totals than can be judged is an error that names a row and the way out", async () => {
  const { call } = await scanning(`item,kind,amount\n${"Desk,A,12.50\nLamp,B,3.25\nSubtotal,,15.75\n".repeat(20_100)}`);
  await expect(call("query", `from '${PATH}'`)).rejects.toThrow(/such as row \d+: "Subtotal.*keep: \["totals"/);
});

test("the files of a glob are each held to their own shape", async () => {
  const { call, fs } = await scanning(planted([2, "NORTH"]));
  await fs.writeFile("/inbox/de.csv", german());
  const { rows } = await call("query", "select count(distinct region) as n, sum(amount) as sum from '/inbox/*.csv'");
  expect(rows).toEqual([{ n: 5, sum: 2 * Number(sumOf(records())) }]);
});

test.each([
  [/row \d+ has 6 cells, and the table has 5 columns/, () => planted([3, "Alder, Inc"])],
  [/not closed properly/, () => planted([3, '"Alder'])],
  [/not valid utf-8 text. Give the encoding/, () => Buffer.from(planted([3, "Müller"]), "latin1")],
  [/another table under its first, from row \d+/, () => inserted([], ["Code", "Meaning", "Owner", "Since", "Until"])],
  [/"day" has "03\/04\/2024", which can be read in two ways/, () => planted([1, "03/04/2024"])],
])("a row that doesn't fit is an error: %s", async (message, content) => {
  await expect((await scanning(content())).call("query", `from '${PATH}'`)).rejects.toThrow(message);
});

test("takes an encoding, and describe counts its records", async () => {
  const { call } = await scanning(Buffer.from(german().replaceAll("€", "\x80"), "latin1"));
  expect(await call("describe", PATH, { encoding: "windows-1252" })).toMatchObject({
    format: "csv",
    rows: ROWS,
    sample: [{ id: "00001000", day: "2024-01-01T00:00:00.000Z", amount: 0.01 }, { region: "Süd" }, {}],
  });
});

test.each([20_000, 2 ** 20])("a sum of mixed currencies fails with the reason, at a limit of %i", async (limit) => {
  const rows = records().map((row, at) => [row[2], `${row[4]} ${at === UNSEEN ? "¥" : "€"}`]);
  const files = { [PATH]: csv([["region", "amount"], ...rows]) };
  const { call } = await withModule(sql(), files, { limits: { maxWholeFileBytes: limit } });
  await expect(call("query", `select sum(amount) from '${PATH}'`)).rejects.toThrow(/"amount" has .*mixed currencies/);
});
