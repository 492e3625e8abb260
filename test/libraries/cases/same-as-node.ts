import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import JSZip from "jszip";
import sharp from "sharp";
import { describe, expect, test } from "vitest";
import { needs } from "../../support/programs.js";
import { tempDir } from "../../support/temp.js";
import { withLibraries } from "../libraries.js";

const swatch = (channels: 3 | 4) =>
  sharp({ create: { width: 40, height: 30, channels, background: { r: 200, g: 60, b: 20, alpha: 0.6 } } });
const INPUTS = {
  "logo.png": await swatch(4).png().toBuffer(),
  "photo.jpg": await swatch(3).jpeg().toBuffer(),
  "font.ttf": readFileSync("dist/fonts/Inter_400Regular.ttf"),
};

const digest = (bytes: Uint8Array) => createHash("sha256").update(bytes).digest("hex");

/** A package's parts, without the times, random ids and counters that differ between any two saves. */
async function partsOf(bytes: Uint8Array, dir: string): Promise<object> {
  const steady = (text: string) =>
    text
      .replaceAll(dir, "")
      .replace(/\d{4}-\d\d-\d\dT[\d:.]+Z|rId[\w-]{21}/g, "")
      .replace(/(chart|Worksheet)\d+/g, "$1");
  const { files } = await JSZip.loadAsync(bytes, { checkCRC32: true });
  const parts = Object.values(files).filter((file) => !file.dir);
  const contentOf = async (file: JSZip.JSZipObject) => {
    if (/\.(xml|rels|vml)$/.test(file.name)) return steady(await file.async("string"));
    const content = await file.async("uint8array");
    return file.name.endsWith(".xlsx") ? partsOf(content, dir) : digest(content);
  };
  return Object.fromEntries(await Promise.all(parts.map(async (file) => [file.name, await contentOf(file)])));
}

async function contentOf(name: string, bytes: Uint8Array, dir: string) {
  if (name.endsWith(".csv")) return Buffer.from(bytes).toString();
  if (!name.endsWith(".pdf")) return partsOf(bytes, dir);
  return {
    text: execFileSync("pdftotext", ["-layout", "-", "-"], { input: bytes, encoding: "utf8" }),
    pixels: digest(execFileSync("pdftoppm", ["-r", "40", "-"], { input: bytes, maxBuffer: 1 << 26 })),
  };
}

for (const library of ["exceljs", "pdfkit", "pdf-lib", "docx", "pptxgenjs"]) {
  const file = new URL(`../scripts/${library}.js`, import.meta.url);
  const scripts: Record<string, (dir: string) => Promise<unknown>> = await import(file.href);

  describe(`${library} gives the same content as in plain Node`, () => {
    test.for(Object.keys(scripts))("%s", async (name, context) => {
      if (library.startsWith("pdf")) needs(context, "pdftoppm");
      const dir = tempDir();
      const { fs, runScript } = await withLibraries();
      await fs.writeFile("/scripts/lib/cases.js", readFileSync(file, "utf8"));
      for (const [input, bytes] of Object.entries(INPUTS)) {
        writeFileSync(`${dir}/${input}`, bytes);
        await fs.writeFile(`/out/${input}`, bytes);
      }

      const plain = JSON.parse(JSON.stringify([await scripts[name]?.(dir)]));
      const run = await runScript(`
        import { ${name} } from "/scripts/lib/cases.js";
        export default async () => [await ${name}("/out")];`);

      expect(run.error).toBeUndefined();
      expect(run).toMatchObject({ result: plain, stderr: "" });
      const output = readdirSync(dir).find((each) => each.startsWith("out."));
      expect(output ?? plain[0]).toBeTruthy();
      if (!output) return;
      const expected = await contentOf(output, readFileSync(`${dir}/${output}`), dir);
      expect(await contentOf(output, await fs.readBytes(`/out/${output}`), "/out")).toEqual(expected);
    });
  });
}
