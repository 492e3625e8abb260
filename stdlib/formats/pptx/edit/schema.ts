import * as z from "zod/mini";
import { pathArgument } from "../../../../src/support/arguments.js";
import { newDataFields } from "../../drawing/chart/new-data.js";
import { numberText } from "../../text/number-text.js";
import { cleanText, MAX_DECK_CELLS, MAX_SLIDES, slideFields, words } from "../create/schema.js";

/** Ten for each slide of the longest deck. */
const MAX_OPERATIONS = 10 * MAX_SLIDES;

const counted = z.int().check(z.gte(1));
/** A number in the deck as the call found it, or the name that `as` gave a new slide. */
const slide = z.union([counted, z.string()]);
const slides = z.pipe(
  z.union([slide, z.array(slide).check(z.minLength(1))]),
  z.transform((given) => [given].flat()),
);
const shape = z.optional(z.string());
const placing = { to: z.optional(counted), after: z.optional(z.union([z.int().check(z.gte(0)), z.string()])) };
const naming = { as: z.optional(z.string().check(z.minLength(1))) };
const line = z.union([counted, z.string()]);
const cell = z.pipe(
  z.union([z.string(), z.number(), z.boolean(), z.null()]),
  z.transform((given) => (typeof given === "number" ? given : cleanText(`${given ?? ""}`))),
);
const rows = z.array(z.array(cell)).check(
  z.minLength(1),
  z.refine(
    (given) => given.length * given.reduce((most, row) => Math.max(most, row.length), 1) <= MAX_DECK_CELLS,
    `at most ${MAX_DECK_CELLS} cells`,
  ),
);

function operation<Name extends string, Shape extends z.core.$ZodShape>(op: Name, fields: Shape) {
  return z.strictObject({ op: z.literal(op), ...fields });
}

export const operationsSchema = z
  .array(
    z.discriminatedUnion("op", [
      operation("add", { ...slideFields, ...placing, ...naming }),
      operation("remove", { slide: slides }),
      operation("move", { slide, ...placing }),
      operation("duplicate", { slide, ...placing, ...naming }),
      operation("setHidden", { slide: slides, hidden: z._default(z.boolean(), true) }),
      operation("setText", { slide, shape: z.string(), text: z.union([z.array(words), words]) }),
      operation("setNotes", { slide, text: words }),
      operation("setCell", { slide, shape, row: line, column: line, text: cell }),
      operation("setTable", { slide, shape, rows }),
      operation("insertRows", { slide, shape, at: z.optional(line), rows }),
      operation("deleteRows", { slide, shape, at: line, count: z._default(counted, 1) }),
      operation("setPicture", { slide, shape, image: pathArgument, fit: z.optional(z.enum(["contain", "cover"])) }),
      operation("chartData", { slide, shape, ...newDataFields }),
      operation("removeShape", { slide, shape: z.string() }),
      operation("replace", {
        find: z.string().check(z.minLength(1)),
        with: z.pipe(z.union([z.string(), z.number()]), z.transform(numberText)),
        slide: z.optional(slides),
        notes: z._default(z.boolean(), true),
        links: z._default(z.boolean(), false),
      }),
    ]),
  )
  .check(z.minLength(1), z.maxLength(MAX_OPERATIONS));

export type SlideOperation = z.output<typeof operationsSchema>[number];
