import { HIDDEN, MIN_CONCEALED_LENGTH } from "./concealed.js";

/** `password`, `userPassword`, `zip_passphrase`, `passwords`, `pwd` and their like. */
const PASSWORD_KEY = /pass(?:word|wd|phrase|code)s?$|^(?:pw|pwd)$/i;
/** A call's list of arguments, an object of options, and one inside that. Deeper than this is data. */
const OPTIONS_DEPTH = 3;
/** An object or list with more than this is data too, and may be too large to look through. */
const MAX_OPTIONS = 100;
/** Each costs a pass over what is recorded. With more, a run's texts are not recorded at all. */
const MAX_PASSWORDS = 1000;

/**
 * The passwords that one run was given or gave to a module, to be kept out of the run log and provenance. Its reply
 * still has them, since a script may have made one up for the user.
 */
export class Passwords {
  private readonly values = new Set<string>();

  /** Notes whatever is under a key that names a password. */
  find(value: unknown, depth = OPTIONS_DEPTH, isPassword = false): void {
    if (isPassword && isScalar(value) && value !== "" && this.values.size <= MAX_PASSWORDS) this.values.add(`${value}`);
    if (typeof value !== "object" || value === null || ArrayBuffer.isView(value) || depth === 0) return;
    if (Array.isArray(value) && value.length > MAX_OPTIONS) return;
    for (const key of Object.keys(value).slice(0, MAX_OPTIONS))
      this.find((value as Record<string, unknown>)[key], depth - 1, isPassword || PASSWORD_KEY.test(key));
  }

  inText(text: string): string {
    if (this.values.size > MAX_PASSWORDS) return HIDDEN;
    // A short one turns up in any text by chance, so it counts only as a whole string in quotes.
    const spellings = [...this.values].flatMap((value) =>
      value.length < MIN_CONCEALED_LENGTH ? [JSON.stringify(value)] : [value, JSON.stringify(value).slice(1, -1)],
    );
    return spellings.sort((a, b) => b.length - a.length).reduce((rest, each) => rest.replaceAll(each, HIDDEN), text);
  }

  inValue<Value>(value: Value): Value {
    if (this.values.size === 0) return value;
    const hide = (key: string, each: unknown): unknown => {
      if (PASSWORD_KEY.test(key) || (isScalar(each) && this.values.has(`${each}`))) return HIDDEN;
      return typeof each === "string" ? this.inText(each) : each;
    };
    return JSON.parse(JSON.stringify(value, hide));
  }
}

function isScalar(value: unknown): value is string | number {
  return typeof value === "string" || typeof value === "number";
}
