import { expect, test } from "vitest";
import {
  appearanceOf,
  cell,
  control,
  field,
  instruction,
  paragraph,
  run,
  table,
  wordCalls,
  wordFile,
} from "./word-files.js";

let lastId = 0;
const mark = (name, content = "", more = "", author = "Ada") =>
  `<w:${name} w:id="${++lastId}" w:author="${author}" ${more}>${content}</w:${name}>`;
const deleted = (content, author?) =>
  mark(
    "del",
    content
      .replaceAll("w:t ", "w:delText ")
      .replaceAll("w:t>", "w:delText>")
      .replaceAll("w:instrText", "w:delInstrText"),
    "",
    author,
  );
const ended = (name, more = "") => `<w:pPr>${more}<w:rPr>${mark(name)}</w:rPr></w:pPr>`;
const p = (...content) => `<w:p>${content.join("")}</w:p>`;
const range = (name, more = "") => [mark(`${name}RangeStart`, "", more), `<w:${name}RangeEnd w:id="${lastId}"/>`];
const changed = (name, old) => mark(`${name}Change`, `<w:${name}>${old}</w:${name}>`);
const [A, B, C, END] = ["a", "b", "c", "end"].map((text) => paragraph(text));
const CENTRED = '<w:jc w:val="center"/>';
const rows = (...content) =>
  `<w:tbl><w:tblPr/><w:tblGrid/>${content.map((row) => `<w:tr>${row}</w:tr>`).join("")}</w:tbl>`;

function trackedControl(kind, content) {
  const [first, second] = [range(`customXml${kind}`), range(`customXml${kind}`)];
  return first[0] + control("", first[1] + content + second[0]) + second[1];
}

function moved(name, make) {
  const [start, end] = range(name, 'w:name="move1"');
  return start + make(p(ended(name), mark(name, run("b")))) + end;
}

const x = "<m:r><m:t>x</m:t></m:r>";
const root = (control) => `<m:rad><m:radPr>${control}</m:radPr><m:deg/><m:e>${x}</m:e></m:rad>`;
const SPANNED = '<w:gridSpan w:val="2"/>';
const LISTED = '<w:ilvl w:val="0"/><w:numId w:val="1"/>';
const section = (width, more = "") => `<w:sectPr><w:pgSz w:w="${width}"/>${more}</w:sectPr>`;

// Each is: the tracked body, the body when it is accepted, and when it is rejected.
test.for(
  Object.entries({
    text: [p(run("a"), deleted(run("b")), mark("ins", run("c") + deleted(run("d")))), p(run("ac")), p(run("ab"))],
    "a deleted paragraph mark": [p(ended("del", CENTRED), run("a")) + B, p(run("ab")), paragraph("a", CENTRED) + B],
    "inserted paragraphs at the end": [A + p(ended("ins"), mark("ins", run("b"))), A + B, A],
    "a paragraph mark before a table": [
      p(ended("del"), run("a")) + rows(cell(B)) + END,
      A + rows(cell(B)) + END,
      A + rows(cell(B)) + END,
    ],
    "a table that was inserted with the paragraph mark before it": [
      p(ended("ins"), run("a")) + rows(`<w:trPr>${mark("ins")}</w:trPr>${cell(C)}`) + B,
      A + rows(cell(C)) + B,
      A + B,
    ],
    "a table that another author inserted where a paragraph was split": [
      p(ended("ins"), run("a")) + rows(`<w:trPr>${mark("ins", "", "", "Bo")}</w:trPr>${cell(C)}`) + B,
      A + rows(cell(C)) + B,
      p(run("ab")),
    ],
    "a move": [moved("moveFrom", String) + A + moved("moveTo", String) + END, A + B + END, B + A + END],
    "a moved control": [
      moved("moveFrom", (b) => trackedControl("MoveFrom", b)) +
        A +
        moved("moveTo", (b) => trackedControl("MoveTo", b)) +
        END,
      A + control("", B) + END,
      control("", B) + A + END,
    ],
    "a moved table": [
      moved("moveFrom", (b) => rows(cell(b))) + A + moved("moveTo", (b) => rows(cell(b))) + END,
      A + rows(cell(B)) + END,
      rows(cell(B)) + A + END,
    ],
    "a deleted control": [p(trackedControl("Del", run("a"))), A, p(control("", run("a")))],
    rows: [
      rows(`<w:trPr>${mark("del")}</w:trPr>${cell(A)}`, `<w:trPr>${mark("ins")}</w:trPr>${cell(B)}`) + END,
      rows(cell(B)) + END,
      rows(cell(A)) + END,
    ],
    "a whole table": [rows(`<w:trPr>${mark("del")}</w:trPr>${cell(A)}`) + END, END, rows(cell(A)) + END],
    "a deleted cell": [
      rows(cell(A) + cell(B, mark("cellDel")), cell(A) + cell(C)) + END,
      rows(cell(A, SPANNED), cell(A) + cell(C)) + END,
      rows(cell(A) + cell(B), cell(A) + cell(C)) + END,
    ],
    "an inserted column": [
      rows(cell(A) + cell(B, mark("cellIns"))) + END,
      rows(cell(A) + cell(B)) + END,
      rows(cell(A)) + END,
    ],
    "merged cells": [
      rows(cell(A, mark("cellMerge", "", 'w:vMerge="rest"') + changed("tcPr", ""))) + END,
      rows(cell(A, '<w:vMerge w:val="restart"/>')) + END,
      rows(cell(A)) + END,
    ],
    formatting: [
      p(`<w:pPr>${CENTRED}${changed("pPr", "")}</w:pPr>`, run("a", `<w:b/>${changed("rPr", "<w:i/>")}`)),
      p(`<w:pPr>${CENTRED}</w:pPr>`, run("a", "<w:b/>")),
      p(run("a", "<w:i/>")),
    ],
    numbering: [
      paragraph("a", `<w:numPr>${LISTED}${mark("numberingChange")}${mark("ins")}</w:numPr>`),
      paragraph("a", `<w:numPr>${LISTED}</w:numPr>`),
      A,
    ],
    "changed numbering": [
      paragraph("a", changed("pPr", `<w:numPr>${LISTED}${mark("numberingChange")}</w:numPr>`)),
      A,
      paragraph("a", `<w:numPr>${LISTED}</w:numPr>`),
    ],
    "a section's set-up": [
      A + section(9000, changed("sectPr", '<w:pgSz w:w="8000"/>')),
      A + section(9000),
      A + section(8000),
    ],
    "a section break": [
      p(`<w:pPr><w:rPr>${mark("ins")}</w:rPr>${section(9000)}</w:pPr>`) + A,
      p(`<w:pPr>${section(9000)}</w:pPr>`) + A,
      A,
    ],
    "a field": [p(run("a"), deleted(field("DATE", "b"))), A, p(run("a"), field("DATE", "b"))],
    "a field with a piece that is not marked": [
      p(mark("ins", field(`</w:ins>${instruction("DATE")}<w:ins w:id="900" w:author="Ada">`, "b")), run("a")),
      p(field("DATE", "b"), run("a")),
      A,
    ],
    "an equation": [
      p(`<m:oMath>${root(`<m:ctrlPr>${mark("del")}</m:ctrlPr>`)}<m:r>${mark("ins", "<m:t>x</m:t>")}</m:r></m:oMath>`),
      p(`<m:oMath>${x}${x}</m:oMath>`),
      p(`<m:oMath>${root("")}</m:oMath>`),
    ],
  }),
)("accepts and rejects %s", async ([, [tracked, accepted, rejected]]) => {
  const { call, files, settled } = wordCalls({ "a.docx": wordFile(tracked) });
  const id = (await call("revisions", "a.docx")).changes.map((change) => change.id);
  for (const [op, body] of [
    ["accept", accepted],
    ["reject", rejected],
  ] as const) {
    expect(await settled("a.docx", op)).toBe(appearanceOf(wordFile(body)));
    await call("edit", "a.docx", [{ op, id }], { output: "b.docx" });
    expect(appearanceOf(files.get("b.docx"))).toBe(appearanceOf(wordFile(body)));
  }
});

test("revisions lists each change once, and they can be settled by author or id", async () => {
  const body =
    p(
      ended("ins"),
      run("Pay "),
      deleted(run("six") + run("ty", "<w:b/>"), "Bo"),
      mark("ins", run("thir")),
      mark("ins", run("ty")),
    ) +
    moved("moveFrom", String) +
    p(run("Now", `<w:b/>${changed("rPr", "")}`)) +
    moved("moveTo", String) +
    END;
  const { call, text } = wordCalls({ "a.docx": wordFile(body) });
  const { changes } = await call("revisions", "a.docx");
  expect(changes).toMatchObject([
    { type: "deletion", author: "Bo", text: "sixty", where: "body", paragraph: "Pay thirty" },
    { type: "insertion", author: "Ada", text: "thirty\n" },
    { type: "move", text: "b\n" },
    { type: "formatting", text: "Now", properties: ["b"] },
  ]);
  await expect(call("edit", "a.docx", [{ op: "accept", author: "Adam" }])).rejects.toThrow(/Did you mean "Ada"/);
  await expect(call("edit", "a.docx", [{ op: "accept", id: 9999 }])).rejects.toThrow(
    /no tracked change has the id 9999/,
  );
  await call("edit", "a.docx", [
    { op: "reject", author: "bo" },
    { op: "reject", id: changes[2].id },
  ]);
  expect(await text("a.docx")).toBe("Pay sixtythirty\nb\nNow\nend");
  expect((await call("revisions", "a.docx")).changes.map(({ id }) => id)).toEqual([changes[1].id, changes[3].id]);
});

test("a note goes with the text that refers to it, and comes back with it", async () => {
  const footnotes = `<w:footnote w:id="1">${paragraph("Secret")}</w:footnote>`;
  const desk = wordCalls({
    "a.docx": wordFile(p(run("Claim"), '<w:r><w:footnoteReference w:id="1"/></w:r>') + END, { footnotes }),
  });
  await desk.call("edit", "a.docx", [{ op: "delete", paragraph: "Claim" }], { track: "Us" });
  const [{ id }] = (await desk.call("revisions", "a.docx")).changes;
  await desk.call("edit", "a.docx", [{ op: "reject", id }], { output: "b.docx" });
  expect(await desk.text("b.docx")).toBe("Claim[1]\nend\n[1] Secret");
  await desk.call("edit", "a.docx", [{ op: "accept" }]);
  expect(desk.markup("a.docx", "word/footnotes.xml")).not.toMatch(/Secret|w:footnote /);
});

test("compare marks the words, rows, formats and notes that differ, and nothing else", async () => {
  const version = (days, format, note, ...items) =>
    wordFile(
      p(run(`Pay within ${days} days`), run(" in full", format), '<w:r><w:footnoteReference w:id="1"/></w:r>') +
        table(["Item", "Fee"], ...items) +
        END,
      {
        footnotes: `<w:footnote w:id="1">${paragraph(note)}</w:footnote>`,
      },
    );
  const { call } = wordCalls({
    "a.docx": version("sixty", "", "Net of tax", ["Desk", "$1,200"], ["Lamp", "$40"]),
    "b.docx": version("thirty", "<w:b/>", "Gross of tax", ["Desk", "$1,350"]),
  });
  expect(await call("compare", "a.docx", "b.docx", "c.docx", { author: "Them" })).toEqual({
    path: "c.docx",
    changes: 8,
  });
  expect((await call("revisions", "c.docx")).changes.map(({ type, text }) => `${type} ${text}`)).toEqual([
    "deletion sixty",
    "insertion thirty",
    "formatting  in full",
    "deletion $1,200",
    "insertion $1,350",
    "deletion Lamp\n$40\n",
    "deletion Net",
    "insertion Gross",
  ]);
  expect((await call("compare", "a.docx", "a.docx", "c.docx")).changes).toBe(0);
});
