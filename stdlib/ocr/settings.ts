import { existsSync, readdirSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve as absolute } from "node:path";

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

export interface Settings {
  maxPages: number;
  scale: number;
  maxWidth: number;
  /** The host path of each language's data, by its code. */
  data: ReadonlyMap<string, string>;
}

const DATA_FILE = /^(\w+)\.traineddata(\.gz)?$/;
const { resolve } = createRequire(import.meta.url);

function installed(file: string): string | undefined {
  try {
    return resolve(file);
  } catch {
    return undefined;
  }
}

/** `osd` tells a page's orientation, and is no language. */
function dataIn(folder: string): Map<string, string> {
  if (!existsSync(folder)) throw new TypeError(`ocr()'s langPath must be a folder on this machine, got "${folder}"`);
  const files = readdirSync(folder).filter((file) => DATA_FILE.test(file) && !file.startsWith("osd."));
  return new Map(files.sort().map((file) => [file.replace(DATA_FILE, "$1"), absolute(folder, file)]));
}

function checkOptions({ langPath: _, languages, ...numbers }: OcrOptions): void {
  for (const [name, value] of Object.entries(numbers)) {
    if (!["maxPages", "scale", "maxWidth"].includes(name)) {
      throw new TypeError(`ocr() has no option "${name}". It takes: langPath, languages, maxPages, scale, maxWidth.`);
    }
    if (value !== undefined && !(Number.isFinite(value) && value > 0)) {
      throw new TypeError(`ocr()'s ${name} must be a number above 0, got ${JSON.stringify(value)}`);
    }
  }
  if (
    languages &&
    !(Array.isArray(languages) && languages.length > 0 && languages.every((code) => /^\w+$/.test(code)))
  ) {
    throw new TypeError(`ocr()'s languages must be codes such as ["eng", "deu"], got ${JSON.stringify(languages)}`);
  }
}

/** Finds the engine and the languages, and loads neither. */
export function settle(options: OcrOptions): { settings: Settings; unavailable?: string; warnings?: string[] } {
  checkOptions(options);
  const { langPath, maxPages = 20, scale = 3, maxWidth = 3000 } = options;
  const own = langPath === undefined ? new Map<string, string>() : dataIn(langPath);
  const data = new Map<string, string>();
  const missing = installed("tesseract.js/package.json") ? [] : ["tesseract.js"];
  for (const code of options.languages ?? new Set(["eng", ...own.keys()])) {
    const file = own.get(code) ?? installed(`@tesseract.js-data/${code}/4.0.0_best_int/${code}.traineddata.gz`);
    if (file) data.set(code, file);
    else if (options.languages || own.size === 0) missing.push(`@tesseract.js-data/${code}`);
  }
  const settings = { maxPages, scale, maxWidth, data };
  const install = `Install with: npm install ${missing.join(" ")}`;
  if (missing.length === 0) return { settings };
  if (data.size === 0 || missing[0] === "tesseract.js")
    return { settings, unavailable: `it needs optional packages. ${install}` };
  return { settings, warnings: [`a language is left out, since its data is missing. ${install}`] };
}
