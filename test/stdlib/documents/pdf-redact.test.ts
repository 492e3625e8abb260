import { execFileSync } from "node:child_process";
import { degrees, PDFDocument, PDFName, PDFRawStream, PDFString } from "@cantoo/pdf-lib";
import sharp from "sharp";
import { describe, expect, test } from "vitest";
import { pageStream } from "../../../stdlib/formats/pdf/syntax/objects.js";
import { needs } from "../../support/programs.js";
import { drawn, poppler, squeezed, wordsOf } from "./desk.js";
import { everythingIn, line, on, string, textOf, written } from "./pdf-files.js";

const NAME = "Imke Voss";
const INTER = "dist/fonts/Inter_400Regular.ttf";
const redact = (bytes, options: object = { text: [NAME] }) => on(bytes, "redact", "/b.pdf", options);
const paper = () => sharp({ create: { width: 300, height: 400, channels: 3, background: "#ddd" } });

describe("find", () => {
  test("gives a box for each line, where the page shows it", async () => {
    const doc = await PDFDocument.load(await written([line("Dear IMKE") + line("Voss, hello", 50, 686), line(NAME)]));
    doc.getPage(1).setRotation(degrees(90));
    const { result } = await on(await doc.save(), "find", NAME);
    const corners = result.map(({ page, boxes }) => [page, ...boxes.map(({ x, y }) => [Math.round(x), Math.round(y)])]);
    expect(corners).toEqual([
      [1, [79, 91], [50, 105]],
      [2, [698, 50]],
    ]);
  });

  test("ignores accents, ligatures and a hyphen at a line's end, but not the spaces between other words", async () => {
    const bytes = await written([line("Jose's \\256rm has an annual con-") + line("tract", 50, 686)]);
    const count = async (text, options?) => (await on(bytes, "find", text, options)).result.length;
    expect(await Promise.all(["josé's firm", "contract", "ann", "sana"].map((text) => count(text)))).toEqual([
      1, 1, 1, 0,
    ]);
    expect(await count("ann", { wholeWords: true })).toBe(0);
    await expect(count(" ")).rejects.toThrow(/some words/);
  });

  test("tells text under a box", async () => {
    const { result } = await on(await written([`${line(NAME)} 45 690 100 30 re f`]), "find", NAME);
    expect(result).toMatchObject([{ page: 1, hidden: true }]);
  });
});

test.for<[string, () => Promise<Uint8Array>]>([
  ["in a line", () => written([line("Dear Imke Voss and all")])],
  [
    "kerned and spaced",
    () => written(["BT /F 12 Tf 80 Tz 0.5 Tc 3 Tw 50 700 Td [(Dear I) 20 (mke V) 60 (os) -10] TJ (s and all) Tj ET"]),
  ],
  [
    "over a line's end",
    () => written([`BT /F 12 Tf 14 TL 50 700 Td (Dear Imke) ' 2 0.1 (Voss and all) " (the rest) ' ET`]),
  ],
  [
    "wrapped in a cell",
    () => written([line("Imke") + line("paid", 200) + line("Voss", 50, 686) + line("late", 200, 686)]),
  ],
  [
    "over a page's end",
    () =>
      written([line("Dear Imke", 50, 60) + line("Page one", 50, 30), line("Header", 50, 770) + line("Voss and all")]),
  ],
  [
    "turned, under an open state",
    () => written(["q 0 1 -1 0 500 0 cm BT /F 1 Tf 12 0 0 12 50 300 Tm (Dear Imke Voss and all) Tj ET"]),
  ],
  ["hidden", () => written([`${line("Dear all")} 1 g ${line(NAME, 50, 600)} ${line(NAME, 50, 900)}`])],
  [
    "with a stand-in text",
    () => written([`${line("Dear")} /Span << /ActualText (Imke Voss) >> BDC ${line(NAME, 90)} EMC`]),
  ],
  ["in an embedded font", () => drawn((doc) => doc.font(INTER).text("Dear Imke Voss and all", 50, 50))],
  [
    "in a file that limits editing",
    () => drawn((doc) => doc.text("Dear Imke Voss and all", 50, 50), { ownerPassword: "owner", pdfVersion: "1.7" }),
  ],
  [
    "in a form that two pages draw",
    () =>
      written(["/X Do", "1 0 0 1 40 -90 cm /X Do"], ({ resources, form }) =>
        resources({ XObject: { X: form(line("Dear Imke Voss and all"), { Matrix: [1, 0, 0, 1, 5, 5] }) } }),
      ),
  ],
])("words %s go, and the others stay in their places", async ([, make], context) => {
  needs(context, "pdftotext");
  const before = await make();
  const { bytes, result } = await redact(before);
  const placed = (file) =>
    wordsOf(file).map(({ page, text, left, top }) => [page, text, Math.round(left), Math.round(top)].join());
  expect(result.matches[0].count).toBeGreaterThan(0);
  expect(placed(bytes).sort()).toEqual(
    placed(before)
      .filter((word) => !/Imke|Voss/.test(word))
      .sort(),
  );
  expect(await everythingIn(bytes)).not.toMatch(/mke|Voss/);
  expect((await on(bytes, "check")).result.filter(({ kind }) => kind === "covered-text")).toEqual([]);
});

test("the words go from everything beside the pages", async (context) => {
  needs(context, "pdftotext");
  const first = await written(
    [line("Dear Imke Voss and all"), line("End")],
    async ({ doc, add, set, stream, annotate, form }) => {
      const page = doc.getPage(0);
      doc.setTitle("Complaint of IMKE VOSS");
      await doc.attach(Buffer.from(NAME), "notes.txt");
      const field = doc.getForm().createTextField("client");
      field.setText(`Ms ${NAME}`);
      field.addToPage(page, { x: 50, y: 500, width: 200, height: 20 });
      const photo = await doc.embedJpg(
        await paper()
          .withExif({ IFD0: { Artist: NAME } })
          .jpeg()
          .toBuffer()
          .then((bytes) => new Uint8Array(bytes)),
      );
      page.drawImage(photo, { x: 400, y: 100, width: 30, height: 40 });
      annotate(1, {
        Subtype: "Text",
        Rect: [0, 0, 20, 20],
        T: string(NAME),
        Contents: string("Ask Imke\nVoss"),
        RC: string("<b>Imke</b> Voss"),
      });
      annotate(1, { Subtype: "FreeText", F: 2, Rect: [0, 0, 600, 800], AP: { N: form(line(NAME)) } });
      annotate(1, {
        Subtype: "Link",
        Rect: [78, 697, 135, 711],
        A: { S: "URI", URI: PDFString.of("mailto:iv@example.com") },
      });
      annotate(2, {
        Subtype: "Link",
        Rect: [0, 0, 9, 9],
        A: { S: "URI", URI: PDFString.of("https://example.com/Imke%20Voss") },
      });
      annotate(2, { Subtype: "Link", Rect: [0, 20, 9, 29], Dest: PDFString.of("imke-voss") });
      const Outlines = add({});
      const item = add({ Title: string(`About ${NAME}`), Parent: Outlines, Dest: [page.ref, "Fit"] });
      set(doc.context.lookup(Outlines), { First: item, Last: item });
      set(doc.catalog, {
        Outlines,
        Dests: { "imke-voss": [page.ref, "Fit"] },
        Metadata: stream("<x:xmpmeta><dc:creator>Imke Voss</dc:creator></x:xmpmeta>", {
          Type: "Metadata",
          Subtype: "XML",
        }),
        StructTreeRoot: { K: add({ S: "Figure", P: page.ref, Alt: string(`Photo of ${NAME}`) }) },
      });
      stream(line("Imke Voss, in an earlier revision"));
    },
  );
  const { bytes, result, warnings } = await redact(first, { text: [NAME, "Nobody"] });
  expect((await everythingIn(bytes)).match(/.{0,40}(imke|voss|iv@).{0,40}/gi)).toBeNull();
  expect(result.elsewhere.sort()).toEqual(["bookmarks", "comments", "fields", "links", "metadata", "tags"]);
  expect(result).toMatchObject({ matches: [{ count: 2, pages: [1] }, { count: 0 }], unmatched: ["Nobody"] });
  expect(warnings).toMatch(/doesn't have "Nobody".*lacks the attached files/);
  expect(poppler("pdfinfo", bytes)).toContain("Complaint of ***");
  expect((await on(bytes, "readForm")).result.fields[0].value).toBe("Ms ***");
  expect(squeezed(poppler("pdftotext", bytes, "-layout"))).toBe("Dear and all Ms End");
});

describe("pictures", () => {
  /** The grey of a point on the first page, with the black boxes taken off again. */
  async function greyUnder(bytes, x, y) {
    const doc = await PDFDocument.load(bytes);
    const { node } = doc.getPage(0);
    const [content] = pageStream(node).split("/Artifact BMC");
    node.set(PDFName.of("Contents"), doc.context.register(doc.context.stream(content)));
    const options = ["-gray", "-r", "72", "-x", x, "-y", 800 - y, "-W", 1, "-H", 1, "-"].map(String);
    return execFileSync("pdftoppm", options, { input: await doc.save() }).at(-1);
  }

  const FULL = "q 600 0 0 800 0 0 cm";
  const image = (more) => ({
    Subtype: "Image",
    Width: 300,
    Height: 400,
    BitsPerComponent: 8,
    ColorSpace: "DeviceRGB",
    ...more,
  });
  const scan = async (text) => {
    const jpeg = await paper().jpeg().toBuffer();
    return written([`${FULL} /I Do Q 3 Tr ${text}`], ({ resources, stream }) =>
      resources({ XObject: { I: stream(jpeg, image({ Filter: "DCTDecode" })) } }),
    );
  };

  test.for<[string, () => Promise<Uint8Array>]>([
    ["a scan with a text layer", () => scan(line("Dear Imke Voss and all the rest"))],
    [
      "an inline picture",
      () =>
        written([
          `${FULL} BI /W 150 /H 200 /BPC 8 /CS /G ID ${"\xdd".repeat(30000)}\nEI Q ${line("Dear Imke Voss and all the rest")}`,
        ]),
    ],
    [
      "a stencil",
      () =>
        written([`${FULL} /I Do Q ${line("Dear Imke Voss and all the rest")}`], ({ resources, stream }) =>
          resources({
            XObject: {
              I: stream(new Uint8Array(38 * 400).fill(255), {
                Subtype: "Image",
                Width: 300,
                Height: 400,
                ImageMask: true,
              }),
            },
          }),
        ),
    ],
  ])("lose their pixels under the words: %s", async ([, make], context) => {
    needs(context, "pdftoppm");
    const { bytes } = await redact(await make());
    expect(await greyUnder(bytes, 105, 704)).toBeLessThan(30);
    expect(await greyUnder(bytes, 300, 704)).toBeGreaterThan(200);
    const objects = (await PDFDocument.load(bytes)).context.enumerateIndirectObjects();
    expect(
      objects.filter(([, each]) => each instanceof PDFRawStream && String(each.dict).includes("/Image")),
    ).toHaveLength(1);
  });

  test("a scan with no text is refused until its areas are given", async (context) => {
    needs(context, "pdftoppm");
    const bytes = await scan("");
    await expect(redact(bytes)).rejects.toThrow(/pages are scans.*: 1\. .*checkedPages: "1"/);
    await expect(on(bytes, "find", NAME)).rejects.toThrow(/can't be searched.*env:ocr/);
    const areas = [{ page: 1, x: 80, y: 80, width: 60, height: 30 }];
    expect(await greyUnder((await redact(bytes, { text: NAME, areas, checkedPages: 1 })).bytes, 105, 704)).toBeLessThan(
      30,
    );
  });
});

test("an area loses its text and the figures inside it", async () => {
  const signature = "101 601 m 111 622 131 603 149 617 c S";
  const before = await written([
    `${line("Signed", 50, 605) + line("by me", 110, 605) + signature} 20 610 m 400 610 l S`,
  ]);
  const { bytes } = await redact(before, { areas: [{ page: 1, x: 100, y: 170, width: 60, height: 40 }] });
  expect(await textOf(bytes)).toBe("Signed");
  expect(await everythingIn(bytes)).not.toContain("149 617");
  expect(await everythingIn(bytes)).toContain("400 610 l");
});

test("nothing is written when the words can't be taken out, or are not there", async () => {
  const patterned = await written([`${line(NAME)} /Pattern cs /P scn 0 0 200 200 re f`], ({ resources, form }) =>
    resources({
      Pattern: { P: form(line(NAME, 0, 0), { PatternType: 1, PaintType: 1, TilingType: 1, XStep: 99, YStep: 20 }) },
    }),
  );
  await expect(redact(patterned)).rejects.toThrow(/could not be taken out of its patterns/);
  await expect(redact(await written([line("Dear all")]))).rejects.toThrow(
    /doesn't have "Imke Voss", so nothing was written/,
  );
  await expect(redact(patterned, {})).rejects.toThrow(/nothing to redact/);
  await expect(redact(patterned, { areas: [{ page: 2, x: 0, y: 0, width: 1, height: 1 }] })).rejects.toThrow(
    /no page 2/,
  );
});

test("a font that set only the removed words leaves the file with them", async (context) => {
  needs(context, "pdffonts");
  const bytes = await drawn((doc) =>
    doc.font(INTER).text("Signed by", 50, 50).font("dist/fonts/Inter_700Bold.ttf").text(NAME, 50, 80),
  );
  expect(poppler("pdffonts", bytes)).toContain("Inter-Bold");
  const { bytes: after } = await redact(bytes);
  expect(poppler("pdffonts", after)).toContain("Inter-Regular");
  expect(await everythingIn(after)).not.toContain("Inter-Bold");
  expect(poppler("pdftotext", after).trim()).toBe("Signed by");
});
