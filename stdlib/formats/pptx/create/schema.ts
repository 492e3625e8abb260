import * as z from "zod/mini";
import { pathArgument } from "../../../../src/support/arguments.js";
import { chartSchema } from "../../charts/spec.js";
import { tableSchema } from "../../report/tables/grid.js";
import { numberText } from "../../text/number-text.js";
import { xmlSafe } from "../../xml/escape.js";

/** Continuations count. Far more than anyone presents. */
export const MAX_SLIDES = 1000;
/** A table of this many cells takes hundreds of slides, and so does a text of this many characters. */
export const MAX_DECK_CELLS = 50_000;
const MAX_CHARACTERS = 500_000;
/** More figures than this in a row leave no room for their captions. */
const MAX_METRICS = 6;

/** As it will be written, so that what is measured is what is shown. */
export function cleanText(text: string): string {
  return xmlSafe(text)
    .replace(/\r\n?|[\u2028\u2029\x85]/g, "\n")
    .trimEnd();
}

export const words = z.pipe(
  z.union([z.string().check(z.maxLength(MAX_CHARACTERS)), z.number()]),
  z.transform((given) => cleanText(numberText(given))),
);
const metric = z.strictObject({ value: words, caption: z.prefault(words, "") });
export type Metric = z.output<typeof metric>;

export const slideFields = {
  layout: z.optional(z.string()),
  title: z.prefault(words, ""),
  body: z.optional(words),
  bullets: z.optional(z.array(words)),
  metric: z.optional(z.union([metric, z.array(metric).check(z.maxLength(MAX_METRICS))])),
  chart: z.optional(chartSchema),
  table: z.optional(tableSchema),
  image: z.optional(pathArgument),
  notes: z.optional(words),
  placeholders: z.optional(z.record(z.string(), z.union([z.array(words), words]))),
};
const slide = z.strictObject(slideFields);
export type SlideSpec = z.output<typeof slide>;

export const deckSchema = z.strictObject({
  title: words,
  subtitle: z.optional(words),
  footer: z.optional(words),
  slides: z.array(slide).check(z.maxLength(MAX_SLIDES - 1)),
});
export type DeckSpec = z.output<typeof deckSchema>;
