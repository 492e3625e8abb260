import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { studio } from "./decks.js";

const DECK = "/tmp/a.pptx";
const SLIDE = "ppt/slides/slide2.xml";
const DIAGRAM = 'xmlns:dgm="http://schemas.openxmlformats.org/drawingml/2006/diagram"';
const SPEC = {
  title: "Q2 review",
  footer: "Acme",
  slides: [
    { title: "Q2 sales", bullets: ["Up in Q2", "  North"], notes: "Q2 was good\nSay so" },
    {
      title: "Table",
      table: [
        ["Period", "Units"],
        ["Q2", 1200],
      ],
    },
    {
      title: "Chart",
      chart: { type: "bar", title: "Q2 units", labels: ["a", "b"], series: [{ name: "Units", values: [1, null] }] },
    },
  ],
};

async function made() {
  const test = await studio();
  await test.call("create", SPEC, DECK);
  return test;
}

test("extract, outline and describe give the text by slide", async () => {
  const { call, fs } = await made();
  expect(await call("extract", DECK)).toEqual([
    { slide: 1, title: "Q2 review", body: [], notes: "" },
    { slide: 2, title: "Q2 sales", body: ["Up in Q2", "North", "Acme"], notes: "Q2 was good\nSay so" },
    {
      slide: 3,
      title: "Table",
      body: ["Period | Units", "Q2 | 1,200", "Acme"],
      notes: "",
      tables: [
        [
          ["Period", "Units"],
          ["Q2", "1,200"],
        ],
      ],
    },
    { slide: 4, title: "Chart", body: ["Q2 units", "Units: a = 1", "Acme"], notes: "" },
  ]);
  expect(await call("outline", DECK)).toContain(
    "\n\n## Slide 2: Q2 sales\n- Up in Q2\n  - North\nAcme\nNotes: Q2 was good",
  );
  const titles = ["Q2 review", "Q2 sales", "Table", "Chart"];
  const bytes = (await fs.readBytes(DECK)).length;
  expect(await call("describe", DECK)).toMatchObject({
    path: DECK,
    format: "pptx",
    bytes,
    slides: 4,
    titles,
    words: 22,
    media: 0,
  });
});

test("slides are numbered by the show, not by their parts' names", async () => {
  const { call, edit } = await made();
  await edit("ppt/presentation.xml", (xml) => xml.replace(/(<p:sldId .*?>)(.*)(?=<\/p:sldIdLst>)/, "$2$1"));
  await edit(SLIDE, (xml) => xml.replace("<p:sld ", '$&show="0" '));
  expect(await call("describe", DECK)).toMatchObject({
    titles: ["Q2 sales", "Table", "Chart", "Q2 review"],
    hidden: [1],
  });
  expect((await call("extract", DECK))[0].notes).toContain("was good");
  expect((await call("replaceText", DECK, { review: "plan" })).slides).toEqual([{ slide: 4, replacements: 1 }]);
});

test("with no title placeholder, the largest type near the top is the title", async () => {
  const { call, draw } = await studio();
  await draw(`s.addText("Part 1", at(1, 0.1, 4, 0.3, { fontSize: 10 })).addText("42%", at(1, 3, 4, 1, { fontSize: 60 }))
    .addText("Heading", at(1, 0.5, 4, 1, { fontSize: 28 }))`);
  expect(await call("extract", DECK)).toMatchObject([{ title: "Heading", body: ["Part 1", "42%"] }]);
});

test("groups, SmartArt and text that is saved twice are read and replaced once", async () => {
  const { call, edit, parts } = await made();
  const text = (words) => `<a:p><a:r><a:t>${words}</a:t></a:r></a:p>`;
  const box = (words) => `<p:sp><p:nvSpPr/><p:txBody>${text(words)}</p:txBody></p:sp>`;
  const added = `<p:grpSp><p:grpSp>${box("old group")}</p:grpSp></p:grpSp>
    <mc:AlternateContent xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"><mc:Choice>${box("old twice")}</mc:Choice><mc:Fallback>${box("old twice")}</mc:Fallback></mc:AlternateContent>
    <p:graphicFrame><a:graphic><a:graphicData><dgm:relIds ${DIAGRAM} xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships" r:dm="data"/></a:graphicData></a:graphic></p:graphicFrame>`;
  await edit(SLIDE, (xml) => xml.replace("</p:spTree>", `${added}$&`));
  const links = ["Data", "Drawing"].map(
    (kind) => `<Relationship Id="${kind.toLowerCase()}" Type="x/diagram${kind}" Target="/ppt/${kind}.xml"/>`,
  );
  await edit("ppt/slides/_rels/slide2.xml.rels", (xml) => xml.replace("</Relationships>", `${links.join("")}$&`));
  for (const kind of ["Data", "Drawing"])
    await edit(
      `ppt/${kind}.xml`,
      () =>
        `<dgm:dataModel ${DIAGRAM} xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main"><dgm:pt modelId="1">${text("old step")}</dgm:pt></dgm:dataModel>`,
    );
  expect(await call("replaceText", DECK, { old: "new" })).toMatchObject({ replacements: 3 });
  expect((await call("extract", DECK))[1].body).toEqual([
    "Up in Q2",
    "North",
    "new group",
    "new twice",
    "new step",
    "Acme",
  ]);
  const file = await parts();
  expect(file.part(SLIDE).text() + file.part("ppt/Drawing.xml").text()).not.toContain("old ");
});

test("replaceText changes the chosen slides, their notes unless told not to, and no other part", async () => {
  const { call, parts } = await made();
  expect(
    await call("replaceText", DECK, { Q2: "Q3", Q3: "Q4" }, { slides: "2-4", notes: false, output: "/tmp/b.pptx" }),
  ).toEqual({
    path: "/tmp/b.pptx",
    replacements: 4,
    slides: [
      { slide: 2, replacements: 2 },
      { slide: 3, replacements: 1 },
      { slide: 4, replacements: 1 },
    ],
    unmatched: ["Q3"],
  });
  const [before, after] = [await parts(), await parts("/tmp/b.pptx")];
  expect(
    after.parts
      .filter((part) => Buffer.compare(before.part(part.name).bytes(), part.bytes()) !== 0)
      .map(({ name }) => name)
      .sort(),
  ).toEqual(["ppt/charts/chart1.xml", SLIDE, "ppt/slides/slide3.xml", "ppt/slides/slide4.xml"]);
  await expect(call("replaceText", DECK, { good: "fine" }, { notes: false })).rejects.toThrow("without its notes");
  await expect(call("replaceText", DECK, { Q2: "Q3" }, { slides: [9] })).rejects.toThrow(
    "has no slide 9: its slides are 1 to 4",
  );
  await call("replaceText", DECK, [{ find: "good", replace: "fine" }]);
  expect((await call("extract", DECK))[1].notes).toBe("Q2 was fine\nSay so");
});

test("a match may cross runs, and its replacement keeps the style and stays text", async () => {
  const { call, draw, parts, findings } = await studio();
  await draw(`s.addText([{ text: "Dear {{na", options: { bold: true } }, { text: "me}}, hello" }], at(1, 1, 8, 2))`);
  await call("replaceText", DECK, { "{{name}}": "<R&D> $&\u0001\nteam" });
  expect((await call("extract", DECK))[0].title).toBe("Dear <R&D> $& team, hello");
  expect((await parts()).part("ppt/slides/slide1.xml").text()).toMatch(
    /<\/a:br><a:r><a:rPr[^>]* b="1"((?!<a:r>).)*team</,
  );
  expect(await findings()).toEqual([]);
});

test("a deck is known by its content, and any other file gets the cause", async () => {
  const { call, fs, verb } = await made();
  const bytes = await fs.readBytes(DECK);
  await fs.writeFile("/inbox/deck.bin", bytes);
  expect(JSON.parse((await verb("describe", { path: "/inbox/deck.bin" })).data).slides).toBe(4);
  const locked = readFileSync("test/fixtures/unlock/agile.xlsx");
  for (const [content, cause] of [
    [bytes.subarray(0, 2000), "interrupted upload"],
    ["", "it is empty"],
    ["a,b", "not a PowerPoint deck"],
    [locked, "needs a password"],
  ]) {
    await fs.writeFile("/inbox/bad.pptx", content);
    await expect(call("extract", "/inbox/bad.pptx")).rejects.toThrow(cause);
  }
  await expect(call("unlock", "/inbox/bad.pptx", "/tmp/open.pptx", { password: "wrong" })).rejects.toThrow("password");
});
