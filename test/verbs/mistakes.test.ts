// What small models get wrong, and what they are told.
import { createMemorySecretStore, documents, secret, slides, spreadsheets } from "foundry-workbench/stdlib";
import { expect, test } from "vitest";
import { open } from "../support/workbench.js";

async function bench() {
  const opened = await open({ stdlib: [documents(), spreadsheets(), slides()], onPresent: () => {} });
  await opened.fs.writeFile("/inbox/sales.csv", "a\n1\n");
  await opened.fs.writeFile("/scripts/k.js", "export default () => {\n  const a = 1;\n  return a;\n};\n");
  return opened;
}

test.for([
  ["describe", { path: "sales.csv" }, 'must be absolute: did you mean "/inbox/sales.csv"?'],
  ["describe", { path: "/workspace/sales.csv" }, "Did you mean /inbox/sales.csv?"],
  ["describe", { path: "/inbx/sales.csv" }, "Did you mean /inbox/sales.csv?"],
  ["describe", { path: "/out/report.pdf" }, "/out is empty."],
  ["read_file", { path: "/std/env:documents/README.md" }, "Did you mean /std/documents/README.md?"],
  ["read_file", { path: "env:documents" }, 'did you mean "/std/documents"?'],
  ["read_file", { path: "/std/documents" }, "not a file. /std/documents holds README.md, index.d.ts."],
  ["read_file", { path: "/skills/nothing-like-it.md" }, "Use ls on /skills"],
  ["read_file", { path: "/inbox/sales.csv", page: 1 }, "Leave out page"],
  ["run_script", { path: "/scripts/k" }, "Did you mean /scripts/k.js?"],
  ["run_script", { code: "1 + 1" }, "Save code with write_file first"],
  ["present", { path: "/out/a.md", caption: "A", accept: true }, "accept is a reason, in words"],
  ["edit_file", { path: "/scripts/k.js", old_str: "2\t  const a = 1;", new_str: "" }, "is there:\n  const a = 1;"],
  ["edit_file", { path: "/scripts/k.js", old_str: "= 1", new_str: "= (" }, "The edit was not made"],
] as const)("%s %j is answered with %j", async ([verb, input, advice]) => {
  expect(await (await bench()).refused(verb, input)).toContain(advice);
});

test.for([
  ['await read("/inbox/sales.csv")', 'add `import { read } from "env:spreadsheets"`.'],
  ["new ExcelJS.Workbook()", 'add `import ExcelJS from "exceljs"`.'],
  ["new PDFDocument()", 'add `import PDFDocument from "pdfkit"`.'],
  ["slides.create()", 'add `import slides from "env:slides"`.'],
  ['path.join("a")', 'add `import path from "node:path"`.'],
  ['csv.parse("a")', 'add `import { csv } from "env:std"`.'],
  ['await present("/out/a.md")', "can't call a tool such as present"],
  ['await (await import("env:spreadsheets")).read("/inbox/sales.csv", { limit: +args.n })', "NaN means that"],
  ["args.row.amount", "missing, or has another name"],
  ["const rows = {}; rows.map(String)", "That is not an array"],
  ["const rows = {}; for (const row of rows);", "That is not an array"],
  ['await fs.readFile("/inbox/sale.csv")', "Did you mean /inbox/sales.csv?\n"],
  ['await (await import("env:spreadsheets")).read("sales.csv")', 'did you mean "/inbox/sales.csv"?\n'],
  ['(await import("node:fs")).readFileSync("sales.csv")', "Did you mean /inbox/sales.csv?\n"],
])("a script with %j is answered with %j, and its line", async ([body, advice]) => {
  const { refused, save } = await bench();
  const message = await refused("run_script", { path: await save(body) });
  expect(message).toContain(advice);
  expect(message).toContain(`\n      3 | ${body}\n`);
});

test("the line that is quoted hides a secret that the script handed over", async () => {
  const { refused, save } = await open({ stdlib: [secret({ store: createMemorySecretStore({}), allowWrite: true })] });
  const body = 'await (await import("env:secret")).set("key", "opensesame"); throw new Error("no")';
  const message = await refused("run_script", { path: await save(body) });
  expect([message.includes("3 | await"), message.includes("opensesame")]).toEqual([true, false]);
});

test("a variable that only shares its name with one of Node's modules gets no import", async () => {
  const { refused, save } = await bench();
  expect(await refused("run_script", { path: await save("return url") })).not.toContain("import");
});

test("a call that succeeds but can't be what was meant says so", async () => {
  const { ok, save } = await bench();
  expect(await ok("run_script", { path: await save("return { total: 1 + args.amount }") })).toMatch(
    /result: \{"total":null\}\nstderr:\nThe result has NaN at "total"/,
  );
  expect(await ok("run_script", { path: await save("") })).toMatch(/\nIt returned, printed and changed nothing\.$/);
  expect(await ok("write_file", { path: "/scripts/a.py", content: "print(1)" })).toContain("can't be run here");
  expect(await ok("edit_file", { path: "/scripts/k.js", old_str: "= 1", new_str: "= 1" })).toContain("is unchanged");
});

test("input as JSON text, and UTF-8 however it is spelt, are taken as meant", async () => {
  const { fs, ok } = await bench();
  await ok("write_file", JSON.stringify({ path: "/out/a.md", content: "é", encoding: "UTF-8" }));
  expect(await fs.readFile("/out/a.md")).toBe("é");
});

test("text that is saved as a PDF is sent to the module that writes one", async () => {
  const { ok, refused } = await bench();
  await ok("write_file", { path: "/out/a.pdf", content: "# Report" });
  expect(await refused("present", { path: "/out/a.pdf", caption: "A" })).toContain("from a script, with env:documents");
});

test("read_file gives a Word file, or one page of a PDF or deck, where a module reads them", async () => {
  const { ok, refused, save } = await bench();
  const body = `const { pdf, docx } = await import("env:documents");
    const content = [{ text: "One" }, { pageBreak: true }, { text: "Two" }];
    await pdf.create("/tmp/a.pdf", { content });
    await docx.create("/tmp/a.docx", { content, header: "Draft" });
    await docx.edit("/tmp/a.docx", [{ op: "comment", on: "Two", text: "Why?" }], { track: "Legal", output: "/tmp/a.docx" });
    const { create } = await import("env:slides");
    await create({ title: "Q3", slides: [{ title: "Sales", bullets: ["Up"], notes: "Smile" }] }, "/tmp/a.pptx");`;
  await ok("run_script", { path: await save(body) });
  expect(await refused("read_file", { path: "/tmp/a.pdf" })).toContain('call read_file with "page":1');
  expect(await ok("read_file", { path: "/tmp/a.pdf", page: 2 })).toMatch(/^1\tTwo\b/);
  expect(await refused("read_file", { path: "/tmp/a.pdf", page: 3 })).toContain("its pages are 1 to 2");
  expect(await ok("read_file", { path: "/tmp/a.pptx", page: 2 })).toMatch(/^1\tSales\n2\tUp\n.*\[notes\]\n\d\tSmile$/s);
  expect(await ok("read_file", { path: "/tmp/a.docx" })).toMatch(
    /^1\t\[header\]\n2\tDraft\n3\t\[body\]\n4\tOne\n5\tTwo\n.*\[comment by Legal\]\n\d\tWhy\?$/s,
  );
  expect(await ok("read_file", { path: "/tmp/a.docx", start_line: 5, end_line: 5 })).toBe("5\tTwo");
  expect(await refused("read_file", { path: "/tmp/a.docx", page: 1 })).toContain("Leave out page");
  const { tools } = (await open({ stdlib: [spreadsheets()] })).env;
  expect(JSON.stringify(tools.find(({ name }) => name === "read_file"))).not.toContain("page");
});
