import type { AdapterContext } from "../../../src/modules/types.js";
import { normalizePath } from "../../../src/vfs/paths.js";
import type { EnvFs } from "../../../src/workspace/env-fs.js";
import types from "./api.d.ts?raw";

const ENGINE = new URL("./unlock.offload.js", import.meta.url);

/** The declaration of `unlock`, to append to a module's types. */
export const UNLOCK_TYPES: string = types;

/** The `unlock` that each module for a format with passwords exports. */
export function unlockBinding(fs: EnvFs, ctx: AdapterContext): typeof import("./api.js").unlock {
  return async (...args) => {
    const { input, output, options } = (await import("./arguments.js")).unlockArguments(args);
    if (normalizePath(input) === normalizePath(output)) {
      throw new Error(`the output must be a new path, so that ${input} stays protected. Write the copy under /tmp.`);
    }
    const bytes = await fs.readBytes(input);
    await fs.writeFile(output, await ctx.offload<Uint8Array>(ENGINE, "decrypt", [bytes, input, options.password]));
    return output;
  };
}
