import { type FoundryRepl, REPL_BRAND } from "./brands.js";

const LANGUAGES = ["javascript", "python", "lisp"] as const;

export interface ReplSpec {
  language: (typeof LANGUAGES)[number];
  /** A session of that language, such as glove-js's `JsSession`. */
  session: object;
  mount?: { frame?: string; discovery?: string; prime?: boolean; actor?: string } | undefined;
  programmaticTools?: object | undefined;
}

/**
 * A REPL for an agent's `repl` field. For one over the workbench's own tree, use `workbench.repl`.
 *
 * @example defineRepl({ language: "javascript", session: JsSession.create() })
 */
export function defineRepl(spec: ReplSpec): ReplSpec & FoundryRepl {
  if (!LANGUAGES.includes(spec?.language)) {
    throw new TypeError(`language must be one of ${LANGUAGES.join(", ")}, got ${JSON.stringify(spec?.language)}`);
  }
  if (typeof (spec.session as { execute?: unknown } | undefined)?.execute !== "function") {
    throw new TypeError("session must be a REPL session, such as JsSession.create() from glove-js");
  }
  return { ...spec, [REPL_BRAND]: true };
}
