import { posix } from "node:path";
import { checkArguments, pathArgument } from "../../../src/support/arguments.js";
import type { Finding, TextSection } from "../../../src/support/findings.js";
import { sumBy } from "../../../src/support/lists.js";
import type { Outcome, UnpackedOutcome } from "../../calls/engine-call.js";
import { LastFile } from "../../calls/last-file.js";
import { plainText } from "../../formats/docx/markup.js";
import { commentsIn } from "../../formats/docx/read/comments.js";
import { DocxContent } from "../../formats/docx/read/content.js";
import type { Unread } from "../../formats/docx/read/inline.js";
import { changesIn } from "../../formats/docx/revisions/list.js";
import { relatedParts, WordFile } from "../../formats/docx/word-file.js";
import { type Inputs, input } from "../../formats/inputs.js";
import type { Part } from "../../formats/opc/package.js";
import type { DocxImages, DocxRevisions, DocxSummary, DocxText } from "../api.js";
import { boundedOutline, clipped, noted } from "../summary.js";

const PREVIEW = { lines: 5, characters: 200 } as const;
const NAMED_AUTHORS = 5;
const VECTOR_FORMATS = ["svg", "emf", "wmf", "emz", "wmz"];
const UNREAD: Readonly<Record<Exclude<Unread, "hidden">, string>> = {
  picture: "picture(s), which docx.extractImages saves",
  object: "embedded object(s), such as a workbook or an old kind of equation",
  symbol: "symbol(s) with no character, shown as \ufffd",
  graphic: "chart(s) or drawing(s) with no readable data",
  chunk: "embedded file(s) that only Word can expand (ask for it saved again from Word)",
  numberField: "number(s) or formula(s) that only Word works out",
};

const lastRead = new LastFile<DocxContent>();

function read(path: string, inputs: Inputs): DocxContent {
  const bytes = input(inputs, path);
  return lastRead.read({ path, bytes }, () => new DocxContent(bytes, path));
}

function imagesOf({ stories }: WordFile): Part[] {
  return [...new Set(stories.flatMap(({ part }) => relatedParts(part, "image")))];
}

function kindOf({ body, sections, word }: DocxContent): DocxText["kind"] {
  if (body.length > 0) return "text";
  if (word.main.related("image")) return "scanned";
  return sections.length > 0 ? "text" : "empty";
}

function notesOn(content: DocxContent, { hasOcr }: Inputs): Array<string | false> {
  const { unread, changedBy } = content;
  const [isScan, way] = [kindOf(content) === "scanned", hasOcr ? ", and recognize from env:ocr reads them" : ""];
  const missing = Object.entries(UNREAD).flatMap(([kind, words]) => {
    const { length } = unread.filter((each) => each === kind);
    return length > 0 && !(isScan && kind === "picture") ? `${length} ${words}` : [];
  });
  const authors = [...new Set(changedBy)].filter(Boolean);
  const by =
    authors.length > 0
      ? ` by ${authors.slice(0, NAMED_AUTHORS).join(", ")}${authors.length > NAMED_AUTHORS ? " and others" : ""}`
      : "";
  return [
    isScan && `Its body is only pictures. docx.extractImages saves them${way}.`,
    changedBy.length > 0 &&
      `It has ${changedBy.length} tracked change(s)${by}. The text is as if all were accepted, and docx.revisions lists them.`,
    missing.length > 0 && `Not in the text: ${missing.join("; ")}.`,
    unread.includes("hidden") && "Its hidden text is left out.",
  ];
}

export function describe(args: unknown[], inputs: Inputs): Outcome<DocxSummary> {
  const { path } = checkArguments('describe("/inbox/report.docx")', args, { path: pathArgument });
  const content = read(path, inputs);
  const { word, text, paragraphs, comments } = content;
  const properties = word.file.root.related("core-properties")?.xml;
  const headings = boundedOutline(content.headings);
  const result: DocxSummary = {
    path,
    format: "docx",
    bytes: input(inputs, path).length,
    title: clipped(content.title ?? properties?.child("dc:title")?.text ?? "") || null,
    paragraphs: paragraphs.length,
    words: sumBy(paragraphs, (each) => each.match(/\S+/g)?.length ?? 0),
    characters: text.length,
    tables: content.tables.length,
    images: imagesOf(word).length,
    ...noted(
      ...notesOn(content, inputs),
      comments.length > 0 && `It has ${comments.length} comment(s), which docx.extractText returns.`,
      headings.note,
    ),
    preview: content.body.slice(0, PREVIEW.lines).map((line) => clipped(line.text, PREVIEW.characters)),
    headings: headings.entries,
  };
  return { result };
}

export function extractText(args: unknown[], inputs: Inputs): Outcome<DocxText> {
  const { path } = checkArguments('docx.extractText("/inbox/report.docx")', args, { path: pathArgument });
  const content = read(path, inputs);
  const { paragraphs, text, comments, links } = content;
  const extras = {
    ...(comments.length > 0 && { comments }),
    ...(links.length > 0 && { links }),
    ...noted(...notesOn(content, inputs)),
  };
  return { result: { path, paragraphs, text, characters: text.length, kind: kindOf(content), ...extras } };
}

export function revisions(args: unknown[], inputs: Inputs): Outcome<DocxRevisions> {
  const { path } = checkArguments('docx.revisions("/inbox/contract.docx")', args, { path: pathArgument });
  const word = WordFile.open(input(inputs, path), path);
  const changes = changesIn(word).map(({ marks, ...change }) => {
    const paragraph = marks.findLast((mark) => mark.ancestor("w:p"))?.ancestor("w:p");
    return { ...change, paragraph: paragraph ? clipped(plainText(paragraph), PREVIEW.characters) : "" };
  });
  return { result: { path, changes, comments: commentsIn(word) } };
}

export function sections([path]: unknown[], inputs: Inputs): Outcome<TextSection[]> {
  const content = read(String(path), inputs);
  const comments = content.comments.map(({ author, text }) => ({ where: `comment by ${author}`, text }));
  return { result: [...content.sections, ...comments] };
}

/** Word lays a file out when it opens it, so all that can be wrong beforehand is that it won't open. */
export function check([path]: unknown[], inputs: Inputs): Outcome<Finding[]> {
  read(String(path), inputs);
  return { result: [] };
}

export function extractImages(args: unknown[], inputs: Inputs): UnpackedOutcome<DocxImages> {
  const { path, dir } = checkArguments('docx.extractImages("/inbox/report.docx", "/tmp/images")', args, {
    path: pathArgument,
    dir: pathArgument,
  });
  const word = WordFile.open(input(inputs, path), path);
  const writes = new Map<string, Uint8Array>();
  const images = imagesOf(word).map((image, index) => {
    const part = image.name;
    const [plain, bytes] = [posix.join(dir, posix.basename(part)), image.bytes()];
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
  return { result: { path, dir, images, ...note }, writes: [...writes], unpacked: true };
}
