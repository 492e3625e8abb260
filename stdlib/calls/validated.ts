import type { Adapter } from "../../src/modules/types.js";
import type { Finding } from "../../src/support/findings.js";
import { heldLimits } from "../../src/support/held-limits.js";
import { ooxmlKind } from "../formats/opc/kind.js";

type Check = NonNullable<Adapter["check"]>;

const ENGINE = new URL("./validate.offload.js", import.meta.url);

/** A module's `check`, after the validator that every Word, Excel and PowerPoint file must pass. */
export function validated(check: Check): Check {
  return async (path, fs, ctx, originals) => {
    const source = { bytes: await fs.readBytes(path), maxFileBytes: heldLimits(fs.limits).file.bytes };
    const isOffice = /^(xlsx|docx|pptx)$/.test(ooxmlKind(source.bytes) ?? "");
    const faults = isOffice ? await ctx.offload<Finding[]>(ENGINE, "validate", [path, source]) : [];
    const others = await check(path, fs, ctx, originals).catch((error: unknown) => {
      // The validator has already said why the file can't be read.
      if (faults.length > 0 && !ctx.signal.aborted) return [];
      throw error;
    });
    return [...faults, ...others];
  };
}
