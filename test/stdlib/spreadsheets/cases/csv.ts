import { expect, test } from "vitest";
import { openDesk } from "../desk.js";

const { call, run, put } = await openDesk();
const read = async (content, options?) => call("read", await put(content), options);
const column = async (cells, options?, delimiter = ";") => {
  const lines = ["Name", ...cells.map((_, at) => `n${at}`)].map(
    (name, at) => `${name}${delimiter}"${["X", ...cells][at]}"`,
  );
  return (await read(lines.join("\n"), options)).rows.map((row) => row.X);
};
const day = (date) => `${date}T00:00:00.000Z`;

const CLEAN = "Zip,Town,Day,Amount\n08123,Köln,2024-01-15,1200.5\n90210,Nice,2024-02-03,-3\n";
const RECORDS = [
  { Zip: "08123", Town: "Köln", Day: day("2024-01-15"), Amount: 1200.5 },
  { Zip: "90210", Town: "Nice", Day: day("2024-02-03"), Amount: -3 },
];

test.each([
  ["as it is", CLEAN, 1],
  ["with a byte-order mark and CRLF", `\ufeff${CLEAN.replaceAll("\n", "\r\n")}`, 1],
  ["with old Mac line ends", CLEAN.replaceAll("\n", "\r"), 1],
  ["as UTF-16 with tabs", Buffer.from(`\ufeff${CLEAN.replaceAll(",", "\t")}`, "utf16le"), 1],
  ["in German", "Zip;Town;Day;Amount;\n08123;Köln;15.01.2024;1.200,50;\n90210;Nice;03.02.2024;-3;\n", 1],
  ["in American", 'Zip,Town,Day,Amount\n08123,Köln,1/15/24,"1,200.50"\n90210,Nice,2/3/24,(3.00)', 1],
  ["with month names", "Zip|Town|Day|Amount\n08123|Köln|15-Jan-2024|1 200,5\n90210|Nice|3-Feb-2024|3-", 1],
  ["with a declared separator", `sep=;\n${CLEAN.replaceAll(",", ";")}`, 1],
  ["under a title", `Sales, third quarter\n\n${CLEAN}\n,,,\n`, 3],
  ["under labelled lines", `Report,Sales\nRun,2024-03-01\nBy,Finance\n${CLEAN}`, 4],
  ["with blank rows and a blank first column", CLEAN.replace(/^(?=.)/gm, "\n,"), 2],
])("the same table %s", async (_, content, headerRow) => {
  const result = await read(content);
  expect(result).toMatchObject({ headerRow, headers: ["Zip", "Town", "Day", "Amount"], totalRows: 2 });
  expect(result.rows).toEqual(RECORDS);
  expect(result.findings).toEqual([]);
});

test.each([
  ["a blank corner", ",Total\nNorth,1\nSouth,2", 1, ["A", "Total"]],
  ["years", "Sales\nRegion,2023,2024\nNorth,1,2\nSouth,3,4", 2, ["Region", "2023", "2024"]],
  ["only words", "Name,,Town\nAnn,x,Rome\nBo,y,Oslo", 1, ["Name", "B", "Town"]],
  ["a caption as wide as the table", "Report,Q3\n\nRegion,Total\nNorth,1\nSouth,2", 3, ["Region", "Total"]],
  ["a second table below", "A,B,C\nx,1,2\ny,3,4\n\nD,E,F,G\nz,5,6,7", 1, ["A", "B", "C"]],
  ["repeated and awkward names", "a,a,a_2,__proto__\n1,2,3,4", 1, ["a", "a_3", "a_2", "__proto__"]],
  ["one column of decimal commas", "Amount\n1,5\n2,25\n3", 1, ["Amount"]],
])("finds a header with %s", async (_, content, headerRow, headers) => {
  expect(await read(content)).toMatchObject({ headerRow, headers });
});

test("any header is an ordinary key of its records", async () => {
  const { rows } = await read("__proto__,2024,constructor\nx,1,\n", { headerRow: 1 });
  expect(JSON.stringify(rows)).toBe('[{"2024":1,"__proto__":"x","constructor":null}]');
});

test("digits that a number would change stay text, with their whole column", async () => {
  for (const ids of [
    ["007", "12"],
    ["4111111111111111", "12"],
    ["+4420794600", "12"],
    ["12E3", "12"],
    ["10.100.200.250"],
  ]) {
    expect(await column(ids)).toEqual(ids);
  }
  expect(await column(["0", "0.5", "1.5e-3", "123456789012345", ""])).toEqual([0, 0.5, 0.0015, 123456789012345, null]);
  expect(await column(["１２．５"])).toEqual([12.5]);
  expect((await read('Zip,N\n="007",1')).rows).toEqual([{ Zip: "007", N: 1 }]);
  expect(await column(["TRUE", "false"])).toEqual([true, false]);
});

test("an ambiguous date order is refused, or named and left as text, until the option settles it", async () => {
  const path = await put("Day,N\n01/02/2024,1\n03/03/2024,2");
  await expect(call("read", path)).rejects.toThrow('(row 2: "01/02/2024"). Read with { dateOrder: "dmy" }');
  const { result, stderr } = await run("read", path, { clean: false });
  expect(result.rows.map((row) => row.Day)).toEqual(["01/02/2024", "03/03/2024"]);
  expect(stderr).toContain('{ dateOrder: "dmy" }');
  expect((await call("read", path, { dateOrder: "dmy" })).rows[0].Day).toBe(day("2024-02-01"));
  expect((await call("read", path, { dateOrder: "mdy" })).rows[0].Day).toBe(day("2024-01-02"));
  expect(await column(["01/02/2024", "13/02/2024"])).toEqual([day("2024-02-01"), day("2024-02-13")]);
  await expect(column(["01/02/2024", "13/02/2024", "02/13/2024"])).rejects.toThrow("dateOrder");
  expect((await read("Tag;Betrag\n01/02/2024;1,5")).rows[0].Tag).toBe(day("2024-02-01"));
});

test("an ambiguous decimal mark is refused, until the option or another cell settles it", async () => {
  await expect(read("A;B\nx;1.234\ny;2.500")).rejects.toThrow(
    '2 numbers whose decimal mark is ambiguous (row 2: "1.234")',
  );
  expect(await column(["1,200", "95"])).toEqual([1200, 95]);
  expect(await column(["$1,234"])).toEqual([1234]);
  expect(await column(["1.234"], { decimal: "," })).toEqual([1234]);
  expect(await column(["1.234", "2,5"])).toEqual([1234, 2.5]);
  expect(await column(["1.234", "2.5"])).toEqual([1.234, 2.5]);
  expect(await column(["1.234", "-0.0625"])).toEqual([1.234, -0.0625]);
  expect(await column(["1,234"], {}, ",")).toEqual([1234]);
});

test("readRows keeps the grid, and read pages", async () => {
  const path = await put("Title\n\nA,B\nx,1\ny,2\nz,3");
  expect(await call("readRows", path, { limit: 4 })).toEqual([
    ["Title", null],
    [null, null],
    ["A", "B"],
    ["x", 1],
  ]);
  expect(await call("read", path, { offset: 1, limit: 1 })).toMatchObject({ rows: [{ A: "y", B: 2 }], totalRows: 3 });
  expect(await call("readRows", await put("1,2\n3,4"))).toEqual([
    [1, 2],
    [3, 4],
  ]);
  expect((await read("1,2\n3,4", { headerRow: 0 })).rows).toEqual([
    { A: 1, B: 2 },
    { A: 3, B: 4 },
  ]);
  expect(await read("")).toMatchObject({ headers: [], rows: [] });
});

test("each cell comes back in its row, whether its column has numbers, few texts or many", async () => {
  const rows = Array.from({ length: 4100 }, (_, n) => ({
    Many: `name ${n}`,
    Most: `kind ${n % 4096}`,
    Few: n % 3 ? `group ${n % 7}` : null,
    Amount: ((n * 7919) % 1000) / 8 - 50.0625,
    Gaps: n % 5 ? n + 0.5 : null,
  }));
  const path = await put([Object.keys(rows[0]), ...rows.map(Object.values)].join("\n"));
  expect((await call("read", path)).rows).toEqual(rows);
  expect((await call("read", path, { offset: 4090, limit: 5 })).rows).toEqual(rows.slice(4090, 4095));
});

test("goes by content", async () => {
  expect(await call("describe", await put(CLEAN, "xls"))).toMatchObject({ format: "csv", sheets: [{ rows: 2 }] });
  const page = "<html><table><tr><th>Zip</th><th>N</th></tr><tr><td>007</td><td>2.5</td></tr></table></html>";
  expect((await call("read", await put(page, "xls"))).rows).toEqual([{ Zip: "007", N: 2.5 }]);
});

test("names the cause of what it can't read", async () => {
  const latin = Buffer.from(CLEAN, "latin1");
  await expect(read(latin)).rejects.toThrow("Give the encoding option");
  expect((await read(latin, { encoding: "windows-1252" })).rows).toEqual(RECORDS);
  const page = await put(Buffer.from("<table><tr><td>Köln</td></tr></table>", "latin1"), "xls");
  expect(await call("sheets", page, { encoding: "windows-1252" })).toHaveLength(1);
  await expect(read('a,b\n1,"open\n2,3')).rejects.toThrow("the quoted cell that starts on line 2 is not closed");
  await expect(read('[{"a": 1}]')).rejects.toThrow("is JSON");
  await expect(read(CLEAN, { sheet: "sheet2" })).rejects.toThrow('Did you mean "Sheet1"?');
  await expect(read(CLEAN, { header: 2 })).rejects.toThrow('Did you mean "headerRow"?');
  await expect(call("read")).rejects.toThrow("path must be a string");
});
