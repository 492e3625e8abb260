import sharp from "sharp";
import { describe, expect, test } from "vitest";
import { Package } from "../../../stdlib/formats/opc/package.js";
import { schemaErrors } from "../../support/schema.js";
import { cell, control, field, paragraph, run, table, wordCalls, wordFile } from "./word-files.js";

const opened = (...file: Parameters<typeof wordFile>) => wordCalls({ "a.docx": wordFile(...file) });
const partsOf = (bytes) => Package.open(bytes, "a.docx").parts;
const png = () =>
  sharp({ create: { width: 8, height: 8, channels: 3, background: "red" } })
    .png()
    .toBuffer();
const level = (at, text) =>
  `<w:lvl w:ilvl="${at}"><w:start w:val="1"/><w:numFmt w:val="decimal"/><w:lvlText w:val="${text}"/></w:lvl>`;
const numbering = `<w:abstractNum w:abstractNumId="0">${level(0, "%1.")}${level(1, "%1.%2")}</w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>`;
const numbered = (at) => `<w:pPr><w:numPr><w:ilvl w:val="${at}"/><w:numId w:val="1"/></w:numPr></w:pPr>`;
const heading = (text) => `<w:p>${numbered(0)}${run(text, "<w:b/>")}</w:p>`;
const clause = (text, more = "") => `<w:p>${numbered(1)}${run(text, '<w:sz w:val="22"/>')}${more}</w:p>`;
const CONTRACT = [
  heading("Payment"),
  clause("The Buyer’s debt is due in sixty days, see ", field("REF law \\r \\h", "2.1")),
  heading("Governing law"),
  clause("Governing law is English.", '<w:bookmarkStart w:id="1" w:name="law"/><w:bookmarkEnd w:id="1"/>'),
  table(["Item", "Fee"], ["Desk", "130 days"], ["Lamp", "130 days"]),
  paragraph("Signed"),
].join("");

async function changesOf({ call }) {
  return (await call("revisions", "a.docx")).changes.map(({ author, type, text }) => `${author} ${type} ${text}`);
}

describe("finding", () => {
  test.for([
    [
      { op: "replace", find: "due in sixy days", with: "" },
      /operations\[1\] \(replace\): "due in sixy days" is not in the document. Nearest: "due in sixty days,"/,
    ],
    [{ op: "replace", find: "30 days", with: "" }, /is not in the document. Nearest: "130 days"/],
    [{ op: "delete", find: "130 days" }, /2 time\(s\): 1: "130 days"; 2: .* occurrence/],
    [{ op: "setCell", row: "Desk", column: "Fees", text: "" }, /Did you mean "Fee"/],
    [{ op: "insertRows", rows: [[1, 2, 3]] }, /has 3 cells, and the table has 2/],
    [{ op: "style", on: "Signed", style: "Fancy" }, /no style "Fancy"/],
    [{ op: "insert", content: [] }, /exactly one of after, before, at/],
    [{ op: "reply", to: 4, text: "" }, /no comment with the id 4/],
  ] as const)("%j is refused, and nothing is written", async ([operation, message]) => {
    const { call, text } = opened(CONTRACT, { numbering });
    await expect(call("edit", "a.docx", [{ op: "delete", find: "English" }, operation])).rejects.toThrow(message);
    expect(await text("a.docx")).toContain("English");
  });

  test("only the words that differ are tracked, however the quotes were typed", async () => {
    const desk = opened(CONTRACT, { numbering });
    const operations = [
      { op: "replace", find: "Buyer's debt is due in sixty days", with: "Buyer's debt is due in thirty days" },
      { op: "replace", find: "130 days", with: "130 working days", in: "Lamp" },
    ];
    await desk.call("edit", "a.docx", operations, { track: "Us" });
    expect(await changesOf(desk)).toEqual(["Us deletion sixty", "Us insertion thirty", "Us insertion working "]);
    expect(await desk.text("a.docx")).toMatch(/Buyer’s debt.*Lamp\t130 working days/s);
  });
});

test.for([undefined, "Us"])("our words are never in another author's insertion (track: %s)", async (track) => {
  const desk = opened(`<w:p><w:ins w:id="1" w:author="Them">${control("", run("It is $100 now"))}</w:ins></w:p>`);
  await desk.call("replaceText", "a.docx", { $100: "$900" }, { track });
  expect(await desk.text("a.docx")).toBe("It is $900 now");
  const theirs = (await changesOf(desk)).filter((change) => change.startsWith("Them"));
  expect(theirs).toEqual([track ? "Them insertion It is $100" : "Them insertion It is ", "Them insertion  now"]);
});

test("new clauses take the look and numbering around them, and references to later ones follow", async () => {
  const { call, text, markup } = opened(CONTRACT, { numbering });
  await call("edit", "a.docx", [
    { op: "insert", before: "Governing law", content: [{ heading: "Notices" }, { text: "In writing." }] },
    { op: "insert", after: "3. Governing law", content: [{ text: "London courts." }] },
  ]);
  expect(await text("a.docx")).toContain(
    "see 3.2\n2. Notices\n2.1 In writing.\n3. Governing law\n3.1 London courts.\n3.2 Governing law is",
  );
  expect(markup("a.docx")).toMatch(
    /<w:b\/><\/w:rPr><w:t[^>]*>Notices.*<w:sz w:val="22"\/><\/w:rPr><w:t[^>]*>In writing/,
  );
  const { warnings } = await call("edit", "a.docx", [{ op: "delete", paragraph: "3. Governing law", through: "Lamp" }]);
  expect(await text("a.docx")).toMatch(/In writing.\nSigned$/);
  expect(warnings).toEqual(["the text still refers to 3.2, which was deleted."]);
});

test("text inserted after a section's last paragraph stays in that section", async () => {
  const { call, markup } = opened(
    paragraph("Wide", '<w:sectPr><w:pgSz w:orient="landscape"/></w:sectPr>') + paragraph("Tall"),
  );
  await call("edit", "a.docx", [{ op: "insert", after: "Wide", content: [{ text: "Also" }] }]);
  expect(markup("a.docx")).toMatch(/Wide.*landscape.*Also.*Tall/);
});

test("a raised figure stays raised, and a replaced field can't come back", async () => {
  const { call, text, markup } = opened(
    `<w:p>${run("10") + run("6", '<w:vertAlign w:val="superscript"/>') + run(" by ") + field("AUTHOR", "Ada")}</w:p>`,
  );
  await call("replaceText", "a.docx", { 106: "107", Ada: "Bo" });
  expect(await text("a.docx")).toBe("10^7 by Bo");
  expect(markup("a.docx")).not.toMatch(/AUTHOR|fldChar/);
});

test("a new row looks like the records, and not like the total", async () => {
  const total = ["Total", "1"].map((text) => cell(`<w:p>${run(text, "<w:b/>")}</w:p>`)).join("");
  const { call, text, markup } = opened(`${table(["Item", "Fee"], ["Desk", "1"], total)}<w:p/>`);
  await call("edit", "a.docx", [
    { op: "insertRows", before: "Total", rows: [["Lamp", 2]] },
    { op: "setCell", row: "Total", column: "fee", text: 2 },
    { op: "deleteRows", row: 2 },
  ]);
  expect(await text("a.docx")).toBe("Item\tFee\nLamp\t2\nTotal\t2");
  expect(markup("a.docx").match(/<w:b\/>/g)).toHaveLength(2);
});

test("replaced text doesn't survive in a bound control's data", async () => {
  const bound = control(
    '<w:dataBinding w:xpath="/ns0:deal[1]/ns0:client[1]" w:storeItemID="{1}"/><w:text/>',
    run("Alder Ltd"),
  );
  const { call, markup } = opened(`<w:p>${bound}</w:p>`, {}, (file) =>
    file.main.link(
      "customXml",
      file.createPart(
        { name: "customXml/item1.xml", contentType: "application/xml" },
        '<deal xmlns="urn:d"><client>Alder Ltd</client></deal>',
      ),
    ),
  );
  await call("edit", "a.docx", [{ op: "replace", find: "Alder", with: "Birch" }]);
  expect(markup("a.docx", "customXml/item1.xml")).toContain("<client>Birch Ltd</client>");
  expect(markup("a.docx")).toContain("dataBinding");
});

test("comments get replies, are resolved, and go with their text", async () => {
  const { call, markup } = opened(CONTRACT, { numbering });
  await call("edit", "a.docx", [{ op: "comment", on: "sixty days", text: "Too long", author: "Ada" }]);
  const [{ id }] = (await call("revisions", "a.docx")).comments;
  await call(
    "edit",
    "a.docx",
    [
      { op: "reply", to: id, text: "Agreed" },
      { op: "resolve", id },
    ],
    { track: "Bo" },
  );
  expect((await call("revisions", "a.docx")).comments).toMatchObject([
    { author: "Ada", text: "Too long", on: "sixty days", resolved: true },
    { author: "Bo", text: "Agreed", on: "sixty days", replyTo: id },
  ]);
  for (const operation of [
    { op: "delete", comment: id },
    { op: "delete", paragraph: "sixty" },
  ]) {
    await call("edit", "a.docx", [operation], { output: "b.docx" });
    const left = ["document", "comments", "commentsExtended"].map((name) => markup("b.docx", `word/${name}.xml`));
    expect(left.join("")).not.toMatch(/commentR|Agreed|<w15:commentEx /);
  }
});

test("a comment on a note's words goes on its number", async () => {
  const footnotes = `<w:footnote w:id="1">${paragraph("Source")}</w:footnote>`;
  const { call, markup } = opened('<w:p><w:r><w:footnoteReference w:id="1"/></w:r></w:p>', { footnotes });
  await call("edit", "a.docx", [{ op: "comment", on: "Source", text: "Which?" }]);
  expect(markup("a.docx")).toMatch(/commentRangeStart.*footnoteReference.*commentRangeEnd/);
});

test("a deleted picture leaves the file, and untouched parts keep their bytes", async () => {
  const { call, files, markup } = opened(CONTRACT, { numbering, header: paragraph("Top") });
  const header = markup("a.docx", "word/header1.xml");
  files.set("p.png", await png());
  await call("edit", "a.docx", [{ op: "insert", after: { table: 1 }, content: [{ image: "p.png" }] }]);
  expect((await call("describe", "a.docx")).images).toBe(1);
  await call("edit", "a.docx", [{ op: "delete", picture: 1 }]);
  expect(partsOf(files.get("a.docx")).filter(({ name }) => name.includes("media"))).toEqual([]);
  expect(markup("a.docx", "word/header1.xml")).toBe(header);
});

test("a template gives its styles, header and page, and none of its content", async () => {
  const styles = '<w:style w:type="paragraph" w:styleId="Titre1"><w:name w:val="heading 1"/></w:style>';
  const first = paragraph("Old", '<w:sectPr><w:headerReference w:type="default" r:id="rId1"/></w:sectPr>');
  const body = `${first}<w:p><w:r><w:footnoteReference w:id="1"/></w:r></w:p><w:sectPr><w:pgSz w:w="9000" w:h="9000"/></w:sectPr>`;
  const { call, text, markup, files } = opened(body, {
    header: paragraph("Alder Ltd"),
    styles,
    footnotes: `<w:footnote w:id="1">${paragraph("Old")}</w:footnote>`,
  });
  await call("create", "b.docx", { content: [{ heading: "Plan" }, { text: "New" }] }, { template: "a.docx" });
  expect(await text("b.docx")).toBe("Alder Ltd\nPlan\nNew");
  expect(markup("b.docx")).toMatch(/"Titre1".*headerReference.*w:w="9000"/);
  expect(partsOf(files.get("b.docx")).filter((part) => part.text().includes("Old"))).toEqual([]);
});

test("a file that is created, redlined and compared meets the schema", async () => {
  const { call, files } = wordCalls({ "p.png": await png() });
  const content = [
    { heading: "Terms" },
    { text: "Pay now." },
    { bullets: ["One"], numbered: true },
    { table: [["Item"], ["Desk"], ["Lamp"]], caption: "Fees" },
    { image: "p.png" },
  ];
  await call("create", "a.docx", { title: "Deal", footer: "Draft", content });
  await call("create", "old.docx", {
    landscape: true,
    content: [{ text: "Pay later." }, { bullets: ["Two"] }, { image: "p.png", width: 90 }],
  });
  await call("compare", "old.docx", "a.docx", "a.docx");
  const { changes } = await call(
    "edit",
    "a.docx",
    [
      { op: "comment", on: "Pay now", text: "Why?" },
      { op: "replace", find: "Pay now", with: "Pay\tsoon" },
      { op: "style", on: "Terms", italic: true, underline: true, highlight: true, color: "#c00000", align: "justify" },
      { op: "insertRows", rows: [["Chair"]] },
      { op: "deleteRows", row: "Desk" },
      { op: "insert", at: "end", content },
    ],
    { track: "Us" },
  );
  await call("edit", "a.docx", [{ op: "reply", to: changes[0].match(/\d+/)[0], text: "So." }]);
  expect(await schemaErrors(files.get("a.docx"), "docx")).toEqual([]);
}, 60_000);

test.for([
  [["Desk", "Total"], "Item Desk New Total"],
  [["Desk", "Subtotal", "VAT", "Total"], "Item Desk New Subtotal VAT Total"],
  [["Desk", "Subtotal", "Lamp", "Subtotal", "Total"], "Item Desk Subtotal Lamp New Subtotal Total"],
  [["Desk", "Total care plan"], "Item Desk Total care plan New"],
] as const)("a new row goes above the totals of %j", async ([labels, expected]) => {
  const { call, text } = opened(table(["Item"], ...labels.map((label) => [label])) + paragraph(""));
  await call("edit", "a.docx", [{ op: "insertRows", rows: [["New"]] }]);
  expect((await text("a.docx")).replaceAll("\n", " ")).toBe(expected);
});

test("an inserted phrase doesn't run into its neighbours", async () => {
  const { call, text } = opened(paragraph("Interest is 8% a year (fixed) on the fee."));
  await call("edit", "a.docx", [
    { op: "insert", after: "8%", text: "above base rate" },
    { op: "insert", before: "fixed", text: "for now" },
    { op: "insert", after: "fee", text: "s and costs" },
    { op: "insert", after: "costs", text: ", if any" },
  ]);
  expect(await text("a.docx")).toBe(
    "Interest is 8% above base rate a year (for now fixed) on the fees and costs, if any.",
  );
});

test("a comment can be on words that a tracked change deletes, ours or theirs", async () => {
  const theirs =
    '<w:del w:id="1" w:author="Them"><w:r><w:delText xml:space="preserve"> in total, ever</w:delText></w:r></w:del>';
  const desk = opened(`${paragraph("Fees may rise.")}<w:p>${run("The cap is £5") + theirs}</w:p>`);
  const operations = [
    { op: "delete", paragraph: "may rise" },
    { op: "comment", on: "may rise", text: "No." },
    { op: "comment", on: "in total", text: "Why?" },
  ];
  await desk.call("edit", "a.docx", operations, { track: "Us" });
  const { comments } = await desk.call("revisions", "a.docx");
  expect(comments.map(({ on }) => on)).toEqual(["may rise", "in total"]);
  expect(await schemaErrors(desk.files.get("a.docx"), "docx")).toEqual([]);
  await desk.call("edit", "a.docx", [{ op: "reject" }]);
  expect(await desk.text("a.docx")).toBe("Fees may rise.\nThe cap is £5 in total, ever");
});

test("a name that is replaced throughout leaves the properties too, and a warning says where it stays", async () => {
  const desk = wordCalls();
  await desk.call("create", "a.docx", { title: "For Acme", content: [{ text: "Acme pays." }] });
  await desk.call("edit", "a.docx", [{ op: "comment", on: "pays", text: "Ask Acme." }]);
  const { warnings } = await desk.call("replaceText", "a.docx", { Acme: "Alder" }, { output: "b.docx" });
  expect(desk.markup("b.docx", "docProps/core.xml")).toContain("For Alder");
  expect(warnings).toEqual([`"Acme" is still in the file's comments.`]);
  const edited = await desk.call("edit", "a.docx", [{ op: "replace", find: "Acme", with: "Alder", all: true }]);
  expect(edited.warnings).toEqual([`"Acme" is still in the file's properties, comments.`]);
});

test("what is added to a Strict file is Strict", async () => {
  const file = Package.open(wordFile(paragraph("Signed")), "a.docx");
  for (const part of file.parts)
    part.replace(
      part
        .text()
        .replace(
          /schemas.openxmlformats.org\/(wordprocessingml|drawingml|officeDocument)\/2006/g,
          "purl.oclc.org/ooxml/$1",
        ),
    );
  const { call, files } = wordCalls({ "a.docx": file.toBytes(), "a.png": await png() });
  const chart = { type: "bar", labels: ["A"], series: [{ name: "B", values: [1] }] };
  const content = [{ markdown: "- One[^1]\n\n[^1]: Note" }, { image: "a.png" }, { chart }];
  await call("edit", "a.docx", [
    { op: "comment", on: "Signed", text: "Yes" },
    { op: "insert", at: "end", content },
  ]);
  const markup = partsOf(files.get("a.docx")).filter(({ name }) => /\.(xml|rels)$/.test(name));
  expect(markup.map(({ name }) => name)).toEqual(expect.arrayContaining(["word/comments.xml", "word/footnotes.xml"]));
  expect(
    markup
      .filter((part) => /openxmlformats.org\/(word|drawing|officeDocument)/.test(part.text()))
      .map(({ name }) => name),
  ).toEqual([]);
});

test("deleted words leave no spare space", async () => {
  const { call, text } = opened(paragraph("Also fees may only rise at any time."));
  await call(
    "edit",
    "a.docx",
    ["Also", "only", "at any time"].map((find) => ({ op: "delete", find })),
  );
  expect(await text("a.docx")).toBe("fees may rise.");
});

test("words that are read but can't be edited are named as such", async () => {
  const { call } = opened(`<w:p>${run("Fee: ")}<m:oMath><m:r><m:t>F=2a</m:t></m:r></m:oMath></w:p>`);
  await expect(call("edit", "a.docx", [{ op: "delete", find: "F=2a" }])).rejects.toThrow(/equation.*can't be edited/);
});
