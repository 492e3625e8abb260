import { copyFile, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Line, Worker } from "tesseract.js";
import { type Grey, imageOf } from "./grey.js";

/** Language codes, each with the host path of its data. */
export type Languages = ReadonlyArray<readonly [code: string, file: string]>;

/** Tesseract's modes for a page look for columns or for one block, and drop a table's cells or a heading. */
const MODES = { scattered: "11", line: "7" };

/** Starting takes about as long as a page does, so the last one is kept for the next call. */
let kept: { key: string; worker: Worker } | undefined;

async function start(languages: Languages): Promise<Worker> {
  const { createWorker, OEM } = (await import("tesseract.js")).default;
  const codes = languages.map(([code]) => code);
  // After a failure tesseract.js may never settle, and its thread can't be reached. Throwing ends the call and process.
  function errorHandler(cause: unknown): never {
    throw new Error(`Tesseract failed with the data for ${codes.join("+")}: ${cause}. Say that the file was not read.`);
  }
  // It takes one folder for all languages. Given a folder, it downloads nothing.
  const langPath = await mkdtemp(join(tmpdir(), "languages-"));
  try {
    for (const [code, file] of languages) await copyFile(file, join(langPath, `${code}.traineddata`));
    return await createWorker(codes, OEM.LSTM_ONLY, { langPath, gzip: false, cacheMethod: "none", errorHandler });
  } finally {
    await rm(langPath, { recursive: true, force: true });
  }
}

/** The lines of words in a picture, in no useful order. */
export async function recogniseLines(picture: Grey, languages: Languages, mode: keyof typeof MODES): Promise<Line[]> {
  const key = JSON.stringify(languages);
  if (kept && kept.key !== key) {
    await kept.worker.terminate();
    kept = undefined;
  }
  kept ??= { key, worker: await start(languages) };
  const png = await (await imageOf(picture)).toColourspace("b-w").png({ compressionLevel: 1 }).toBuffer();
  const options = { tessedit_pageseg_mode: MODES[mode] } as object;
  const { data } = await kept.worker.recognize(png, options, { text: false, blocks: true });
  return (data.blocks ?? []).flatMap(({ paragraphs }) => paragraphs.flatMap(({ lines }) => lines));
}
