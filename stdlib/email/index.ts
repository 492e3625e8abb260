import { defineAdapter } from "../../src/modules/define-adapter.js";
import type { Adapter } from "../../src/modules/types.js";
import { settleLimits } from "../../src/support/options.js";
import { callEngine } from "../calls/engine-call.js";
import types from "./api.d.ts?raw";
import { bindings, EMAIL_ENGINE } from "./bindings.js";
import { isMail } from "./kind.js";
import docs from "./README.md?raw";
import recipe from "./skills/read-mail.md?raw";

export interface EmailOptions {
  /** The most that one call saves. 200 by default. */
  maxAttachments?: number;
}

/**
 * `env:email`: reads `.eml` and Outlook `.msg` files, and saves their attachments.
 *
 * @example
 * const env = await createWorkingEnvironment({ stdlib: [email()] });
 */
export function email({ maxAttachments }: EmailOptions = {}): Adapter {
  const limits = settleLimits("email", { maxAttachments }, { limits: { maxAttachments: 200 } });
  return defineAdapter({
    name: "email",
    description: "Reads .eml and Outlook .msg files, and saves their attachments",
    types,
    docs,
    skills: [
      { name: "read-mail", summary: "Read a message and those forwarded in it, with their files", body: recipe },
    ],
    handles: { extensions: [".eml", ".msg"], detect: isMail },
    repeatable: true,
    create: (fs, ctx) => bindings(fs, ctx, limits.maxAttachments),
    text: (path, fs, ctx) => callEngine(fs, ctx, EMAIL_ENGINE, "sections", [path]),
  });
}
