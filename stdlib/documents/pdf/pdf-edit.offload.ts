// What only stamps and forms need is imported by them, since it loads the font libraries.
import { posix } from "node:path";
import { PDFName } from "@cantoo/pdf-lib";
import * as z from "zod/mini";
import { between, checkArguments, optionsOf, pathArgument, shown } from "../../../src/support/arguments.js";
import { type Outcome, written } from "../../calls/engine-call.js";
import { input as bytesOf, type Inputs } from "../../formats/inputs.js";
import { assemblePdf, type PdfSelection } from "../../formats/pdf/edit/assemble.js";
import { type Editable, openEditable, savePdf } from "../../formats/pdf/edit/editable.js";
import { adoptFields } from "../../formats/pdf/edit/flatten.js";
import { pageRanges, pagesArgument, selectPages } from "../../formats/pdf/read/pages.js";
import { Wording, wordingArgument } from "../../formats/pdf/read/search.js";
import { fontArgument, plain } from "../../formats/report/schema.js";
import type { FilledForm, Form, PdfRedaction } from "../api.js";
import { noted } from "../summary.js";

const XFA = "is an XFA form: Adobe's readers show its XFA part, which can't be filled here";
const NO_FIELDS = "has no form fields. To write on it, draw text with pdf-lib or use pdf.stamp.";

function pagesOf({ doc, path }: Editable, pages?: z.output<typeof pagesArgument>): number[] {
  return selectPages(pages, doc.getPageCount(), path);
}

export async function merge(args: unknown[], inputs: Inputs): Promise<Outcome<string>> {
  const { paths, output } = checkArguments('pdf.merge(["/inbox/a.pdf", "/inbox/b.pdf"], "/out/all.pdf")', args, {
    paths: z.array(pathArgument).check(z.minLength(1)),
    output: pathArgument,
  });
  const parts: PdfSelection[] = [];
  for (const path of paths) {
    const source = await openEditable(path, inputs);
    parts.push({ source, pages: pagesOf(source) });
  }
  const { bytes, warnings } = await assemblePdf(parts);
  return written(output, bytes, warnings);
}

export async function extractPages(args: unknown[], inputs: Inputs): Promise<Outcome<string>> {
  const { input, output, pages } = checkArguments('pdf.extractPages("/inbox/a.pdf", "/out/b.pdf", "1-3,7")', args, {
    input: pathArgument,
    output: pathArgument,
    pages: pagesArgument,
  });
  const source = await openEditable(input, inputs);
  const { bytes, warnings } = await assemblePdf([{ source, pages: pagesOf(source, pages) }]);
  return written(output, bytes, warnings);
}

export async function split(args: unknown[], inputs: Inputs): Promise<Outcome<string[]>> {
  const { input, dir } = checkArguments('pdf.split("/inbox/a.pdf", "/out/pages")', args, {
    input: pathArgument,
    dir: pathArgument,
  });
  const source = await openEditable(input, inputs);
  const warnings = new Set<string>();
  const writes: Array<[string, Uint8Array]> = [];
  for (const page of pagesOf(source)) {
    const { bytes, warnings: made } = await assemblePdf([{ source, pages: [page] }]);
    for (const warning of made) warnings.add(warning);
    writes.push([posix.join(dir, `${posix.parse(input).name}-${page}.pdf`), bytes]);
  }
  return { result: writes.map(([path]) => path), writes, warnings: [...warnings] };
}

export async function setMetadata(args: unknown[], inputs: Inputs): Promise<Outcome<string>> {
  const text = z.optional(plain);
  const keywords = z.optional(z.union([plain, z.array(plain)]));
  const { input, metadata, output } = checkArguments('pdf.setMetadata("/out/a.pdf", { title: "Q3" })', args, {
    input: pathArgument,
    metadata: z.strictObject({ title: text, author: text, subject: text, keywords, creator: text, producer: text }),
    output: z.optional(pathArgument),
  });
  const { doc, warnings } = await openEditable(input, inputs);
  const { title, author, subject, creator, producer } = metadata;
  if (title !== undefined) doc.setTitle(title);
  if (author !== undefined) doc.setAuthor(author);
  if (subject !== undefined) doc.setSubject(subject);
  if (creator !== undefined) doc.setCreator(creator);
  if (producer !== undefined) doc.setProducer(producer);
  if (metadata.keywords !== undefined) doc.setKeywords([[metadata.keywords].flat().join(", ")]);
  // Viewers prefer the XMP copy, which would still give the old values.
  doc.catalog.delete(PDFName.of("Metadata"));
  return written(output ?? input, await savePdf(doc), warnings);
}

export async function stamp(args: unknown[], inputs: Inputs): Promise<Outcome<string>> {
  const example = 'pdf.stamp("/inbox/a.pdf", "/out/a.pdf", { text: "DRAFT", position: "center" })';
  const { input, output, options } = checkArguments(example, args, {
    input: pathArgument,
    output: pathArgument,
    options: z.strictObject({
      text: plain.check(z.refine((text) => text.trim() !== "", "some text")),
      position: z._default(z.enum(["top-left", "top-right", "bottom-left", "bottom-right", "center"]), "bottom-right"),
      size: z.optional(z.number().check(z.positive())),
      opacity: z._default(between(0, 1), 0.35),
      rotate: z.optional(z.number()),
      pages: z.optional(pagesArgument),
      font: fontArgument,
    }),
  });
  const source = await openEditable(input, inputs);
  const pages = [...new Set(pagesOf(source, options.pages))].map((page) => source.doc.getPage(page - 1));
  const [{ stampPages }, { ownFaces }] = await Promise.all([
    import("../../formats/pdf/edit/stamp.js"),
    import("../../formats/pdf/create/own-faces.js"),
  ]);
  await stampPages(source.doc, pages, options, ownFaces(options.font, inputs));
  return written(output, await savePdf(source.doc), source.warnings);
}

export async function readForm(args: unknown[], inputs: Inputs): Promise<Outcome<Form>> {
  const { path } = checkArguments('pdf.readForm("/inbox/form.pdf")', args, { path: pathArgument });
  const { doc } = await openEditable(path, inputs);
  adoptFields(doc);
  const form = doc.getForm();
  const { describeField } = await import("../../formats/pdf/edit/form.js");
  const [fields, xfa] = [form.getFields().map(describeField), form.hasXFA()];
  const way = fields.length > 0 ? " Filling it with allowXfa: true drops that part and fills these fields." : "";
  const note = noted(xfa ? `It ${XFA}.${way}` : fields.length === 0 && `It ${NO_FIELDS}`);
  return { result: { path, fields, xfa, ...note } };
}

export async function fillForm(args: unknown[], inputs: Inputs): Promise<Outcome<FilledForm>> {
  const example = 'pdf.fillForm("/inbox/form.pdf", { name: "Ada", agree: true }, { output: "/out/form.pdf" })';
  const flag = z._default(z.boolean(), false);
  const { path, values, options } = checkArguments(example, args, {
    path: pathArgument,
    values: z.record(z.string(), z.union([z.string(), z.number(), z.boolean(), z.null(), z.array(z.string())])),
    options: optionsOf({ output: z.optional(pathArgument), font: fontArgument, flatten: flag, allowXfa: flag }),
  });
  const { doc, warnings } = await openEditable(path, inputs);
  adoptFields(doc);
  const form = doc.getForm();
  if (form.getFields().length === 0)
    throw new Error(`${path} ${form.hasXFA() ? `${XFA}. Ask for a plain form.` : NO_FIELDS}`);
  if (form.hasXFA() && !options.allowXfa) {
    throw new Error(`${path} ${XFA}. Pass allowXfa: true to drop that part and fill its plain fields.`);
  }
  form.deleteXFA();
  const [{ FormFiller }, { ownFaces }] = await Promise.all([
    import("../../formats/pdf/edit/form.js"),
    import("../../formats/pdf/create/own-faces.js"),
  ]);
  const filler = new FormFiller(doc, ownFaces(options.font, inputs)?.regular);
  for (const [name, value] of Object.entries(values)) await filler.fill(name, value);
  if (options.flatten) await filler.flatten();
  const output = options.output ?? path;
  const result = { path: output, filled: Object.keys(values), flattened: options.flatten };
  return { result, writes: [[output, await savePdf(doc)]], warnings };
}

export async function redact(args: unknown[], inputs: Inputs): Promise<Outcome<PdfRedaction>> {
  const [place, length] = [z.number(), z.number().check(z.positive())];
  const { input, output, options } = checkArguments(
    'pdf.redact("/inbox/a.pdf", "/out/a.pdf", { text: ["Imke Voss"] })',
    args,
    {
      input: pathArgument,
      output: pathArgument,
      options: z.strictObject({
        text: z._default(z.union([wordingArgument, z.array(wordingArgument)]), []),
        areas: z._default(
          z.array(z.strictObject({ page: z.int(), x: place, y: place, width: length, height: length })),
          [],
        ),
        wholeWords: z.optional(z.boolean()),
        checkedPages: z.optional(pagesArgument),
      }),
    },
  );
  const { areas } = options;
  const wordings = [...new Set([options.text].flat())].map((text) => new Wording(text, options.wholeWords));
  if (wordings.length + areas.length === 0)
    throw new TypeError('there is nothing to redact. Give { text: ["Imke Voss"] }, or areas.');
  const source = await openEditable(input, inputs);
  for (const { page } of areas) pagesOf(source, page);
  const checkedPages = options.checkedPages === undefined ? [] : pagesOf(source, options.checkedPages);
  const { redacted } = await import("../../formats/pdf/redact/redact.js");
  const { bytes, dropped, pictured, ...report } = await redacted(source, bytesOf(inputs, input), {
    wordings,
    areas,
    checkedPages,
  });
  const unmatched = report.unmatched.map(shown).join(", ");
  if (areas.length === 0 && report.unmatched.length === wordings.length) {
    throw new Error(
      `${input} doesn't have ${unmatched}, so nothing was written. See how it spells the words with pdf.extractText.`,
    );
  }
  const warnings = [
    ...source.warnings,
    ...(unmatched ? [`${input} doesn't have ${unmatched}.`] : []),
    ...(pictured.length > 0
      ? [`words in pictures were not looked for. Look at these pages of ${output}: ${pageRanges(pictured)}.`]
      : []),
    ...dropped.map((what) => `${output} lacks the ${what} of ${input}, which can't be searched.`),
  ];
  return { result: { path: output, ...report }, writes: [[output, bytes]], warnings };
}
