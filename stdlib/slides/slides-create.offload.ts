import * as z from "zod/mini";
import { checkArguments, pathArgument } from "../../src/support/arguments.js";
import { type Outcome, written } from "../calls/engine-call.js";
import { type Inputs, input } from "../formats/inputs.js";
import { pagesOf } from "../formats/pptx/create/compose.js";
import { SLOTS } from "../formats/pptx/create/design.js";
import { type Panel, sizeFor } from "../formats/pptx/create/fitting.js";
import { paragraph } from "../formats/pptx/create/markup.js";
import { picturePanel } from "../formats/pptx/create/picture-panel.js";
import { deckSchema, MAX_SLIDES, type SlideSpec } from "../formats/pptx/create/schema.js";
import { inherited, slideNumber } from "../formats/pptx/create/template.js";
import { type FinishedPage, writeDeck } from "../formats/pptx/create/write-deck.js";

const EXAMPLE = 'create({ title: "Q3", slides: [{ title: "Sales rose", bullets: ["North led"] }] }, "/out/deck.pptx")';
const deckPath = pathArgument.check(z.regex(/\.pptx$/i, 'a path that ends in ".pptx"'));

/** A paragraph that fits its slot. It states its size only if that had to shrink. */
function fitted(name: keyof typeof SLOTS, text: string, what: string): string {
  const size = sizeFor(text, SLOTS[name], what);
  return paragraph(text, { size: size === SLOTS[name].size ? undefined : size });
}

/** The slides for one slide of the spec, with their titles. The notes go with the first. */
function* titledPages(spec: SlideSpec, picture: Panel | undefined, warnings: Set<string>): Generator<FinishedPage> {
  let { title, notes } = spec;
  for (const { layout, shapes } of pagesOf(spec, picture, warnings)) {
    const slot = layout === "secHead" ? "sectionTitle" : "title";
    yield { layout, notes, shapes: title ? [inherited(slot, fitted(slot, title, "its title")), ...shapes] : shapes };
    [title, notes] = [spec.title && `${spec.title} (continued)`, undefined];
  }
}

export async function create(args: unknown[], inputs: Inputs): Promise<Outcome<string>> {
  const { spec, output } = checkArguments(EXAMPLE, args, { spec: deckSchema, output: deckPath });
  const warnings = new Set<string>();
  const pictures = new Map<string | undefined, Panel>();
  for (const path of new Set(spec.slides.flatMap(({ image }) => image ?? []))) {
    pictures.set(path, await picturePanel({ path, bytes: input(inputs, path) }, warnings));
  }

  const footer = fitted("footer", spec.footer ?? "", "spec.footer");
  const cover = [inherited("coverTitle", fitted("coverTitle", spec.title, "spec.title"))];
  if (spec.subtitle) cover.push(inherited("subtitle", fitted("subtitle", spec.subtitle, "spec.subtitle")));
  const pages: FinishedPage[] = [{ layout: "title", shapes: cover }];
  for (const [index, slide] of spec.slides.entries()) {
    const first = pages.length + 1;
    try {
      for (const page of titledPages(slide, pictures.get(slide.image), warnings)) {
        if (spec.footer) page.shapes.push(inherited("footer", footer));
        page.shapes.push(inherited("number", slideNumber(String(pages.length + 1))));
        if (pages.push(page) <= MAX_SLIDES) continue;
        throw new RangeError(
          `it takes the deck past ${MAX_SLIDES} slides. Summarise it, and put the detail in a workbook.`,
        );
      }
    } catch (cause) {
      throw new Error(`spec.slides[${index}]: ${(cause as Error).message}`, { cause });
    }
    if (pages.length === first) continue;
    warnings.add(`spec.slides[${index}] was too much for one slide, and takes slides ${first} to ${pages.length}.`);
  }
  return written(output, writeDeck(pages, spec.title, footer), warnings);
}
