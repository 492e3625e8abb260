import fc from "fast-check";
import Papa from "papaparse";
import { expect, test } from "vitest";
import { sandbox } from "./sandbox.js";

const { run, value } = await sandbox();
const parsed = (text: string, options = {}) =>
  run("return csv.parse(args.text, args.options).map(Object.entries);", { text, options }).then((outcome) => ({
    ...outcome,
    records: (outcome.result as [string, string][][] | undefined)?.map((entries) => Object.fromEntries(entries)),
  }));

const RECORDS = [
  { item: "Tea, green", price: "1,5" },
  { item: "Milk", price: "02" },
];

test.for(
  Object.entries({
    commas: 'item,price\n"Tea, green","1,5"\nMilk,02',
    semicolons: "item;price\r\nTea, green;1,5\r\nMilk;02\r\n",
    tabs: "\ufeffitem\tprice\rTea, green\t1,5\rMilk\t02\r",
    "bars and mixed line ends": "item|price\r\nTea, green|1,5\nMilk|02\r\n",
    "a sep line": "sep=:\nitem:price\nTea, green:1,5\nMilk:02\n",
    "spaces after commas": 'item, price\n"Tea, green", "1,5"\nMilk, 02\n',
    "empty rows and columns": "\n;;;\n; item ;price;\n;Tea, green;1,5;\n\n;;;\n;Milk;02;;\n",
  }),
)("csv.parse reads %s", async ([, text]) => {
  expect(await parsed(text as string)).toMatchObject({ records: RECORDS, stderr: "" });
});

test("a title is skipped, with a note, and headerRow overrules that", async () => {
  const text = "Prices, March\n\nitem;price\nTea, green;1,5\nMilk;02\n";
  expect(await parsed(text)).toMatchObject({ records: RECORDS, stderr: expect.stringContaining('"Prices, March"') });
  expect(await parsed(text, { headerRow: 2 })).toMatchObject({ records: RECORDS, stderr: "" });
  expect((await parsed(text, { headerRow: 9 })).error).toContain("at most 4");
});

test("a header with blanks is not taken for a title", async () => {
  expect((await parsed(",city\nAnn,Oslo\n")).records).toEqual([{ A: "Ann", city: "Oslo" }]);
  expect((await parsed("name,\nAnn,31\n")).records).toEqual([{ name: "Ann", B: "31" }]);
});

test("no cell is lost to a repeated, reserved or missing header", async () => {
  const { result, stderr } = await parsed("a,a,a_2,__proto__\n1,2\n1,2,3,4,5\n");
  expect((result as string[][][]).map((record) => record.join(" "))).toEqual([
    "a,1 a_3,2 a_2, __proto__, E,",
    "a,1 a_3,2 a_2,3 __proto__,4 E,5",
  ]);
  expect(stderr).toContain("record 2 has 5 cells but the header has 4");
});

test("a total row is kept, with a note", async () => {
  const { records, stderr } = await parsed("item,n\nTea,2\nTotal,2\n");
  expect([records?.length, stderr]).toEqual([2, expect.stringContaining("looks like a total")]);
});

test("a stray quote is text, and an unclosed one is refused with its line", async () => {
  expect((await parsed('a,b\n5" pipe,"Dune" by Herbert\n')).records).toEqual([
    { a: '5" pipe', b: '"Dune" by Herbert' },
  ]);
  expect((await parsed('a,b\n1,2\n"open,3\n4,"x"\n')).error).toContain("line 3");
});

test("csv.rows and csv.stringify agree with a second reader and writer on any cells", async () => {
  const cell = fc.string({
    unit: fc.constantFrom("a", "1", " ", ",", ";", '"', "\n", "\r", "\t", "|", "é"),
    maxLength: 5,
  });
  const grid = fc.array(fc.array(cell, { minLength: 3, maxLength: 3 }), { minLength: 1, maxLength: 5 });
  const grids = fc.sample(grid, { seed: 7, numRuns: 300 });
  const texts = grids.map((rows) => Papa.unparse(rows));
  const { read, written, again } = (await value(
    `const written = args.grids.map((rows) => csv.stringify(rows));
    const read = args.texts.map((text) => csv.rows(text, { delimiter: "," }));
    return { read, written, again: written.map((text) => csv.rows(text)) };`,
    { grids, texts },
  )) as { read: unknown; written: string[]; again: unknown };
  expect(read).toEqual(grids);
  expect(again).toEqual(grids);
  expect(written.map((text) => Papa.parse(text.slice(0, -1), { delimiter: ",", newline: "\n" }).data)).toEqual(grids);
});

test("csv.stringify keeps text from becoming a formula, and leaves numbers alone", async () => {
  const cells = ["=1+1", "@SUM(A1)", "-2+3", "+cmd|x", "-12.5", "-$4", "-", -3];
  const lines = (options: string) => value(`return csv.stringify([args.cells], ${options});`, { cells });
  expect(await lines("{}")).toBe(`'=1+1,'@SUM(A1),'-2+3,"'+cmd|x",-12.5,-$4,-,-3\n`);
  expect(await lines("{ formulas: true }")).toMatch(/^=1\+1,@SUM/);
});

test("csv.stringify writes the keys of every record, or the given headers", async () => {
  const rows = "[{ a: 1 }, { b: new Date(0), constructor: null }]";
  expect(await value(`return csv.stringify(${rows});`)).toBe("a,b,constructor\n1,,\n,1970-01-01T00:00:00.000Z,\n");
  expect(await value(`return csv.stringify(${rows}, { headers: ["a"], delimiter: ";" });`)).toBe('a\n1\n""\n');
});

test("the text, JSON and byte helpers", async () => {
  const result = await value(String.raw`
    await sleep(2);
    return [
      [text.lines("a\r\nb\n"), text.joinLines(["a", "b"]), text.dedent("  a\n\n    b")],
      [text.truncate("abcdef", 4), text.truncate("ab🙂cd", 4), text.truncate("ab", 2)],
      [json.parse("\ufeff[1]"), json.stringify([1]), json.stringify([1], 0)],
      [bytes.toBase64(bytes.fromText("é")), bytes.toText(bytes.fromBase64("w6k="))],
    ];`);
  expect(result).toEqual([
    [["a", "b"], "a\nb", "a\n\n  b"],
    ["abc…", "ab…", "ab"],
    [[1], "[\n  1\n]", "[1]"],
    ["w6k=", "é"],
  ]);
});

test("env:assert passes what holds", async () => {
  const body = `
    const ring = () => { const node = {}; node.next = node; return node; };
    assert.equal(NaN, NaN);
    assert.notEqual(0, -0);
    assert.deepEqual(Object.groupBy([1], () => "a"), { a: [1] });
    assert.deepEqual([new Set([1, 2]), new Date(5), ring()], [new Set([2, 1]), new Date(5), ring()]);
    assert.match("a.c", ".");
    assert.throws(() => JSON.parse("{"), /JSON/);
    await assert.rejects(() => tree.readFile("/none"), "no such file");
    return "passed";`;
  expect(await value(body)).toBe("passed");
});

test.for([
  ['equal(1, "1", "count")', "count: expected '1', got 1"],
  ["notEqual(1, 1)", "expected anything but 1"],
  ["deepEqual({ a: [1, 2] }, { a: [1, 3] })", "at .a[1], expected 3, got 2"],
  ["deepEqual([undefined], [])", "expected [], got [ undefined ]"],
  ["deepEqual(new Map([[1, 2]]), new Map([[1, 3]]))", "expected Map(1) { 1 => 3 }"],
  ["deepEqual(new Date(1), new Date(2))", "expected 1970"],
  ['ok(tree.exists("/none"))', "expected a truthy value, got a Promise"],
  ['match("abc", /d/)', "expected text matching /d/"],
  ["throws(() => {})", "expected an error, but"],
  ["throws(async () => { throw 1; })", "the function is async"],
  ['rejects(Promise.reject(new Error("a")), "b")', "expected an error matching 'b', got 'a'"],
  ['fail("stop")', "stop"],
])("assert.%s fails", async ([call, message]) => {
  expect((await run(`await assert.${call};`)).error).toContain(`AssertionFailed: ${message}`);
});
