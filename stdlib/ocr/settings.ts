import { existsSync, readdirSync } from "node:fs";
import { resolve as absolute } from "node:path";
import { findInPackage } from "../../src/support/find-program.js";
import { settleLimits, shown } from "../../src/support/options.js";

export interface OcrOptions {
  /** A folder of `<code>.traineddata` or `<code>.traineddata.gz` files, used before any package's. */
  langPath?: string;
  /** The codes to offer, the default first. By default `eng` and those in `langPath`. */
  languages?: readonly string[];
  /** The most pages that one call recognises: 20 by default. Pages with a text layer don't count. */
  maxPages?: number;
  /** Pixels to the point that a PDF's page is drawn at: 3 by default. */
  scale?: number;
  /** In pixels: 3,000 by default. A wider page or image is reduced. */
  maxWidth?: number;
}

export interface OcrSettings {
  maxPages: number;
  scale: number;
  maxWidth: number;
  /** The host path of each language's data, by its code. */
  data: ReadonlyMap<string, string>;
}

const KNOWN_OPTIONS = {
  limits: { maxPages: 20, scale: 3, maxWidth: 3000 },
  fractional: ["maxPages", "scale", "maxWidth"],
  types: { langPath: "string" },
  others: ["languages"],
} as const;
const DATA_FILE = /^(\w+)\.traineddata(\.gz)?$/;

/** `osd` tells a page's orientation, and is no language. */
function dataIn(folder: string): Map<string, string> {
  if (!existsSync(folder)) throw new TypeError(`ocr: langPath must be a folder on this machine, got "${folder}"`);
  const files = readdirSync(folder).filter((file) => DATA_FILE.test(file) && !file.startsWith("osd."));
  return new Map(files.sort().map((file) => [file.replace(DATA_FILE, "$1"), absolute(folder, file)]));
}

function checkLanguages(languages: OcrOptions["languages"]): void {
  if (
    languages &&
    !(Array.isArray(languages) && languages.length > 0 && languages.every((code) => /^\w+$/.test(code)))
  ) {
    throw new TypeError(`ocr: languages must be codes such as ["eng", "deu"], got ${shown(languages)}`);
  }
}

/** Finds the engine and the languages, and loads neither. */
export function settleOcrOptions(options: OcrOptions): {
  settings: OcrSettings;
  unavailable?: string;
  warnings?: string[];
} {
  const limits = settleLimits("ocr", { ...options }, KNOWN_OPTIONS);
  checkLanguages(options.languages);
  const { langPath } = options;
  const own = langPath === undefined ? new Map<string, string>() : dataIn(langPath);
  const data = new Map<string, string>();
  const missing = findInPackage(import.meta.url, "tesseract.js") ? [] : ["tesseract.js"];
  for (const code of options.languages ?? new Set(["eng", ...own.keys()])) {
    const file =
      own.get(code) ??
      findInPackage(import.meta.url, `@tesseract.js-data/${code}`, `4.0.0_best_int/${code}.traineddata.gz`);
    if (file) data.set(code, file);
    else if (options.languages || own.size === 0) missing.push(`@tesseract.js-data/${code}`);
  }
  const settings = { ...limits, data };
  const install = `Install with: npm install ${missing.join(" ")}`;
  if (missing.length === 0) return { settings };
  if (data.size === 0 || missing[0] === "tesseract.js")
    return { settings, unavailable: `it needs optional packages. ${install}` };
  return { settings, warnings: [`a language is left out, since its data is missing. ${install}`] };
}
