import type { Adapter } from "../../src/modules/types.js";

const ENGINE = new URL("./tie-out.offload.js", import.meta.url);

/** The check on figures, which reads every office format, so that any one of their modules brings it. */
export const tieOut: NonNullable<Adapter["tieOut"]> = (request, ctx) => ctx.offload(ENGINE, "tieOut", [request]);
