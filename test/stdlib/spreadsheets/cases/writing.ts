import { expect, test } from "vitest";
import { runExamples } from "../../../support/examples.js";
import { needs } from "../../../support/programs.js";
import { excel, openDesk, openInExcelJs, viaLibreOffice } from "../desk.js";

const { adapter, env, fs, call, run, put, script, audit } = await openDesk();

test("rows that go straight to the engine are held to the rules of any argument", async () => {
  const refusals = await script(`import { write } from "env:spreadsheets";
    export default async () => {
      let doubled = [1];
      for (let i = 0; i < 50; i++) doubled = [doubled, doubled];
      const refusal = (rows) => write("/out/refused.xlsx", rows).catch((error) => error.message);
      return [await refusal(doubled), await refusal([{ Total: () => 1 }]), await refusal(Promise.resolve([]))];
    };`);
  expect(refusals).toEqual([
    expect.stringContaining("at most 6,000,000 values"),
    expect.stringContaining("argument 2 at [0].Total is a function"),
    expect.stringContaining("await"),
  ]);
});

test("LibreOffice shows what was written, with its formats, and takes no text for a formula", async (context) => {
  needs(context, "soffice");
  const rows = [
    { Id: "007", Note: "=1+1", Day: "2024-01-05", Year: 2024, Amount: 1200.5, Share: 0.25 },
    {
      Id: "<&>",
      Note: " 日本 _x0041_",
      Day: "2024-12-31",
      Year: 2025,
      Amount: { formula: "MAXIFS(E2:E2,D2:D2,2024)*2" },
    },
  ];
  await call("write", "/out/a.xlsx", rows, {
    formats: { Share: "0.0%" },
  });
  await call("update", "/out/a.xlsx", { F3: { formula: "E2/E3", format: "0%" } });
  await call("append", "/out/a.xlsx", [{ Amount: 7, Id: "new", Day: "2025-02-01" }]);
  const output = await viaLibreOffice(
    await fs.readBytes("/out/a.xlsx"),
    "a.xlsx",
    "csv:Text - txt - csv (StarCalc):59,34,76",
  );
  expect(output("a.csv").toString().replaceAll('"', "").trim().split("\n")).toEqual([
    "Id;Note;Day;Year;Amount;Share",
    "007;=1+1;2024-01-05;2024;1,200.50;25.0%",
    "<&>; 日本 _x0041_;2024-12-31;2025;2,401.00;50%",
    "new;;2025-02-01;;7.00;",
  ]);
});

test("a sheet has a styled, frozen header and columns that fit", async () => {
  await script(`import { write } from "env:spreadsheets";
    export default () => write("/out/b.xlsx", [{ When: new Date("2024-01-05T10:30Z"), Big: 123456789012.5, Text: "word ".repeat(40) }]);`);
  const sheet = (await openInExcelJs(await fs.readBytes("/out/b.xlsx"))).getWorksheet("Sheet1");
  expect(sheet.views).toMatchObject([{ state: "frozen", ySplit: 1 }]);
  expect(sheet.getCell("A1").font.bold).toBe(true);
  expect(sheet.getCell("A2")).toMatchObject({ value: new Date("2024-01-05T10:30Z"), numFmt: "yyyy-mm-dd hh:mm" });
  expect(sheet.getColumn(2).width).toBeGreaterThan("123,456,789,012.50".length);
  expect(sheet.getCell("C2").alignment.wrapText).toBe(true);
});

test("any text comes back as it went in", async () => {
  const texts = [
    "a\0b\x1b",
    "\ud800",
    "😀",
    "_x000D_",
    " lead",
    "two\nlines",
    "=SUM(A1)",
    "#N/A",
    "1.50",
    "2024-02-30",
  ];
  const { stderr } = await run("write", "/tmp/texts.xlsx", [texts]);
  expect(await call("readRows", "/tmp/texts.xlsx")).toEqual([texts]);
  expect(stderr).toContain('For a formula, write { formula: "SUM(A1)" }');
});

test("takes records or arrays, with headers and noHeader", async () => {
  const written = async (rows, options) => call("readRows", await call("write", "/tmp/c.xlsx", rows, options));
  expect(await written([{ a: 1 }, { b: 2 }], {})).toEqual([
    ["a", "b"],
    [1, null],
    [null, 2],
  ]);
  expect(await written([{ a: 1, b: 2, c: 3 }], { headers: ["c", "a"] })).toEqual([
    ["c", "a"],
    [3, 1],
  ]);
  expect(await written([{ a: 1 }], { noHeader: true })).toEqual([[1]]);
  expect(await written([[1, 2]], { headers: ["x", "y"] })).toEqual([
    ["x", "y"],
    [1, 2],
  ]);
  expect(await written([], {})).toEqual([]);
  await call("writeSheets", "/tmp/d.xlsx", {
    "It's & more": [{ n: 2 }],
    Sum: [{ n: { formula: "'It''s & more'!A2*3" } }],
  });
  expect(await call("readRows", "/tmp/d.xlsx", { sheet: 2 })).toEqual([["n"], [6]]);
});

test("CSV is written so that no spreadsheet runs its text", async () => {
  await call("write", "/tmp/e.csv", [["=cmd()", "@x", "-5", -5, "-", 'a,"b"', "2024-01-05", { formula: "D1*2" }]]);
  expect(await fs.readFile("/tmp/e.csv")).toBe(`'=cmd(),'@x,-5,-5,-,"a,""b""",2024-01-05,-10\n`);
});

test("converts between CSV and workbooks", async () => {
  const { stderr } = await run("fromCsv", await put("Title\nZip;N;Day\n007;1,5;15.01.2024\n"), "/tmp/f.xlsx", {
    sheet: "In",
  });
  expect(stderr).toContain("the text above it left out");
  expect((await call("read", "/tmp/f.xlsx", { sheet: "In" })).rows).toEqual([
    { Zip: "007", N: 1.5, Day: "2024-01-15T00:00:00.000Z" },
  ]);
  expect(await fs.readFile(await call("toCsv", "/tmp/f.xlsx", "/tmp/f.tsv"))).toBe(
    "Zip\tN\tDay\n007\t1.5\t2024-01-15\n",
  );
});

test.each([
  ["thousands after commas", "A\tB\nx\t1,200.50\n", "y\t2.5\n"],
  ["a comma between digits in its text", "A;B\nRooms 1,2;3.25\n", "y;2.5\n"],
  ["decimal commas in quotes", 'A,B\nx,"1,5"\n', 'y,"2,5"\n'],
  ["lines that end in a carriage return", "A,B\rx,1\r", "y,2.5\r"],
])("append spells a row as the rest of a text file that has %s", async (_, old, added) => {
  const path = await put(old);
  await call("append", path, [{ A: "y", B: 2.5 }]);
  expect(await fs.readFile(path)).toBe(old + added);
  expect((await call("read", path)).rows.at(-1)).toEqual({ A: "y", B: 2.5 });
});

test("append follows the file's columns and habits, creates what is missing, and loses no concurrent row", async () => {
  const path = await put("B;A\r\n1,5;x");
  await call("append", path, [{ A: "y", B: 2.5 }]);
  expect(await fs.readFile(path)).toBe("B;A\r\n1,5;x\r\n2,5;y\r\n");
  await script(`import { append } from "env:spreadsheets";
    export default () => Promise.all([1, 2, 3].map((n) => append("/tmp/log.xlsx", [{ n }])));`);
  await call("append", "/tmp/log.xlsx", [{ sum: { formula: "SUM(Sheet1!A:A)" } }], { sheet: "Sum" });
  expect((await openInExcelJs(await fs.readBytes("/tmp/log.xlsx"))).getWorksheet("Sum").getCell("A2").result).toBe(6);
  await expect(call("append", "/tmp/log.xlsx", [{ N: 4 }])).rejects.toThrow('Did you mean "n"?');
});

test.each([
  ['write("/tmp/x.xlsx", [{ a: 1 }, { a: 0 / 0 }])', "Sheet1!A3 would be NaN"],
  ['write("/tmp/x.xlsx", [{ a: { b: 1 } }])', 'Sheet1!A2 would be {"b":1}'],
  ['write("/tmp/x.xlsx", [{ a: 1 }, [2]])', "rows[1] is [2]"],
  ['write("/tmp/x.xlsx", [{ a: 1 }], { headers: ["A"] })', 'Did you mean "a"?'],
  ['write("/tmp/x.xlsx", [{ Cost: 1 }], { formats: { Costs: "0" } })', 'Did you mean "Cost"?'],
  ['write("/tmp/x.xlsx", [], { sheet: "Q1/Q2" })', 'Use "Q1-Q2"'],
  ['write("/tmp/x.xlsx", [[{ formula: "SUM(B1;2)" }]])', "commas, not semicolons"],
  ['write("/tmp/x.xlsx", [[{ formula: "SUM(B1))*2" }]])', "brackets don't match"],
  ['write("/tmp/x.xls", [])', 'Use "/tmp/x.xlsx"'],
  ['write([{ a: 1 }], "/tmp/x.xlsx")', "path must be a string"],
])("refuses %s", async (code, message) => {
  await expect(script(`import { write } from "env:spreadsheets"; export default () => ${code};`)).rejects.toThrow(
    message,
  );
  expect(await fs.exists("/tmp/x.xlsx")).toBe(false);
});

test("the README and recipes run, and the types match the bindings", async () => {
  await fs.writeFile("/inbox/q3.xlsx", await excel([["Q3"], [], ["Region", "Revenue"], ["North", 10], ["South", 20]]));
  await fs.writeFile("/inbox/sales.csv", "Region,Amount\nNorth,$10\nnorth,5\nSouth,2\nTotal,17\n");
  const replies = await runExamples(env, adapter);
  expect(replies[1].replace(/\s/g, "")).toContain('[["North",15],["South",2]]');
  expect(await call("readRows", "/out/orders.xlsx", { offset: 3 })).toEqual([["Total", 17, 1]]);
  expect(await audit()).toEqual({ ok: true, problems: [] });
});
