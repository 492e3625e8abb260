import { checkArguments, pathArgument } from "../../src/support/arguments.js";
import type { Finding, TextSection } from "../../src/support/findings.js";
import type { Outcome } from "../calls/engine-call.js";
import { LastFile } from "../calls/last-file.js";
import type { TreeFile } from "../formats/image/open.js";
import { type Inputs, input } from "../formats/inputs.js";
import { layoutFindings } from "../formats/pptx/check/layout.js";
import { matterOf, type SlideMatter } from "../formats/pptx/read/content.js";
import { Deck } from "../formats/pptx/read/deck.js";
import { inventoryOf } from "../formats/pptx/read/inventory.js";
import { type Remarks, remarksOf } from "../formats/pptx/read/remarks.js";
import type { DeckSummary, SlideText } from "./api.js";

type Read = SlideMatter & { slide: number; hidden: boolean; remarks: Remarks };
type Opened = TreeFile & { deck: Deck };

const lastRead = new LastFile<Read[]>();

function open(name: string, args: unknown[], inputs: Inputs): Opened {
  const { path } = checkArguments(`${name}("/inbox/deck.pptx")`, args, { path: pathArgument });
  const bytes = input(inputs, path);
  return { path, bytes, deck: Deck.open(bytes, path) };
}

function read({ deck, ...file }: Opened): Read[] {
  return lastRead.read(file, () =>
    Array.from(deck.slides(), (slide) => ({
      ...matterOf(deck, slide),
      slide: slide.number,
      hidden: slide.hidden,
      remarks: remarksOf(deck, slide),
    })),
  );
}

function shownLines({ title, entries }: SlideMatter): string[] {
  return [title, ...entries.map(({ text }) => text)];
}

function remarkLines({ links = [], comments = [] }: Remarks): string[] {
  return [
    ...links.map(({ text, url, slide }) => `Link: ${text} -> ${url ?? `slide ${slide}`}`),
    ...comments.map(
      ({ author, text, reply, resolved }) =>
        `${reply ? "Reply" : "Comment"} by ${author}${resolved ? " (resolved)" : ""}: ${text}`,
    ),
  ];
}

export function describe(args: unknown[], inputs: Inputs): Outcome<DeckSummary> {
  const opened = open("describe", args, inputs);
  const { path, parts } = opened.deck.file;
  const slides = read(opened);
  const words = slides
    .flatMap(shownLines)
    .flatMap((line) => line.split(/\s+/).filter((word) => /[\p{L}\p{N}]/u.test(word)));
  const comments = slides.flatMap(({ remarks }) => remarks.comments ?? []).length;
  const hidden = slides.filter((each) => each.hidden).map(({ slide }) => slide);
  return {
    result: {
      path,
      format: "pptx",
      bytes: opened.bytes.length,
      slides: slides.length,
      titles: slides.map(({ title }) => title),
      words: words.length,
      media: parts.filter(({ name }) => /(^|\/)media\//.test(name)).length,
      ...(hidden.length > 0 && { hidden }),
      ...(comments > 0 && { comments }),
      ...inventoryOf(opened.deck),
    },
  };
}

export function extract(args: unknown[], inputs: Inputs): Outcome<SlideText[]> {
  const result = read(open("extract", args, inputs)).map(
    ({ slide, title, entries, notes, tables, hidden, remarks }) => ({
      slide,
      title,
      body: entries.map(({ text }) => text),
      notes,
      ...(tables.length > 0 && { tables }),
      ...(hidden && { hidden }),
      ...remarks,
    }),
  );
  return { result };
}

export function outline(args: unknown[], inputs: Inputs): Outcome<string> {
  const sections = read(open("outline", args, inputs)).map(({ slide, title, entries, notes, hidden, remarks }) => {
    const lines = entries.map(({ text, level, numbered }) =>
      level === undefined ? text : `${"  ".repeat(level)}${numbered ? "" : "- "}${text}`,
    );
    const heading = `## Slide ${slide}: ${title}`.trim();
    return [
      heading,
      hidden && "(hidden)",
      ...lines,
      notes && `Notes: ${notes}`,
      ...remarkLines(remarks),
      remarks.note && `(${remarks.note})`,
    ]
      .filter(Boolean)
      .join("\n");
  });
  return { result: sections.join("\n\n") };
}

export function sections(args: unknown[], inputs: Inputs): Outcome<TextSection[]> {
  const result = read(open("text", args, inputs)).flatMap((content) => {
    const own = { where: `slide ${content.slide}`, text: shownLines(content).filter(Boolean).join("\n") };
    const beside = { notes: content.notes, "links and comments": remarkLines(content.remarks).join("\n") };
    return [
      own,
      ...Object.entries(beside).flatMap(([what, text]) => (text ? { where: `${own.where} ${what}`, text } : [])),
    ];
  });
  return { result };
}

export function check(args: unknown[], inputs: Inputs): Outcome<Finding[]> {
  const { deck } = open("check", args, inputs);
  const result: Finding[] = [];
  for (const slide of deck.slides()) if (!slide.hidden) result.push(...layoutFindings(deck, slide));
  if (deck.parts.length === 0)
    result.push({ kind: "empty", where: "file", message: "it has no slides.", fix: "Add some." });
  return { result };
}
