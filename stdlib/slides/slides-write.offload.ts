import * as z from "zod/mini";
import { checkArguments, optionsOf, pathArgument } from "../../src/support/arguments.js";
import { type Outcome, written } from "../calls/engine-call.js";
import { type Inputs, input } from "../formats/inputs.js";
import { savePackage } from "../formats/opc/save.js";
import { pagesArgument, selectPages } from "../formats/pdf/read/pages.js";
import { blankDeck } from "../formats/pptx/create/blank-deck.js";
import { fillDeck } from "../formats/pptx/create/create-deck.js";
import { type SlidePicture, slidePicture } from "../formats/pptx/create/picture-panel.js";
import { deckSchema } from "../formats/pptx/create/schema.js";
import { DeckEditor } from "../formats/pptx/edit/editor.js";
import { operationsSchema } from "../formats/pptx/edit/schema.js";
import { Deck } from "../formats/pptx/read/deck.js";
import { rulesArgument } from "../formats/text/replace-text.js";
import type { Edited, Replaced } from "./api.js";

const deckPath = pathArgument.check(z.regex(/\.(pptx|pptm|potx|potm|ppsx|ppsm)$/i, 'a path that ends in ".pptx"'));

async function picturesOf(
  holders: readonly object[],
  inputs: Inputs,
  warnings: Set<string>,
): Promise<Map<string | undefined, SlidePicture>> {
  const pictures = new Map<string | undefined, SlidePicture>();
  for (const { image: path } of holders as Array<{ image?: string }>) {
    if (path && !pictures.has(path))
      pictures.set(path, await slidePicture({ path, bytes: input(inputs, path) }, warnings));
  }
  return pictures;
}

export async function create(args: unknown[], inputs: Inputs): Promise<Outcome<string>> {
  const { spec, output, options } = checkArguments(
    'create({ title: "Q3", slides: [{ title: "Sales rose", bullets: ["North led"] }] }, "/out/deck.pptx")',
    args,
    { spec: deckSchema, output: deckPath, options: optionsOf({ template: z.optional(pathArgument) }) },
  );
  const { template } = options;
  const warnings = new Set<string>();
  const deck = template ? Deck.open(input(inputs, template), template) : blankDeck(output, spec.footer ?? "");
  fillDeck(deck, spec, await picturesOf(spec.slides, inputs, warnings), warnings);
  return written(output, savePackage(deck.file, output), warnings);
}

export async function edit(args: unknown[], inputs: Inputs): Promise<Outcome<Edited>> {
  const { path, operations, options } = checkArguments(
    'edit("/inbox/deck.pptx", [{ op: "remove", slide: 2 }], { output: "/out/deck.pptx" })',
    args,
    { path: pathArgument, operations: operationsSchema, options: optionsOf({ output: z.optional(pathArgument) }) },
  );
  const { output = path } = options;
  const warnings = new Set<string>();
  const deck = Deck.open(input(inputs, path), path);
  const editor = new DeckEditor(deck, await picturesOf(operations, inputs, warnings), warnings);
  await editor.apply(operations);
  const result = { path: output, ...editor.finish() };
  return { ...written(output, savePackage(deck.file, output), warnings), result };
}

export function replaceText(args: unknown[], inputs: Inputs): Outcome<Replaced> {
  const settings = {
    slides: z.optional(pagesArgument),
    notes: z._default(z.boolean(), true),
    links: z._default(z.boolean(), false),
    output: z.optional(pathArgument),
  };
  const { path, rules, options } = checkArguments(
    'replaceText("/inbox/deck.pptx", { "Q2": "Q3" }, { output: "/out/deck.pptx" })',
    args,
    { path: pathArgument, rules: rulesArgument, options: optionsOf(settings) },
  );
  const { output = path } = options;
  const deck = Deck.open(input(inputs, path), path);
  const editor = new DeckEditor(deck);
  const numbers = new Set(selectPages(options.slides, deck.parts.length, path, "slide"));
  const chosen = options.slides === undefined ? undefined : deck.parts.filter((_, index) => numbers.has(index + 1));
  const { counts, all } = editor.replace(rules, options, chosen);
  editor.finish();
  const slides = deck.parts
    .map((part, index) => ({ slide: index + 1, replacements: counts.get(part) ?? 0 }))
    .filter(({ replacements }) => replacements > 0);
  const result = { path: output, replacements: all.count, slides, unmatched: all.unmatched };
  return { ...written(output, savePackage(deck.file, output), editor.warnings), result };
}
