import type { Adapter, AdapterContext } from "../../src/modules/types.js";
import { isPdf } from "../formats/pdf/read/kind.js";

const ENGINE = new URL("./tie-out.offload.js", import.meta.url);
const PAGES = new URL("./pdf-pages.offload.js", import.meta.url);

/** The analysis stays in the process that makes it, which takes no other call until it is done. */
const analysing = new WeakMap<AdapterContext, Promise<unknown>>();

/** The check on figures, which reads every office format, so that any one of their modules brings it. */
export const tieOut: NonNullable<Adapter["tieOut"]> = async (request, ctx) => {
  const ahead = analysing.get(ctx);
  // Meanwhile a PDF is read in another process, most likely the one that has just loaded its engine to check its form.
  const [pages] = await Promise.all([
    ahead && isPdf(request.file.bytes) ? ctx.offload(PAGES, "pdfPages", [request.file]) : undefined,
    ahead,
  ]);
  return ctx.offload(ENGINE, "tieOut", [request, pages]);
};

tieOut.readAhead = async (file, maxFileBytes, ctx) => {
  const ahead = ctx.offload(ENGINE, "readAhead", [file, maxFileBytes]).catch(() => {});
  analysing.set(ctx, ahead);
  await ahead;
  if (analysing.get(ctx) === ahead) analysing.delete(ctx);
};
