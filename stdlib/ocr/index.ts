import { defineAdapter } from "../../src/modules/define-adapter.js";
import type { Adapter, AdapterContext } from "../../src/modules/types.js";
import type { EnvFs } from "../../src/workspace/env-fs.js";
import { callEngine } from "../calls/engine-call.js";
import { UNLOCK_TYPES, unlockBinding } from "../calls/unlock/binding.js";
import types from "./api.d.ts?raw";
import docs from "./README.md?raw";
import { type OcrOptions, type OcrSettings, settleOcrOptions } from "./settings.js";
import invoices from "./skills/mailed-invoices.md?raw";
import longScan from "./skills/read-a-long-scan.md?raw";

export type { OcrOptions };

const ENGINE = new URL("./ocr.offload.js", import.meta.url);

function bindings(fs: EnvFs, ctx: AdapterContext, settings: OcrSettings): typeof import("./api.js") {
  const call = <Result>(name: string, args: unknown[]): Promise<Result> =>
    callEngine(fs, ctx, ENGINE, name, [settings, ...args], args.slice(0, 1));
  return {
    describe: (...args) => call("describe", args),
    languages: async () => [...settings.data.keys()],
    recognize: (...args) => call("recognize", args),
  };
}

/**
 * `env:ocr`: reads the text of images and scanned PDFs, offline. It needs the optional packages `tesseract.js` and
 * `@tesseract.js-data/eng`.
 *
 * @example
 * const env = await createWorkingEnvironment({ stdlib: [documents(), ocr()] });
 */
export function ocr(options: OcrOptions = {}): Adapter {
  const { settings, ...availability } = settleOcrOptions(options);
  return defineAdapter({
    name: "ocr",
    description: "Reads the text of scanned PDFs, photos and screenshots, with confidence",
    types: `${types}\n${UNLOCK_TYPES}`,
    docs,
    skills: [
      { name: "read-a-long-scan", summary: "Recognise a scan of many pages over several runs", body: longScan },
      {
        name: "mailed-invoices",
        summary: "Turn an email of zipped, scanned invoices into a workbook",
        body: invoices,
        needs: ["email", "archives", "spreadsheets"],
      },
    ],
    repeatable: true,
    ...availability,
    create: (fs, ctx) => ({ ...bindings(fs, ctx, settings), unlock: unlockBinding(fs, ctx) }),
  });
}
