import * as z from "zod/mini";
import { checkArguments, optionsOf, pathArgument } from "../../src/support/arguments.js";
import type { Finding, TextSection } from "../../src/support/findings.js";
import type { Outcome } from "../calls/engine-call.js";
import { LastFile } from "../calls/last-file.js";
import type { TreeFile } from "../formats/image/open.js";
import { type Inputs, input } from "../formats/inputs.js";
import { pagesArgument, selectPages } from "../formats/pdf/read/pages.js";
import { layoutFindings } from "../formats/pptx/check/layout.js";
import { DeckEditor } from "../formats/pptx/edit/replace.js";
import { type Content, contentOf } from "../formats/pptx/read/content.js";
import { Deck } from "../formats/pptx/read/deck.js";
import { rulesArgument } from "../formats/text/replace-text.js";
import type { DeckSummary, Replaced, SlideText } from "./api.js";

type Read = Content & { slide: number; hidden: boolean };
type Opened = TreeFile & { deck: Deck };

const lastRead = new LastFile<Read[]>();

function open(name: string, args: unknown[], inputs: Inputs): Opened {
  const { path } = checkArguments(`${name}("/inbox/deck.pptx")`, args, { path: pathArgument });
  const bytes = input(inputs, path);
  return { path, bytes, deck: new Deck(bytes, path) };
}

function read({ deck, ...file }: Opened): Read[] {
  return lastRead.read(file, () =>
    Array.from(deck.slides(), (slide) => ({ ...contentOf(deck, slide), slide: slide.number, hidden: slide.hidden })),
  );
}

function shownLines({ title, entries }: Content): string[] {
  return [title, ...entries.map(({ text }) => text)];
}

export function describe(args: unknown[], inputs: Inputs): Outcome<DeckSummary> {
  const opened = open("describe", args, inputs);
  const { path, names } = opened.deck.file;
  const slides = read(opened);
  const words = slides
    .flatMap(shownLines)
    .flatMap((line) => line.split(/\s+/).filter((word) => /[\p{L}\p{N}]/u.test(word)));
  const hidden = slides.filter((each) => each.hidden).map(({ slide }) => slide);
  return {
    result: {
      path,
      format: "pptx",
      bytes: opened.bytes.length,
      slides: slides.length,
      titles: slides.map(({ title }) => title),
      words: words.length,
      media: names.filter((name) => /(^|\/)media\//.test(name)).length,
      ...(hidden.length > 0 && { hidden }),
    },
  };
}

export function extract(args: unknown[], inputs: Inputs): Outcome<SlideText[]> {
  const result = read(open("extract", args, inputs)).map(({ slide, title, entries, notes, tables, hidden }) => ({
    slide,
    title,
    body: entries.map(({ text }) => text),
    notes,
    ...(tables.length > 0 && { tables }),
    ...(hidden && { hidden }),
  }));
  return { result };
}

export function outline(args: unknown[], inputs: Inputs): Outcome<string> {
  const sections = read(open("outline", args, inputs)).map(({ slide, title, entries, notes, hidden }) => {
    const lines = entries.map(({ text, level }) => (level === undefined ? text : `${"  ".repeat(level)}- ${text}`));
    const heading = `## Slide ${slide}: ${title}`.trim();
    return [heading, hidden && "(hidden)", ...lines, notes && `Notes: ${notes}`].filter(Boolean).join("\n");
  });
  return { result: sections.join("\n\n") };
}

export function sections(args: unknown[], inputs: Inputs): Outcome<TextSection[]> {
  const result = read(open("text", args, inputs)).flatMap((content) => {
    const own = { where: `slide ${content.slide}`, text: shownLines(content).filter(Boolean).join("\n") };
    return content.notes ? [own, { where: `${own.where} notes`, text: content.notes }] : [own];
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

export function replaceText(args: unknown[], inputs: Inputs): Outcome<Replaced> {
  const settings = {
    slides: z.optional(pagesArgument),
    notes: z._default(z.boolean(), false),
    output: z.optional(pathArgument),
  };
  const { path, rules, options } = checkArguments(
    'replaceText("/inbox/deck.pptx", { "Q2": "Q3" }, { output: "/out/deck.pptx" })',
    args,
    { path: pathArgument, rules: rulesArgument, options: optionsOf(settings) },
  );
  const deck = new Deck(input(inputs, path), path);
  const editor = new DeckEditor(deck, rules);
  const chosen = new Set(selectPages(options.slides, deck.parts.length, path, "slide"));
  const slides = deck.parts.flatMap((part, index) => {
    const replacements = chosen.has(index + 1) ? editor.editSlide(part, options.notes) : 0;
    return replacements > 0 ? { slide: index + 1, replacements } : [];
  });
  const { replacer, changes } = editor;
  const scope = `${options.slides === undefined ? "" : "on the chosen slides, "}${options.notes ? "with" : "without"} its notes`;
  replacer.requireMatch(`${path} (${scope})`);
  const { output = path } = options;
  return {
    result: { path: output, replacements: replacer.count, slides, unmatched: replacer.unmatched },
    writes: [[output, deck.file.save(changes)]],
  };
}
