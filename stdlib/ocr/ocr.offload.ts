import * as z from "zod/mini";
import { checkArguments, optionsOf, pathArgument, shown } from "../../src/support/arguments.js";
import { sumBy } from "../../src/support/lists.js";
import type { Outcome } from "../calls/engine-call.js";
import { type Inputs, input } from "../formats/inputs.js";
import { pageRanges, pagesArgument, selectPages } from "../formats/pdf/read/pages.js";
import type * as api from "./api.js";
import { meanConfidence, readPage, SURE_CONFIDENCE } from "./read-page.js";
import type { OcrSettings } from "./settings.js";
import { withSource } from "./source.js";
import type { Languages } from "./tesseract.js";

/** The host's settings, then the script's arguments. */
type Call = [OcrSettings, ...unknown[]];
type OutcomeOf<Name extends keyof typeof api> = Promise<Outcome<Awaited<ReturnType<(typeof api)[Name]>>>>;

const MAX_SCALE = 10;

function languagesFor(lang: string, { data }: OcrSettings): Languages {
  return lang.split("+").map((code) => {
    const file = data.get(code);
    if (file) return [code, file];
    throw new RangeError(`the language ${shown(code)} is not installed. Use one of: ${[...data.keys()].join(", ")}.`);
  });
}

function noteOn(recognised: readonly api.Page[]): string {
  const about = (test: (page: api.Page) => boolean, say: (pages: string) => string): string[] => {
    const pages = recognised.filter(test).map(({ page }) => page);
    return pages.length > 0 ? [say(pageRanges(pages.sort((one, other) => one - other)))] : [];
  };
  return [
    ...about(
      ({ words }) => words === 0,
      (pages) => `No words were found on page ${pages}, which may be blank, a picture or handwritten.`,
    ),
    ...about(
      ({ words, confidence }) => words > 0 && confidence < SURE_CONFIDENCE,
      (pages) =>
        `Confidence is low on page ${pages}: it may be blurred, handwritten or in another language. Don't rely on its figures unchecked.`,
    ),
  ].join(" ");
}

export async function describe([settings, ...args]: Call, inputs: Inputs): OutcomeOf<"describe"> {
  const { path } = checkArguments('describe("/inbox/scan.pdf")', args, { path: pathArgument });
  const bytes = input(inputs, path);
  return withSource({ path, bytes }, settings, ({ format, pageCount, layer }) => {
    const kinds = selectPages("all", pageCount, path).map((page) => layer(page).kind);
    const scanned = kinds.flatMap((kind, index) => (kind === "scanned" ? [index + 1] : []));
    return {
      result: {
        path,
        format,
        bytes: bytes.length,
        totalPages: pageCount,
        textLayerPages: kinds.filter((kind) => kind === "text").length,
        needsOcr: scanned.length > 0,
        ...(scanned.length > 0 && { scannedPages: pageRanges(scanned) }),
        languages: [...settings.data.keys()],
      },
    };
  });
}

export async function recognize([settings, ...args]: Call, inputs: Inputs): OutcomeOf<"recognize"> {
  const { path, options } = checkArguments('recognize("/inbox/scan.pdf", { pages: "1-3" })', args, {
    path: pathArgument,
    options: optionsOf({
      pages: z.optional(pagesArgument),
      lang: z.optional(z.string()),
      scale: z.optional(z.number().check(z.positive(), z.maximum(MAX_SCALE))),
      force: z.optional(z.boolean()),
    }),
  });
  const [language = ""] = options.lang === undefined ? settings.data.keys() : [options.lang];
  const languages = languagesFor(language, settings);
  return withSource({ path, bytes: input(inputs, path) }, settings, async ({ format, pageCount, layer, draw }) => {
    const chosen = [...new Set(selectPages(options.pages, pageCount, path))].map((page) => ({ page, ...layer(page) }));
    const scans = chosen.filter(({ kind }) => options.force || kind === "scanned").map(({ page }) => page);
    if (scans.length > settings.maxPages) {
      const limit = `one call takes ${settings.maxPages} (maxPages)`;
      const first = pageRanges(scans.slice(0, settings.maxPages).sort((one, other) => one - other));
      throw new RangeError(
        `${scans.length} pages of ${path} need OCR, and ${limit}. Take them in parts: { pages: "${first}" }.`,
      );
    }
    const pages: api.Page[] = [];
    for (const { page, text, kind } of chosen) {
      if (scans.includes(page)) pages.push({ page, ...(await readPage(await draw(page, options.scale), languages)) });
      else if (kind === "empty") pages.push({ page, text, confidence: 0, words: 0 });
      else pages.push({ page, text, confidence: 100, words: text.match(/\S+/g)?.length ?? 0, textLayer: true });
    }
    const recognised = pages.filter(({ page }) => scans.includes(page));
    const note = noteOn(recognised);
    return {
      result: {
        path,
        source: format,
        language,
        text: pages.map(({ text }) => text).join("\n\f\n"),
        characters: sumBy(pages, ({ text }) => text.length),
        pages,
        totalPages: pageCount,
        confidence: meanConfidence(
          recognised.some(({ words }) => words > 0) ? recognised : pages,
          ({ words }) => words,
        ),
        ...(note && { note }),
      },
      warnings: note ? [`${path}: ${note}`] : [],
    };
  });
}
