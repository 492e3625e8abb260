import { degrees, PDFDocument, PDFName, PDFRawStream, PDFString } from "@cantoo/pdf-lib";
import { describe, expect, test } from "vitest";
import { needs } from "../../support/programs.js";
import { desk, drawn, poppler, squeezed, wordsOf } from "./desk.js";

function book(names: string[], options = {}) {
  const paint = (doc) => {
    for (const name of names) doc.addPage().text(name, 50, 50).outline.addItem(`About ${name}`);
  };
  return drawn(paint, { autoFirstPage: false, ...options });
}

async function blankForm(change = (_form) => {}) {
  const doc = await PDFDocument.create();
  const [first, second, form] = [doc.addPage(), doc.addPage(), doc.getForm()];
  const box = (y, width = 120, height = 18) => ({ x: 150, y, width, height });
  first.drawText("Name:\nCity:", { x: 50, y: 705, size: 12, lineHeight: 30 });
  form.createTextField("person.name").addToPage(first, box(700));
  form.createTextField("person.city").addToPage(first, box(670));
  form.createTextField("person.pin").addToPage(second, box(700));
  form.getTextField("person.pin").setMaxLength(4);
  form.createCheckBox("agree").addToPage(first, box(640, 18));
  const size = form.createRadioGroup("size");
  for (const [row, option] of ["small", "large"].entries())
    size.addOptionToPage(option, first, box(610 - 30 * row, 18));
  const country = form.createDropdown("country");
  country.acroField.setOptions([{ value: PDFString.of("FR"), display: PDFString.of("France") }]);
  country.addToPage(first, box(550));
  const days = form.createOptionList("days");
  days.setOptions(["Mon", "Tue", "Wed"]);
  days.enableMultiselect();
  days.addToPage(first, box(480, 120, 60));
  form.updateFieldAppearances();
  change(form);
  return doc.save({ updateFieldAppearances: false });
}

const valuesOf = ({ fields }) => Object.fromEntries(fields.map(({ name, value }) => [name, value]));

describe("pages", () => {
  test("are merged, picked and split, with their bookmarks", async (context) => {
    needs(context, "pdftotext");
    const { call, fs } = await desk({ "/inbox/a.pdf": await book(["A1", "A2"]), "/inbox/b.pdf": await book(["B1"]) });
    const read = async (path) => squeezed(poppler("pdftotext", await fs.readBytes(path)));
    expect(await read(await call("pdf.merge", ["/inbox/b.pdf", "/inbox/a.pdf", "/inbox/b.pdf"], "/out/all.pdf"))).toBe(
      "B1 A1 A2 B1",
    );
    expect(await read(await call("pdf.extractPages", "/out/all.pdf", "/out/some.pdf", "3,1-2"))).toBe("A2 B1 A1");
    expect((await call("describe", "/out/some.pdf")).outline).toEqual(
      ["A2", "B1", "A1"].map((name, index) => ({ level: 1, text: `About ${name}`, page: index + 1 })),
    );
    expect(await call("pdf.split", "/inbox/a.pdf", "/out/parts/")).toEqual([
      "/out/parts/a-1.pdf",
      "/out/parts/a-2.pdf",
    ]);
    expect(await read("/out/parts/a-2.pdf")).toBe("A2");
  });

  test("that are left out don't travel behind a link", async () => {
    const paint = (doc) => doc.text("Public").addPage().text("Private").switchToPage(0) && doc.link(0, 0, 50, 20, 1);
    const { call, fs } = await desk({ "/inbox/a.pdf": await drawn(paint, { bufferPages: true }) });
    const { context } = await PDFDocument.load(
      await fs.readBytes(await call("pdf.extractPages", "/inbox/a.pdf", "/out/a.pdf", [1])),
    );
    expect(
      context
        .enumerateIndirectObjects()
        .filter(([, object]) => object instanceof PDFRawStream && !object.dict.has(PDFName.of("Type"))),
    ).toHaveLength(1);
  });

  test("keep their form fields, and only theirs", async () => {
    const { call, run } = await desk({ "/inbox/form.pdf": await blankForm() });
    await call("pdf.extractPages", "/inbox/form.pdf", "/tmp/last.pdf", 2);
    expect((await run("pdf.merge", ["/tmp/last.pdf", "/tmp/last.pdf"], "/out/two.pdf")).stderr).toContain("end in _2");
    await call("pdf.fillForm", "/out/two.pdf", { "person_2.pin": 1234 });
    expect(valuesOf(await call("pdf.readForm", "/out/two.pdf"))).toEqual({
      "person.pin": null,
      "person_2.pin": "1234",
    });
  });
});

test("setMetadata changes only what it is given, also in a file that limits editing", async (context) => {
  needs(context, "pdfinfo");
  const source = await book(["A"], { info: { Author: "Ada" }, ownerPassword: "owner", pdfVersion: "1.7" });
  const { run, fs } = await desk({ "/tmp/a.pdf": source });
  const { stderr } = await run("pdf.setMetadata", "/tmp/a.pdf", { title: "Отчёт", keywords: ["q3", "sales"] });
  expect(stderr).toContain("limits printing or editing");
  expect(poppler("pdfinfo", await fs.readBytes("/tmp/a.pdf"))).toMatch(
    /Title: +Отчёт\nKeywords: +q3, sales\nAuthor: +Ada/,
  );
});

test("a stamp is upright in its corner on any page, and is no finding", async (context) => {
  needs(context, "pdftotext");
  const doc = await PDFDocument.create();
  for (const angle of [0, 90, 180, 270, 0]) doc.addPage([400, 600]).setRotation(degrees(angle));
  const { call, fs, findings } = await desk({ "/inbox/a.pdf": await doc.save() });
  await call("pdf.stamp", "/inbox/a.pdf", "/tmp/a.pdf", { text: "Копия", position: "top-right", pages: "1-4" });
  const words = wordsOf(await fs.readBytes("/tmp/a.pdf"));
  expect(words.map(({ page, text, right, bottom }) => [page, text, Math.round(right), bottom < 30])).toEqual(
    [376, 576, 376, 576].map((right, index) => [index + 1, "Копия", right, true]),
  );
  await call("pdf.create", "/out/b.pdf", { content: [{ text: "Some words. ".repeat(500) }] });
  for (const options of [{ position: "center" }, { position: "center", rotate: 0 }, {}]) {
    await call("pdf.stamp", "/out/b.pdf", "/out/c.pdf", { text: "STRICTLY PRIVATE AND CONFIDENTIAL", ...options });
    expect(await findings("/out/c.pdf")).toEqual([]);
  }
});

describe("a form", () => {
  const VALUES = {
    "person.name": "Łucja Żak",
    "person.city": "東京",
    agree: true,
    size: "large",
    country: "France",
    days: ["Mon", "Wed"],
  };

  test("is read, filled and read again", async (context) => {
    needs(context, "pdftotext");
    const { call, fs } = await desk({ "/inbox/form.pdf": await blankForm() });
    expect((await call("pdf.readForm", "/inbox/form.pdf")).fields).toContainEqual({
      name: "size",
      type: "radio",
      value: null,
      options: ["small", "large"],
      readOnly: false,
      required: false,
    });
    const result = await call("pdf.fillForm", "/inbox/form.pdf", VALUES, { output: "/out/a.pdf" });
    expect(result).toEqual({ path: "/out/a.pdf", filled: Object.keys(VALUES), flattened: false });
    expect(valuesOf(await call("pdf.readForm", "/out/a.pdf"))).toEqual({ ...VALUES, "person.pin": null });
    const bytes = await fs.readBytes("/out/a.pdf");
    expect((await PDFDocument.load(bytes)).getForm().getDropdown("country").getSelected()).toEqual(["FR"]);
    expect(squeezed(poppler("pdftotext", bytes, "-layout"))).toMatch(/^Name: Łucja Żak City: 東京 France/);
    expect((await call("pdf.extractText", "/out/a.pdf")).text).toMatch(/^Name:\tŁucja Żak\nCity:\t東京/);
  });

  test("is flattened", async (context) => {
    needs(context, "pdftotext");
    const { call, fs } = await desk({ "/tmp/form.pdf": await blankForm() });
    await call("pdf.fillForm", "/tmp/form.pdf", VALUES, { flatten: true });
    expect((await call("pdf.readForm", "/tmp/form.pdf")).fields).toEqual([]);
    expect(poppler("pdftotext", await fs.readBytes("/tmp/form.pdf"))).toContain("Łucja Żak");
  });

  test.each([
    [{ "person.nmae": "A" }, /no field "person.nmae"\. Did you mean "person.name"/],
    [{ size: "medium" }, /"size" takes one of "small", "large", got "medium"/],
    [{ agree: "maybe" }, /true or false/],
    [{ "person.pin": "12345" }, /at most 4 characters/],
    [{ "person.name": "long ".repeat(40) }, /text that fits its box/],
  ])("refuses %j", async (values, message) => {
    const { call } = await desk({ "/tmp/form.pdf": await blankForm() });
    await expect(call("pdf.fillForm", "/tmp/form.pdf", values)).rejects.toThrow(message);
  });

  test("with an XFA part is filled only when asked", async () => {
    const addXfa = (form) => form.acroForm.dict.set(PDFName.of("XFA"), form.doc.context.obj([]));
    const { call } = await desk({ "/tmp/form.pdf": await blankForm(addXfa) });
    expect((await call("pdf.readForm", "/tmp/form.pdf")).xfa).toBe(true);
    await expect(call("pdf.fillForm", "/tmp/form.pdf", { agree: true })).rejects.toThrow(/allowXfa: true/);
    await call("pdf.fillForm", "/tmp/form.pdf", { agree: true }, { allowXfa: true });
    expect((await call("pdf.readForm", "/tmp/form.pdf")).xfa).toBe(false);
  });
});
