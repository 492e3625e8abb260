import * as z from "zod/mini";
import { between, checkArguments, optionsOf, pathArgument } from "../../src/support/arguments.js";
import { pagesArgument } from "../formats/pdf/read/pages.js";

const parameters = {
  input: pathArgument,
  outDir: pathArgument.check(z.refine((path) => !/\.(png|jpe?g)$/i.test(path), "a folder, not a file")),
  options: optionsOf({
    pages: z.prefault(pagesArgument, [1]),
    sheet: z.optional(z.union([z.string(), z.int()])),
    scale: z.prefault(between(0.05, 20), 1.5),
    maxWidth: z.optional(z.int().check(z.gte(1))),
  }),
};

export type RenderCall = z.output<z.ZodMiniObject<typeof parameters>>;

export function renderArguments(args: unknown[]): RenderCall {
  return checkArguments('render("/out/report.pdf", "/tmp/pages", { pages: [1, 2] })', args, parameters);
}
