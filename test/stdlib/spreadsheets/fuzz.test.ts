// WORKBENCH_LONG_TESTS=1 runs more inputs, and FUZZ_SEED other ones.
import { expect, test } from "vitest";
import { seeded } from "../../support/random.js";
import { unzipped } from "../../support/zipped.js";
import { handmade, links, openDocument } from "./handmade.js";

// The built engine, called here and not in a process of its own, so that an error keeps its cause.
const engine = await import(new URL("../../../dist/spreadsheets.offload.js", import.meta.url).href);
const RUNS = process.env.WORKBENCH_LONG_TESTS ? 600 : 60;
const { below, pick } = seeded(Number(process.env.FUZZ_SEED ?? 7));
const PATH = "/a.xlsx";

const row = (n, cells, more = "") => `<row r="${n}" spans="1:5"${more}>${cells.replaceAll("#", n)}</row>`;
const shared = (...ids) => ids.map((id, at) => `<c r="${"ABCDE"[at]}#" t="s"><v>${id}</v></c>`).join("");
const XLSX = {
  "xl/data.xml": [
    '<worksheet><dimension ref="A1:E6"/><sheetFormatPr baseColWidth="8"/><cols><col min="1" max="2" width="4" style="1"/></cols><sheetData>',
    row(1, shared(0, 1, 2, 3)),
    row(
      2,
      `${shared(4)}<c r="B#"><v>-12.5</v></c><c r="C#" s="1"><v>45306</v></c><c r="D#"><f t="shared" si="0" ref="D2:D3">B2*Rate</f><v>2</v></c>`,
    ),
    row(
      3,
      '<c r="A#" t="inlineStr"><is><t>Köln &amp; 東</t></is></c><c r="B#"><v>1E+3</v></c><c r="C#" t="d"><v>2024-01-05T10:00:00</v></c><c r="D#"><f t="shared" si="0"/><v>3</v></c>',
      ' hidden="1"',
    ),
    row(4, '<c r="A#" t="b"><v>1</v></c><c r="B#" t="e"><v>N/A</v></c><c r="C#" s="2"><v>0.5</v></c><c r="D#" s="1"/>'),
    row(
      5,
      `${shared(5)}<c r="B#"><f>SUM(Sales[N])</f><v>9</v></c><c r="C#" cm="1"><f t="array" ref="C5:C6">B2:B3</f><v>1</v></c>`,
    ),
    '</sheetData><autoFilter ref="A1:D4"/><mergeCells><mergeCell ref="D5:E6"/></mergeCells></worksheet>',
  ].join(""),
  "xl/strings.xml": `<sst>${["Name", "N", "Date", "Twice"].map((text) => `<si><t>${text}</t></si>`).join("")}<si><r><t>$1,200_x000B_</t></r><rPh><t>hint</t></rPh></si><si><t>Total</t></si></sst>`,
  "xl/styles.xml":
    '<styleSheet><numFmts><numFmt numFmtId="164" formatCode="[h]:mm"/></numFmts><fonts><font><sz val="11"/></font></fonts><cellXfs><xf numFmtId="0"/><xf numFmtId="14" fontId="0"/><xf numFmtId="164"/></cellXfs></styleSheet>',
  "xl/table.xml":
    '<table displayName="Sales" ref="A1:B4" totalsRowCount="0"><tableColumns><tableColumn name="Name"/><tableColumn name="N"/></tableColumns></table>',
  "xl/workbook.xml":
    '<workbook><workbookPr date1904="0"/><sheets><sheet name="Data" sheetId="1" r:id="r0"/></sheets><definedNames><definedName name="Rate" localSheetId="0">Data!$B$3</definedName></definedNames></workbook>',
  "xl/_rels/workbook.xml.rels": links(
    ["worksheet", "data.xml"],
    ["sharedStrings", "strings.xml"],
    ["styles", "styles.xml"],
  ),
  "xl/_rels/data.xml.rels": links(["table", "table.xml"]),
  "[Content_Types].xml": '<Types><Default Extension="xml"/></Types>',
};
const cell = (attributes, text = "") => `<table:table-cell ${attributes}><text:p>${text}</text:p></table:table-cell>`;
const ODS = `<office:document-content><style:style style:name="h"><style:table-properties table:display="true"/></style:style>
<office:spreadsheet><table:table table:name="Data" table:style-name="h"><table:table-row>
${cell('table:number-columns-repeated="3"', 'a<text:s text:c="2"/>b<text:tab/>')}</table:table-row>
<table:table-row table:number-rows-repeated="2" table:visibility="collapse">
${cell('office:value-type="float" office:value="1.5" table:formula="of:=SUM([.B1:.C1];[$Data.A1])"')}
${cell('office:value-type="date" office:date-value="2024-01-05"')}${cell('office:value-type="time" office:time-value="PT10H30M00S"')}
${cell('table:number-columns-repeated="20" office:value-type="boolean" office:boolean-value="true"')}<table:covered-table-cell/>
</table:table-row></table:table></office:spreadsheet></office:document-content>`;
const CSV = [
  'Orders\n\nId,Region,Day,Amount\n001,North,2024-01-15,"$1,200.50"\n002, north,01/16/2024 10:30 pm,(7%)\nTotal,,,1193\n* Note\n',
  'sep=;\r\nZip;Date;Sum;Ok\r\n="007";15.01.24;1.200,50 €;TRUE\r\n1;3-Feb-2024;1e3;"a ""b""\nc"\r\n',
];
const FORMULAS = [
  "SUM(A1:B2,'Sheet1'!$A$1)*2%",
  'IF(A1>1,"a""b",#N/A)&{1,2;3,4}',
  "LET(x,A:A,SUM(x))+Sales[[#This Row],[N]]",
  "XLOOKUP(1,1:1,Sheet1:Sheet1!A2:B2)+[1]Other!A1",
];

/** What a reader might trip over in place of a name, an address or a number. */
const VALUES = [
  ...["", "0", "-1", "1.5", "NaN", "1e999", "4294967296", "1048577", "2958466", "9".repeat(400), "9999-99-99"],
  ...["XFD1", "XFE1", "A0", "A1:XFD1048576", "__proto__", "constructor", "s", "d", "array", "'", "a/b", "😀", "\0"],
];
const XML = [
  ..."<>\"'/&= ",
  "/>",
  "</c>",
  "<c>",
  "<row>",
  "</row>",
  "<v>",
  "<f>",
  "<f>A1</f>",
  "<![CDATA[",
  "]]>",
  "<!--",
  "&#",
  "<?",
];
const TEXT = [...",;\t|\"\n\r .:-/%$()[]{}'!#@", "Total", "\x1a", "１"];

/** The text after a few changes: something put in, left out or said many times, or a word replaced. */
function mutated(source: string, insertions: string[], most = 3) {
  let text = source;
  for (let changes = 1 + below(most); changes > 0; changes--) {
    const anywhere = below(text.length + 1);
    const stretch = { index: anywhere, 0: text.slice(anywhere, anywhere + below(12)) };
    const one = (pattern) => pick([...text.matchAll(pattern)]) ?? stretch;
    const element = /<([\w:-]+)[^<>]*\/>|<([\w:-]+)[ >].{0,200}?<\/\2>|^[^<\n]*\n/gm;
    const changed: Array<() => [typeof stretch, (old: string) => string]> = [
      () => [stretch, () => pick(insertions)],
      () => [stretch, (old) => old.slice(0, 2).repeat(below(2000))],
      () => [one(element), (old) => old.repeat(pick([0, 0, 2, 30]))],
      () => [one(/(?<=[">,;(])[^"<>,;()\s=]+(?=["<,;)])/g), () => pick(VALUES)],
      () => [one(/\d+/g), () => pick(VALUES)],
    ];
    const [{ index, 0: old }, replace] = pick(changed)();
    text = text.slice(0, index) + replace(old) + text.slice(index + old.length);
  }
  return text;
}

const call = (name, bytes, ...args) =>
  engine.run([name, [PATH, ...args], { cacheCells: 1000 }], { files: new Map([[PATH, bytes]]) });
const READERS = [
  (bytes) => call("read", bytes, { clean: true, formulas: true, drop: ["totals", "hidden"] }),
  (bytes) => call("readRows", bytes, { limit: 20 }),
  (bytes) => call("describe", bytes),
  (bytes) => engine.check(PATH, { bytes }),
  (bytes) => engine.text(PATH, { bytes }),
  (bytes) => call("append", bytes, [["2024-01-05", 2]]),
];
const EDITORS = [
  (bytes) => call("update", bytes, { B2: 3, F9: { formula: "B2+1", format: "0%" } }, { widths: { B: 9 } }),
  (bytes) => call("append", bytes, [{ a: 1 }], { sheet: "New" }),
  (bytes) => call("recalculate", bytes),
];

/** The result, or undefined after an error that names the file or the cell, and hides no slip of ours as its cause. */
async function outcomeOf(attempt: Promise<any>, input: string) {
  try {
    return await attempt;
  } catch (error) {
    const shown = `${error.stack ?? error}\nfrom ${input.slice(0, 3000)}`;
    expect(error.message, shown).toMatch(
      /^\/a\.xlsx (is|has) |![A-Z]+\d+ (can't be changed|would be)|^the sheet "|its sheet\. Write|^a sheet holds/s,
    );
    for (let cause = error.cause; cause; cause = cause.cause)
      expect(String(cause), shown).not.toMatch(
        /Cannot (read|set|destructure|convert)|is not (a function|iterable)|Invalid \w+ (length|value)|call stack/,
      );
    return undefined;
  }
}

/** Inputs that were all refused at the door, or all harmless, would have tested little. */
async function fuzz(attempt: () => Promise<unknown>, runs = RUNS) {
  let read = 0;
  for (let run = 0; run < runs; run++) if (await attempt()) read++;
  expect(read).toBeGreaterThan(runs / 5);
  expect(read).toBeLessThan(runs);
}

test("the workbook that is mutated is whole", async () => {
  for (const use of [...READERS, ...EDITORS]) await use(handmade("", { parts: XLSX }));
});

test("a cell past the last column is damage, whichever call meets it first", async () => {
  const parts = { ...XLSX, "xl/data.xml": XLSX["xl/data.xml"].replace('r="B2"', 'r="DXFD1"') };
  for (const use of [READERS[0], EDITORS[0], EDITORS[2]])
    await expect(use(handmade("", { parts }))).rejects.toThrow(/^\/a\.xlsx is .*there is a cell DXFD1/s);
});

test("a font whose settings are out of order is restyled in the schema's", async () => {
  const styles = XLSX["xl/styles.xml"].replace("<font>", '<font><name val="Arial"/>');
  const bytes = handmade("", { parts: { ...XLSX, "xl/styles.xml": styles } });
  const { writes } = await call("edit", bytes, [{ op: "format", at: "A2", bold: true }]);
  expect(unzipped(writes[0][1])["xl/styles.xml"]).toContain('<font><b/><sz val="11"/><name val="Arial"/></font>');
});

test("xlsx parts", () =>
  fuzz(() => {
    const part = below(2) ? "xl/data.xml" : pick(Object.keys(XLSX));
    const xml = mutated(XLSX[part], XML);
    return outcomeOf(pick([...READERS, ...EDITORS])(handmade("", { parts: { ...XLSX, [part]: xml } })), xml);
  }));

test("the quick reading of plain rows, cells and strings agrees with the general one", () =>
  fuzz(async () => {
    const part = below(4) ? "xl/data.xml" : "xl/strings.xml";
    const xml = mutated(XLSX[part], ["", "0", ".", "-", "e", "ı", "ļ", " ", "_x0041_", "&lt;", "\r"]);
    const read = (text) =>
      outcomeOf(engine.text(PATH, { bytes: handmade("", { parts: { ...XLSX, [part]: text } }) }), text);
    const quick = await read(xml);
    expect(quick, xml).toEqual(await read(xml.replace(/<c(?= r=)|<row(?= r=)|<si(?=>)/g, "$& ")));
    return quick;
  }));

test("a package's bytes", () => {
  const whole = handmade("", { parts: XLSX });
  return fuzz(() => {
    const bytes = Buffer.from(whole);
    // The directory, at the end, has the sizes and offsets.
    const at = bytes.length - 4 - below(pick([18, 600, bytes.length - 4]));
    bytes.fill(pick([0, 0xff, below(256)]), at, at + pick([1, 4]));
    return outcomeOf(call("readRows", bytes), bytes.toString("base64"));
  });
});

test("ods", () =>
  fuzz(() => {
    const xml = mutated(ODS, XML);
    const bytes = openDocument(xml);
    return outcomeOf(pick(READERS.slice(0, -1))(bytes), xml);
  }));

test("csv", () =>
  fuzz(() => {
    const text = mutated(pick(CSV), TEXT);
    return outcomeOf(pick(READERS)(Buffer.from(text)), text);
  }));

test("formulas", () =>
  fuzz(async () => {
    const formula = mutated(pick(FORMULAS), TEXT, 1);
    const written = await outcomeOf(call("write", undefined, [[1, 2], [3, 4], [], [null, null, { formula }]]), formula);
    if (written) await call("readRows", written.writes[0][1]);
    return written;
  }, RUNS / 2));
