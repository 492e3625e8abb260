import { posix } from "node:path";
import * as z from "zod/mini";
import { checkArguments, optionsOf, pathArgument } from "../../../src/support/arguments.js";
import type { Finding, TextSection } from "../../../src/support/findings.js";
import type { Outcome } from "../../calls/engine-call.js";
import { LastFile } from "../../calls/last-file.js";
import { replacementsIn } from "../../formats/docx/edit/replace.js";
import { openDocx, relatedParts, storiesOf } from "../../formats/docx/read/open.js";
import { DocxContent } from "../../formats/docx/read/reader.js";
import { type Inputs, input } from "../../formats/inputs.js";
import type { OfficePackage } from "../../formats/opc/office-package.js";
import { Replacer, rulesArgument } from "../../formats/text/replace-text.js";
import { applyEdits, child } from "../../formats/xml/tree.js";
import type { DocxImages, DocxSummary, DocxText, Replaced } from "../api.js";
import { boundedOutline, clipped, noted } from "../summary.js";

const PREVIEW = { lines: 5, characters: 200 } as const;
const VECTOR_FORMATS = ["svg", "emf", "wmf", "emz", "wmz"];

const lastRead = new LastFile<{ file: OfficePackage; content: DocxContent }>();

function read(path: string, inputs: Inputs): { file: OfficePackage; content: DocxContent } {
  return lastRead.read({ path, bytes: input(inputs, path) }, () => {
    const file = openDocx(path, inputs);
    return { file, content: new DocxContent(file) };
  });
}

function imagesOf(file: OfficePackage): string[] {
  return [...new Set(storiesOf(file).flatMap(({ part }) => relatedParts(file, "image", part)))];
}

function kindOf(file: OfficePackage, content: DocxContent): DocxText["kind"] {
  if (content.body.length > 0) return "text";
  if (relatedParts(file, "image").length > 0) return "scanned";
  return content.sections.length > 0 ? "text" : "empty";
}

function notesOn(file: OfficePackage, content: DocxContent, { hasOcr }: Inputs): Array<string | false> {
  const way = hasOcr ? ", and recognize from env:ocr reads them" : "";
  return [
    kindOf(file, content) === "scanned" && `Its body is only pictures. docx.extractImages saves them${way}.`,
    relatedParts(file, "aFChunk").length > 0 &&
      "It embeds content that only Word can expand, which is not in the text. Ask for it saved again from Word.",
  ];
}

export function describe(args: unknown[], inputs: Inputs): Outcome<DocxSummary> {
  const { path } = checkArguments('describe("/inbox/report.docx")', args, { path: pathArgument });
  const { file, content } = read(path, inputs);
  const [properties] = relatedParts(file, "core-properties", "").map((part) => file.xml(part));
  const headings = boundedOutline(content.headings);
  const { text, paragraphs, comments } = content;
  const result: DocxSummary = {
    path,
    format: "docx",
    bytes: input(inputs, path).length,
    title: clipped(content.title ?? child(properties, "title")?.text ?? "") || null,
    paragraphs: paragraphs.length,
    words: paragraphs.reduce((total, each) => total + (each.match(/\S+/g)?.length ?? 0), 0),
    characters: text.length,
    tables: content.tables,
    images: imagesOf(file).length,
    ...noted(
      ...notesOn(file, content, inputs),
      comments.length > 0 && `It has ${comments.length} comment(s), which docx.extractText returns.`,
      headings.note,
    ),
    preview: content.body.slice(0, PREVIEW.lines).map((line) => clipped(line, PREVIEW.characters)),
    headings: headings.entries,
  };
  return { result };
}

export function extractText(args: unknown[], inputs: Inputs): Outcome<DocxText> {
  const { path } = checkArguments('docx.extractText("/inbox/report.docx")', args, { path: pathArgument });
  const { file, content } = read(path, inputs);
  const { paragraphs, text, comments } = content;
  const extras = { ...(comments.length > 0 && { comments }), ...noted(...notesOn(file, content, inputs)) };
  return { result: { path, paragraphs, text, characters: text.length, kind: kindOf(file, content), ...extras } };
}

export function sections([path]: unknown[], inputs: Inputs): Outcome<TextSection[]> {
  return { result: read(String(path), inputs).content.sections };
}

/** Word lays a file out when it opens it, so all that can be wrong beforehand is that it won't open. */
export function check([path]: unknown[], inputs: Inputs): Outcome<Finding[]> {
  read(String(path), inputs);
  return { result: [] };
}

export function extractImages(args: unknown[], inputs: Inputs): Outcome<DocxImages> {
  const { path, dir } = checkArguments('docx.extractImages("/inbox/report.docx", "/tmp/images")', args, {
    path: pathArgument,
    dir: pathArgument,
  });
  const file = openDocx(path, inputs);
  const writes = new Map<string, Uint8Array>();
  const images = imagesOf(file).map((part, index) => {
    const [plain, bytes] = [posix.join(dir, posix.basename(part)), file.bytes(part)];
    const output = writes.has(plain) ? posix.join(dir, `${index + 1}-${posix.basename(part)}`) : plain;
    writes.set(output, bytes);
    const format = posix.extname(part).slice(1).toLowerCase().replace("jpg", "jpeg");
    return { path: output, part, bytes: bytes.length, format, vector: VECTOR_FORMATS.includes(format) };
  });
  const note = noted(
    images.length === 0 && "It has no images. Word's own charts and shapes are drawings, not image files.",
    images.some(({ vector, format }) => vector && format !== "svg") &&
      "EMF and WMF files open only in Office programs.",
  );
  return { result: { path, dir, images, ...note }, writes: [...writes] };
}

export function replaceText(args: unknown[], inputs: Inputs): Outcome<Replaced> {
  const example = 'docx.replaceText("/inbox/letter.docx", { "{{name}}": "Ada" }, { output: "/out/letter.docx" })';
  const { path, rules, options } = checkArguments(example, args, {
    path: pathArgument,
    rules: rulesArgument,
    options: optionsOf({ output: z.optional(pathArgument), parts: z._default(z.enum(["all", "body"]), "all") }),
  });
  const file = openDocx(path, inputs);
  const [counted, fallback] = [new Replacer(rules), new Replacer(rules)];
  const changes: Record<string, string> = {};
  const parts: Replaced["parts"] = [];
  for (const { kind, part } of storiesOf(file)) {
    if (kind === "diagramData" || (options.parts === "body" && kind !== "body")) continue;
    const before = counted.count;
    const edits = replacementsIn(file.xml(part), { counted, fallback });
    if (edits.length > 0) changes[part] = applyEdits(file.text(part), edits);
    if (counted.count > before) parts.push({ part, replacements: counted.count - before });
  }
  counted.requireMatch(path);
  const output = options.output ?? path;
  const result = { path: output, replacements: counted.count, parts, unmatched: counted.unmatched };
  return { result, writes: [[output, file.save(changes)]] };
}
