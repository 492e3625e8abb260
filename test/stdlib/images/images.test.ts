import { images } from "foundry-workbench/stdlib";
import sharp from "sharp";
import { expect, test } from "vitest";
import { runExamples } from "../../support/examples.js";
import { withModule } from "../../support/module-calls.js";
import { BLUE, halves, pixels, plain, RED, WHITE } from "../../support/pictures.js";

const svg = (body, size = 'width="100" height="50"') => `<svg xmlns="http://www.w3.org/2000/svg" ${size}>${body}</svg>`;

/** Stored on its side. As shown, it is 120 by 80 with red on the left. */
const photo = await (await halves()).rotate(-90).withMetadata({ orientation: 6 }).jpeg({ quality: 100 }).toBuffer();
const frames = await Promise.all(["red", "blue", "lime"].map((colour) => plain(40, 20, colour).png().toBuffer()));
const FILES = {
  "/inbox/photo.jpg": photo,
  "/inbox/dot.svg": svg('<circle cx="50" cy="25" r="20" fill="red"/>'),
  "/inbox/white.png": plain(400, 200).png().toBuffer(),
  "/inbox/moving.gif": sharp(frames, { join: { animated: true } })
    .gif()
    .toBuffer(),
};

async function setUp(files = {}) {
  const testEnv = await withModule(images(), { ...FILES, ...files });
  const made = async (name, input, output, ...rest) => {
    expect(await testEnv.call(name, input, output, ...rest)).toBe(output);
    return pixels(await testEnv.fs.readBytes(output));
  };
  return { ...testEnv, made };
}

test("its types match, and its examples run", async () => {
  const { env, audit } = await withModule(images(), { "/inbox/photo.jpg": (await halves(600, 400)).jpeg().toBuffer() });
  expect((await audit()).problems).toEqual([]);
  await runExamples(env, images());
});

test("describe goes by content, and gives the size as shown", async () => {
  const { call, verb } = await setUp({ "/inbox/misnamed.dat": photo });
  const shown = { format: "jpeg", width: 120, height: 80, orientation: 6, pages: 1, hasAlpha: false, channels: 3 };
  expect(await call("describe", "/inbox/photo.jpg")).toMatchObject({ ...shown, bytes: photo.length });
  expect(JSON.parse((await verb("describe", { path: "/inbox/misnamed.dat" })).data)).toMatchObject(shown);
  expect(await call("describe", "/inbox/moving.gif")).toMatchObject({ width: 40, height: 20, pages: 3 });
});

test("every function works on the upright photo", async () => {
  const { made, fs } = await setUp();
  const input = "/inbox/photo.jpg";
  const calls = [
    ["resize", [{ width: 60 }], [60, 40]],
    ["convert", [], [120, 80]],
    ["rotate", [], [120, 80]],
    ["thumbnail", [30], [30, 20]],
    ["crop", [{ left: 20, top: 0, width: 100, height: 20 }], [100, 20]],
    ["text", [{ text: ".", padding: 2 }], [120, 80]],
    ["composite", [[{ input: "/inbox/moving.gif" }]], [120, 80]],
  ];
  for (const [name, rest, size] of calls) {
    const result = await made(name, input, "/out/a.png", ...rest);
    expect([name, result.size, result.at(2, 2), result.at(size[0] - 2, 2)]).toEqual([name, size, RED, BLUE]);
  }
  expect((await sharp(await fs.readBytes("/out/a.png")).metadata()).exif).toBeUndefined();
  const turned = await made("rotate", input, "/out/a.png", { angle: 90 });
  expect([turned.size, turned.at(40, 5)]).toEqual([[80, 120], RED]);
});

test.each(["jpg", "png", "webp", "avif", "tif", "GIF"])("it writes and reads .%s", async (extension) => {
  const { made, call } = await setUp();
  expect((await made("convert", "/inbox/photo.jpg", `/out/a.${extension}`)).at(5, 5)).toEqual(RED);
  const format = { jpg: "jpeg", tif: "tiff" }[extension] ?? extension.toLowerCase();
  expect(await call("describe", `/out/a.${extension}`)).toMatchObject({ format, width: 120 });
});

test("transparency is kept, or is white in a JPEG", async () => {
  const { made } = await setUp();
  const large = await made("convert", "/inbox/dot.svg", "/out/a.png", { scale: 3 });
  expect([large.size, large.alphaAt(1, 1), large.at(150, 75)]).toEqual([[300, 150], 0, RED]);
  const padded = { width: 60, height: 120, fit: "contain" };
  expect((await made("convert", "/inbox/dot.svg", "/out/a.jpg")).at(1, 1)).toEqual(WHITE);
  expect((await made("resize", "/inbox/photo.jpg", "/out/a.jpg", padded)).at(1, 1)).toEqual(WHITE);
  expect((await made("resize", "/inbox/photo.jpg", "/out/a.png", padded)).alphaAt(1, 1)).toBe(0);
  expect((await made("rotate", "/inbox/photo.jpg", "/out/a.jpg", { angle: 45 })).at(1, 1)).toEqual(WHITE);
});

test("an animation keeps its frames, or the model hears that it didn't", async () => {
  const { call, run } = await setUp();
  await call("resize", "/inbox/moving.gif", "/out/a.webp", { width: 20 });
  expect(await call("describe", "/out/a.webp")).toMatchObject({ width: 20, height: 10, pages: 3 });
  expect((await run("convert", "/inbox/moving.gif", "/out/a.png")).stderr).toContain("only the first of 3 frames");
});

test("layers go where they are put, as faint as asked", async () => {
  const { made } = await setUp();
  const layers = [
    { input: "/inbox/photo.jpg", gravity: "southeast" },
    { input: "/inbox/dot.svg", left: 10, opacity: 0.5 },
  ];
  const result = await made("composite", "/inbox/white.png", "/out/a.png", layers);
  expect([result.at(285, 195), result.at(395, 125), result.at(275, 195)]).toEqual([RED, BLUE, WHITE]);
  expect(result.at(60, 25)).toEqual([255, expect.closeTo(127, -1), expect.closeTo(127, -1)]);
});

test("a contact sheet holds each image whole, in order", async () => {
  const { made } = await setUp();
  const inputs = ["/inbox/photo.jpg", "/inbox/dot.svg", "/inbox/photo.jpg"];
  const sheet = await made("contactSheet", inputs, "/out/a.png", { cell: 100, columns: 2 });
  expect(sheet.size).toEqual([212, 212]);
  expect([sheet.at(10, 54), sheet.at(98, 54), sheet.at(158, 54), sheet.at(98, 158), sheet.at(158, 158)]).toEqual([
    RED,
    BLUE,
    RED,
    BLUE,
    WHITE,
  ]);
});

test("text is drawn in its corner, with its outline, and markup in it is only text", async () => {
  const { made } = await setUp();
  const options = { text: "<b>R&D", size: 40, colour: "red", outline: "blue" };
  const whole = await made("text", "/inbox/white.png", "/out/a.png", options);
  const corner = await made("crop", "/out/a.png", "/out/b.png", { left: 200, top: 130, width: 200, height: 70 });
  expect(Math.min(corner.count(RED), corner.count(BLUE))).toBeGreaterThan(500);
  expect(corner.count(RED)).toBe(whole.count(RED));
});

test.each(["b-w", "cmyk", "rgb16"])("an image in %s is measured and drawn on as it is shown", async (space) => {
  const { made, call } = await setUp({
    "/inbox/a.tif": plain(200, 100).toColourspace(space).tiff({ compression: "lzw" }).toBuffer(),
  });
  const stats = await call("stats", "/inbox/a.tif");
  expect([Math.round(stats.meanBrightness / 10), stats.channels[0].stdev, stats.isOpaque]).toEqual([
    expect.toBeOneOf([25, 26]),
    0,
    true,
  ]);
  const result = await made("composite", "/inbox/a.tif", "/out/a.png", [{ input: "/inbox/dot.svg" }]);
  expect([result.at(1, 1), result.at(100, 50)]).toEqual([WHITE, RED]);
});

test("bad input gets its cause, and nothing is written", async () => {
  const { call, fs, verb } = await setUp({
    "/inbox/cut.png": (await FILES["/inbox/white.png"]).subarray(0, 200),
    "/inbox/empty.png": "",
    "/inbox/page.png": "<html><svg></svg></html>",
    "/inbox/phone.jpg": Buffer.from("\0\0\0\x18ftypheic\0\0\0\0mif1heic", "latin1"),
    "/inbox/huge.svg": svg("", 'width="30000" height="30000"'),
  });
  const [input, output] = ["/inbox/photo.jpg", "/out/a.png"];
  const refusals = [
    [["convert", "/inbox/cut.png", output], "/inbox/cut.png is damaged"],
    [["describe", "/inbox/empty.png"], "it is empty"],
    [["describe", "/inbox/page.png"], "is not a PNG, JPEG"],
    [["describe", "/inbox/phone.jpg"], "is a HEIC image"],
    [["convert", "/inbox/huge.svg", output], "30000 × 30000 pixels is over the limit of 268 megapixels"],
    [["resize", input, output, { width: 90_000 }], "the result is too large"],
    [["resize", input, output, { heigth: 9 }], 'Did you mean "height"?'],
    [["convert", input, "/out/a.svg"], "End it with one of"],
    [["crop", input, output, { left: 100, top: 0, width: 30, height: 9 }], "is 120 × 80"],
    [["composite", input, output, [{ input: "/inbox/white.png" }]], "Resize it first"],
    [["text", input, output, { text: "Far too much to say here", size: 60 }], "doesn't fit"],
    [["text", "/inbox/white.png", output, { text: "\u{11f04}" }], "no font has the character"],
  ];
  for (const [args, message] of refusals) await expect(call(...args)).rejects.toThrow(message);
  expect(await fs.readdir("/out")).toEqual([]);
  expect((await verb("describe", { path: "/inbox/cut.png" })).data).toMatch(/findings.*is damaged/s);
});
