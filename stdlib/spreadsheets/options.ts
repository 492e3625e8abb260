import * as z from "zod/mini";
import { countOption, sheetOption, sourceOptions, tableOptions } from "../formats/table/options.js";

const flag = z.optional(z.boolean());

export const gridOptions = {
  sheet: sheetOption,
  ...sourceOptions,
  offset: z._default(countOption, 0),
  limit: z.optional(countOption),
  raw: flag,
  formulas: flag,
};

export const readOptions = { ...gridOptions, ...tableOptions };

export const writeOptions = {
  sheet: z.optional(z.string()),
  headers: z.optional(z.array(z.string())),
  noHeader: flag,
  formats: z.optional(z.record(z.string(), z.string())),
  operations: z.optional(z.array(z.unknown())),
  delimiter: sourceOptions.delimiter,
};

/** Cells are checked as they are converted, which names the cell and is much faster. */
export const rowsArgument = z.array(z.unknown());

export type Parsed<Shape extends z.core.$ZodShape> = z.output<z.ZodMiniObject<Shape>>;
