import { slides } from "foundry-workbench/stdlib";
import { createAdapterTestEnv } from "foundry-workbench/testing";
import { beforeAll, describe, expect, test } from "vitest";
import { drawing, SENTENCE, studio } from "./decks.js";

const MASTER = `pptx.defineSlideMaster({ title: "M", objects: [
  { placeholder: { options: at(1, 0.3, 8, 1, { name: "t", type: "title" }), text: "" } },
  { placeholder: { options: at(1, 1.5, 8, 3, { name: "b", type: "body" }), text: "" } },
  { text: { text: "Company confidential", options: at(1, 5, 4, 0.4) } }] });
  s.addText("Cover", at(1, 1, 4, 1));
  const m = pptx.addSlide({ masterName: "M" }).addText("Title", { placeholder: "t" });`;

// Each has the kind, what the message says, the planted fault and its near miss.
const FAULTS = [
  ["off-slide", "off the right edge", `s.addText(long, at(7, 1, 6, 1))`, `s.addText("Short", at(7, 1, 6, 1))`],
  [
    "off-slide",
    "1 in off the right",
    `s.addShape("rect", at(8, 1, 3, 1, { fill }))`,
    `s.addShape("rect", at(7, 1, 3, 1, { fill }))`,
  ],
  [
    "off-slide",
    "the shape",
    `s.addShape("ellipse", at(11, 1, 2, 2, { fill }))`,
    `s.addShape("ellipse", at(9, -1, 2, 2, { fill }))`,
  ],
  [
    "off-slide",
    "the picture",
    `s.addImage({ data, ...at(8, 4, 3, 3) })`,
    `s.addImage({ data, ...at(0, -0.5, 10, 6.6) })`,
  ],
  ["off-slide", "the chart", `s.addChart("bar", bars, at(1, 2, 8, 5))`, `s.addChart("bar", bars, at(1, 2, 8, 3.6))`],
  ["off-slide", "off the bottom", `s.addTable(rows(20), { x: 1, y: 1 })`, `s.addTable(rows(14), { x: 1, y: 1 })`],
  [
    "off-slide",
    "the table",
    `s.addTable(rows(60), { x: 1, y: 0.5 })`,
    `s.addTable(rows(60), { x: 1, y: 0.5, autoPage: true })`,
  ],
  [
    "off-slide",
    "off the top",
    `s.addText("Axis", at(3, 0.5, 4, 0.5, { fill, rotate: 90 }))`,
    `s.addText("Axis", at(-1.5, 2.5, 4, 0.5, { fill, rotate: 90 }))`,
  ],
  ["text-overflow", "and has 1 in", `s.addText(long.repeat(2), at(1, 2, 4, 1))`, `s.addText(long, at(1, 2, 4, 1))`],
  [
    "text-overflow",
    "high",
    `s.addText(long, at(1, 2, 4, 1, { fit: "shrink", fontSize: 32 }))`,
    `s.addText(long, at(1, 2, 4, 1, { fit: "resize", fontSize: 32 }))`,
  ],
  [
    "text-overflow",
    "high",
    `s.addText("Big", at(1, 2, 4, 0.3, { fontSize: 48, fill }))`,
    `s.addText("Big", at(1, 2, 4, 0.3, { fontSize: 48 }))`,
  ],
  [
    "text-overflow",
    "wide",
    `s.addText(long, at(0.2, 2, 4, 1, { wrap: false, fill, fontSize: 12 }))`,
    `s.addText(long, at(0.2, 2, 4, 1, { fill, fontSize: 12 }))`,
  ],
  [
    "text-overflow",
    "high",
    `s.addText("日本語の文章".repeat(14), at(1, 2, 4, 1))`,
    `s.addText("日本語の文章".repeat(7), at(1, 2, 4, 1))`,
  ],
  [
    "overlap",
    'the text "Second" overlaps the text "First"',
    `s.addText("First", at(1, 1, 6, 1)).addText("Second", at(1, 1.1, 6, 1))`,
    `s.addText("First", at(1, 1, 6, 1)).addText("Second", at(1, 1.4, 6, 1))`,
  ],
  [
    "overlap",
    "covers the text",
    `s.addText("Caption", at(1, 1, 3, 1)).addImage({ data, ...at(1, 1, 3, 3) })`,
    `s.addImage({ data, ...at(1, 1, 3, 3) }).addText("Caption", at(1, 1, 3, 1))`,
  ],
  [
    "overlap",
    "covers the text",
    `s.addText("Card", at(1, 1, 3, 1)).addShape("rect", at(1, 1, 3, 1, { fill }))`,
    `s.addText("Card", at(1, 1, 3, 1)).addShape("rect", at(1, 1, 3, 1, { fill: { ...fill, transparency: 70 } }))`,
  ],
  [
    "overlap",
    "overlaps the table",
    `s.addTable(rows(10), { x: 1, y: 1 }).addText("Source", at(1, 3, 4, 0.5))`,
    `s.addTable(rows(5), { x: 1, y: 1 }).addText("Source", at(1, 3, 4, 0.5))`,
  ],
  [
    "overlap",
    "overlaps the chart",
    `s.addChart("bar", bars, at(4, 1, 5, 4)).addText(long, at(1, 2, 6, 1))`,
    `s.addChart("doughnut", bars, at(4, 1, 5, 4)).addText("67%", at(6, 2.5, 1, 1))`,
  ],
  [
    "overlap",
    "the chart",
    `s.addChart("bar", bars, at(0, 1, 6, 4)).addChart("pie", bars, at(5, 1, 5, 4))`,
    `s.addChart("bar", bars, at(0, 1, 5.1, 4)).addChart("pie", bars, at(5, 1, 5, 4))`,
  ],
  [
    "overlap",
    '"B" overlaps',
    `s.addText("A", at(1, 1, 3, 2, { fill })).addText("B", at(3.5, 1, 3, 2, { fill }))`,
    `s.addText("A", at(1, 1, 3, 2, { fill })).addText("B", at(3.7, 0.8, 0.6, 0.6, { fill }))`,
  ],
  [
    "overlap",
    "Company confidential",
    `${MASTER} m.addText("Source: sales", at(1, 5, 4, 0.4))`,
    `${MASTER} m.addText("Source: sales", at(6, 5, 3, 0.4))`,
  ],
  [
    "empty-slide",
    "nothing on it",
    `s.addText(" ", at(1, 1, 4, 1)).slideNumber = { x: 9, y: 5 }`,
    `s.background = { data }`,
  ],
  ["empty-slide", "placeholder is empty", MASTER, `${MASTER} m.addText("Point", { placeholder: "b" })`],
  [
    "invalid-package",
    'the size "-',
    `s.addShape("line", at(1, 3, 3, -1, { line: fill }))`,
    `s.addShape("line", at(1, 2, 3, 1, { line: fill, flipV: true }))`,
  ],
  [
    "invalid-package",
    '"circle"',
    `s.addShape("circle", at(1, 1, 1, 1, { fill }))`,
    `s.addShape("ellipse", at(1, 1, 1, 1, { fill }))`,
  ],
  [
    "invalid-package",
    "row 2 has 1",
    `s.addTable([["a", "b"], ["c"]], { x: 1, y: 1 })`,
    `s.addTable([["a", "b"], [{ text: "c", options: { colspan: 2 } }]], { x: 1, y: 1 })`,
  ],
  [
    "invalid-package",
    'raw "&"',
    `s.addText("x", at(1, 1, 4, 1, { fontFace: "R&D Sans" }))`,
    `s.addText("R&D <\\u0001>", at(1, 1, 4, 1, { hyperlink: { url: "https://example.com/?a&b" } }))`,
  ],
];

describe("in a pptxgenjs deck", () => {
  const cases = FAULTS.map(([kind, words, planted, nearMiss], at) => ({ kind, words, planted, nearMiss, at }));
  let findings;

  beforeAll(async () => {
    const { env, script } = await createAdapterTestEnv(slides(), { limits: { runTimeoutMs: 110_000 } });
    const decks = cases.flatMap(({ planted, nearMiss, at }) => [
      [`/tmp/planted-${at}.pptx`, planted],
      [`/tmp/near-${at}.pptx`, nearMiss],
    ]);
    await script(drawing(Object.fromEntries(decks)));
    const verb = env.tools.find(({ name }) => name === "describe");
    findings = async (path) => JSON.parse((await verb.do({ path })).data).findings;
    return () => env.close();
  });

  test.each(cases)("$kind ($words) is found, and its near miss is not", async ({ kind, words, planted, at }) => {
    const where = planted.includes("masterName") ? "slide 2" : "slide 1";
    expect(await findings(`/tmp/planted-${at}.pptx`)).toEqual([
      { kind, where, message: expect.stringContaining(words), fix: expect.any(String) },
    ]);
    expect(await findings(`/tmp/near-${at}.pptx`)).toEqual([]);
  });
});

const SPEC = { title: "Deck", slides: [{ title: "Heading", bullets: ["Point"], notes: "Say hello" }] };
const SLIDE = "ppt/slides/slide2.xml";

test("a placeholder takes its box and type from the master, unless the layout has its own", async () => {
  const { call, edit, findings } = await studio();
  await call("create", SPEC, "/tmp/a.pptx");
  await call("replaceText", "/tmp/a.pptx", { Point: SENTENCE.repeat(8) });
  expect(await findings()).toEqual([]);
  const box = '<p:spPr><a:xfrm><a:off x="711200" y="1574800"/><a:ext cx="9000000" cy="914400"/></a:xfrm></p:spPr>';
  await edit("ppt/slideLayouts/slideLayout2.xml", (xml) => xml.replace(/(?<=idx="1"\/>.*?)<p:spPr\/>/, box));
  expect(await findings()).toMatchObject([{ kind: "text-overflow", where: "slide 2" }]);
  await edit(SLIDE, (xml) => xml.replaceAll("<a:bodyPr/>", '<a:bodyPr><a:normAutofit fontScale="45000"/></a:bodyPr>'));
  expect(await findings()).toEqual([]);
  await edit("ppt/slideMasters/slideMaster1.xml", (xml) => xml.replace(/y="279400"/, 'y="-914400"'));
  expect(await findings()).toMatchObject([{ kind: "off-slide", message: expect.stringContaining("Heading") }]);
});

test("a group moves and scales its members", async () => {
  const { draw, edit, findings } = await studio();
  for (const [width, kinds] of [
    [9144000, []],
    [12000000, ["off-slide"]],
  ]) {
    await draw(`s.addText("Member", at(20, 0, 20, 2, { fill }))`);
    const frame = `<a:off x="0" y="0"/><a:ext cx="${width}" cy="914400"/><a:chOff x="0" y="0"/><a:chExt cx="36576000" cy="1828800"/>`;
    await edit("ppt/slides/slide1.xml", (xml) =>
      xml.replace(
        /<p:sp>.*<\/p:sp>/s,
        `<p:grpSp><p:nvGrpSpPr/><p:grpSpPr><a:xfrm>${frame}</a:xfrm></p:grpSpPr>$&</p:grpSp>`,
      ),
    );
    expect((await findings()).map(({ kind }) => kind)).toEqual(kinds);
  }
});

test("a hidden slide, and shapes that take turns, are left alone", async () => {
  const { draw, edit, findings } = await studio();
  await draw(`s.addText("One", at(1, 1, 4, 1)).addText("Two", at(1, 1, 4, 1)); pptx.addSlide().hidden = true`);
  expect(await findings()).toMatchObject([{ kind: "overlap" }]);
  await edit("ppt/slides/slide1.xml", (xml) => xml.replace("</p:sld>", '<p:timing><p:spTgt spid="3"/></p:timing>$&'));
  expect(await findings()).toEqual([]);
});

test.each([
  ["which is missing", "ppt/notesSlides/notesSlide1.xml", () => null],
  ["not well formed", "ppt/slideLayouts/slideLayout4.xml", (xml) => xml.replace("</a:t>", "")],
  ["is damaged", SLIDE, (xml) => xml.replace("</a:t>", "")],
  ["XML forbids", SLIDE, (xml) => xml.replace("Point", "\u0001")],
  ['relationship "rId9"', SLIDE, (xml) => xml.replace("<a:rPr/>", '<a:rPr><a:hlinkClick r:id="rId9"/></a:rPr>')],
  ["no content type", "[Content_Types].xml", (xml) => xml.replace(`/${SLIDE}`, "/other.xml")],
  ["the same id", "ppt/presentation.xml", (xml) => xml.replace('id="257"', 'id="256"')],
])("a package is invalid: %s", async (words, part, change) => {
  const { call, edit, verb, fs } = await studio();
  await call("create", SPEC, "/tmp/a.pptx");
  await edit(part, change);
  await fs.writeFile(
    "/scripts/copy.js",
    'import { cp } from "env:fs"; export default () => cp("/tmp/a.pptx", "/out/a.pptx");',
  );
  expect((await verb("run_script", { path: "/scripts/copy.js" })).data).toContain(words);
});

test("leftovers and grep go by slide", async () => {
  const { run, verb } = await studio();
  await run(
    "create",
    { title: "Deck", slides: [...SPEC.slides, { title: "Sales", table: [["Region"], ["{{region}}"]] }] },
    "/out/a.pptx",
  );
  expect((await verb("grep", { pattern: "hello", path: "/out/a.pptx" })).data).toContain("/out/a.pptx:slide 2 notes");
  expect((await verb("describe", { path: "/out/a.pptx" })).data).toMatch(/"where": ?"slide 3"/);
});
