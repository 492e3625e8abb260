import * as z from "zod/mini";

const count = z.int().check(z.minimum(0));
const flag = z.optional(z.boolean());
const delimiter = z.optional(
  z.string().check(z.refine((text) => /^[^"\r\n]+$/.test(text), 'a separator, such as ";"')),
);

export const sourceOptions = {
  delimiter,
  encoding: z.optional(z.string()),
  decimal: z.optional(z.enum([".", ","])),
  dateOrder: z.optional(z.enum(["dmy", "mdy"])),
  headerRow: z.optional(count),
};

export const gridOptions = {
  sheet: z.optional(z.union([z.string(), z.int()])),
  ...sourceOptions,
  offset: z._default(count, 0),
  limit: z.optional(count),
  raw: flag,
  formulas: flag,
};

export const tableOptions = {
  table: z.optional(z.union([z.string(), z.int()])),
  range: z.optional(z.string()),
  clean: flag,
  keep: z.optional(z.array(z.enum(["totals", "notes", "headers", "hiddenColumns"]))),
  drop: z.optional(z.array(z.enum(["duplicates", "totals", "notes", "headers", "hidden"]))),
};

export const readOptions = { ...gridOptions, ...tableOptions };

export const writeOptions = {
  sheet: z.optional(z.string()),
  headers: z.optional(z.array(z.string())),
  noHeader: flag,
  formats: z.optional(z.record(z.string(), z.string())),
  operations: z.optional(z.array(z.unknown())),
  delimiter,
};

/** Cells are checked as they are converted, which names the cell and is much faster. */
export const rowsArgument = z.array(z.unknown());

export type Parsed<Shape extends z.core.$ZodShape> = z.output<z.ZodMiniObject<Shape>>;
