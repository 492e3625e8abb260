import { defineAdapter } from "foundry-workbench";
import { spreadsheets, sql } from "foundry-workbench/stdlib";
import { describe, expect, test } from "vitest";
import { open } from "../support/workbench.js";

const SALES = "Order,Amount\nA1,1200.50\nA2,310.25\nA2,310.25\nA3,95.10\n";
const SUM = `(await fs.readFile("/inbox/sales.csv")).trim().split("\\n").slice(1).reduce((sum, line) => sum + Number(line.split(",")[1]), 0)`;
const FILE = { path: "/out/a.md", caption: "The note" };

async function desk(options = {}) {
  const presented = [];
  const opened = await open({ stdlib: [spreadsheets()], onPresent: (file) => presented.push(file), ...options });
  await opened.fs.writeFile("/inbox/sales.csv", SALES);
  const run = async (body: string, name?: string) => opened.ok("run_script", { path: await opened.save(body, name) });
  return { ...opened, presented, run, note: (text: string) => run(`await fs.writeFile("/out/a.md", \`${text}\`)`) };
}

test("the run's reply gives the figure, the cause, the right figure and the cure", async () => {
  const { note } = await desk();
  expect(await note(`Sales were \${(${SUM}).toFixed(2)}.`)).toContain(
    '- line 1: 1916.10 is the sum of Amount in /inbox/sales.csv, with 1 exactly repeated row counted (row 4: "A2, 310.25"). Read properly, it is 1,605.85. Read it with read(path, { drop: ["duplicates"] })',
  );
});

test("an input that is analysed during the run is judged as it is afterwards", async () => {
  const { fs, note } = await desk();
  const sales = Array.from({ length: 12_000 }, (_, at) => `A${at},${100 + (at % 977)}.25,${"a note ".repeat(12)}\n`);
  const report = async (rows: string[]) => {
    await fs.writeFile("/inbox/sales.csv", `Order,Amount,Note\n${rows.join("")}`);
    return note(`Sales were \${(${SUM}).toFixed(2)}.`);
  };
  expect(await report([...sales, sales[5]])).toContain("with 1 exactly repeated row counted");
  expect(await report(sales)).not.toContain("finding");
});

test("a query's files, labels and limits count as a script's do", async () => {
  const { fs, ok } = await desk({ stdlib: [spreadsheets(), sql()] });
  await fs.writeFile(
    "/inbox/jobs.csv",
    "Job,State,Fee\nJ1,done,4210.40\nJ2,done,3310.25\nJ2,done,3310.25\nJ3,void,2795.10\nJ4,done,18.20\n",
  );
  const report = async (from: string) => {
    await fs.writeFile(
      "/scripts/fees.js",
      `import { writeFile } from "env:fs"; import { query } from "env:sql";
      export default async () => {
        const { rows } = await query("select sum(Fee) as fees from ${from} where State <> 'void' and Fee > 2475");
        await writeFile("/out/a.md", "Fees that were over $2,475 came to $" + rows[0].fees);
      }`,
    );
    return ok("run_script", { path: "/scripts/fees.js" });
  };
  expect(await report("'/inbox/jobs.csv'")).toMatch(
    /1 finding:\n.*\$10830.9 is the sum of Fee .* Read properly, it is 7,520.65/,
  );
  expect(await report("(select distinct * from '/inbox/jobs.csv')")).not.toContain("finding");
});

test("a finding goes when the person gives the figure, though the file is the same", async () => {
  const said = ["Write the note"];
  const { note, ok } = await desk({ userMessages: () => said });
  expect(await note(`Sales were \${(${SUM}).toFixed(2)}.`)).toContain("1 finding");
  said.push("The repeated order is genuine");
  await ok("present", FILE);
});

describe("waivers", () => {
  test("each is for one finding, and reaches the host and the caption", async () => {
    const { note, ok, refused, presented } = await desk();
    await note("The budget is $48,300, and the reserve was $7,450.");
    expect(await refused("present", { ...FILE, accept: "Both are fine" })).toMatch(
      /\[typed-figure-1\]\n.*\[typed-figure-2\]$/,
    );
    const accept = { "typed-figure-1": "From the board's call" };
    expect(await refused("present", { ...FILE, accept })).toMatch(/1 finding with no reason[^\n]*\n- line 1: \$7,450 /);
    expect(await ok("present", { ...FILE, accept: { ...accept, "typed-figure-2": "From the bank" } })).toContain(
      "2 findings waived",
    );
    expect(presented).toMatchObject([
      {
        accepted: "From the board's call\nFrom the bank",
        waivers: [{ finding: { kind: "typed-figure" }, reason: "From the board's call" }, { reason: "From the bank" }],
        caption: expect.stringMatching(
          /^The note\n.*\$48,300.*Reason: From the board's call\n.*\$7,450.*From the bank$/,
        ),
      },
    ]);
  });

  test("a reason by itself doesn't cover a second kind of finding", async () => {
    const { note, refused } = await desk();
    await note("Dear {{name}}, the budget is $48,300.");
    expect(await refused("present", { ...FILE, accept: "It is a template" })).toContain("[typed-figure]");
  });
});

test("a figure from the host's userMessages or from ask_user is the person's own", async () => {
  const { note, ok } = await desk({ userMessages: () => ["Our budget is 48.3k"], onAsk: () => "Keep 7450 back" });
  await ok("ask_user", { question: "What is the reserve?" });
  expect(await note("The budget is $48,300, and the reserve was $7,450.")).not.toContain("finding");
});

test("a figure isn't made true by a run that only prints it", async () => {
  const { note, run } = await desk();
  await run("return 48300", "echo");
  expect(await note("The budget is $48,300.")).toContain("$48,300 is typed in /scripts/job.js, line 3");
});

test("a file written by hand is held against the inbox", async () => {
  const { fs, ok, refused } = await desk();
  await fs.writeFile("/out/a.md", "Sales were $1,916.10.");
  expect(await refused("present", FILE)).toContain("exactly repeated row");
  await fs.writeFile("/out/a.md", "Sales were $1,605.85.");
  await ok("present", FILE);
});

describe("the reply says what was not checked", () => {
  test("with no module that reads figures", async () => {
    const { note, ok, presented } = await desk({ stdlib: [] });
    await note("The budget is $48,300.");
    expect(await ok("present", FILE)).toContain("Checked: its form.\nNot checked: its figures, since no module");
    expect(presented[0].checked).toEqual(["its form"]);
  });

  test("when an input is too large to load, and the others are still checked", async () => {
    const { fs, run, ok, presented } = await desk({ limits: { maxWholeFileBytes: 100_000 } });
    await fs.writeFile("/inbox/big.csv", `Order,Amount\n${"A1,2.5\n".repeat(20_000)}`);
    const reply =
      await run(`for await (const piece of (await import("node:fs")).createReadStream("/inbox/big.csv")) void piece;
      await fs.writeFile("/out/a.md", "Sales were " + (${SUM}).toFixed(2) + ", and rent was $48,300.")`);
    expect(reply).toMatch(/1 finding:\n.*exactly repeated row/);
    await ok("present", { ...FILE, accept: "It is real" });
    expect(presented[0].unchecked).toContain(
      "its figures against /inbox/big.csv (too large to check), which could not be read",
    );
  });

  test("when nothing shows that a typed number is a result, or that a total is of its rows", async () => {
    const { note, ok } = await desk();
    await note("Mahngebühr: 17,50 €\n\n| Ort | Netto |\n|---|---|\n| Bonn | 20 |\n| Köln | 30 |\n| Total TTC | 60 |");
    expect(await ok("present", FILE)).toMatch(/Not checked: totals that .* "Total TTC".* typed numbers .* 17,50 €/);
  });

  test("when a picture may hold the figure", async () => {
    const { fs, note, ok } = await desk();
    await fs.writeFile("/inbox/receipt.png", new Uint8Array([0x89, 0x50, 0x4e, 0x47, 0, 0, 0, 1]));
    await note("The bill was $483.20.");
    expect(await ok("present", FILE)).toContain(
      "Not checked: typed amounts such as $483.20, which may be in /inbox/receipt.png",
    );
  });
});

describe("a folder that a run listed", () => {
  test("makes its output stale when it gains a file, until the script runs again", async () => {
    const { fs, ok, refused, run } = await desk();
    await run('await fs.writeFile("/out/a.md", (await fs.readdir("/inbox")).map(({ name }) => name).join())');
    await fs.writeFile("/inbox/more.csv", SALES);
    expect(await refused("present", FILE)).toContain("/inbox/more.csv was added to /inbox after it was made");
    await ok("run_script", { path: "/scripts/job.js" });
    await ok("present", FILE);
  });

  test("gains nothing by the run's own output, or by what is made from it", async () => {
    const { ok, run } = await desk();
    await run('await fs.writeFile("/out/a.md", "Files: " + (await fs.glob("/out/*.md")).length)');
    await run('await fs.writeFile("/out/b.md", await fs.readFile("/out/a.md"))', "copy");
    await ok("present", FILE);
  });
});

test("a search for a typed figure that breaks off keeps what was found before it", async () => {
  const broken = defineAdapter({
    name: "ledgers",
    description: "Ledgers",
    types: "",
    create: () => ({}),
    handles: { extensions: [".ledger"] },
    text() {
      throw new Error("the ledger is locked");
    },
  });
  const { fs, note, call, presented } = await desk({ stdlib: [spreadsheets(), broken] });
  await fs.writeFile("/inbox/old.ledger", "x");
  const typed = "\nProfit was $48,342.75.";
  expect(await note(`Sales were \${(${SUM}).toFixed(2)}.${typed}`)).toContain("with 1 exactly repeated row counted");
  await note(`Sales were \${(${SUM} - 310.25).toFixed(2)}.${typed}`);
  await call("present", FILE);
  expect(presented[0].unchecked).toContain("typed amounts, since the ledger is locked");
});
