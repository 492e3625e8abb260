import type { AdapterContext } from "../../../src/modules/types.js";
import type { EnvFs } from "../../../src/workspace/env-fs.js";
import { callEngine } from "../engine-call.js";
import types from "./api.d.ts?raw";

const ENGINE = new URL("./unlock.offload.js", import.meta.url);

/** The declaration of `unlock`, to append to a module's types. */
export const UNLOCK_TYPES: string = types;

/** The `unlock` that each module for a format with passwords exports. */
export function unlockBinding(fs: EnvFs, ctx: AdapterContext): typeof import("./api.js").unlock {
  return (...args) => callEngine(fs, ctx, ENGINE, "unlock", args);
}
