import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { deserialize, serialize } from "node:v8";
import type { Sharp } from "sharp";
import { imageKind } from "../../formats/image/kind.js";
import { requireDecodable, svgNotes, type TreeFile } from "../../formats/image/open.js";
import { loadSharp, requireGlyphs } from "../../formats/image/raster.js";
import { runProgram } from "../../programs/run.js";
import { IMAGE_ENGINE } from "../files.js";
import { formatOfPath } from "../formats.js";
import type { Chain, ChainResult } from "./chain.js";
import { checkChain } from "./options.js";
import { inputsIn, requireOutputSize, settingsOf, supplyFiles, treePathsIn } from "./settings.js";

type Finished = ChainResult & { notes: string[] };
export type SharpOutcome = Finished | { lacks: string[] };

/** Only a backstop: the run's own time limit ends the process first. */
const APART_TIMEOUT_MS = 600_000;

async function replay(chain: Chain): Promise<Sharp> {
  checkChain(chain);
  const sharp = (await loadSharp()) as (...args: unknown[]) => Sharp;
  const image = sharp(...chain.input);
  for (const [method, args] of chain.steps) Reflect.apply(image[method as "resize"], image, args);
  const settings = settingsOf(image);
  if (settings.formatOut === "dz") throw new Error("sharp can't write tiles here. Cut them with extract().");
  for (const { file, buffer } of inputsIn(settings)) {
    if (file?.includes("<svg"))
      throw new TypeError("sharp takes a string as a path. Pass SVG text as Buffer.from(svg).");
    if (Array.isArray(buffer))
      throw new TypeError("sharp was given options with no image. Pass a path or a Buffer first.");
  }
  return image;
}

/** Loads fonts if any input may hold text, and returns what will be missing from the result. */
async function prepareText(image: Sharp): Promise<string[]> {
  const notes: string[] = [];
  for (const { buffer, rawWidth, textValue, textFontfile } of inputsIn(settingsOf(image))) {
    const mayBeSvg = buffer && !rawWidth && (imageKind(buffer) ?? "svg") === "svg";
    if (mayBeSvg || textValue) await loadSharp({ text: true });
    if (mayBeSvg) notes.push(...(await svgNotes({ path: "an SVG", bytes: buffer })));
    if (textValue && !textFontfile) await requireGlyphs(textValue).catch((error: Error) => notes.push(error.message));
  }
  return notes;
}

async function finish(image: Sharp, { finish, output = "" }: Chain): Promise<Finished> {
  const notes = await prepareText(image);
  if (finish === "metadata" || finish === "stats") return { info: await image[finish](), notes: [] };
  await requireOutputSize(image);
  const byExtension = finish === "toFile" && settingsOf(image).formatOut === "input";
  const format = formatOfPath(output);
  if (byExtension && format) image.toFormat(format);
  const { data, info } = await image.toBuffer({ resolveWithObject: true });
  if (byExtension && !format) notes.push(`sharp can't write what ${output} is named as, so it holds ${info.format}.`);
  return { data, info, notes };
}

async function finishHere(image: Sharp, chain: Chain, files: TreeFile[], folder: string): Promise<Finished> {
  const settings = settingsOf(image);
  const encoded = new Set(inputsIn(settings).map(({ file, rawWidth }) => !rawWidth && file));
  await supplyFiles(settings, new Map(files.map((file) => [file.path, file])), folder);
  try {
    return await finish(image, chain);
  } catch (error) {
    // sharp saw only bytes, so its message can't say which file is at fault.
    for (const file of files) if (encoded.has(file.path)) await requireDecodable(file);
    throw error;
  }
}

/** A font file stays loaded for as long as its process, where it could change another environment's text. */
async function finishApart(chain: Chain, files: TreeFile[], folder: string): Promise<Finished> {
  await writeFile(join(folder, "job"), serialize([chain, files]));
  const program = `import(${JSON.stringify(IMAGE_ENGINE.href)}).then((engine) => engine.serveChain())`;
  const { code } = await runProgram(process.execPath, ["-e", program], {
    folder,
    timeoutMs: APART_TIMEOUT_MS,
    timeoutOption: "the limit for text with a fontfile",
  });
  if (code !== 0) throw new Error("sharp stopped unexpectedly. The font file may be damaged.");
  const outcome: Finished | Error = deserialize(await readFile(join(folder, "outcome")));
  if (outcome instanceof Error) throw outcome;
  return outcome;
}

/** The other side of `finishApart`. */
export async function serveChain(): Promise<void> {
  const [chain, files]: [Chain, TreeFile[]] = deserialize(await readFile("job"));
  const outcome = await finishHere(await replay(chain), chain, files, process.cwd()).catch((error: Error) => error);
  await writeFile("outcome", serialize(outcome));
}

export async function runChain(chain: Chain, files: TreeFile[]): Promise<SharpOutcome> {
  const image = await replay(chain);
  const settings = settingsOf(image);
  const given = new Set(files.map(({ path }) => path));
  const lacks = treePathsIn(settings).filter((path) => !given.has(path));
  if (lacks.length > 0) return { lacks };
  const folder = await mkdtemp(join(tmpdir(), "sharp-"));
  try {
    const ownFont = inputsIn(settings).some(({ textFontfile }) => textFontfile !== undefined);
    return await (ownFont ? finishApart(chain, files, folder) : finishHere(image, chain, files, folder));
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
