import * as z from "zod/mini";
import { checkArguments, optionsOf, pathArgument } from "../../../src/support/arguments.js";
import type { Finding, TextSection } from "../../../src/support/findings.js";
import { sumBy } from "../../../src/support/lists.js";
import type { Outcome } from "../../calls/engine-call.js";
import { LastFile } from "../../calls/last-file.js";
import { type Inputs, input } from "../../formats/inputs.js";
import { findingsOf } from "../../formats/pdf/check/findings.js";
import { type PageSurvey, type ReadPage, surveyOf } from "../../formats/pdf/check/survey.js";
import { type PdfFile, withPdf } from "../../formats/pdf/read/document.js";
import { search, shownBox } from "../../formats/pdf/read/find.js";
import type { Matrix } from "../../formats/pdf/read/geometry.js";
import { pageRanges, pagesArgument, selectPages } from "../../formats/pdf/read/pages.js";
import { paragraphsOnOneLine } from "../../formats/pdf/read/rows.js";
import { Wording, wordingArgument } from "../../formats/pdf/read/search.js";
import { isGarbled, pageText } from "../../formats/pdf/read/text.js";
import { joinedTables } from "../../formats/pdf/tables/extract.js";
import type { PdfMatch, PdfSummary, PdfTable, PdfText } from "../api.js";
import { boundedOutline, clipped, noted } from "../summary.js";

type Page = PdfText["pages"][number];

const LISTED_SIZES = 10;

const surveys = new LastFile<PageSurvey>();

function surveyed<Result>(
  path: string,
  inputs: Inputs,
  use: (survey: PageSurvey, pdf: PdfFile) => Result,
): Promise<Outcome<Result>> {
  const bytes = input(inputs, path);
  return withPdf(bytes, path, (pdf) => {
    const survey = surveys.read({ path, bytes }, () => surveyOf(pdf));
    return { result: use(survey, pdf) };
  });
}

/** Gives `use` the pages that a call asks for, reading none twice. */
function reading<Result>(
  example: string,
  args: unknown[],
  inputs: Inputs,
  use: (pages: ReadPage[], pdf: PdfFile) => Outcome<Result>,
): Promise<Outcome<Result>> {
  const { path, options } = checkArguments(example, args, {
    path: pathArgument,
    options: optionsOf({ pages: z.optional(pagesArgument) }),
  });
  const bytes = input(inputs, path);
  const known = [...(surveys.known({ path, bytes })?.pages ?? [])];
  return withPdf(bytes, path, (pdf) => {
    const pages = selectPages(options.pages, pdf.pageCount, path).map((page) => {
      if (!known[page - 1]) {
        const { rows: _positions, ...read } = pageText(pdf, page);
        known[page - 1] = { page, ...read };
      }
      return known[page - 1] as ReadPage;
    });
    return use(pages, pdf);
  });
}

function kindOf(pages: readonly Page[]): PdfText["kind"] {
  const [kind = "empty", other] = new Set(pages.map((page) => page.kind).filter((each) => each !== "empty"));
  return other ? "mixed" : kind;
}

function rangesOf<Each extends Page>(pages: readonly Each[], test: (page: Each) => boolean): string {
  return pageRanges(pages.filter(test).map(({ page }) => page));
}

function unreadable(path: string, pages: readonly Page[], { hasOcr }: Inputs): string | false {
  const [scanned, garbled] = [
    rangesOf(pages, ({ kind }) => kind === "scanned"),
    rangesOf(pages, ({ text }) => isGarbled(text)),
  ];
  const wanted = rangesOf(pages, (page) => page.kind === "scanned" || isGarbled(page.text));
  const way = hasOcr
    ? `Read them with recognize(${JSON.stringify(path)}, { pages: "${clipped(wanted)}" }) from env:ocr.`
    : "No OCR is available here, so say that they were not read.";
  const faults = [
    scanned && `Scanned pages, whose words are pictures and are not in the text: ${clipped(scanned)}.`,
    garbled && `Pages whose fonts don't say which characters they draw, so their text is garbled: ${clipped(garbled)}.`,
  ];
  return wanted !== "" && [...faults, way].filter(Boolean).join(" ");
}

/** What the file holds that is not in its text. */
function leftOut(pages: readonly ReadPage[], { engine, handle }: PdfFile): Array<string | false> {
  const layers = [...new Set(pages.flatMap(({ asides }) => asides.layers))];
  const names = layers.map((name) => (name ? JSON.stringify(name) : "one with no name")).join(", ");
  const hidden = rangesOf(pages, ({ asides }) => asides.hasHiddenText);
  const signs = rangesOf(pages, ({ text }) => /\S *[\ufffd\p{Co}]/u.test(text) && !isGarbled(text));
  const commented = rangesOf(pages, ({ asides }) => asides.comments.length > 0);
  const hasFiles = engine.c.FPDFDoc_GetAttachmentCount(handle) > 0 || pages.some(({ asides }) => asides.hasAttachments);
  return [
    layers.length > 0 && `Text in layers that are switched off is left out: ${clipped(names)}.`,
    hidden !== "" && `Text that is painted over or invisible is left out, on pages: ${clipped(hidden)}.`,
    signs !== "" &&
      `Some signs are drawn by fonts that don't say which characters they are. Look at pages: ${clipped(signs)}.`,
    commented !== "" &&
      `It has comments, which pdf.extractText gives as \`comments\`, on pages: ${clipped(commented)}.`,
    hasFiles && "It has files attached, which are not read.",
  ];
}

function summaryOf(survey: PageSurvey, pdf: PdfFile, inputs: Inputs): PdfSummary {
  const { engine, handle, path } = pdf;
  const meta = (key: string): string | null =>
    clipped(engine.text((buffer, length) => engine.c.FPDF_GetMetaText(handle, key, buffer, length))) || null;
  const { pages } = survey;
  const outline = boundedOutline(survey.outline);
  const sizes = pages.map(({ page }) => {
    const { width, height } = pdf.pageSize(page);
    return { width: Number(width.toFixed(2)), height: Number(height.toFixed(2)) };
  });
  return {
    path,
    format: "pdf",
    bytes: input(inputs, path).length,
    pages: pdf.pageCount,
    pageSizes: [...new Map(sizes.map((size) => [JSON.stringify(size), size])).values()].slice(0, LISTED_SIZES),
    title: meta("Title"),
    author: meta("Author"),
    subject: meta("Subject"),
    creator: meta("Creator"),
    producer: meta("Producer"),
    encrypted: engine.c.FPDF_GetSecurityHandlerRevision(handle) >= 0,
    kind: kindOf(pages),
    characters: sumBy(pages, ({ text }) => text.length),
    scannedPages: rangesOf(pages, ({ kind }) => kind === "scanned"),
    ...noted(
      unreadable(path, pages, inputs),
      ...leftOut(pages, pdf),
      engine.c.FPDF_GetFormType(handle) > 0 &&
        engine.c.FPDF_GetSignatureCount(handle) === 0 &&
        "It has a form: pdf.readForm lists the fields.",
      outline.note,
    ),
    outline: outline.entries,
  };
}

export function describe(args: unknown[], inputs: Inputs): Promise<Outcome<PdfSummary>> {
  const { path } = checkArguments('describe("/inbox/report.pdf")', args, { path: pathArgument });
  return surveyed(path, inputs, (survey, pdf) => summaryOf(survey, pdf, inputs));
}

export function extractText(args: unknown[], inputs: Inputs): Promise<Outcome<PdfText>> {
  return reading('pdf.extractText("/inbox/report.pdf", { pages: "1-3" })', args, inputs, (read, pdf) => {
    const { path } = pdf;
    const pages = read.map(({ page, text, kind }) => ({ page, text, kind }));
    const comments = read.flatMap(({ page, asides }) => asides.comments.map((comment) => ({ page, ...comment })));
    const links = read.flatMap(({ page, asides }) => asides.links.map((link) => ({ page, ...link })));
    const result = {
      path,
      pages,
      text: pages.map((page) => page.text).join("\n\f\n"),
      characters: sumBy(pages, (page) => page.text.length),
      kind: kindOf(pages),
      ...(comments.length > 0 && { comments }),
      ...(links.length > 0 && { links }),
      ...noted(unreadable(path, pages, inputs), ...leftOut(read, pdf)),
    };
    return { result };
  });
}

export function extractTables(args: unknown[], inputs: Inputs): Promise<Outcome<PdfTable[]>> {
  return reading('pdf.extractTables("/inbox/report.pdf", { pages: "1-3" })', args, inputs, (pages, { path }) => {
    const [result, fault] = [joinedTables([...new Set(pages)]), unreadable(path, pages, inputs)];
    // No tables would say that the pages have none.
    if (fault && result.length === 0 && kindOf(pages) === "scanned") throw new Error(`${path} is a scan. ${fault}`);
    return { result, warnings: fault ? [`${path} may have more tables. ${fault}`] : [] };
  });
}

export function find(args: unknown[], inputs: Inputs): Promise<Outcome<PdfMatch[]>> {
  const { path, text, options } = checkArguments('pdf.find("/inbox/report.pdf", "Imke Voss")', args, {
    path: pathArgument,
    text: wordingArgument,
    options: optionsOf({ pages: z.optional(pagesArgument), wholeWords: z.optional(z.boolean()) }),
  });
  return withPdf(input(inputs, path), path, (pdf) => {
    const pages = selectPages(options.pages, pdf.pageCount, path);
    const { occurrences, unsearched, shown } = search(pdf, pages, [new Wording(text, options.wholeWords)]);
    const fault = unreadable(
      path,
      unsearched.map((page) => ({ page, text: "", kind: "scanned" })),
      inputs,
    );
    if (unsearched.length === new Set(pages).size && occurrences.length === 0)
      throw new Error(`${path} can't be searched. ${fault}`);
    const result = occurrences.map(({ page, lines, isHidden }) => ({
      page,
      boxes: lines.map(({ box }) => shownBox(box, shown.get(page) as Matrix)),
      ...(isHidden && { hidden: true }),
    }));
    return { result, warnings: fault ? [`${path} was not all searched. ${fault}`] : [] };
  });
}

export function sections([path]: unknown[], inputs: Inputs): Promise<Outcome<TextSection[]>> {
  return surveyed(String(path), inputs, ({ pages }) =>
    pages.flatMap(({ page, text, asides }) => [
      { where: `page ${page}`, text: paragraphsOnOneLine(text) },
      ...asides.comments.map((comment) => ({ where: `page ${page}, comment`, text: comment.text })),
    ]),
  );
}

export function check([path]: unknown[], inputs: Inputs): Promise<Outcome<Finding[]>> {
  return surveyed(String(path), inputs, ({ inspections }, pdf) => findingsOf(pdf, inspections));
}
