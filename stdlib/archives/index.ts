import { defineAdapter } from "../../src/modules/define-adapter.js";
import type { Adapter } from "../../src/modules/types.js";
import { UNLOCK_TYPES, unlockBinding } from "../calls/unlock/binding.js";
import types from "./api.d.ts?raw";
import { bindings, onArchive } from "./bindings.js";
import { isArchive } from "./kind.js";
import docs from "./README.md?raw";
import recipe from "./skills/unpack-an-archive.md?raw";

/**
 * `env:archives`: lists, extracts and creates zip, tar and tgz files.
 *
 * @example
 * const env = await createWorkingEnvironment({ stdlib: [archives()] });
 */
export function archives(): Adapter {
  return defineAdapter({
    name: "archives",
    description: "Lists, extracts and creates zip, tar and tgz files",
    types: `${types}\n${UNLOCK_TYPES}`,
    docs,
    skills: [
      {
        name: "unpack-an-archive",
        summary: "Unpack a zip, with its password and the archives inside it",
        body: recipe,
      },
    ],
    handles: { extensions: [".zip", ".tar", ".tgz"], detect: isArchive },
    repeatable: true,
    create: (fs, ctx) => ({ ...bindings(fs, ctx), unlock: unlockBinding(fs, ctx) }),
    check: (path, fs, ctx) => onArchive(fs, ctx, "check", { path }),
  });
}
