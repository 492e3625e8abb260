import * as z from "zod/mini";
import { pathArgument } from "../../../src/support/arguments.js";
import { chartSchema } from "../charts/spec.js";
import { tableSchema } from "./tables/grid.js";

const PAGE_SIZES = { a4: [595.28, 841.89], letter: [612, 792] } as const;
/** Word's largest page, 22 inches. */
const MAX_PAGE_POINTS = 1584;
/** The narrowest and shortest space inside the margins that still holds a few words. */
const MIN_TEXT_POINTS = 72;
/** Below this there is no room for axes. */
const MIN_CHART_POINTS = 120;
/** Over 200 pages of tables, and within the default memory limit. */
const MAX_CELLS = 50_000;

const length = z.number().check(z.positive());
const side = z.number().check(z.gte(MIN_TEXT_POINTS), z.lte(MAX_PAGE_POINTS));
export const plain = z.pipe(z.union([z.string(), z.number()]), z.transform(String));
const span = z.strictObject({ text: plain, bold: z.optional(z.boolean()), italic: z.optional(z.boolean()) });
export type Span = z.output<typeof span>;

const spans = z.pipe(
  z.union([plain, span, z.array(z.union([plain, span]))]),
  z.transform((text): Span[] => [text].flat().map((each) => (typeof each === "string" ? { text: each } : each))),
);

const chartSide = z.optional(z.number().check(z.gte(MIN_CHART_POINTS)));
const caption = z.optional(plain);
const knownBlock = z.union([
  z.strictObject({ text: spans }),
  z.strictObject({ heading: plain, level: z._default(z.literal([1, 2, 3]), 1) }),
  z.strictObject({ bullets: z.array(spans), numbered: z.optional(z.boolean()) }),
  z.strictObject({ table: tableSchema, caption }),
  z.strictObject({ image: pathArgument, width: z.optional(length), height: z.optional(length), caption }),
  z.strictObject({ chart: chartSchema, width: chartSide, height: chartSide, caption }),
  z.strictObject({ pageBreak: z.boolean() }),
]);
const BLOCK_KEYS = ["heading", "text", "bullets", "table", "chart", "image", "pageBreak"];
const block = z.pipe(
  z.custom(
    (given) => BLOCK_KEYS.filter((key) => Object.hasOwn(Object(given), key)).length === 1,
    `a block, which is exactly one of ${BLOCK_KEYS.map((key) => `{ ${key} }`).join(", ")}`,
  ),
  knownBlock,
);
export type Block = z.output<typeof block>;
export const contentArgument = z.array(block);

export const fontArgument = z.optional(
  z.union([pathArgument, z.strictObject({ regular: pathArgument, bold: z.optional(pathArgument) })]),
);

const pageName = z.pipe(z.string().check(z.toLowerCase()), z.enum(["a4", "letter"]));
const fields = z.strictObject({
  title: z.optional(plain),
  subtitle: z.optional(plain),
  author: z.optional(plain),
  subject: z.optional(plain),
  footer: z.optional(plain),
  pageNumbers: z._default(z.boolean(), true),
  pageSize: z._default(z.union([pageName, z.tuple([side, side])]), "a4"),
  landscape: z.optional(z.boolean()),
  margin: z._default(z.number().check(z.gte(0)), 56),
  font: fontArgument,
  content: contentArgument,
});
export type Spec = z.output<typeof fields>;

export function pageSizeOf({ pageSize, landscape }: Spec): [width: number, height: number] {
  const [width, height] = typeof pageSize === "string" ? PAGE_SIZES[pageSize] : pageSize;
  return landscape && height > width ? [height, width] : [width, height];
}

function cellsIn({ content }: Spec): number {
  const rows = content.flatMap((block) => ("table" in block ? block.table.rows : []));
  return rows.reduce((total, row) => total + Object.keys(row).length, 0);
}

export const specArgument = fields.check(
  z.refine((spec) => cellsIn(spec) <= MAX_CELLS, {
    path: ["content"],
    error: `at most ${MAX_CELLS} table cells in all (summarise, and put the detail in a workbook)`,
  }),
  z.refine((spec) => Math.min(...pageSizeOf(spec)) - 2 * spec.margin >= MIN_TEXT_POINTS, {
    path: ["margin"],
    error: `small enough to leave ${MIN_TEXT_POINTS} points of the page`,
  }),
);

/** The blocks, without a first heading that only repeats the title. */
export function bodyOf({ title, content }: Spec): Block[] {
  const words = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  const [first, ...rest] = content;
  return title && first && "heading" in first && words(first.heading) === words(title) ? rest : content;
}
