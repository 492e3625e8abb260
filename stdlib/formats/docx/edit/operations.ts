import * as z from "zod/mini";
import { contentArgument, plain } from "../../report/schema.js";
import { numberText } from "../../text/number-text.js";

const words = z.string().check(z.refine((text) => text.trim() !== "", "some words of the document"));
const position = z.int().check(z.gte(1));
const name = z.union([position, words]);
const id = z.pipe(z.union([z.int(), z.string().check(z.regex(/^\d+$/))]), z.transform(Number));
const flag = z.optional(z.boolean());
const cell = z.pipe(
  z.union([z.string(), z.number(), z.null()]),
  z.transform((value) => numberText(value ?? "")),
);
const anchor = z.optional(z.union([words, z.strictObject({ table: name })]));
const choice = { in: z.optional(words), occurrence: z.optional(position) };
export const authorArgument = z.optional(
  z.string('an author\'s name, such as "Legal"').check(z.trim(), z.minLength(1), z.maxLength(255)),
);

function giving(least: number, most: number, ...keys: string[]): z.core.$ZodCheck<object> {
  const count = (given: object): number => keys.filter((key) => Reflect.get(given, key) !== undefined).length;
  const amount = least < most && least > 0 ? "at least" : least === 0 ? "at most" : "exactly";
  return z.refine(
    (given: object) => count(given) >= least && count(given) <= most,
    `given ${amount} one of ${keys.join(", ")}`,
  );
}

const verdict = { author: authorArgument, id: z.optional(z.union([id, z.array(id)])) };

const operation = z.discriminatedUnion("op", [
  z.strictObject({ op: z.literal("replace"), find: words, with: plain, ...choice, all: flag }),
  z
    .strictObject({
      op: z.literal("insert"),
      after: anchor,
      before: anchor,
      at: z.optional(z.enum(["start", "end"])),
      content: z.optional(contentArgument),
      text: z.optional(plain),
      like: z.optional(words),
      ...choice,
    })
    .check(giving(1, 1, "after", "before", "at"), giving(1, 1, "content", "text")),
  z
    .strictObject({
      op: z.literal("delete"),
      find: z.optional(words),
      paragraph: z.optional(words),
      through: z.optional(words),
      table: z.optional(name),
      picture: z.optional(position),
      comment: z.optional(id),
      ...choice,
      all: flag,
    })
    .check(giving(1, 1, "find", "paragraph", "table", "picture", "comment"))
    .check(z.refine(({ through, paragraph }) => !through || !!paragraph, "given paragraph as well as through")),
  z
    .strictObject({
      op: z.literal("insertRows"),
      table: z.optional(name),
      after: z.optional(name),
      before: z.optional(name),
      rows: z.array(z.array(cell)),
    })
    .check(giving(0, 1, "after", "before")),
  z.strictObject({ op: z.literal("deleteRows"), table: z.optional(name), row: name, count: z._default(position, 1) }),
  z.strictObject({ op: z.literal("setCell"), table: z.optional(name), row: name, column: name, text: cell }),
  z
    .strictObject({
      op: z.literal("style"),
      on: words,
      style: z.optional(words),
      align: z.optional(z.enum(["left", "center", "right", "justify"])),
      bold: flag,
      italic: flag,
      underline: flag,
      highlight: flag,
      color: z.optional(z.string().check(z.regex(/^#[\da-f]{6}$/i, 'a colour such as "#c00000"'))),
      ...choice,
      all: flag,
    })
    .check(giving(1, Infinity, "style", "align", "bold", "italic", "underline", "highlight", "color")),
  z.strictObject({ op: z.literal("comment"), on: words, text: plain, author: authorArgument, ...choice }),
  z.strictObject({ op: z.literal("reply"), to: id, text: plain, author: authorArgument }),
  z.strictObject({ op: z.literal("resolve"), id }),
  z.strictObject({ op: z.literal("accept"), ...verdict }),
  z.strictObject({ op: z.literal("reject"), ...verdict }),
]);

export const operationsArgument = z.array(operation);
export type WordOperation = z.output<typeof operation>;
export type OperationOf<Name extends WordOperation["op"]> = Extract<WordOperation, { op: Name }>;
