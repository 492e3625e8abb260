import { defineAdapter } from "../../src/modules/define-adapter.js";
import type { Adapter } from "../../src/modules/types.js";
import { UNLOCK_TYPES, unlockBinding } from "../calls/unlock/binding.js";
import docs from "./README.md?raw";

/**
 * `env:unlock`: decrypts password-protected PDF, Office and zip files. The modules that read those formats export
 * the same function, so mount this one when it is wanted without them.
 *
 * @example
 * const env = await createWorkingEnvironment({ stdlib: [unlock()] });
 */
export function unlock(): Adapter {
  return defineAdapter({
    name: "unlock",
    description: "Decrypts a password-protected PDF, Office or zip file",
    types: UNLOCK_TYPES,
    docs,
    repeatable: true,
    create: (fs, ctx) => ({ unlock: unlockBinding(fs, ctx) }),
  });
}
