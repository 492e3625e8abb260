import { defineLibrary } from "foundry-workbench";
import { createAdapterTestEnv } from "foundry-workbench/testing";
import JSZip from "jszip";
import { describe, expect, test } from "vitest";
import { LIBRARIES, withLibraries } from "./libraries.js";

// In one file, so that each library is loaded and compiled once. Pick some with -t.
describe("same as Node", async () => void (await import("./cases/same-as-node.js")));
describe("exceljs", async () => void (await import("./cases/exceljs.js")));
describe("fonts", async () => void (await import("./cases/fonts.js")));

test("exports.txt lists what the bundles export", async () => {
  const { script } = await withLibraries();
  const lines = await script(
    `export default ({ names }) => Promise.all(names.map(async (name) => {
      const { default: whole } = await import(name);
      return [name + ":", ...Object.keys(whole).sort()].join(" ") + "\\n";
    }));`,
    { names: LIBRARIES.map(({ name }) => name).sort() },
  );
  await expect((lines as string[]).join("")).toMatchFileSnapshot("../../stdlib/libraries/exports.txt");
});

test("a host's library runs inside the context, with the tree for its fs", async () => {
  const source = `
    const { readFile } = require("node:fs/promises");
    exports.shout = async (path) => (await readFile(path, "utf8")).toUpperCase();
    exports.spawn = () => require("child_process");`;
  const library = defineLibrary({
    name: "@acme/shout",
    aliases: ["shout"],
    source: () => source,
    exports: ["shout", "spawn"],
  });
  const { env, fs, script } = await createAdapterTestEnv([library]);
  await fs.writeFile("/inbox/a.txt", "hello");
  expect(await script('import { shout } from "shout"; export default () => shout("/inbox/a.txt");')).toBe("HELLO");
  await expect(script('import { spawn } from "@acme/shout"; export default spawn;')).rejects.toThrow("child_process");
  await expect(script('import { shuot } from "shout"; export default shuot;')).rejects.toThrow("{ shout }");
  expect([...env.moduleDescriptions.keys()].join()).not.toContain("shout");
});

test("defineLibrary refuses what could never be imported", () => {
  const source = () => "";
  expect(() => defineLibrary({ name: "./local", source })).toThrow("import specifier");
  expect(() => defineLibrary({ name: "mine", aliases: ["fs"], source })).toThrow('"fs" is built in');
  expect(() => defineLibrary({ name: "mine", source: new URL("https://example.com/a.js") })).toThrow("file: URL");
});

const deck = (body: string) => `
  import { writeFile } from "env:fs";
  import PptxGenJS from "pptxgenjs";
  export default async () => {
    const pptx = new PptxGenJS();
    pptx.addSlide().${body};
    await writeFile("/out/a.pptx", await pptx.write());
  };`;

test("pptxgenjs gives bytes by default, and drops characters that would damage the deck", async () => {
  const { fs, script } = await withLibraries();
  await script(deck('addText("a\\u0001b", { x: 1, y: 1 })'));
  const zip = await JSZip.loadAsync(await fs.readBytes("/out/a.pptx"));
  expect(await zip.file("ppt/slides/slide1.xml")?.async("string")).toContain("<a:t>ab</a:t>");
});

test("pptxgenjs can't fetch a picture, and says what to give it", async () => {
  const { runScript } = await withLibraries();
  const { error } = await runScript(deck('addImage({ path: "https://example.invalid/a.png" })'));
  expect(error).toContain("give the path of a file in the tree");
});
