import { LINK } from "../../report/schema.js";
import { PLACEHOLDER } from "./tags.js";

const ONLY_PLACEHOLDER = /^(?:https?:\/\/)?\{\{[^{}]*\}\}\/?$/;

/** A link's address with its placeholders filled. A value is a whole address only where nothing else is. */
export function filledAddress(stored: string, textOf: (name: string) => string): string | undefined {
  // Word saves braces and spaces in an address as escapes.
  const address = stored.replace(
    /(?:%7b){2}(.*?)(?:%7d){2}/gi,
    (_, name: string) => `{{${name.replaceAll("%20", " ")}}}`,
  );
  const [first] = address.matchAll(PLACEHOLDER);
  if (!first) return undefined;
  const whole = ONLY_PLACEHOLDER.test(address) ? textOf(first[2] ?? "") : "";
  if (LINK.test(whole)) return whole;
  return address.replace(PLACEHOLDER, (_, _sign, name: string) =>
    encodeURIComponent(textOf(name).toWellFormed()).replaceAll("%40", "@"),
  );
}
