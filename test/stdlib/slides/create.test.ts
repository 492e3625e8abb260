import { execFileSync } from "node:child_process";
import ExcelJS from "exceljs";
import fc from "fast-check";
import { slides } from "foundry-workbench/stdlib";
import sharp from "sharp";
import { expect, test } from "vitest";
import { Deck } from "../../../stdlib/formats/pptx/read/deck.js";
import { runExamples } from "../../support/examples.js";
import { needs } from "../../support/programs.js";
import { printed } from "../render/office.js";
import { SENTENCE, studio } from "./decks.js";

const DECK = "/tmp/a.pptx";
const numbered = (count, make) => Array.from({ length: count }, (_, at) => make(at));
const chartOf = (type, more = {}) => ({
  type,
  labels: [1, 2, 3],
  series: [{ name: `${type} & co`, values: [4, null, 6.5] }],
  ...more,
});
const photo = () =>
  sharp({ create: { width: 400, height: 200, channels: 3, background: "red" } })
    .withMetadata({ orientation: 6 })
    .jpeg()
    .toBuffer();

test("the README and the recipes run, and their decks have no findings", async () => {
  const { env, audit, call, fs } = await studio();
  await fs.writeFile("/inbox/q3.csv", "Region,Revenue\nNorth,486\nSouth,351\nEast,269\n");
  const chart = { type: "bar", labels: ["North", "South"], series: [{ name: "Q2 revenue", values: [402, 338] }] };
  const table = [
    ["Region", "Q2"],
    ["North", "$402K"],
    ["South", "$338K"],
    ["Total", "$740K"],
  ];
  const lastQuarter = [
    { title: "Revenue reached $740K", chart, notes: "Q2 was steady." },
    { title: "The office move", bullets: ["Done in May"] },
    { title: "Q2 by region", table },
  ];
  await call("create", { title: "Q2 review", subtitle: "April to June", slides: lastQuarter }, "/inbox/q2-review.pptx");
  // This recipe types figures in place of a file's, so they are given as an input.
  await fs.writeFile("/inbox/figures.txt", "402100, 486200, 338400, 351000, 240900, 268700, 181500, 162300");
  await runExamples(env, slides());
  expect(await audit()).toMatchObject({ ok: true });
});

test("every slide has a title placeholder, and bullets have levels", async () => {
  const { call, fs } = await studio();
  const bullets = ["- One", "  Two", "\t\tThree", "- 5% is a loss"];
  await call(
    "create",
    { title: "T", slides: [{ title: "Divider" }, { title: "B", bullets }, { title: "M", metric: { value: 1 } }] },
    DECK,
  );
  const made = [...Deck.open(await fs.readBytes(DECK), DECK).slides()];
  expect(made.map(({ layout, shapes }) => `${layout.xml.attributes.type} ${shapes[0].role}`)).toEqual([
    "title title",
    "secHead title",
    "obj title",
    "titleOnly title",
  ]);
  expect(made[2].shapes[1].body.paragraphs.map(({ text, level }) => `${level} ${text}`)).toEqual([
    "0 One",
    "1 Two",
    "2 Three",
    "0 - 5% is a loss",
  ]);
});

test("what is a little too long shrinks, and what is much too long is continued", async () => {
  const { call, run } = await studio();
  const table = (count) => [["Name", "Units"], ...numbered(count, (at) => [`Row ${at}`, at])];
  const fitting = [
    { title: "A", bullets: numbered(12, String) },
    { title: "B", table: table(14) },
  ];
  const reply = await run(
    "create",
    { title: "T", slides: [...fitting, { title: "C", table: table(30), notes: "Once" }] },
    DECK,
  );
  expect(JSON.stringify(reply)).toContain("spec.slides[2] was too much for one slide, and takes slides 4 to 6");
  const continued = (await call("extract", DECK)).slice(3);
  expect(continued.map(({ title, notes, body }) => [title, notes, body[0]])).toEqual([
    ["C", "Once", "Name | Units"],
    ["C (continued)", "", "Name | Units"],
    ["C (continued)", "", "Name | Units"],
  ]);
  expect(continued.flatMap(({ tables }) => tables[0].slice(1))).toEqual(numbered(30, (at) => [`Row ${at}`, `${at}`]));
});

test("LibreOffice shows every word, inside the margins and clear of the footer", async (context) => {
  needs(context, "soffice", "pdftotext");
  const { call, fs } = await studio({ "/inbox/a.jpg": photo() });
  const marked = (tag, count) => numbered(count, (at) => `${tag}${at}z ${SENTENCE}`);
  const content = [
    { title: `${SENTENCE.repeat(3)}`, bullets: marked("b", 25), notes: "Notes" },
    { title: "Essay", body: marked("e", 40).join(""), image: "/inbox/a.jpg" },
    { title: "Capitals", body: `${"WIDE ЩУКА ".repeat(200)}${"W".repeat(300)}` },
    {
      title: "Tall",
      table: [["Key", "Text"], ["k", marked("c", 60).join("")], ...marked("r", 20).map((text) => [text, text])],
    },
    { title: "Wide", table: numbered(4, (row) => numbered(30, (column) => `w${row * 30 + column}z`)) },
    ...["bar", "line", "area", "pie", "scatter"].map((type) => ({
      title: "Chart",
      metric: { value: "12%", caption: "Growth" },
      chart: chartOf(type, { title: `${type}Title`, prefix: "$" }),
    })),
  ];
  await call("create", { title: "Cover", slides: content }, DECK);
  const input = await printed(await fs.readBytes(DECK), "pptx");
  const boxes = execFileSync("pdftotext", ["-bbox", "-", "-"], { input, encoding: "utf8", maxBuffer: 1 << 26 });
  expect(boxes.match(/<page /g)).toHaveLength((await call("describe", DECK)).slides);
  const words = Array.from(boxes.matchAll(/xMax="(.+?)" yMax="(.+?)">(.*?)</g), ([, right, bottom, text]) => ({
    right: +right,
    bottom: +bottom,
    text,
  }));
  const wanted = JSON.stringify(content).match(/\b[a-z]\d+z|\w+Title/g);
  expect(words.map(({ text }) => text)).toEqual(expect.arrayContaining([...wanted, "$6.5"]));
  expect(words.filter(({ text, right, bottom }) => right > 905 || (bottom > 490 && !/^\d+$/.test(text)))).toEqual([]);
}, 120_000);

test("a chart is native, with its data in a workbook", async () => {
  const { call, parts } = await studio();
  await call(
    "create",
    { title: "T", slides: [{ title: "C", chart: chartOf("bar", { labels: ["=A1", "<b>", "c"], suffix: '"' }) }] },
    DECK,
  );
  const file = await parts();
  expect(file.part("ppt/charts/chart1.xml").text()).toMatch(/<c:barChart>.*Sheet1!\$B\$2:\$B\$4/s);
  const workbook = file.part("ppt/charts/chart1.xml").related("package");
  const [sheet] = (await new ExcelJS.Workbook().xlsx.load(workbook.bytes())).worksheets;
  expect(["B1", "A2", "A3", "B2", "B3", "B4"].map((cell) => sheet.getCell(cell).value)).toEqual([
    "bar & co",
    "=A1",
    "<b>",
    4,
    null,
    6.5,
  ]);
});

test("a picture is upright, in proportion and stored once", async () => {
  const { call, fs } = await studio({ "/inbox/a&b.jpg": photo() });
  await call("create", { title: "T", slides: numbered(2, () => ({ title: "P", image: "/inbox/a&b.jpg" })) }, DECK);
  const { frame } = Deck.open(await fs.readBytes(DECK), DECK).slide(2).shapes[1];
  expect(frame.height / frame.width).toBeCloseTo(2);
  expect((await call("describe", DECK)).media).toBe(1);
});

test("any characters in any mix of fields give a deck with no findings, and lose no text", async () => {
  const { call, findings } = await studio({ "/inbox/a.jpg": photo() });
  const awkward = fc.constantFrom(
    ..."&<>\"' \n\t\r\v\0\x1b\ufffe\u2028",
    "\ud800",
    "]]>",
    "😀",
    "日本",
    "שלום",
    "W",
    " word ",
    SENTENCE,
  );
  const text = (maxLength) => fc.array(awkward, { maxLength, size: "max" }).map((pieces) => `x${pieces.join("")}`);
  const line = text(3).map((given) => given.replace(/[\n\r\v\u2028]/g, "").slice(0, 12));
  const slide = fc.record(
    {
      title: line,
      body: text(60),
      bullets: fc.array(text(30), { maxLength: 15 }),
      table: fc
        .tuple(fc.array(line, { minLength: 1, maxLength: 5 }), fc.array(fc.array(text(12), { maxLength: 5 })))
        .map(([header, rows]) => [header, ...rows]),
      metric: fc.array(fc.record({ value: line, caption: line }), { maxLength: 3 }),
      chart: text(4).map((words) => chartOf("bar", { title: words, labels: [words, "b", "c"], prefix: words })),
      image: fc.constant("/inbox/a.jpg"),
      notes: text(20),
    },
    { requiredKeys: ["title"] },
  );
  const content = fc.sample(slide, { numRuns: 25, seed: 7 });
  await call("create", { title: "a\0<&>", footer: "\x1b&", slides: content }, DECK);
  expect(await findings()).toEqual([]);
  const letters = (value) => JSON.stringify(value).match(/W/g)?.length;
  const shown = (await call("extract", DECK)).flatMap(({ body }) => body);
  expect(letters(shown)).toBeGreaterThanOrEqual(
    letters(content.map(({ body, bullets, table, metric }) => [body, bullets, table, metric])),
  );
});

test.each([
  [[{ title: "A", bullet: ["x"] }], 'Did you mean "bullets"?'],
  [[{ title: "A", bullets: [undefined] }], "spec.slides[0].bullets[0] must be"],
  [[{ title: "A", chart: chartOf("bar", { labels: ["a"] }) }], "one for each label"],
  [[{ title: "A", table: numbered(25_001, () => [1, 2]) }], "the limit is 50000"],
  [[{ title: "A", table: [] }], "spec.slides[0]: its table has no cells"],
  [[{ title: SENTENCE.repeat(9), body: "x" }], "spec.slides[0]: its title is too long"],
  [[{ title: "A", image: "/inbox/none.png" }], "/inbox/none.png"],
  [[...numbered(998, () => ({ title: "A" })), { title: "B", bullets: numbered(40, String) }], "past 1000 slides"],
])("a bad spec is refused with its place, and nothing is written (%#)", async (content, message) => {
  const { call, fs } = await studio();
  await expect(call("create", { title: "T", slides: content }, DECK)).rejects.toThrow(message);
  expect(await fs.exists(DECK)).toBe(false);
});

test("a path given first is answered with the right call", async () => {
  const { call } = await studio();
  await expect(call("create", DECK, { title: "T", slides: [] })).rejects.toThrow(
    /spec must be an object.*Call it like create\(\{/,
  );
});
