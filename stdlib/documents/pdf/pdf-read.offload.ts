import * as z from "zod/mini";
import { checkArguments, optionsOf, pathArgument } from "../../../src/support/arguments.js";
import type { Finding, TextSection } from "../../../src/support/findings.js";
import type { Outcome } from "../../calls/engine-call.js";
import { LastFile } from "../../calls/last-file.js";
import { type Inputs, input } from "../../formats/inputs.js";
import { findingsOf } from "../../formats/pdf/check/findings.js";
import { type Survey, surveyOf } from "../../formats/pdf/check/survey.js";
import { type PdfFile, withPdf } from "../../formats/pdf/read/document.js";
import { pageRanges, pagesArgument, selectPages } from "../../formats/pdf/read/pages.js";
import { unwrapped } from "../../formats/pdf/read/rows.js";
import { pageText } from "../../formats/pdf/read/text.js";
import type { PdfSummary, PdfText } from "../api.js";
import { boundedOutline, clipped, noted } from "../summary.js";

type Page = PdfText["pages"][number];

const LISTED_SIZES = 10;
/** With more of its characters unknown than this, a page's text can't be relied on. */
const GARBLED_SHARE = 0.1;

const surveys = new LastFile<Survey>();

function surveyed<Result>(
  path: string,
  inputs: Inputs,
  use: (survey: Survey, pdf: PdfFile) => Result,
): Promise<Outcome<Result>> {
  const bytes = input(inputs, path);
  return withPdf(bytes, path, (pdf) => {
    const survey = surveys.read({ path, bytes }, () => surveyOf(pdf));
    return { result: use(survey, pdf) };
  });
}

function readPage(pdf: PdfFile, page: number): Page {
  const { text, kind } = pageText(pdf, page);
  return { page, text, kind };
}

function kindOf(pages: readonly Page[]): PdfText["kind"] {
  const [kind = "empty", other] = new Set(pages.map((page) => page.kind).filter((each) => each !== "empty"));
  return other ? "mixed" : kind;
}

function rangesOf(pages: readonly Page[], test: (page: Page) => boolean): string {
  return pageRanges(pages.filter(test).map(({ page }) => page));
}

function isGarbled({ text }: Page): boolean {
  return (text.match(/[\ufffd\p{Co}]/gu)?.length ?? 0) > Math.max(10, GARBLED_SHARE * text.length);
}

function unreadable(path: string, pages: readonly Page[], { hasOcr }: Inputs): string | false {
  const [scanned, garbled] = [rangesOf(pages, ({ kind }) => kind === "scanned"), rangesOf(pages, isGarbled)];
  const wanted = rangesOf(pages, (page) => page.kind === "scanned" || isGarbled(page));
  const way = hasOcr
    ? `Read them with recognize(${JSON.stringify(path)}, { pages: "${clipped(wanted)}" }) from env:ocr.`
    : "No OCR is available here, so say that they were not read.";
  const faults = [
    scanned && `Scanned pages, whose words are pictures and are not in the text: ${clipped(scanned)}.`,
    garbled && `Pages whose fonts don't say which characters they draw, so their text is garbled: ${clipped(garbled)}.`,
  ];
  return wanted !== "" && [...faults, way].filter(Boolean).join(" ");
}

function summaryOf(survey: Survey, pdf: PdfFile, inputs: Inputs): PdfSummary {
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
    characters: pages.reduce((total, { text }) => total + text.length, 0),
    scannedPages: rangesOf(pages, ({ kind }) => kind === "scanned"),
    ...noted(
      unreadable(path, pages, inputs),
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
  const { path, options } = checkArguments('pdf.extractText("/inbox/report.pdf", { pages: "1-3" })', args, {
    path: pathArgument,
    options: optionsOf({ pages: z.optional(pagesArgument) }),
  });
  const bytes = input(inputs, path);
  const known = surveys.known({ path, bytes })?.pages;
  return withPdf(bytes, path, (pdf) => {
    const pages = selectPages(options.pages, pdf.pageCount, path).map(
      (page) => known?.[page - 1] ?? readPage(pdf, page),
    );
    const text = pages.map((page) => page.text).join("\n\f\n");
    const characters = pages.reduce((total, page) => total + page.text.length, 0);
    return {
      result: { path, pages, text, characters, kind: kindOf(pages), ...noted(unreadable(path, pages, inputs)) },
    };
  });
}

export function sections([path]: unknown[], inputs: Inputs): Promise<Outcome<TextSection[]>> {
  return surveyed(String(path), inputs, ({ pages }) =>
    pages.map(({ page, text }) => ({ where: `page ${page}`, text: unwrapped(text) })),
  );
}

export function check([path]: unknown[], inputs: Inputs): Promise<Outcome<Finding[]>> {
  return surveyed(String(path), inputs, ({ inspections }, pdf) => findingsOf(pdf, inspections));
}
