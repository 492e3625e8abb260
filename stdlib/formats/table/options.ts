// The options by which a script says how a file's table is to be read.
import * as z from "zod/mini";

export const countOption = z.int().check(z.minimum(0));
const delimiter = z.optional(
  z.string().check(z.refine((text) => /^[^"\r\n]+$/.test(text), 'a separator, such as ";"')),
);

export const sourceOptions = {
  delimiter,
  encoding: z.optional(z.string()),
  decimal: z.optional(z.enum([".", ","])),
  dateOrder: z.optional(z.enum(["dmy", "mdy"])),
  headerRow: z.optional(countOption),
};

export const sheetOption = z.optional(z.union([z.string(), z.int()]));

export const tableOptions = {
  table: z.optional(z.union([z.string(), z.int()])),
  range: z.optional(z.string()),
  clean: z.optional(z.boolean()),
  keep: z.optional(z.array(z.enum(["totals", "notes", "headers", "hiddenColumns"]))),
  drop: z.optional(z.array(z.enum(["duplicates", "totals", "notes", "headers", "hidden"]))),
};
