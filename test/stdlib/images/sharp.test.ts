import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { images } from "foundry-workbench/stdlib";
import sharp from "sharp";
import { expect, test } from "vitest";
import { ABSENT_METHODS, METHODS } from "../../../stdlib/images/sharp/chain.js";
import { withModule } from "../../support/module-calls.js";
import { halves, pixels, plain } from "../../support/pictures.js";
import { MAGENTA, plantPicture } from "../../support/planted.js";
import { tempDir } from "../../support/temp.js";

const INPUTS = {
  "photo.jpg": await (await halves()).blur(4).withMetadata({ orientation: 6 }).jpeg().toBuffer(),
  "logo.png": await plain(20, 20, "lime").ensureAlpha(0.5).png().toBuffer(),
  "p3.icc": (await sharp(await plain(1, 1).withIccProfile("p3").png().toBuffer()).metadata()).icc,
};
const inTree = Object.fromEntries(Object.entries(INPUTS).map(([name, bytes]) => [`/tmp/work/${name}`, bytes]));

const program = (body) => `import sharp from "sharp";
  import fs from "node:fs";
  import { pipeline } from "node:stream/promises";
  export default async function ({ dir, ...args }) {
    const photo = dir + "/photo.jpg", logo = dir + "/logo.png";
    ${body}
  }`;

const SCRIPTS = {
  "resize to files by extension": `return Promise.all(["a.jpg", "a.png", "a.webp", "a.gif", "a.tiff", "a.avif"].map((name) =>
    sharp(photo).rotate().resize(40, 30, { fit: sharp.fit.cover, position: sharp.strategy.attention }).toFile(dir + "/" + name)));`,
  "buffers in and out": `const { data, info } = await sharp(fs.readFileSync(photo)).greyscale().jpeg({ mozjpeg: true }).toBuffer({ resolveWithObject: true });
    const array = await sharp(new Uint8Array(data).buffer).toFormat(sharp.format.png).toUint8Array();
    return [Buffer.isBuffer(data), data.toString("base64"), info, array.data.length];`,
  "create and composite": `const round = Buffer.from('<svg width="64" height="64"><rect width="64" height="64" rx="16"/></svg>');
    return sharp({ create: { width: 64, height: 64, channels: 4, background: { r: 255, g: 0, b: 0, alpha: 0.5 } } })
      .composite([{ input: logo, gravity: sharp.gravity.southeast }, { input: { create: { width: 4, height: 4, channels: 3, background: "blue" } }, left: 9, top: 9 }, { input: round, blend: "dest-in" }])
      .png().toFile(dir + "/a.png");`,
  "raw pixels": `const { data, info: { width, height, channels } } = await sharp(photo).raw().toBuffer({ resolveWithObject: true });
    const changed = new Uint8ClampedArray(data.buffer).map((level) => 255 - level);
    await sharp(changed, { raw: { width, height, channels } }).toFile(dir + "/a.png");
    return sharp(Uint16Array.of(0, 9000, 30000, 65535), { raw: { width: 2, height: 2, channels: 1 } }).toColourspace("grey16").toFile(dir + "/b.png");`,
  "metadata and stats": `const { width, height, format, orientation, autoOrient, exif } = await sharp(photo).metadata();
    return [width, height, format, orientation, autoOrient, exif.toString("hex"), await sharp(logo).stats()];`,
  clones: `const base = sharp(photo).autoOrient(), size = { width: 10 }, jobs = [];
    for (; size.width < 40; size.width += 10) jobs.push(base.clone().resize(size));
    return [base instanceof sharp, await Promise.all([...jobs, base].map((job, at) => job.toFile(dir + "/" + at + ".png")))];`,
  operations: `return sharp(photo).extract({ left: 5, top: 5, width: 90, height: 60 }).flop().modulate({ hue: 90 }).sharpen({ sigma: 2 })
    .convolve({ width: 3, height: 3, kernel: [1, 1, 1, 1, 1, 1, 1, 1, 1] }).recomb([[0.4, 0.7, 0.1], [0.3, 0.6, 0.1], [0.2, 0.4, 0.1]])
    .extend({ top: 4, background: "#fff" }).tint({ r: 255, g: 240, b: 16 }).toFile(dir + "/a.png");`,
  "channels and joins": `await sharp(logo).extractChannel("green").toFile(dir + "/green.png");
    await sharp(logo).removeAlpha().joinChannel([dir + "/green.png"]).toFile(dir + "/a.png");
    await sharp(logo).boolean(logo, "eor").toFile(dir + "/b.png");
    return sharp([logo, dir + "/a.png"], { join: { animated: true } }).gif({ delay: [50, 90], loop: 0 }).toFile(dir + "/c.gif");`,
  "profiles and EXIF": `await sharp(photo).withIccProfile(dir + "/p3.icc").toFile(dir + "/a.jpg");
    return sharp(photo).withMetadata({ density: 300 }).withExif({ IFD0: { Copyright: "Us" } }).toFile(dir + "/b.jpg");`,
  streams: `let info;
    const resizer = sharp().resize(30).png().on("info", (given) => { info = given; });
    await pipeline(fs.createReadStream(photo), resizer, fs.createWriteStream(dir + "/a.png"));
    const source = sharp({ failOn: "none" });
    const jobs = [10, 20].map((width) => source.clone().resize(width).toFile(dir + "/" + width + ".webp"));
    fs.createReadStream(photo).pipe(source);
    return [info, await Promise.all(jobs)];`,
  callbacks: `return new Promise((done) => sharp(photo).resize(8).toBuffer((error, data, info) =>
    sharp(data).toFile(dir + "/a.png", (_, written) => sharp(dir + "/none.png").metadata((missing) => done([error, info, written, missing instanceof Error])))));`,
};

test.each(Object.entries(SCRIPTS))("%s give what they give in plain Node", async (_, body) => {
  const home = tempDir();
  const dir = join(home, "work");
  mkdirSync(dir);
  symlinkSync(resolve("node_modules"), join(home, "node_modules"));
  for (const [name, bytes] of Object.entries(INPUTS)) writeFileSync(join(dir, name), bytes);
  writeFileSync(join(home, "script.mjs"), program(body));
  const expected = await (await import(pathToFileURL(join(home, "script.mjs")).href)).default({ dir });

  const { script, fs } = await withModule(images(), inTree);
  expect(await script(program(body), { dir: "/tmp/work" })).toEqual(JSON.parse(JSON.stringify(expected)));
  expect((await fs.readdir("/tmp/work")).map(({ name }) => name).sort()).toEqual(readdirSync(dir).sort());
  for (const name of readdirSync(dir)) {
    expect(readFileSync(join(dir, name)).equals(await fs.readBytes(`/tmp/work/${name}`)), name).toBe(true);
  }
});

test("every method of the real sharp is carried across or refused by name", () => {
  const own = ["clone", "metadata", "stats", "toFile", "toBuffer", "toUint8Array"];
  const real = Object.keys(sharp.prototype).filter((name) => !name.startsWith("_"));
  expect([...METHODS, ...ABSENT_METHODS, ...own].sort()).toEqual(real.sort());
});

test("a path never means the host's disk", async () => {
  const { dir, path } = await plantPicture();
  const [icc, font] = [join(dir, "planted.icc"), resolve("dist/fonts/Inter_400Regular.ttf")];
  writeFileSync(icc, INPUTS["p3.icc"]);
  const { script, fs } = await withModule(images(), inTree);
  const attempt = (body) =>
    script(program(`return ${body};`), { dir: "/tmp/work", path, icc, font, out: join(dir, "out.png") });
  const chains = [
    "sharp(args.path)",
    "sharp([logo, args.path])",
    "sharp(photo).composite([{ input: args.path }])",
    "sharp(photo).joinChannel([args.path])",
    'sharp(photo).boolean(args.path, "and")',
    "sharp(photo).withIccProfile(args.icc)",
    "sharp(photo).withMetadata({ icc: args.icc })",
    'sharp({ text: { text: "a", fontfile: args.font } })',
    'sharp(photo).composite([{ input: { text: { text: "a", fontfile: args.font } } }])',
  ];
  for (const chain of chains) await expect(attempt(`${chain}.toBuffer()`), chain).rejects.toThrow("no such file");
  await attempt("sharp(photo).toFile(args.out)").catch(() => {});
  await expect(attempt('sharp(photo).toFormat("dz").toFile("/tmp/a")')).rejects.toThrow("can't write tiles");
  expect(readdirSync(dir).sort()).toEqual(["planted.icc", "planted.png"]);
  expect(await fs.exists("/tmp/a")).toBe(false);
});

test("an SVG's references reach neither the host's disk nor a server", async () => {
  const { dir, path, url, requests } = await plantPicture();
  writeFileSync(join(dir, "planted.css"), "rect { fill: magenta }");
  writeFileSync(
    join(dir, "planted.svg"),
    '<svg xmlns="http://www.w3.org/2000/svg"><rect id="a" width="60" height="60" fill="magenta"/></svg>',
  );
  const wrap = (body) =>
    `<svg xmlns="http://www.w3.org/2000/svg" xmlns:xi="http://www.w3.org/2001/XInclude" width="60" height="60">${body}</svg>`;
  const documents = [
    ...[`file://${path}`, path, "planted.png", url].map((link) =>
      wrap(`<image width="60" height="60" href="${link}"/>`),
    ),
    wrap(`<style>@import url("file://${dir}/planted.css");</style><rect width="60" height="60"/>`),
    wrap(`<use href="file://${dir}/planted.svg#a"/>`),
    wrap(`<xi:include href="file://${dir}/planted.svg"><xi:fallback/></xi:include>`),
  ];
  // Opened by its path, as plain sharp would, the same SVG does show the planted file.
  writeFileSync(join(dir, "control.svg"), documents[0]);
  expect((await pixels(await sharp(join(dir, "control.svg")).png().toBuffer())).count(MAGENTA)).toBe(3600);

  const { runScript, fs } = await withModule(images());
  const source = program('await sharp("/tmp/a.svg", { svg: { stylesheet: args.sheet } }).toFile("/tmp/a.png");');
  const warnings = [];
  for (const document of [...documents, gzipSync(documents[0])]) {
    await fs.writeFile("/tmp/a.svg", document);
    const run = await runScript(source, { sheet: `@import url("file://${dir}/planted.css");` });
    expect(run.error).toBeUndefined();
    expect((await pixels(await fs.readBytes("/tmp/a.png"))).count(MAGENTA)).toBe(0);
    warnings.push(run.stderr);
  }
  expect(requests).toEqual([]);
  expect(warnings[2]).toContain("refers to planted.png, which is not drawn");
});

test("a font file from the tree is used, and is not left loaded for the next script", async () => {
  const font = readFileSync("node_modules/@expo-google-fonts/inter/900Black/Inter_900Black.ttf");
  const { script } = await withModule(images(), { "/inbox/black.ttf": font });
  const source = program(
    'return (await sharp({ text: { text: "Heavy", font: "Inter Heavy 40", ...args } }).stats()).channels[0].mean;',
  );
  const before = await script(source, {});
  expect(await script(source, { fontfile: "/inbox/black.ttf" })).toBeGreaterThan(before);
  expect(await script(source, {})).toBe(before);
});

test("mistakes are named", async () => {
  const { script } = await withModule(images(), { ...inTree, "/tmp/cut.jpg": INPUTS["photo.jpg"].subarray(0, -200) });
  const refusals = [
    ["sharp(photo).resize({ heigth: 9 })", 'resize() has no option "heigth". Did you mean "height"?'],
    ['sharp({ create: { width: 1, height: 1, channels: 3, backgrond: "red" } })', 'Did you mean "background"?'],
    ["sharp(photo).resize(-1)", "for width but received -1"],
    ["sharp(photo).resize(90000)", "268 megapixels"],
    ["sharp(photo).extend(9000)", "268 megapixels"],
    [
      'sharp({ create: { width: 9e4, height: 9e4, channels: 3, background: "red" }, limitInputPixels: false })',
      "pixel limit",
    ],
    ['sharp("<svg/>")', "Buffer.from(svg)"],
    ["sharp(photo).composite([{ input: sharp(logo) }])", "toBuffer()"],
    ["sharp(sharp(logo).toBuffer())", "await"],
    ["sharp(undefined)", "Invalid input"],
    ["sharp(photo).tile()", "not available"],
    ['sharp("/tmp/cut.jpg")', "/tmp/cut.jpg is damaged"],
  ];
  for (const [chain, message] of refusals) {
    await expect(script(program(`await ${chain}.toBuffer();`), { dir: "/tmp/work" }), chain).rejects.toThrow(message);
  }
});

test("a save that isn't awaited still lands", async () => {
  const { script, fs } = await withModule(images(), inTree);
  await script(program('sharp(logo).toFile("/out/a.png");'), { dir: "/tmp/work" });
  expect((await pixels(await fs.readBytes("/out/a.png"))).size).toEqual([20, 20]);
});
