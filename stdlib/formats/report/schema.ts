import * as z from "zod/mini";
import { pathArgument } from "../../../src/support/arguments.js";
import { sumBy } from "../../../src/support/lists.js";
import { chartSchema, colourArgument } from "../charts/spec.js";
import { numberText } from "../text/number-text.js";
import type { Span } from "./components.js";
import { isLanguage } from "./language.js";
import { tableSchema } from "./tables/grid.js";
import { MARGINAL_ROOM } from "./theme.js";

const PAGE_SIZES = { a4: [595.28, 841.89], letter: [612, 792] } as const;
/** Word's largest page, 22 inches. */
const MAX_PAGE_POINTS = 1584;
/** The narrowest and shortest space inside the margins that still holds a few words. */
const MIN_TEXT_POINTS = 72;
/** Below this there is no room for axes. */
const MIN_CHART_POINTS = 120;
/** Over 200 pages of tables, and within the default memory limit. */
export const MAX_REPORT_CELLS = 50_000;
export const CELL_LIMIT = `at most ${MAX_REPORT_CELLS} table cells in all (summarise, and put the detail in a workbook)`;
/** Some 600 pages. */
const MAX_MARKDOWN_CHARACTERS = 2_000_000;
/** What a link may lead to: the web, mail, a telephone, or a heading. */
export const LINK = /^(?:https?:\/\/|mailto:|tel:|#)/i;

const length = z.number().check(z.positive());
const side = z.number().check(z.gte(MIN_TEXT_POINTS), z.lte(MAX_PAGE_POINTS));
export const plain = z.pipe(z.union([z.string(), z.number()]), z.transform(numberText));
const flag = z.optional(z.boolean());
const words = z.optional(plain);
const span = z.strictObject({
  text: plain,
  bold: flag,
  italic: flag,
  link: z.optional(z.string().check(z.regex(LINK, 'an address that starts with "https://", "mailto:", "tel:" or "#"'))),
  footnote: words,
});

function spansFrom(given: string | z.output<typeof span>): Span[] {
  if (typeof given === "string") return [{ text: given }];
  const { footnote, ...rest } = given;
  return footnote ? [rest, { text: "", note: { paragraphs: [[{ text: footnote }]] } }] : [rest];
}

const spans = z.pipe(
  z.union([plain, span, z.array(z.union([plain, span]))]),
  z.transform((text): Span[] => [text].flat().flatMap(spansFrom)),
);

const chartSide = z.optional(z.number().check(z.gte(MIN_CHART_POINTS)));
const caption = z.optional(plain);
export const chartBlock = z.strictObject({ chart: chartSchema, width: chartSide, height: chartSide, caption });
export const markdownBlock = z.strictObject({
  markdown: z.string().check(
    z.maxLength(MAX_MARKDOWN_CHARACTERS),
    z.refine((text) => !/^\/\S+\.(?:md|markdown)$/i.test(text), "the text itself, as from await readFile(path)"),
  ),
  folder: z.optional(pathArgument),
});
const knownBlock = z.union([
  z.strictObject({ text: spans }),
  z.strictObject({ heading: plain, level: z._default(z.literal([1, 2, 3]), 1) }),
  z.strictObject({ bullets: z.array(spans), numbered: z.optional(z.boolean()) }),
  z.strictObject({ table: tableSchema, caption, landscape: flag }),
  z.strictObject({ image: pathArgument, width: z.optional(length), height: z.optional(length), caption }),
  chartBlock,
  markdownBlock,
  z.strictObject({ toc: z.boolean(), title: words, depth: z.optional(z.literal([1, 2, 3])) }),
  z.strictObject({ pageBreak: z.boolean() }),
]);
const BLOCK_KEYS = ["markdown", "heading", "text", "bullets", "table", "chart", "image", "toc", "pageBreak"];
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

const cover = z.strictObject({ title: words, subtitle: words, author: words, date: words });
const theme = z.strictObject({ font: fontArgument, color: z.optional(colourArgument), logo: z.optional(pathArgument) });
const pageName = z.pipe(z.string().check(z.toLowerCase()), z.enum(["a4", "letter"]));
const fields = z.strictObject({
  title: z.optional(plain),
  subtitle: z.optional(plain),
  author: z.optional(plain),
  subject: z.optional(plain),
  language: z.optional(z.string().check(z.refine(isLanguage, 'a language tag such as "en-GB" or "ar"'))),
  cover: z.optional(z.union([z.boolean(), cover])),
  header: words,
  footer: words,
  theme: z.optional(theme),
  numberCaptions: z.optional(z.union([z.boolean(), z.strictObject({ figure: plain, table: plain })])),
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
  return sumBy(rows, (row) => Object.keys(row).length);
}

export const specArgument = fields.check(
  z.refine((spec) => cellsIn(spec) <= MAX_REPORT_CELLS, {
    path: ["content"],
    error: CELL_LIMIT,
  }),
  z.refine((spec) => Math.min(...pageSizeOf(spec)) - 2 * spec.margin >= MIN_TEXT_POINTS, {
    path: ["margin"],
    error: `small enough to leave ${MIN_TEXT_POINTS} points of the page`,
  }),
);

/** The margins above and below, which leave room for a header and a footer. */
export function marginsOf({ margin, header, theme, footer, pageNumbers }: Spec): { top: number; bottom: number } {
  return {
    top: header || theme?.logo ? Math.max(margin, MARGINAL_ROOM.top) : margin,
    bottom: footer || pageNumbers ? Math.max(margin, MARGINAL_ROOM.bottom) : margin,
  };
}
