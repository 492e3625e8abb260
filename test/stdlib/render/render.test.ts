import { render } from "foundry-workbench/stdlib";
import sharp from "sharp";
import { expect, test, vi } from "vitest";
import { runExamples } from "../../support/examples.js";
import { withModule } from "../../support/module-calls.js";
import { BLUE, halves, pixels, plain, RED, WHITE } from "../../support/pictures.js";
import { zipped } from "../../support/zipped.js";
import { deck, pdf } from "./documents.js";

const bare = (options = {}) => render({ sofficePath: "/nowhere/soffice", ...options });
const docx = zipped({ "[Content_Types].xml": "<Types/>", "word/document.xml": "<document/>" });

test("its types match, and its example runs", async () => {
  const { env, audit } = await withModule(bare(), { "/inbox/report.pdf": pdf() });
  expect((await audit()).problems).toEqual([]);
  await runExamples(env, bare());
});

test("a PDF's pages are drawn with nothing installed", async () => {
  const { call, fs } = await withModule(bare({ maxPages: 2 }), { "/inbox/q3.final.pdf": pdf(4) });
  const draw = (options?) => call("render", "/inbox/q3.final.pdf", "/tmp/pages", options ?? {});
  const page = { path: "/tmp/pages/q3.final-p1.png", page: 1, width: 300, height: 150, bytes: expect.any(Number) };
  expect(await draw()).toEqual({ format: "pdf", totalPages: 4, pages: [page] });
  const { pages } = await draw({ pages: [3], scale: 4, maxWidth: 400 });
  expect((await pixels(await fs.readBytes(pages[0].path))).count(RED)).toBe(60 * 20);
  const all = await draw({ pages: "all" });
  expect([all.pages.length, all.note]).toEqual([2, expect.stringContaining('Call again with pages: "3-4"')]);
  await expect(draw({ pages: [5] })).rejects.toThrow("its pages are 1 to 4");
});

test("images are upright and on white, and each page of a TIFF is a page", async () => {
  const sheets = await Promise.all(["red", "blue"].map((colour) => plain(40, 20, colour).png().toBuffer()));
  const { call, fs } = await withModule(bare(), {
    "/inbox/a.jpg": (await halves()).rotate(-90).withMetadata({ orientation: 6 }).jpeg().toBuffer(),
    "/inbox/a.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="100" height="40"/>',
    "/inbox/a.tif": sharp(sheets, { join: { animated: true } })
      .tiff()
      .toBuffer(),
  });
  const look = async (name, page = 1) => {
    const { pages, format, totalPages } = await call("render", `/inbox/${name}`, "/tmp", { pages: [page] });
    const { size, at } = await pixels(await fs.readBytes(pages[0].path));
    return [format, totalPages, size, at(1, 1)];
  };
  expect(await look("a.jpg")).toEqual(["image", 1, [120, 80], RED]);
  expect(await look("a.svg")).toEqual(["image", 1, [150, 60], WHITE]);
  expect(await look("a.tif", 2)).toEqual(["image", 2, [40, 20], BLUE]);
});

test("view_image sees a page, whatever the file is named", async () => {
  const vision = { describe: async ({ bytes }) => `${(await pixels(bytes)).count(RED)} red` };
  const { verb } = await withModule(bare(), { "/inbox/scan.dat": pdf() }, { vision });
  const { data } = await verb("view_image", { path: "/inbox/scan.dat", prompt: "?", page: 2 });
  expect(data).toBe("450 red\n\n[Page 2 of 3.]");
});

test("without LibreOffice the model is not told of the old formats, and the host gets the install line", async () => {
  const rtf = Buffer.from("{\\rtf1 Words}");
  const { call, env } = await withModule(bare(), { "/inbox/a.rtf": rtf });
  await expect(call("render", "/inbox/a.rtf", "/tmp")).rejects.toThrow("this host has no LibreOffice");
  expect(env.warnings.join()).toContain("apt-get install");
  const claims = ({ renders }) => [renders.detect(docx), renders.detect(rtf), renders.extensions.includes(".doc")];
  expect(claims(bare())).toEqual([true, false, false]);
  const able = bare({ convertOffice: () => pdf() });
  expect([claims(able), able.warnings]).toEqual([[true, true, true], []]);
});

test("convertOffice is asked once for a file's pages, and again when the file changes", async () => {
  const convertOffice = vi.fn(() => pdf());
  const { call, fs } = await withModule(bare({ convertOffice }), { "/inbox/memo.bin": docx });
  for (const page of [1, 2]) {
    expect(await call("render", "/inbox/memo.bin", "/tmp", { pages: [page] })).toMatchObject({
      format: "office",
      totalPages: 3,
    });
  }
  await fs.writeFile("/inbox/memo.bin", await deck());
  await call("render", "/inbox/memo.bin", "/tmp");
  expect(convertOffice.mock.calls.map(([, name]) => name)).toEqual(["memo.docx", "memo.pptx"]);
});

test.each([
  ["gave no PDF", { convertOffice: () => Buffer.from("<html>") }],
  ["officeTimeoutMs", { convertOffice: () => new Promise(() => {}), officeTimeoutMs: 20 }],
])("a converter's fault is named: %s", async (message, options) => {
  const { call } = await withModule(bare(options), { "/inbox/a.docx": docx });
  await expect(call("render", "/inbox/a.docx", "/tmp")).rejects.toThrow(message);
});

test("a file that can't be drawn gets its cause", async () => {
  const files = {
    "/inbox/locked.pdf": pdf(1, { userPassword: "p" }),
    "/inbox/cut.pdf": "%PDF-1.7\n",
    "/inbox/a.docx": "<html>",
  };
  const { call } = await withModule(bare(), files);
  await expect(call("render", "/inbox/cut.pdf", "/tmp")).rejects.toThrow("is damaged");
  await expect(call("render", "/inbox/a.docx", "/tmp")).rejects.toThrow("of another kind");
  await expect(call("render", "/inbox/cut.pdf", "/tmp/page.png")).rejects.toThrow("a folder, not a file");
  await expect(call("render", "/inbox/locked.pdf", "/tmp")).rejects.toThrow("needs a password");
  await call("unlock", "/inbox/locked.pdf", "/tmp/open.pdf", { password: "p" });
  expect((await call("render", "/tmp/open.pdf", "/tmp")).totalPages).toBe(1);
});

test("the host's options are checked", () => {
  expect(() => render({ maxPage: 3 })).toThrow('no option "maxPage"');
  expect(() => render({ maxPages: 0 })).toThrow("maxPages must be a number of at least 1");
});
