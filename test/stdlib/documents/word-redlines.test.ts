import { expect, test } from "vitest";
import { fuzzRandom, rounds } from "../../support/fuzz.js";
import { appearanceOf, cell, control, field, run, table, textBox, wordCalls, wordFile } from "./word-files.js";

const random = fuzzRandom();
const some = (most, make) => Array.from({ length: 1 + random.below(most) }, make);
const FORMATS = ["", "", "<w:b/>", "<w:i/>"];
const SETTINGS = ["", "", '<w:jc w:val="center"/>', '<w:ind w:left="400"/><w:rPr><w:b/></w:rPr>'];
const SECTION = '<w:sectPr><w:headerReference w:type="default" r:id="rId1"/></w:sectPr>';

/** Each word is different, so that any can be quoted. */
function writer() {
  let count = 0;
  const words = (most = 3) => some(most, () => `w${count++}x`).join(" ");
  const runs = () => {
    const text = `${words()} `;
    const cut = random.below(text.length);
    const format = random.pick(FORMATS);
    return (cut > 0 ? run(text.slice(0, cut), format) : "") + run(text.slice(cut), random.pick([format, ""]));
  };
  const inline = (depth) =>
    random.pick([
      runs,
      runs,
      runs,
      () => `<w:hyperlink w:anchor="top">${runs()}</w:hyperlink>`,
      () => control("", runs()),
      () => field("AUTHOR", words(1)) + run(" "),
      () => (depth > 0 ? runs() : runs() + textBox(paragraph(1))),
    ])();
  const paragraph = (depth) =>
    random() < 0.1
      ? "<w:p/>"
      : `<w:p><w:pPr>${random.pick(SETTINGS)}</w:pPr>${some(3, () => inline(depth)).join("")}</w:p>`;
  const row = () => [0, 1].map(() => cell(some(2, () => paragraph(1)).join(""))).join("");
  const block = () =>
    random.pick([
      () => paragraph(0),
      () => paragraph(0),
      () => control("", paragraph(1)),
      () => table(...some(3, row)) + paragraph(0),
    ])();
  return {
    words,
    block,
    file: (blocks) => wordFile(`${blocks.join("")}<w:p>${runs()}</w:p>${SECTION}`, { header: `<w:p>${runs()}</w:p>` }),
  };
}

function operationOn({ paragraphs }, words) {
  const tokens = random.pick(paragraphs).trim().split(/\s+/);
  const start = random.below(tokens.length);
  const quoted = tokens.slice(start, start + 1 + random.below(3));
  const [find, side] = [quoted.join(" "), random.pick(["after", "before"])];
  const reworded = quoted.flatMap((word) => random.pick([[word], [], [words()], [word, words()]])).join(" ");
  return random.pick([
    { op: "replace", find, with: reworded },
    { op: "replace", find, with: reworded },
    { op: "delete", find },
    { op: "delete", paragraph: find },
    { op: "insert", [side]: find, text: ` ${words()} ` },
    {
      op: "insert",
      [side]: find,
      content: some(2, () => random.pick([{ text: words() }, { heading: words() }, { bullets: [words()] }])),
    },
    {
      op: "insert",
      at: random.pick(["start", "end"]),
      content: [random.pick([{ text: words() }, { table: [[words()], [words()]] }])],
    },
    { op: "style", on: find, bold: true, align: random.pick([undefined, "right"]) },
    { op: "insertRows", [side]: find, rows: [[words()]] },
    { op: "deleteRows", row: find },
    { op: "setCell", row: find, column: 1, text: words() },
  ]);
}

/** Up to `most` operations that apply to "a.docx" in turn. Their result, untracked, is "b.docx". */
async function someEdits({ call, files, text }, words, most) {
  const operations = [];
  files.set("b.docx", files.get("a.docx"));
  for (let left = 1 + random.below(most); left > 0; left--) {
    const before = await call("extractText", "b.docx");
    if (before.paragraphs.length === 0) break;
    const operation = operationOn(before, words);
    const refusal = await call("edit", "b.docx", [operation]).then(() => undefined, String);
    if (refusal) expect(refusal).toMatch(/is not in the tables/);
    else operations.push(operation);
    if (operation.op === "replace") {
      const squeezed = (all) => all.replace(/[\s•]+/g, " ").trim();
      expect(squeezed(await text("b.docx"))).toBe(
        squeezed(squeezed(before.text).replace(operation.find, operation.with)),
      );
    }
  }
  return operations;
}

test("rejecting a tracked edit gives the original, and accepting it gives the untracked edit", async () => {
  for (let round = 0; round < rounds(25, 1500); round++) {
    const { words, block, file } = writer();
    const desk = wordCalls({ "a.docx": file(some(4, block)) });
    const operations = await someEdits(desk, words, 4);
    const about = `round ${round}: ${JSON.stringify(operations)}`;
    await desk.call("edit", "a.docx", operations, { track: "Us", output: "t.docx" });
    expect(await desk.settled("t.docx", "reject"), about).toBe(appearanceOf(desk.files.get("a.docx")));
    expect(await desk.settled("t.docx", "accept"), about).toBe(appearanceOf(desk.files.get("b.docx")));
  }
}, 600_000);

test("editing another author's redline leaves each author's changes their own", async () => {
  for (let round = 0; round < rounds(15, 1000); round++) {
    const { words, block, file } = writer();
    const desk = wordCalls({ "a.docx": file(some(3, block)) });
    const original = await desk.text("a.docx");
    await desk.call("edit", "a.docx", await someEdits(desk, words, 4), { track: "Them" });
    const theirs = await desk.text("a.docx");
    const operations = await someEdits(desk, words, 3);
    const about = `round ${round}: ${JSON.stringify(operations)}`;
    const insertedByThem = async (path) => {
      const { changes } = await desk.call("revisions", path);
      const own = changes.filter(({ author, type }) => author === "Them" && type === "insertion");
      return own.flatMap(({ text }) => text.match(/w\d+x/g) ?? []);
    };
    await desk.call("edit", "a.docx", operations, { track: "Us", output: "t.docx" });
    expect(await desk.text("t.docx"), about).toBe(await desk.text("b.docx"));
    expect(await insertedByThem("a.docx"), about).toEqual(expect.arrayContaining(await insertedByThem("b.docx")));
    await desk.call("edit", "t.docx", [{ op: "reject" }], { output: "r.docx" });
    expect(await desk.text("r.docx"), about).toBe(original);
    if (!desk.markup("t.docx").includes('"Us"')) continue;
    await desk.call("edit", "t.docx", [{ op: "reject", author: "Us" }]);
    expect(await desk.text("t.docx"), about).toBe(theirs);
  }
}, 600_000);

test("a comparison rejects to the first file, and accepts to the second", async () => {
  for (let round = 0; round < rounds(24, 1500); round++) {
    const { words, block, file } = writer();
    const blocks = some(5, block);
    const desk = wordCalls({ "a.docx": file(blocks) });
    if (round % 2 === 0) await someEdits(desk, words, 5);
    else
      desk.files.set("b.docx", file(blocks.flatMap((each) => random.pick([[each], [], [block(), each], [block()]]))));
    await desk.call("compare", "a.docx", "b.docx", "c.docx");
    expect(await desk.settled("c.docx", "reject"), `round ${round}`).toBe(appearanceOf(desk.files.get("a.docx")));
    expect(await desk.settled("c.docx", "accept"), `round ${round}`).toBe(appearanceOf(desk.files.get("b.docx")));
  }
}, 600_000);
