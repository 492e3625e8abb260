import { PDFDocument, PDFName, PDFString } from "@cantoo/pdf-lib";
import { expect, test } from "vitest";
import { merge } from "../../../stdlib/documents/pdf/pdf-edit.offload.js";
import { needs } from "../../support/programs.js";
import { poppler, squeezed } from "./desk.js";
import { everythingIn, line, on, string, textOf, written } from "./pdf-files.js";

/** Three pages that share one list of resources, with links, names, bookmarks, a reply and a layer that is off. */
const book = () =>
  written(
    [`/A Do /OC /L BDC ${line("Draft", 50, 600)} EMC`, "/B Do", "/C Do"],
    ({ doc, add, set, resources, form, annotate }) => {
      const L = add({ Type: "OCG", Name: string("Notes") });
      resources({
        XObject: { A: form(line("One")), B: form(line("Private")), C: form(line("Three")) },
        Properties: { L },
      });
      const at = (page) => [doc.getPage(page - 1).ref, "XYZ", 50, 100 * page, null];
      const link = (more) => annotate(1, { Subtype: "Link", Rect: [0, 0, 9, 9], ...more });
      link({ Dest: "end" });
      link({ A: { S: "GoTo", D: at(3) } });
      link({ A: { S: "GoTo", D: PDFString.of("middle") } });
      const remark = annotate(2, { Subtype: "Text", Rect: [0, 0, 9, 9], Contents: string("Private remark") });
      annotate(1, { Subtype: "Text", Rect: [0, 0, 9, 9], Contents: string("Reply"), IRT: remark });
      const child = add({ Title: string("Third"), Dest: PDFString.of("end") });
      const second = add({ Title: string("Private part"), Dest: at(2), First: child, Last: child });
      const first = add({ Title: string("First"), Dest: at(1), Next: second });
      set(doc.catalog, {
        Dests: { end: at(3) },
        Names: { Dests: { Kids: [add({ Names: [PDFString.of("middle"), { D: at(2) }] })] } },
        Outlines: { First: first, Last: second },
        OCProperties: { OCGs: [L], D: { OFF: [L] } },
      });
    },
  );

const destinations = (bytes) => poppler("pdfinfo", bytes, "-dests").split("\n").slice(1, -1).map(squeezed);

async function linksOn(bytes, page) {
  const doc = await PDFDocument.load(bytes);
  const links = doc
    .getPage(page - 1)
    .node.Annots()
    .asArray()
    .map((ref): any => doc.context.lookup(ref));
  return links.flatMap((link) => {
    const to = link.lookup(PDFName.of("Dest")) ?? link.lookup(PDFName.of("A"))?.lookup(PDFName.of("D"));
    return to ? (to.decodeText?.() ?? 1 + doc.getPages().findIndex(({ ref }) => ref === to.get(0))) : [];
  });
}

test("extracted pages take nothing of the others, and keep what leads to their own", async (context) => {
  needs(context, "pdfinfo");
  const { bytes } = await on(await book(), "extractPages", "/b.pdf", [1, 3]);
  expect(await everythingIn(bytes)).not.toContain("Private");
  expect(squeezed(poppler("pdftotext", bytes))).toBe("One Three");
  expect(destinations(bytes)).toEqual(['2 [ XYZ 50 300 null ] "end"']);
  expect(await linksOn(bytes, 1)).toEqual(["end", 2]);
  expect((await on(bytes, "describe")).result.outline).toEqual([
    { level: 1, text: "First", page: 1 },
    { level: 1, text: "Third", page: 2 },
  ]);
});

test("each part of a split file has only its own page", async () => {
  const { writes } = await on(await book(), "split", "/parts");
  const words = await Promise.all(
    writes.map(async ([, bytes]) => (await everythingIn(bytes)).match(/\((One|Private|Three)\)/g)),
  );
  expect(words).toEqual([["(One)"], ["(Private)"], ["(Three)"]]);
});

test("merged files keep their own destinations, bookmarks and layers", async (context) => {
  needs(context, "pdfinfo");
  const { writes } = await merge([["/a.pdf", "/a.pdf"], "/b.pdf"], {
    files: new Map([["/a.pdf", await book()]]),
    hasOcr: false,
  });
  const bytes = writes[0][1] as Uint8Array;
  expect(await linksOn(bytes, 4)).toEqual(["end_2", 6, "middle_2"]);
  expect(destinations(bytes)).toContain('6 [ XYZ 50 300 null ] "end_2"');
  expect(squeezed(poppler("pdftotext", bytes))).toBe("One Private Three One Private Three");
  const { outline } = (await on(bytes, "describe")).result;
  expect(outline.map(({ level, page }) => `${level}:${page}`)).toEqual(["1:1", "1:2", "2:3", "1:4", "1:5", "2:6"]);
});

test("flatten keeps values that the file leaves to the viewer to draw", async (context) => {
  needs(context, "pdftotext");
  const before = await written([`${line("Form")} 2 0 0 2 0 0 cm`], ({ doc, set, annotate, form }) => {
    const field = (name, y, more) =>
      annotate(1, {
        Subtype: "Widget",
        FT: "Tx",
        T: string(name),
        Rect: [50, y, 150, y + 8],
        DA: PDFString.of("0 g /F 11 Tf"),
        ...more,
      });
    const empty = { N: form("/Tx BMC EMC", { BBox: [0, 0, 100, 8] }) };
    const Fields = [
      field("last", 650, {}),
      field("first", 600, { V: string("Bob"), Ff: 4096, AP: empty }),
      field("land", 550, {
        FT: "Ch",
        Ff: 131072,
        Opt: [[string("FR"), string("France")]],
        V: string("FR"),
        Rect: [50, 550, 150, 570],
        AP: empty,
      }),
      field("scaled", 500, { V: string("Leeds"), AP: { N: form(line("Leeds", 20, 14), { BBox: [10, 10, 210, 26] }) } }),
      field("hidden", 450, { V: string("Secret"), F: 2 }),
    ];
    field("unlisted", 400, { V: string("Stray") });
    set(doc.catalog, { AcroForm: { Fields } });
  });
  const { bytes } = await on(before, "fillForm", { last: "Smith" }, { flatten: true });
  expect(squeezed(poppler("pdftotext", bytes))).toBe("Form Smith Bob France Leeds Stray");
  expect(squeezed(await textOf(bytes))).toBe("Form Smith Bob France Leeds Stray");
  expect(await everythingIn(bytes)).not.toMatch(/Secret|Widget/);
});

test("an empty stream is no fault, and one that can't be unpacked is named", async () => {
  const packed = (content) =>
    written([""], ({ doc, set, stream }) =>
      set(doc.getPage(0).node, { Contents: [stream(content, { Filter: "FlateDecode" }), stream(line("One"))] }),
    );
  expect(await textOf((await on(await packed(""), "extractPages", "/b.pdf", 1)).bytes)).toBe("One");
  await expect(on(await packed("not packed"), "extractPages", "/b.pdf", 1)).rejects.toThrow(
    /can't be unpacked.*another copy/,
  );
});
