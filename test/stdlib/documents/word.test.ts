import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Package } from "../../../stdlib/formats/opc/package.js";
import { Replacer } from "../../../stdlib/formats/text/replace-text.js";
import { desk } from "./desk.js";
import { cell, paragraph, run, textBox, wordFile } from "./word-files.js";

async function extracted(body, parts = {}) {
  const { call } = await desk({ "/inbox/a.docx": wordFile(body, parts) });
  return call("docx.extractText", "/inbox/a.docx");
}

describe("docx.extractText", () => {
  test("reads headers, text boxes, notes, footers and comments", async () => {
    const body = `<w:p>${run("Claim")}<w:r><w:footnoteReference w:id="7"/></w:r>${textBox(paragraph("Boxed"))}</w:p>`;
    const result = await extracted(body, {
      header: paragraph("Top"),
      footer: paragraph("Foot"),
      footnotes: `<w:footnote w:id="0">${paragraph("Rule")}</w:footnote><w:footnote w:id="7">${paragraph(" Source")}</w:footnote>`,
      comments: `<w:comment w:id="0" w:author="Ada">${paragraph("Check this")}</w:comment>`,
    });
    expect(result.text).toBe("Top\nClaim[1]\nBoxed\n[1] Source\nFoot");
    expect(result.comments).toEqual([{ id: 0, author: "Ada", text: "Check this" }]);
    expect(result.paragraphs).toHaveLength(5);
  });

  test("accepts tracked changes, and leaves out hidden text and field codes", async () => {
    const { text } = await extracted(`<w:p><w:pPr><w:tabs><w:tab/></w:tabs></w:pPr>${run("Pay ")}
      <w:del>${run("ten")}</w:del><w:ins>${run("two")}</w:ins><w:moveFrom>${run("gone")}</w:moveFrom>
      ${run("secret", "<w:vanish/>")}<w:r><w:instrText>PAGE</w:instrText><w:tab/></w:r>
      <m:oMath><m:f><m:num><m:t>1</m:t></m:num><m:den><m:t>2</m:t></m:den></m:f></m:oMath></w:p>`);
    expect(text).toBe("Pay two\t1/2");
  });

  test("keeps a table's cells in their columns", async () => {
    const rows = [
      cell(paragraph("Item")) + cell(paragraph("Debit")) + cell(paragraph("Credit")),
      `<w:sdt><w:sdtContent>${cell(paragraph("Two") + paragraph("lines"))}</w:sdtContent></w:sdt>${cell("<w:p/>")}${cell(paragraph("40"))}`,
      `<w:trPr><w:del/></w:trPr>${cell(paragraph("Deleted"))}`,
      cell(paragraph("Total"), '<w:gridSpan w:val="2"/>') + cell(paragraph("40")),
    ];
    const { text } = await extracted(`<w:tbl>${rows.map((row) => `<w:tr>${row}</w:tr>`).join("")}</w:tbl>`);
    expect(text).toBe("Item\tDebit\tCredit\nTwo lines\t\t40\nTotal\t\t40");
  });

  test("numbers clauses as Word does", async () => {
    const level = (at, format, text) =>
      `<w:lvl w:ilvl="${at}"><w:start w:val="1"/><w:numFmt w:val="${format}"/><w:lvlText w:val="${text}"/></w:lvl>`;
    const restart = '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="9"/></w:lvlOverride>';
    const numbering = `<w:abstractNum w:abstractNumId="0">${level(0, "upperRoman", "%1.")}${level(1, "lowerLetter", "%1(%2)")}</w:abstractNum>
      <w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num><w:num w:numId="2"><w:abstractNumId w:val="0"/>${restart}</w:num>`;
    const items = [
      [1, 0],
      [1, 1],
      [1, 1],
      [1, 0],
      [1, 1],
      [2, 0],
      [2, 0],
    ].map(([list, at]) => paragraph("x", `<w:numPr><w:ilvl w:val="${at}"/><w:numId w:val="${list}"/></w:numPr>`));
    const { text } = await extracted(items.join(""), { numbering });
    expect(text.replaceAll(" x", "").split("\n")).toEqual(["I.", "I(a)", "I(b)", "II.", "II(a)", "IX.", "X."]);
  });
});

test("headings are found in any language, and grep cites them", async () => {
  const styles = '<w:style w:styleId="berschrift2"><w:name w:val="heading 2"/></w:style>';
  const body = paragraph("Risiken", '<w:pStyle w:val="berschrift2"/>') + paragraph("Ein Lieferant");
  const { call, verb } = await desk({ "/inbox/a.bin": wordFile(body, { styles }) });
  expect(await call("describe", "/inbox/a.bin")).toMatchObject({ headings: [{ level: 2, text: "Risiken" }], words: 3 });
  expect(await verb("grep", { pattern: "Lieferant", path: "/inbox/a.bin" })).toMatch(
    /section "Risiken".*Ein Lieferant/,
  );
});

test("a Word file that is cut short is named as damaged", async () => {
  const { call } = await desk({ "/inbox/a.docx": wordFile(paragraph("x")).subarray(0, 200) });
  await expect(call("describe", "/inbox/a.docx")).rejects.toThrow(/a\.docx is damaged/);
});

describe("docx.replaceText", () => {
  const binding = "<w:sdtPr><w:dataBinding/></w:sdtPr>";
  const template = wordFile(
    `<w:p>${run("Dear ")}${run("{{na", "<w:b/>")}${run("me}}, it’s A or B")}${textBox(paragraph("{{name}}"))}</w:p>
     <w:sdt>${binding}<w:sdtContent>${paragraph("{{name}}")}</w:sdtContent></w:sdt>`,
    { header: paragraph("For {{name}}") },
  );

  test("works across runs and parts, in one pass, and writes text as text", async () => {
    const { call, fs } = await desk({ "/inbox/a.docx": template });
    const rules = { "{{name}}": "<R&D>\n$&", A: "B", B: "A", absent: "" };
    expect(await call("docx.replaceText", "/inbox/a.docx", rules, { output: "/tmp/a.docx" })).toEqual({
      path: "/tmp/a.docx",
      replacements: 6,
      parts: [
        { part: "word/header1.xml", replacements: 1 },
        { part: "word/document.xml", replacements: 5 },
      ],
      unmatched: ["absent"],
    });
    expect((await call("docx.extractText", "/tmp/a.docx")).paragraphs[1]).toBe("Dear <R&D>\n$&, it’s B or A");
    const markup = Package.open(await fs.readBytes("/tmp/a.docx"), "").main.text();
    expect(markup).toContain('<w:b/></w:rPr><w:t xml:space="preserve">&lt;R&amp;D&gt;</w:t><w:br/>');
    expect(markup).not.toMatch(/\{\{|dataBinding/);
  });

  test("can keep to the body, and says what is near when nothing matches", async () => {
    const { call } = await desk({ "/tmp/a.docx": template });
    await expect(call("docx.replaceText", "/tmp/a.docx", { "It's": "x" })).rejects.toThrow(/It does have "it’s"/);
    await call("docx.replaceText", "/tmp/a.docx", [{ find: "{{name}}", replace: 7 }], { parts: "body" });
    expect((await call("docx.extractText", "/tmp/a.docx")).text).toMatch(/^For \{\{name\}\}\nDear 7,/);
  });

  test("gives the same text however a paragraph is split", () => {
    const text = fc.stringMatching(/^[ab.]{0,5}$/);
    const property = fc.property(fc.array(text), text.filter(Boolean), text, (runs, find, replace) => {
      expect(new Replacer([{ find, replace }]).replace(runs).join("")).toBe(runs.join("").replaceAll(find, replace));
    });
    fc.assert(property, { seed: 5, numRuns: 500 });
  });
});
