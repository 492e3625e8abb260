import ExcelJS from "exceljs";
import { spreadsheets, sql } from "foundry-workbench/stdlib";
import { describe, expect, test } from "vitest";
import { runExamples } from "../../support/examples.js";
import { withModule } from "../../support/module-calls.js";

const ORDERS = `day,region,customer,amount
2024-01-05,North,Alder,0.10
2024-02-06,North,Birch,0.20
2024-03-07,South,Alder,1200.55
`;

async function desk(files = {}) {
  const opened = await withModule([sql(), spreadsheets()], { "/inbox/orders.csv": ORDERS, ...files });
  const rows = async (text, options?) => (await opened.call("query", text, options ?? {})).rows;
  const read = (path, options = {}) =>
    opened.script<any>(
      'import { read } from "env:spreadsheets"; export default async ({ path, options }) => (await read(path, options)).rows;',
      { path, options },
    );
  return { ...opened, rows, read };
}

async function workbook(sheets) {
  const book = new ExcelJS.Workbook();
  for (const [name, rows] of Object.entries<any>(sheets)) book.addWorksheet(name).addRows(rows);
  return Buffer.from(await book.xlsx.writeBuffer());
}

describe("tables", () => {
  test("select * gives what read gives, however the file was saved", async () => {
    const files = {
      "/inbox/de.csv":
        "Umsatz 2024\n\nDatum;PLZ;Ort;Betrag\n13.01.2024;01067;Dresden;1.200,50\n14.01.2024;80331; dresden;3,25\n15.01.2024;10115;Dresden;10,00\nSumme;;;1.213,75\n",
      "/inbox/odd.csv":
        "at,worked,paid,units,none\n2024-03-31T21:30:00-05:00,07:30:00,true,4,\n2024-04-01T10:00:00Z,26:15:00,false,pending,\n2024-04-02T10:00:00Z,01:00:00,false,2.5,\n",
      "/inbox/book.xlsx": workbook({
        Sales: [["Q3"], [], ["item", "share", "when"], ["a", 0.1 + 0.2, new Date("2024-01-05T10:30:00Z")], ["b", 1e-9]],
      }),
    };
    const { rows, read } = await desk(files);
    for (const path of Object.keys(files)) expect(await rows(`select * from '${path}'`)).toEqual(await read(path));
    expect(await rows("select PLZ, Ort, sum(Betrag) over () as total from '/inbox/de.csv' limit 1")).toEqual([
      { PLZ: "01067", Ort: "Dresden", total: 1213.75 },
    ]);
  });

  test("joins a file, a sheet, JSON and a script's records", async () => {
    const { rows } = await desk({
      "/inbox/plan.xlsx": workbook({
        Notes: [["x"]],
        Q1: [
          ["region", "target"],
          ["North", 5],
          ["South", 7],
        ],
      }),
      "/inbox/fees.json": JSON.stringify([
        { customer: "Alder", fee: 0.1, home: { city: "Oslo" } },
        { customer: "Birch", fee: 0.2, home: { city: "Oslo" } },
      ]),
    });
    const tables = {
      plan: { path: "/inbox/plan.xlsx", sheet: "Q1" },
      leads: [{ region: "North", lead: { name: "Imke" }, since: "2023-12-31" }],
    };
    const text = `select home.city, lead.name, year(since) as year, sum(fee) as fees, max(target) as target
      from '/inbox/orders.csv' o, read_json('/inbox/fees.json') f, plan, leads
      where o.customer = f.customer and o.region = plan.region and o.region = leads.region group by all;`;
    expect(await rows(text, { tables })).toEqual([{ city: "Oslo", name: "Imke", year: 2023, fees: 0.3, target: 5 }]);
  });

  test("JSON keeps codes and mixed values, has exact amounts, and may hold its records under a key", async () => {
    const data = [
      { id: "007", sent: "2024-01-05T10:00:00Z", due: "01/02/2024", size: 1, fee: 1.1 },
      { id: "008", sent: "2024-01-06T10:00:00.5Z", due: "03/04/2024", size: "n/a", fee: 2.2 },
    ];
    const { rows } = await desk({ "/inbox/a.json": `\ufeff${JSON.stringify({ page: 1, data })}` });
    const tables = { t: { path: "/inbox/a.json", table: "data" } };
    expect(await rows("select * replace (hour(sent) as sent, sum(fee) over () as fee) from t", { tables })).toEqual(
      data.map((record) => ({ ...record, sent: 10, fee: 3.3 })),
    );
    await expect(rows("select sum(fee) from '/inbox/a.json'")).rejects.toThrow('{ path, table: "data" }');
  });

  test("a glob stacks its files by column name, and says which lack one", async () => {
    const { run } = await desk({
      "/inbox/m/1.csv": "id,amount,fee\n1,1.5,\n",
      "/inbox/m/2 [b].csv": "amount;id;fee;note\n2,25;2;3;late\n",
      "/inbox/m/3.csv": "",
    });
    const { result, stderr } = await run("query", "select filename, id, amount, fee from '/inbox/m/*.csv' order by id");
    expect(result.rows).toEqual([
      { filename: "/inbox/m/1.csv", id: 1, amount: 1.5, fee: null },
      { filename: "/inbox/m/2 [b].csv", id: 2, amount: 2.25, fee: 3 },
    ]);
    expect(stderr).toContain('/inbox/m/1.csv lacks ["note"]');
    expect((await run("query", "select id from '/inbox/m/2 [b].csv'")).result.rows).toEqual([{ id: 2 }]);
  });

  test("text that only looks like a path is left alone, and PIVOT works", async () => {
    const { rows } = await desk();
    expect(
      await rows(`select 'é', '/a' in ('/b', '/a') as found, trim('/' from '/x/') as bare, '/a' is distinct from '/b' as other
        from '/inbox/orders.csv' -- from '/inbox/none.csv'
        order by day, '/c' || region limit 1`),
    ).toMatchObject([{ found: true, bare: "x", other: true }]);
    expect(await rows("pivot '/inbox/orders.csv' on region using sum(amount) group by customer order by 1")).toEqual([
      { customer: "Alder", North: 0.1, South: 1200.55 },
      { customer: "Birch", North: 0.2, South: null },
    ]);
  });
});

describe("values", () => {
  test("amounts are exact, and a number that would not be is text, with a warning", async () => {
    const { run } = await desk();
    const { result, stderr } = await run(
      "query",
      `select sum(amount) as sum, sum(amount * $rate) as tax, count(*) as n, 9007199254740993 as n, [1.50, 2] as list,
       max(day) - min(day) as days, timestamp '2024-01-05 10:00:00.25' as moment from '/inbox/orders.csv' where region = 'North'`,
      { params: { rate: 0.19 } },
    );
    expect(result).toEqual({
      columns: ["sum", "tax", "n", "n_1", "list", "days", "moment"],
      rows: [
        {
          sum: 0.3,
          tax: 0.057,
          n: 2,
          n_1: "9007199254740993",
          list: [1.5, 2],
          days: 32,
          moment: "2024-01-05T10:00:00.250Z",
        },
      ],
    });
    expect(stderr).toContain("9007199254740993, with more digits than a number holds");
  });

  test("a product of large amounts doesn't overflow", async () => {
    const { rows } = await desk({ "/inbox/loans.csv": "loan,a,b\nx,4000000000.25,80000.01\n" });
    expect(await rows("select a*b as n from '/inbox/loans.csv'")).toEqual([{ n: "320000040020000.0025" }]);
  });

  test("sums of different scales aren't rounded when they share a column", async () => {
    const { call, fs } = await desk({ "/inbox/load.csv": "item,kg\na,1.5\nb,2.5\nc,0.1\n" });
    const text = `select sum(kg) as n from '/inbox/load.csv' union all select sum(kg * 0.125) from '/inbox/load.csv'
      union all select sum(amount) from '/inbox/orders.csv'`;
    await call("query", text, { output: "/out/a.csv" });
    expect(await fs.readFile("/out/a.csv")).toBe("n\n4.10\n0.5125\n1200.85\n");
  });

  test("parameters are bound, by name or by place", async () => {
    const { rows, script } = await desk();
    const from = "select count(*) as n from '/inbox/orders.csv' where";
    expect(await rows(`${from} region = $r`, { params: { r: "x' or '1'='1", unused: 1 } })).toEqual([{ n: 0 }]);
    expect(await rows(`${from} day > ? and amount < ?`, { params: ["2024-01-05T00:00:00.000Z", 5] })).toEqual([
      { n: 1 },
    ]);
    expect(await rows(`${from} customer in $names`, { params: { names: ["Alder", "Cedar"] } })).toEqual([{ n: 2 }]);
    expect(await rows(`${from} amount in $none`, { params: { none: [] } })).toEqual([{ n: 0 }]);
    const dated = `import { query } from "env:sql";
      export default async () => (await query("${from} day >= $day", { params: { day: new Date("2024-02-06") } })).rows;`;
    expect(await script(dated)).toEqual([{ n: 2 }]);
  });
});

describe("output", () => {
  test("CSV keeps text as text, and a workbook has real numbers and dates", async () => {
    const { call, fs } = await desk();
    const text =
      "select day, '=1+1' as \"=name\", '-5' as text, -amount as owed from '/inbox/orders.csv' where region = $r";
    const params = { r: "South" };
    expect(await call("query", text, { params, output: "/out/a.csv" })).toEqual({
      columns: ["day", "=name", "text", "owed"],
      output: "/out/a.csv",
      totalRows: 1,
    });
    expect(await fs.readFile("/out/a.csv")).toBe("day,'=name,text,owed\n2024-03-07,'=1+1,-5,-1200.55\n");
    await call("query", text, { params, output: "/out/a.xlsx" });
    const book = await new ExcelJS.Workbook().xlsx.load(Buffer.from(await fs.readBytes("/out/a.xlsx")) as any);
    expect(book.worksheets[0].getRow(2).values).toEqual([undefined, new Date("2024-03-07"), "=1+1", "-5", -1200.55]);
  });

  test("Parquet keeps the types, and describe understands it", async () => {
    const { call, rows, verb } = await desk();
    await call("query", "select *, sum(9007199254740993) over () as wide from '/inbox/orders.csv'", {
      output: "/tmp/a.parquet",
    });
    expect(await rows("select * exclude (wide) from '/tmp/a.parquet'")).toEqual(await rows("from '/inbox/orders.csv'"));
    expect(JSON.parse((await verb("describe", { path: "/tmp/a.parquet" })).data)).toMatchObject({
      module: "env:sql",
      format: "parquet",
      rows: 3,
      columns: [{ name: "day", type: "DATE" }, { type: "VARCHAR" }, {}, { name: "amount", type: "DECIMAL(18,2)" }, {}],
      sample: [{ customer: "Alder", wide: "27021597764222979" }, {}, {}],
    });
  });
});

test("each mistake gets a message that names the way out", async () => {
  const { run } = await desk({
    "/inbox/mixed.csv": "id,amount\n1,5\n2,pending\n3,7\n",
    "/inbox/days.csv": "day,n\n01/02/2024,1\n03/04/2024,2\n",
    "/inbox/cut.parquet": "PAR1\x15 and no more",
    "/inbox/cut.json": '[{"a": 1}, {"a": ',
  });
  const mistakes: Array<[RegExp, string, object?]> = [
    [
      /"amont" not found[\s\S]*LINE 1: select amont[\s\S]*"customer", "amount"/,
      "select amont from '/inbox/orders.csv'",
    ],
    [/syntax error at or near/, "select from where"],
    [/\/inbox\/order\.csv/, "from '/inbox/order.csv'"],
    [/no file matches "\/inbox\/\*\.tsv"/, "from '/inbox/*.tsv'"],
    [/is a folder.*\/inbox\/\*\.csv/, "from '/inbox'"],
    [/path in single quotes/, "from orders"],
    [/one SELECT statement/, "create table t as select 1"],
    [/tables: \{ t: \{ path/, "from read_csv('/inbox/orders.csv', header = true)"],
    [/\$day, which \{ params \} lacks.*"days"/, "select $day", { params: { days: 1 } }],
    [/"pending" among its numbers.*try_cast/, "select sum(amount) from '/inbox/mixed.csv'"],
    [/dateOrder/, "from '/inbox/days.csv'"],
    [/'\/inbox\/cut\.parquet'/, "from '/inbox/cut.parquet'"],
    [/"\/inbox\/cut\.json"/, "from '/inbox/cut.json'"],
    [/Give \{ columns/, "from t", { tables: { t: [] } }],
    [/Rows must be records/, "from t", { tables: { t: [[1, 2]] } }],
    [/\.parquet or \.xlsx/, "select 1", { output: "/out/a.pdf" }],
    [/no option "parms"/, "select 1", { parms: {} }],
  ];
  for (const [message, text, options = {}] of mistakes) {
    const { error } = await run("query", text, options);
    expect.soft(error, text).toMatch(message);
    expect.soft(error, text).not.toMatch(/workbench[-_]|input-\d/);
  }
});

test("the guide's and the recipe's scripts run", async () => {
  const { env } = await desk();
  const [guide, recipe] = await runExamples(env, sql());
  expect(guide).toContain("1200.55");
  expect(recipe).toContain("2024-03");
});

test("an empty file has no rows, as in read, and a column that it lacks is an error that says why", async () => {
  const { call } = await withModule(sql(), { "/inbox/empty.csv": "\n", "/inbox/a.csv": "id\n1\n" });
  expect(await call("query", "from '/inbox/empty.csv'")).toEqual({ columns: [], rows: [] });
  expect((await call("query", "from '/inbox/a.csv' union all by name from '/inbox/empty.csv'")).rows).toEqual([
    { id: 1 },
  ]);
  expect(await call("describe", "/inbox/empty.csv")).toMatchObject({ rows: 0, columns: [] });
  await expect(call("query", "select id from '/inbox/empty.csv'")).rejects.toThrow(/none, since it is empty/);
});
